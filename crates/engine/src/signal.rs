//! What a committed change means for those who are connected or waiting, on whichever node they are.

use crate::bus::{self, Frames, Visitor};
use crate::chat::{self, Posted};
use crate::space::Space;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use synapse_core::bus::Notice;
use synapse_core::{MemberId, MessageId, Result, SourceId, ThreadId, name};
use synapse_store::bus::receipts::Due;
use synapse_store::{Db, Tx};

/// The same on every node.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Signal {
    /// Something is unread again for these.
    Ring(Vec<MemberId>),
    ToWatchers(Notice),
    ToEveryone(Notice, String),
    ReceiptsDue(Vec<Due>),
    LeftChannel(ThreadId, String),
    LogChanged,
    QuestionClosed,
    EventsPending(SourceId),
    RunsChanged,
    OutboxChanged,
}

/// One line of the feed. The node that wrote it has acted on it with what it had in hand, and the others read that.
#[derive(Serialize, Deserialize)]
pub(crate) enum News {
    Signal(Signal),
    Posted(Posted),
    /// The workspace's snapshot has changed.
    Renewed,
    Arrived(Visitor),
    Left(u64),
    /// An agent is to get the messages after the first id, up to and including the second.
    Resumed(String, MessageId, MessageId),
}

impl Space {
    /// Every node acts on the signal once the job is on disk.
    pub fn emit(self: &Arc<Self>, tx: &mut Tx, signal: Signal) {
        tx.signal(|| News::Signal(signal.clone()));
        let space = self.clone();
        tx.on_commit(move || space.act_on(signal));
    }

    fn act_on(self: &Arc<Self>, signal: Signal) {
        match signal {
            Signal::Ring(members) => members.into_iter().for_each(|member| self.bells.ring(member)),
            Signal::ToWatchers(notice) => self.room.tell_watchers(&self.hub_id, || notice.clone()),
            Signal::ToEveryone(notice, sentence) => {
                self.room.tell_everyone(|| Frames::notice(&notice, name::ALL, &sentence, &self.hub_id))
            }
            Signal::ReceiptsDue(due) => bus::send_due_receipts(self, due),
            Signal::LeftChannel(thread, name) => self.room.relays.leave(thread, &name),
            Signal::LogChanged => self.log_changed.notify_waiters(),
            Signal::QuestionClosed => self.question_closed.notify_waiters(),
            Signal::EventsPending(source) => self.dispatchers.wake(source),
            Signal::OutboxChanged => self.courier.wake(),
            Signal::RunsChanged => self.scheduler.wake(),
        }
    }

    /// Acts on what other nodes have committed. If it fails, it has acted on none of it.
    pub fn hear(self: &Arc<Self>, db: &Db, news: Vec<News>) -> Result<()> {
        let posted = news.iter().filter_map(|news| if let News::Posted(posted) = news { Some(posted) } else { None });
        let mut loaded = chat::load_posted(db, self, posted)?;
        for news in news {
            match news {
                News::Signal(signal) => self.act_on(signal),
                News::Posted(posted) => posted.publish(self, loaded.remove(&posted.id)),
                News::Renewed => {}
                News::Arrived(visitor) => bus::welcome_visitor(self, visitor),
                News::Left(id) => self.room.forget_visitor(id),
                News::Resumed(name, after, through) => bus::catch_up(db, self, &name, after, through)(),
            }
        }
        Ok(())
    }
}
