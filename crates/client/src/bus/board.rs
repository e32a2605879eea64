//! The board, its notes, and capability cards.

use super::{Agent, outgoing::on_task};
use crate::{Board, Notice, Request, Result, random_id};
use synapse_core::{name, work::*};

impl Agent {
    /// Puts a task on the board, or replaces its text, dependencies and suggested owner.
    pub async fn declare_task(&self, task_id: &str, declaration: Declaration) -> Result<Task> {
        let wanted = task_id.trim().to_owned();
        self.change(Request::LedgerTask(on_task(task_id, declaration)), move |notice| match notice {
            Notice::LedgerTaskPosted { task } if task.task_id == wanted => Some(task.0.clone()),
            _ => None,
        })
        .await
    }

    /// Changes a task's status, suggested owner or project.
    pub async fn amend_task(&self, task_id: &str, amendment: Amendment) -> Result<Task> {
        let wanted = task_id.trim().to_owned();
        self.change(Request::LedgerTaskUpdate(on_task(task_id, amendment)), move |notice| match notice {
            Notice::LedgerTaskUpdated { task } if task.task_id == wanted => Some(task.0.clone()),
            _ => None,
        })
        .await
    }

    /// Writes a note on a task.
    pub async fn add_note(&self, task_id: &str, note: NewNote) -> Result<Note> {
        let (is_ours, idem_key) = (self.ours(task_id), Some(random_id()));
        let request =
            Request::LedgerProgress { task_id: task_id.into(), kind: note.kind, payload: note.text, idem_key };
        self.change(request, move |notice| match notice {
            Notice::LedgerProgressPosted { note } if is_ours(&note.task_id, &note.author) => Some(note.0.clone()),
            _ => None,
        })
        .await
    }

    /// The tasks, which of them are ready, and the newest notes.
    pub async fn board(&self) -> Result<Board> {
        self.ask(Request::BoardRequest, |notice| match notice {
            Notice::BoardSnapshot { board } => Some(board.clone()),
            _ => None,
        })
        .await
    }

    /// Shows what this agent can do, for 300 s or until the connection ends; with `persist`, for 24 h.
    pub async fn advertise(&self, advert: Advert) -> Result<Card> {
        let own_name = name::owner(self.name()).to_owned();
        self.change(Request::Advertise(advert), move |notice| match notice {
            Notice::CapabilityAdvertised { agent, card } if name::owner(agent) == own_name => Some(card.0.clone()),
            _ => None,
        })
        .await
    }

    /// Everyone's capability cards.
    pub async fn cards(&self) -> Result<Vec<Card>> {
        self.ask(Request::ManifestRequest, |notice| match notice {
            Notice::ManifestSnapshot { manifest } => Some(manifest.iter().map(|card| card.0.clone()).collect()),
            _ => None,
        })
        .await
    }
}
