//! Counts that are kept as things change, so that no request has to count rows.

use crate::Db;
use foldhash::HashMap;
use synapse_core::accounts::MemberKind;
use synapse_core::{Result, ThreadId, WorkspaceId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tally {
    /// Every broadcast that was ever sent to this kind of member.
    Broadcasts(MemberKind),
    /// A member's unread messages, in one thread or in all, less [`Self::Broadcasts`] where the main chat counts.
    /// That way a broadcast changes one row, however many get it.
    Unread(String, Option<ThreadId>),
    /// Messages that at least one mind has not read.
    AwaitingMinds,
    /// An agent's messages that no person has read.
    Unseen(String),
    /// Mail to this address that no one has acknowledged.
    Mailbox(String),
    /// These three are by day.
    Events(String),
    InputTokens(String),
    OutputTokens(String),
    /// 1 once the people have been told that this day's budget, of this size, is spent.
    BudgetSpent(String),
}

impl Tally {
    fn key(&self) -> (&'static str, &str, ThreadId) {
        let whole = ThreadId::default();
        match self {
            Self::Broadcasts(kind) => ("broadcasts", kind.as_str(), whole),
            Self::Unread(member, thread) => ("unread", member, thread.unwrap_or(whole)),
            Self::AwaitingMinds => ("awaiting_minds", "", whole),
            Self::Unseen(sender) => ("unseen", sender, whole),
            Self::Mailbox(address) => ("mailbox", address, whole),
            Self::Events(day) => ("events", day, whole),
            Self::InputTokens(day) => ("input_tokens", day, whole),
            Self::OutputTokens(day) => ("output_tokens", day, whole),
            Self::BudgetSpent(budget) => ("budget_spent", budget, whole),
        }
    }

    pub fn read(&self, db: &Db, workspace: WorkspaceId) -> Result<i64> {
        let (kind, owner, thread) = self.key();
        let sql = "SELECT count FROM tallies WHERE workspace_id = ?1 AND kind = ?2 AND owner = ?3 AND thread_id = ?4";
        Ok(db.maybe(sql, &[&workspace, &kind, &owner, &thread])?.unwrap_or(0))
    }

    /// This count in each of the threads that have one.
    pub fn read_by_thread(
        &self,
        db: &Db,
        workspace: WorkspaceId,
        threads: &[ThreadId],
    ) -> Result<HashMap<ThreadId, i64>> {
        let (kind, owner, _) = self.key();
        let sql = "SELECT thread_id, count FROM tallies
                   WHERE workspace_id = ?1 AND kind = ?2 AND owner = ?3 AND thread_id IN rarray(?4)";
        Ok(db.all(sql, &[&workspace, &kind, &owner, &threads])?.into_iter().collect())
    }
}

/// Changes that are not written yet.
#[derive(Default)]
pub(crate) struct Tallies(HashMap<(WorkspaceId, Tally), i64>);

impl Tallies {
    pub fn add(&mut self, workspace: WorkspaceId, tally: Tally, change: i64) {
        *self.0.entry((workspace, tally)).or_default() += change;
    }

    pub fn write(&mut self, db: &Db) -> Result<()> {
        for ((workspace, tally), change) in self.0.drain().filter(|(_, change)| *change != 0) {
            let (kind, owner, thread) = tally.key();
            db.run(
                "INSERT INTO tallies (workspace_id, kind, owner, thread_id, count) VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT (workspace_id, kind, owner, thread_id) DO UPDATE SET count = tallies.count + ?5",
                &[&workspace, &kind, &owner, &thread, &change],
            )?;
        }
        Ok(())
    }
}
