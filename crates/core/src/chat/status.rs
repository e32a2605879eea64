//! Unread counts, threads and who is around.

use super::ThreadKind;
use crate::accounts::SeatInfo;
use crate::{MessageId, Page, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::{IntoParams, ToSchema};

keywords! {
    /// Whose unread messages are counted.
    Side {
        /// Unread by this mind; for a person, by at least one mind.
        Agent = "agent",
        /// Unread by this person; for a mind, its own messages that no person has read.
        Human = "human",
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UnreadQuery {
    /// By default, the caller's own.
    #[param(inline)]
    pub role: Option<Side>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Count {
    pub count: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Unread {
    pub agent: u64,
    pub human: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BacklogQuery {
    /// By default, the main chat.
    pub thread_id: Option<ThreadId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct UnreadMessage {
    pub id: MessageId,
    pub sender: String,
}

/// What the caller has unread in one thread.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Backlog {
    /// The oldest 500, oldest first.
    pub messages: Vec<UnreadMessage>,
    pub has_more: bool,
}

keywords! {
    Liveness { Online = "online", Idle = "idle", Offline = "offline" }
}

impl Liveness {
    /// A mind that was heard from this recently is taken to be listening.
    pub const ONLINE_FOR: Duration = Duration::from_secs(60);
    const IDLE_FOR: Duration = Duration::from_secs(15 * 60);

    pub fn of(is_connected: bool, last_seen_at: Option<Timestamp>, now: Timestamp) -> Self {
        match last_seen_at.map(|seen| now.since(seen)) {
            _ if is_connected => Self::Online,
            Some(silence) if silence <= Self::ONLINE_FOR => Self::Online,
            Some(silence) if silence <= Self::IDLE_FOR => Self::Idle,
            _ => Self::Offline,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct MindStatus {
    pub name: String,
    pub status: Liveness,
    #[schema(required)]
    pub last_seen_at: Option<Timestamp>,
    /// Its open windows.
    pub seats: Vec<SeatInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ChatStatus {
    #[schema(required)]
    pub last_human_message_at: Option<Timestamp>,
    #[schema(required)]
    pub last_agent_message_at: Option<Timestamp>,
    pub unread: Unread,
    pub minds: Vec<MindStatus>,
    /// The agents whose deliveries a person has paused.
    pub paused: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ThreadFilter {
    #[param(inline)]
    pub kind: Option<ThreadKind>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ThreadSummary {
    pub id: ThreadId,
    pub kind: ThreadKind,
    pub name: String,
    pub unread: u64,
    pub last_active_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Threads {
    /// The most recently active first.
    pub threads: Vec<ThreadSummary>,
    #[serde(flatten)]
    pub page: Page,
}
