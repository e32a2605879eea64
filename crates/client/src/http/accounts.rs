//! People, minds, bus tokens and the workspace's settings.

use super::{Call, Client, segment};
use crate::{Result, Settings, SettingsPatch, TokenId};
use synapse_core::accounts::*;

impl Client {
    /// Makes an account, with the set-up code or an invitation.
    pub async fn register(&self, account: &NewAccount) -> Result<LoginToken> {
        self.post("/register").json(account).answer().await
    }

    /// A person's token, for [`with_token`](Self::with_token).
    pub async fn login(&self, email: &str, password: &str) -> Result<LoginToken> {
        self.post("/login").json(&Login { email: email.into(), password: password.into() }).answer().await
    }

    /// Ends every login of this person, and returns a new one.
    pub async fn change_password(&self, current: &str, new: &str) -> Result<LoginToken> {
        self.post("/me/password").json(&PasswordChange { current: current.into(), new: new.into() }).answer().await
    }

    /// Whom the credential belongs to.
    pub async fn me(&self) -> Result<Me> {
        self.get("/me").answer().await
    }

    /// A code with which one more person can register. For the owner.
    pub async fn invite(&self) -> Result<IssuedInvitation> {
        self.post("/invitations").answer().await
    }

    /// The invitations that are still good. For the owner.
    pub async fn invitations(&self) -> Result<Vec<Invitation>> {
        Ok(self.get("/invitations").answer::<Invitations>().await?.invitations)
    }

    /// For the owner.
    pub async fn revoke_invitation(&self, id: TokenId) -> Result<()> {
        self.delete(&format!("/invitations/{id}")).done().await
    }

    /// The people of the workspace.
    pub async fn people(&self) -> Result<Vec<Person>> {
        Ok(self.get("/people").answer::<People>().await?.people)
    }

    /// Ends a person's access, and lists the credentials that they made. For the owner.
    pub async fn remove_person(&self, name: &str) -> Result<LeftBehind> {
        self.delete(&format!("/people/{}", segment(name))).answer().await
    }

    /// Makes a mind. Its key is shown this once.
    pub async fn create_mind(&self, name: &str) -> Result<IssuedMind> {
        self.post("/minds").json(&NewMind { name: name.into() }).answer().await
    }

    /// The minds of the workspace.
    pub async fn minds(&self) -> Result<Vec<Mind>> {
        Ok(self.get("/minds").answer::<Minds>().await?.minds)
    }

    /// Gives a mind a new key, and revokes the old one.
    pub async fn replace_mind_key(&self, id: &str) -> Result<IssuedMind> {
        self.post(&format!("/minds/{}/key", segment(id))).answer().await
    }

    /// Removes a mind. Its name stays reserved.
    pub async fn remove_mind(&self, id: &str) -> Result<()> {
        self.delete(&format!("/minds/{}", segment(id))).done().await
    }

    /// Makes a token with which guests join the bus. It is shown this once.
    pub async fn create_bus_token(&self) -> Result<IssuedBusToken> {
        self.post("/bus-tokens").answer().await
    }

    /// The bus tokens of the workspace, without their secrets.
    pub async fn bus_tokens(&self) -> Result<Vec<BusTokenInfo>> {
        Ok(self.get("/bus-tokens").answer::<BusTokens>().await?.bus_tokens)
    }

    /// Revokes a bus token, and closes the connections that use it.
    pub async fn revoke_bus_token(&self, id: TokenId) -> Result<()> {
        self.delete(&format!("/bus-tokens/{id}")).done().await
    }

    /// The workspace's settings.
    pub async fn settings(&self) -> Result<Settings> {
        self.get("/settings").answer().await
    }

    /// Changes some settings, and returns all of them.
    pub async fn change_settings(&self, patch: &SettingsPatch) -> Result<Settings> {
        self.patch("/settings").json(patch).answer().await
    }
}
