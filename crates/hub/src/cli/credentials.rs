//! Which hub to call, and as whom. A token comes from the environment or a private file, never from an argument.

use super::exit::Exit;
use anyhow::{Context, Result};
use directories::ProjectDirs;
use serde::{Deserialize, Serialize};
use std::io::{ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::{env, fs};
use synapse_client::Client;

const USUAL_URL: &str = "http://127.0.0.1:8876";

#[derive(clap::Args)]
pub struct Address {
    /// The hub [default: that of the saved credential, or http://127.0.0.1:8876]
    #[arg(long, env = "SYNAPSE_URL", hide_env_values = true, global = true)]
    url: Option<String>,
}

impl Address {
    fn given(&self) -> Option<&str> {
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

    /// Replaces the file in one step, with one that only its owner can read, and tells where it is.
    pub fn save(&self) -> Result<PathBuf> {
        let path = file()?;
        let write = || {
            let folder = path.parent().context("it is not a file's path")?;
            fs::create_dir_all(folder)?;
            let mut private = tempfile::NamedTempFile::new_in(folder)?;
            private.write_all(toml::to_string(self)?.as_bytes())?;
            anyhow::Ok(private.persist(&path)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    fn saved() -> Result<Option<Self>> {
        let path = file()?;
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        if is_shared(&path)? {
            return Err(Exit::DENIED.because(format!("{} is open to other users; run chmod 600 on it", path.display())));
        }
        // The whole error would quote the line, and with it the token.
        let broken = |error: toml::de::Error| Exit::DENIED.because(format!("{}: {}", path.display(), error.message()));
        toml::from_str(&text).map(Some).map_err(broken)
    }
}

pub fn forget() -> Result<()> {
    let path = file()?;
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot delete {}", path.display())),
    }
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
    Ok(fs::metadata(path)?.permissions().mode() & 0o077 != 0)
}

/// A user's profile is private by default.
#[cfg(windows)]
fn is_shared(_: &Path) -> Result<bool> {
    Ok(false)
}
