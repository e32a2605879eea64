//! The credentials that people make for agents: Mind Keys and bus tokens.

use super::credentials::Key;
use super::{check_name_is_free, seats};
use crate::{AsPerson, Caller};
use std::{sync::Arc, time::Duration};
use synapse_core::accounts::{
    BusTokenInfo, BusTokens, IssuedBusToken, IssuedMind, Member, MemberKind, Mind, Minds, NewMind,
};
use synapse_core::{Error, MemberId, Result, TokenId, Workspace, name};
use synapse_store::accounts::members::{self, NewMember};
use synapse_store::accounts::tokens;
use synapse_store::chat::{deliveries, messages};

/// A new mind also gets the people's broadcasts of this long before.
const BACKLOG: Duration = Duration::from_secs(24 * 60 * 60);

impl AsPerson {
    pub async fn create_mind(&self, wanted: NewMind) -> Result<IssuedMind> {
        let (name, key) = (name::validate(&wanted.name)?, Key::new());
        self.write(move |tx, caller| {
            check_name_is_free(&tx.workspace(), &name)?;
            let mind = NewMember {
                name: &name,
                kind: MemberKind::Mind,
                is_owner: false,
                email: None,
                secret_hash: &key.hash(),
                joined_after: messages::boundary(tx, tx.id(), tx.now - BACKLOG)?,
                created_by: Some(&caller.member.name),
            };
            let id = members::add(tx, tx.id(), &mind, tx.now)?;
            let workspace = caller.space.renew(tx)?;
            deliveries::open_inbox(tx, workspace.roster.member(id)?)?;
            Ok(IssuedMind { id: id.to_string(), name: name.clone(), key: key.for_mind(tx.id(), id) })
        })
        .await
    }

    pub fn minds(&self) -> Minds {
        Minds { minds: self.list_minds() }
    }

    pub async fn renew_mind_key(&self, id: MemberId) -> Result<IssuedMind> {
        let key = Key::new();
        self.change(move |tx, caller| {
            let name = mind(&tx.workspace(), id)?.name.clone();
            seats::close_all(tx, &caller.space, &name)?;
            members::replace_secret(tx, id, &key.hash(), Some(&caller.member.name))?;
            Ok(IssuedMind { id: id.to_string(), name, key: key.for_mind(tx.id(), id) })
        })
        .await
    }

    pub async fn remove_mind(&self, id: MemberId) -> Result<()> {
        self.change(move |tx, caller| {
            let mind = mind(&tx.workspace(), id)?.clone();
            seats::close_all(tx, &caller.space, &mind.name)?;
            deliveries::abandon(tx, &mind)?;
            members::remove(tx, id)
        })
        .await
    }

    pub async fn create_bus_token(&self) -> Result<IssuedBusToken> {
        let key = Key::new();
        self.change(move |tx, caller| {
            let id = tokens::add_bus_token(tx, &key.hash(), &caller.member.name)?;
            Ok(IssuedBusToken { id, token: key.for_guests(tx.id(), id) })
        })
        .await
    }

    pub async fn bus_tokens(&self) -> Result<BusTokens> {
        Ok(BusTokens { bus_tokens: self.list_bus_tokens().await? })
    }

    pub async fn revoke_bus_token(&self, id: TokenId) -> Result<()> {
        let missing = move || Error::not_found(format!("there is no bus token {id}"));
        self.change(move |tx, _| tokens::remove_bus_token(tx, id)?.then_some(()).ok_or_else(missing)).await
    }
}

impl Caller {
    pub(super) fn list_minds(&self) -> Vec<Mind> {
        let workspace = self.space.workspace();
        let minds = workspace.roster.of_kind(MemberKind::Mind).map(|mind| Mind {
            id: mind.id.to_string(),
            name: mind.name.clone(),
            created_by: mind.created_by.clone().unwrap_or_default(),
            created_at: mind.created_at,
            last_used_at: self.space.bells.last_seen(mind),
        });
        minds.collect()
    }

    /// From the database, because use does not renew the snapshot.
    pub(super) async fn list_bus_tokens(&self) -> Result<Vec<BusTokenInfo>> {
        let stored = self.read(|db, caller| tokens::bus_tokens(db, caller.space.id)).await?;
        let shown = stored.into_iter().map(|token| BusTokenInfo {
            id: token.id,
            created_by: token.created_by,
            created_at: token.created_at,
            last_used_at: token.last_used_at,
        });
        Ok(shown.collect())
    }
}

fn mind(workspace: &Workspace, id: MemberId) -> Result<&Arc<Member>> {
    let mind = workspace.roster.of_kind(MemberKind::Mind).find(|mind| mind.id == id);
    mind.ok_or_else(|| Error::not_found(format!("there is no mind with the id {id}")))
}
