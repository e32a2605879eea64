//! Which hub to call, and as whom. A token comes from the environment or a private file, never from an argument.

use super::exit::Exit;
use super::files;
use anyhow::{Context, Result};
use directories::ProjectDirs;
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{self, Path, PathBuf};
use synapse_client::Client;

const USUAL_URL: &str = "http://127.0.0.1:8876";

#[derive(clap::Args)]
pub struct Address {
    /// The hub [default: that of the saved credential, or http://127.0.0.1:8876]
    #[arg(long, env = "SYNAPSE_URL", hide_env_values = true, global = true)]
    url: Option<String>,
}

impl Address {
    pub fn given(&self) -> Option<&str> {
        self.url.as_deref().map(str::trim).filter(|url| !url.is_empty())
    }

    pub fn url(&self) -> Result<String> {
        match self.given() {
            Some(url) => Ok(url.into()),
            None => Ok(Credentials::saved()?.map_or(USUAL_URL.into(), |saved| saved.url)),
        }
    }
}

/// Not `Debug`: it holds a secret.
#[derive(Serialize, Deserialize)]
pub struct Credentials {
    pub url: String,
    /// A person's token or a Mind Key.
    pub token: String,
}

impl Credentials {
    pub fn load(address: &Address) -> Result<Self> {
        if let Some(token) = env::var("SYNAPSE_TOKEN").ok().filter(|token| !token.trim().is_empty()) {
            return Ok(Self { url: address.url()?, token });
        }
        let Some(saved) = Self::saved()? else {
            return Err(Exit::DENIED.because("not signed in; run `synapse-hub login`, or set SYNAPSE_TOKEN"));
        };
        match address.given() {
            // A saved token goes to no hub but its own.
            Some(url) if normal(url)? != normal(&saved.url)? => Err(Exit::DENIED
                .because(format!("the saved credential is for {}; sign in to {url}, or set SYNAPSE_TOKEN", saved.url))),
            _ => Ok(saved),
        }
    }

    pub fn client(&self) -> Result<Client> {
        Ok(Client::new(&self.url)?.with_token(self.token.trim()))
    }

    pub fn is_for(&self, url: &str) -> bool {
        matches!((normal(url), normal(&self.url)), (Ok(asked), Ok(own)) if asked == own)
    }

    /// Tells where it is.
    pub fn save(&self) -> Result<PathBuf> {
        let path = file()?;
        self.save_as(&path).map(|()| path)
    }

    pub fn save_as(&self, path: &Path) -> Result<()> {
        files::replace(path, &toml::to_string(self)?)
    }

    fn saved() -> Result<Option<Self>> {
        Self::read(&file()?)
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = files::read(path)? else { return Ok(None) };
        if is_shared(path)? {
            return Err(Exit::DENIED.because(format!("{} is open to other users; run chmod 600 on it", path.display())));
        }
        // The whole error would quote the line, and with it the token.
        let broken = |error: toml::de::Error| Exit::DENIED.because(format!("{}: {}", path.display(), error.message()));
        toml::from_str(&text).map(Some).map_err(broken)
    }
}

pub fn forget() -> Result<()> {
    files::delete(&file()?)
}

/// This user's folders.
pub fn folders() -> Result<ProjectDirs> {
    ProjectDirs::from("", "", "synapse-hub").context("this user has no home folder")
}

fn file() -> Result<PathBuf> {
    match env::var_os("SYNAPSE_CREDENTIALS").filter(|path| !path.is_empty()) {
        Some(path) => Ok(path::absolute(path)?),
        None => Ok(folders()?.config_dir().join("credentials.toml")),
    }
}

fn normal(url: &str) -> Result<String> {
    Ok(Client::new(url)?.url().trim_end_matches('/').into())
}

#[cfg(unix)]
fn is_shared(path: &Path) -> Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    Ok(path.metadata()?.permissions().mode() & 0o077 != 0)
}

/// A user's profile is private by default.
#[cfg(windows)]
fn is_shared(_: &Path) -> Result<bool> {
    Ok(false)
}
