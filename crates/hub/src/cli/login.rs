use super::credentials::{Address, Credentials};
use super::{arguments, exit::Exit, output};
use anyhow::Result;
use std::io::{self, IsTerminal};
use synapse_client::Client;

#[derive(clap::Args)]
pub struct Login {
    /// Your email address. The password is asked for, or read from standard input
    #[arg(required_unless_present = "with_token")]
    email: Option<String>,
    /// Save a Mind Key or a person's token instead, which is asked for in the same way
    #[arg(long, conflicts_with = "email")]
    with_token: bool,
    #[command(flatten)]
    address: Address,
}

impl Login {
    pub async fn run(self) -> Result<()> {
        let url = self.address.url()?;
        let stranger = Client::new(&url)?;
        let token = match self.email {
            Some(email) => stranger.login(&email, &secret("Password")?).await?.token,
            None => secret("Token")?.trim().into(),
        };
        let me = stranger.with_token(&token).me().await?;
        let path = Credentials { url: url.clone(), token }.save()?;
        output::line(&format!("Signed in to {url} as {}. The credential is in {}", me.name, path.display()))
    }
}

fn secret(what: &str) -> Result<String> {
    let secret =
        if io::stdin().is_terminal() { rpassword::prompt_password(format!("{what}: "))? } else { arguments::piped()? };
    if secret.is_empty() {
        return Err(Exit::BAD_INPUT.because(format!("the {} is empty; type it, or pipe it in", what.to_lowercase())));
    }
    Ok(secret)
}
