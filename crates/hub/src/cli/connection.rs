//! What a coding agent's hooks and its MCP server share: a Mind Key, and the window that they belong to.
//!
//! Only hooks are told the id of their session. A harness starts both as its own children, so a hook notes that id
//! under its parent's process id, where the MCP server finds it.

use super::credentials::{self, Address, Credentials};
use super::exit::Exit;
use super::files;
use anyhow::Result;
use std::path::{self, PathBuf};
use synapse_client::{Client, accounts::SeatDetails};

#[derive(clap::Args)]
pub struct ConnectionArgs {
    /// A private file with a hub's URL and a Mind Key, as `connect` writes it [default: as for other commands]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    #[command(flatten)]
    address: Address,
}

impl ConnectionArgs {
    pub fn open(&self) -> Result<Connection> {
        let Some(file) = &self.key_file else {
            let notes = credentials::folders()?.cache_dir().join("windows");
            return Ok(Connection { mind: Credentials::load(&self.address)?.client()?, notes });
        };
        let missing = || Exit::DENIED.because(format!("{} is missing; run `synapse-hub connect`", file.display()));
        // Beside the key, because a harness may give its hooks and its MCP servers different environments.
        let notes = path::absolute(file)?.with_extension("windows");
        Ok(Connection { mind: Credentials::read(file)?.ok_or_else(missing)?.client()?, notes })
    }
}

#[derive(Clone)]
pub struct Connection {
    /// The mind itself, in no window.
    pub mind: Client,
    /// A folder for what this machine knows of the mind's windows.
    pub notes: PathBuf,
}

impl Connection {
    /// The seat of this process's window, or the mind itself if no hook has run there.
    ///
    /// Ask again for each call, because a window can begin a new session. `thread` is the `threadId` in the `_meta`
    /// of an MCP call: Codex names it there, and may serve several windows from one process.
    pub async fn seat(&self, thread: Option<&str>) -> synapse_client::Result<Client> {
        let seated = thread.filter(|thread| self.note_of(thread, "seat").exists()).map(String::from);
        let Some(window) = seated.or_else(|| self.noted_window()) else { return Ok(self.mind.clone()) };
        self.mind.take_seat(&window, &SeatDetails::default()).await?;
        Ok(self.mind.in_window(&window))
    }

    /// Says that the parent of this process shows `window`.
    pub fn note_window(&self, window: &str) -> Result<()> {
        match self.parents_note() {
            Some(note) if self.noted_window().as_deref() != Some(window) => files::replace(&note, window),
            _ => Ok(()),
        }
    }

    pub fn forget_window(&self, window: &str) -> Result<()> {
        let own = self.parents_note().filter(|_| self.noted_window().as_deref() == Some(window));
        own.map_or(Ok(()), |note| files::delete(&note))
    }

    /// A file about one window, whose id may be any text.
    pub fn note_of(&self, window: &str, subject: &str) -> PathBuf {
        self.notes.join(format!("{:.32}.{subject}", synapse_core::text::digest(window)))
    }

    fn noted_window(&self) -> Option<String> {
        files::read(&self.parents_note()?).ok()?
    }

    fn parents_note(&self) -> Option<PathBuf> {
        parent_id().map(|parent| self.notes.join(format!("{parent}.process")))
    }
}

#[cfg(unix)]
pub fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// There a shell stands between a harness and its hooks.
#[cfg(windows)]
pub fn parent_id() -> Option<u32> {
    None
}
