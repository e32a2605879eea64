//! Logging in, and changing one's password.

use crate::{AsPerson, Hub};
use std::net::IpAddr;
use synapse_core::accounts::{Login, LoginToken, PasswordChange, check_new_password, normal_email};
use synapse_core::{Error, Result};
use synapse_store::accounts::members;

impl Hub {
    pub async fn login(&self, login: Login, host: IpAddr) -> Result<LoginToken> {
        let email = normal_email(&login.email)?;
        let wanted = email.clone();
        let account = self.services.store.read(move |db| members::with_email(db, &wanted)).await?;
        let account = match account {
            Some((workspace, id)) => self
                .current_space(workspace)
                .await?
                .and_then(|space| Some((workspace, space.workspace().roster.by_id(id)?.clone()))),
            None => None,
        };
        let hash = account.as_ref().map(|(_, person)| &*person.secret_hash);
        match (self.services.guard.verify(host, &email, &login.password, hash).await?, account) {
            (true, Some((workspace, person))) => self.services.signer.sign(workspace, person.id, &person.secret_hash),
            _ => Err(Error::unauthenticated("the email address or the password is wrong")),
        }
    }
}

impl AsPerson {
    /// Ends this person's logins, and returns a new one.
    pub async fn change_password(&self, change: PasswordChange, host: IpAddr) -> Result<LoginToken> {
        check_new_password(&change.new)?;
        let (guard, person) = (&self.space.guard, &self.member);
        let email = person.email.as_deref().unwrap_or_default();
        if !guard.verify(host, email, &change.current, Some(&person.secret_hash)).await? {
            return Err(Error::forbidden("the current password is wrong"));
        }
        let hash = guard.hash(&change.new).await?;
        let login = self.space.signer.sign(self.space.id, person.id, &hash)?;
        self.change(move |tx, caller| members::replace_secret(tx, caller.member.id, &hash, None)).await?;
        Ok(login)
    }
}
