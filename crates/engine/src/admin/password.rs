use super::Admin;
use crate::{accounts::Guard, secret};
use anyhow::Context;
use synapse_core::accounts::normal_email;
use synapse_store::accounts::members;

impl Admin {
    /// Gives an account a new, random password, and returns it. A hub that is running notices within a second.
    pub async fn reset_password(&self, email: &str) -> anyhow::Result<String> {
        let wanted = normal_email(email)?;
        let account = self.store.read(move |db| members::with_email(db, &wanted)).await?;
        let (workspace, person) = account.with_context(|| format!("no account has the email address {email}"))?;
        let password = secret::random();
        let hash = Guard::default().hash(&password).await?;
        let reset = self.store.write(workspace, move |tx| {
            members::replace_secret(tx, person, &hash, None)?;
            tx.renew_workspace()
        });
        reset.await?;
        Ok(password)
    }
}
