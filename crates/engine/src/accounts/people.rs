//! Inviting, listing and removing people.

use crate::{AsOwner, AsPerson, secret};
use std::time::Duration;
use synapse_core::accounts::{Invitations, IssuedInvitation, LeftBehind, MemberKind, People, Person};
use synapse_core::{Error, Result, Timestamp, TokenId, text};
use synapse_store::accounts::{members, tokens};
use synapse_store::chat::deliveries;

const INVITATION_LASTS: Duration = Duration::from_secs(7 * 24 * 60 * 60);

impl AsPerson {
    pub fn people(&self) -> People {
        let workspace = self.space.workspace();
        let people = workspace.roster.of_kind(MemberKind::Person).map(|person| Person {
            name: person.name.clone(),
            email: person.email.clone().unwrap_or_default(),
            owner: person.is_owner,
            created_at: person.created_at,
        });
        People { people: people.collect() }
    }
}

impl AsOwner {
    pub async fn invite(&self) -> Result<IssuedInvitation> {
        let code = secret::random();
        self.write(move |tx, caller| {
            let expires_at = tx.now + INVITATION_LASTS;
            let id = tokens::invite(tx, &text::digest(&code), &caller.member.name, expires_at)?;
            Ok(IssuedInvitation { id, code: code.clone(), expires_at })
        })
        .await
    }

    pub async fn invitations(&self) -> Result<Invitations> {
        let invitations = self.read(|db, caller| tokens::invitations(db, caller.space.id, Timestamp::now())).await?;
        Ok(Invitations { invitations })
    }

    pub async fn revoke_invitation(&self, id: TokenId) -> Result<()> {
        let was_there = self.write(move |tx, _| tokens::remove_invitation(tx, id)).await?;
        was_there.then_some(()).ok_or_else(|| Error::not_found(format!("there is no invitation {id}")))
    }

    pub async fn remove_person(&self, name: String) -> Result<LeftBehind> {
        let removed = self.change(move |tx, _| {
            let workspace = tx.workspace();
            let person = workspace.roster.named(name.trim()).filter(|member| !member.is_mind());
            let person = person.ok_or_else(|| Error::not_found(format!("there is no person named {name:?}")))?;
            if person.is_owner {
                return Err(Error::conflict("the workspace's owner cannot be removed"));
            }
            deliveries::abandon(tx, person)?;
            members::remove(tx, person.id)?;
            Ok(person.name.clone())
        });
        let name = removed.await?;
        let (mut minds, mut bus_tokens) = (self.list_minds(), self.list_bus_tokens().await?);
        minds.retain(|mind| mind.created_by == name);
        bus_tokens.retain(|token| token.created_by == name);
        Ok(LeftBehind { minds, bus_tokens })
    }
}
