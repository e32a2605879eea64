//! One window of a coding agent: its seat on the hub, and the notes that its hooks leave for each other.

use super::{branch, input::Input, letter};
use crate::cli::connection::Connection;
use crate::cli::harness::Harness;
use crate::cli::{files, output};
use anyhow::Result;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use synapse_client::accounts::{SeatDetails, SeatInfo, SeatState};
use synapse_client::{Client, Message, MessageId, PollQuery, chat::AckMode};
use tokio::time::{self, error::Elapsed};

/// The agent stands still while its hook runs.
const PATIENCE: Duration = Duration::from_secs(2);
/// A hub that did not answer in time is left alone for this long.
const RESPITE: Duration = Duration::from_secs(30);
/// A window that crashes leaves its notes behind.
const NOTES_LAST: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MOST_AT_ONCE: usize = 50;

#[derive(Debug, thiserror::Error)]
#[error("the hub does not answer")]
struct Silent;

pub struct Window {
    pub id: String,
    pub harness: Harness,
    /// The mind, as this window's seat.
    pub seat: Client,
    connection: Connection,
    folder: Option<String>,
}

impl Window {
    pub fn new(connection: Connection, harness: Harness, input: &Input) -> Self {
        let id = input.session_id.clone();
        Self { seat: connection.mind.in_window(&id), id, harness, connection, folder: input.cwd.clone() }
    }

    /// Claude Code also says that a session starts when it has compacted one, in the middle of a turn.
    pub async fn open(&self) -> Result<()> {
        self.delete_notes(|note| age(note).is_some_and(|age| age > NOTES_LAST));
        self.report(self.state()).await.map(drop)
    }

    pub async fn close(&self) -> Result<()> {
        let own = self.note("seat");
        self.delete_notes(|note| note.file_stem() == own.file_stem());
        self.connection.forget_window(&self.id)?;
        self.promptly(self.connection.mind.leave_seat(&self.id)).await
    }

    pub async fn report(&self, state: SeatState) -> Result<SeatInfo> {
        if state != self.state() {
            files::replace(&self.note("state"), state.as_str())?;
        }
        files::lockable(&self.note("seat"))?;
        self.connection.note_window(&self.id)?;
        let branch = self.folder.as_ref().map(|folder| branch::checked_out(Path::new(folder)).unwrap_or_default());
        let (harness, folder) = (Some(self.harness.name().into()), self.folder.clone());
        self.update(SeatDetails { harness, folder, branch, state: Some(state), wakeable: None }).await
    }

    /// As last reported, also if the hub was not there to hear it.
    pub fn state(&self) -> SeatState {
        let noted = files::read(&self.note("state")).ok().flatten();
        let mut busy = [SeatState::Working, SeatState::NeedsYou].into_iter();
        busy.find(|state| noted.as_deref() == Some(state.as_str())).unwrap_or(SeatState::Idle)
    }

    /// Opens the seat if the hub has closed it.
    pub async fn update(&self, details: SeatDetails) -> Result<SeatInfo> {
        self.promptly(self.connection.mind.take_seat(&self.id, &details)).await
    }

    /// Prints what waits, as `wrap` puts it, and only then acknowledges it. Tells whether there was any.
    pub async fn hand_over(&self, name: &str, wrap: impl FnOnce(String) -> Value) -> Result<bool> {
        // The hooks of parallel tool calls would each print the same messages.
        let turn = files::lockable(&self.note("seat"))?;
        if turn.try_lock().is_err() {
            return Ok(false);
        }
        let waiting = self.promptly(self.peek(Duration::ZERO)).await?;
        if waiting.is_empty() {
            return Ok(false);
        }
        let (text, included) = letter::compose(name, &waiting);
        output::json(&wrap(text))?;
        // Should this fail, they come again.
        _ = self.acknowledge(included).await;
        Ok(true)
    }

    /// The oldest unread messages, which stay unread.
    pub async fn peek(&self, wait: Duration) -> synapse_client::Result<Vec<Message>> {
        let (wait, limit) = (Some(wait.as_secs_f64()), MOST_AT_ONCE.try_into().ok());
        let query = PollQuery { wait, limit, ack: Some(AckMode::Manual), ..PollQuery::default() };
        Ok(self.seat.poll_with(&query).await?.messages)
    }

    pub async fn acknowledge(&self, ids: Vec<MessageId>) -> Result<()> {
        self.promptly(self.seat.acknowledge(ids)).await.map(drop)
    }

    /// Gives up on a call that would keep the agent waiting.
    pub async fn promptly<T>(&self, call: impl Future<Output = synapse_client::Result<T>>) -> Result<T> {
        let silence = self.connection.notes.join("silence");
        if age(&silence).is_some_and(|age| age < RESPITE) {
            return Err(Silent.into());
        }
        let answer = time::timeout(PATIENCE, call).await.map_err(|_: Elapsed| {
            _ = files::replace(&silence, "");
            Silent
        });
        Ok(answer??)
    }

    /// How many subagents are running, where their hooks do not say so themselves.
    pub fn subagents(&self) -> Counter {
        Counter(self.note("subagents"))
    }

    /// How often hooks have kept this turn going.
    pub fn continuations(&self) -> Counter {
        Counter(self.note("continuations"))
    }

    pub fn note(&self, subject: &str) -> PathBuf {
        self.connection.note_of(&self.id, subject)
    }

    fn delete_notes(&self, is_done_with: impl Fn(&Path) -> bool) {
        let notes = fs::read_dir(&self.connection.notes).into_iter().flatten().flatten().map(|entry| entry.path());
        notes.filter(|note| is_done_with(note)).for_each(|note| _ = files::delete(&note));
    }
}

/// Whether the hub is down or slow, as opposed to refusing.
pub fn is_outage(error: &anyhow::Error) -> bool {
    error.is::<Silent>() || error.downcast_ref().is_some_and(synapse_client::Error::is_transient)
}

fn age(file: &Path) -> Option<Duration> {
    file.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// A number that hooks running at the same time can change. It is the length of a file.
pub struct Counter(PathBuf);

impl Counter {
    pub fn get(&self) -> Result<usize> {
        Ok(files::read(&self.0)?.map_or(0, |marks| marks.len()))
    }

    pub fn raise(&self) -> Result<usize> {
        self.change(1)
    }

    pub fn lower(&self) -> Result<usize> {
        self.change(-1)
    }

    pub fn clear(&self) -> Result<()> {
        files::delete(&self.0)
    }

    fn change(&self, by: i64) -> Result<usize> {
        let file = files::lockable(&self.0)?;
        file.lock()?;
        let count = file.metadata()?.len().saturating_add_signed(by);
        file.set_len(count)?;
        Ok(count as usize)
    }
}
