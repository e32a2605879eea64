//! The mind that a coding agent acts as.

use crate::cli::credentials::{Address, Credentials};
use crate::cli::exit::Exit;
use crate::cli::harness::Harness;
use crate::cli::{minds, output};
use anyhow::Result;
use std::path::Path;
use synapse_client::accounts::MemberKind;
use synapse_core::name;

#[derive(clap::Args)]
pub struct Wish {
    /// The mind's name [default: the one that is connected, or the agent's own]
    #[arg(long)]
    name: Option<String>,
    /// Use a mind that exists, and revoke the key that it has
    #[arg(long)]
    new_key: bool,
}

impl Wish {
    /// Sees to it that `key_file` holds a working key, and tells whose it is.
    pub async fn provide(&self, harness: Harness, address: &Address, key_file: &Path) -> Result<String> {
        let signed_in = Credentials::load(address);
        let is_current = |kept: &Credentials| match &signed_in {
            Ok(own) => own.is_for(&kept.url),
            Err(_) => address.given().is_none_or(|url| kept.is_for(url)),
        };
        let kept = Credentials::read(key_file)?.filter(is_current);
        let connected = match &kept {
            Some(kept) => holder(kept).await?,
            None => None,
        };
        if let Some(name) = connected.as_ref().filter(|name| self.accepts(name) && !self.new_key) {
            output::line(&format!("The key of {name} is in {}", key_file.display()))?;
            return Ok(name.clone());
        }
        let wanted = self.name.as_deref().or(connected.as_deref()).unwrap_or(harness.name());
        let signed_in = signed_in?;
        let (name, token) = self.obtain(&signed_in, wanted).await?;
        Credentials { url: signed_in.url, token }.save_as(key_file)?;
        output::line(&format!("Saved the key of {name} in {}", key_file.display()))?;
        Ok(name)
    }

    /// A mind's name and key.
    async fn obtain(&self, signed_in: &Credentials, wanted: &str) -> Result<(String, String)> {
        let hub = signed_in.client()?;
        let me = hub.me().await?;
        if me.kind == MemberKind::Mind && self.accepts(&me.name) && !self.new_key {
            return Ok((me.name, signed_in.token.trim().into()));
        }
        let issued = match minds::named(&hub, wanted).await? {
            None => hub.create_mind(wanted).await?,
            Some(mind) if self.new_key => hub.replace_mind_key(&mind.id).await?,
            Some(mind) => {
                return Err(Exit::CONFLICT.because(format!(
                    "the mind {} exists, and its key may be in use elsewhere; choose another --name, or replace that key with --new-key",
                    mind.name
                )));
            }
        };
        Ok((issued.name, issued.key))
    }

    fn accepts(&self, name: &str) -> bool {
        self.name.as_ref().is_none_or(|wanted| name::fold(wanted.trim()) == name::fold(name))
    }
}

/// No one, if the key was revoked.
async fn holder(key: &Credentials) -> Result<Option<String>> {
    match key.client()?.me().await {
        Err(error) if error.problem().is_some_and(|problem| problem.status == 401) => Ok(None),
        me => Ok(Some(me?.name)),
    }
}
