//! Becoming a person: of a new workspace, or of one that sent an invitation.

use super::check_name_is_free;
use crate::{Hub, secret};
use std::net::IpAddr;
use synapse_core::accounts::{LoginToken, MemberKind, NewAccount, check_new_password, normal_email};
use synapse_core::{Error, MemberId, MessageId, Result, Timestamp, TokenId, Workspace, WorkspaceId, name, text};
use synapse_store::accounts::members::{self, NewMember};
use synapse_store::accounts::tokens;
use synapse_store::chat::{deliveries, messages};
use synapse_store::{Db, workspaces};

enum Admission {
    Open,
    SetupCode,
    Invitation(WorkspaceId, TokenId),
}

struct Applicant {
    name: String,
    email: String,
    password_hash: String,
}

impl Hub {
    pub async fn register(&self, account: NewAccount, host: IpAddr) -> Result<LoginToken> {
        self.services.guard.admit(host)?;
        let admission = self.admission(account.code.as_deref()).await?;
        let (name, email) = (name::validate(&account.name)?, normal_email(&account.email)?);
        check_new_password(&account.password)?;
        let password_hash = self.services.guard.hash(&account.password).await?;
        let applicant = Applicant { name, email, password_hash: password_hash.clone() };
        let (workspace, person) = match admission {
            Admission::Open => self.found_workspace(applicant, false).await?,
            Admission::SetupCode => self.found_workspace(applicant, true).await?,
            Admission::Invitation(workspace, invitation) => {
                (workspace, self.join_workspace(applicant, workspace, invitation).await?)
            }
        };
        self.services.signer.sign(workspace, person, &password_hash)
    }

    async fn admission(&self, code: Option<&str>) -> Result<Admission> {
        let Some(code) = code.map(str::trim).filter(|code| !code.is_empty()) else {
            let closed = || Error::forbidden("registering takes a code: the hub's set-up code, or an invitation");
            return self.open_registration.then_some(Admission::Open).ok_or_else(closed);
        };
        if self.unused_setup_code().is_some_and(|setup_code| secret::matches(code, setup_code)) {
            return Ok(Admission::SetupCode);
        }
        let hash = text::digest(code.to_ascii_lowercase());
        let invitation = self.services.store.read(move |db| tokens::invitation(db, &hash, Timestamp::now())).await?;
        invitation.map(|(workspace, id)| Admission::Invitation(workspace, id)).ok_or_else(bad_code)
    }

    async fn found_workspace(&self, applicant: Applicant, must_be_first: bool) -> Result<(WorkspaceId, MemberId)> {
        let founded = self.services.store.write_hub(move |db, now| {
            if must_be_first && !workspaces::versions(db)?.is_empty() {
                return Err(bad_code());
            }
            let id = workspaces::create(db, now)?;
            let owner = applicant.add(db, &*workspaces::load(db, id)?, MessageId::default(), now)?;
            Ok((workspaces::load(db, id)?, owner))
        });
        let (workspace, owner) = founded.await?;
        self.adopt(workspace.clone());
        Ok((workspace.id, owner))
    }

    async fn join_workspace(&self, applicant: Applicant, id: WorkspaceId, invitation: TokenId) -> Result<MemberId> {
        let space = self.current_space(id).await?.ok_or_else(bad_code)?;
        let joined = self.services.store.write(id, move |tx| {
            if !tokens::remove_invitation(tx, invitation)? {
                return Err(bad_code());
            }
            let person = applicant.add(tx, &tx.workspace(), messages::last_id(tx)?, tx.now)?;
            let workspace = space.renew(tx)?;
            deliveries::open_inbox(tx, workspace.roster.member(person)?)?;
            Ok(person)
        });
        joined.await
    }
}

impl Applicant {
    fn add(&self, db: &Db, workspace: &Workspace, joined_after: MessageId, now: Timestamp) -> Result<MemberId> {
        check_name_is_free(workspace, &self.name)?;
        if members::with_email(db, &self.email)?.is_some() {
            return Err(Error::conflict("this email address already has an account; log in with it"));
        }
        let person = NewMember {
            name: &self.name,
            kind: MemberKind::Person,
            is_owner: workspace.roster.active().next().is_none(),
            email: Some(&self.email),
            secret_hash: &self.password_hash,
            joined_after,
            created_by: None,
        };
        members::add(db, workspace.id, &person, now)
    }
}

fn bad_code() -> Error {
    Error::forbidden("the code is wrong, used or expired; ask the workspace's owner for an invitation")
}
