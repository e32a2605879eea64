use crate::chat::File;
use crate::sources::{GithubThread, ReplyTo};
use crate::{Limit, MessageId, NotifierId, OutboxId, Page, Paging, SourceId, ThreadId, Timestamp, WebhookId, keywords};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

const TELEGRAM_FILE_BYTES: u64 = 50 << 20;

keywords! {
    OutboxStatus { Pending = "pending", Sent = "sent", Failed = "failed" }
}

/// It holds no credential. That is looked up for each try, so a corrected token serves what is already waiting.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Reply { source: SourceId, place: ReplyTo },
    Webhook(WebhookId),
    Notifier(NotifierId),
}

impl Destination {
    /// Names the account or server. One carrier's trouble holds up no other.
    pub fn carrier(&self) -> String {
        match self {
            Self::Reply { source, .. } => format!("source {source}"),
            Self::Webhook(id) => format!("webhook {id}"),
            Self::Notifier(id) => format!("notifier {id}"),
        }
    }

    pub fn is_github(&self) -> bool {
        matches!(self, Self::Reply { place: ReplyTo::Github { .. }, .. })
    }
}

impl ReplyTo {
    /// Why the file cannot be sent here, if it cannot.
    pub fn refusal_of(&self, file: &File) -> Option<&'static str> {
        match self {
            Self::Telegram { .. } if file.size == 0 => Some("Telegram takes no empty file"),
            Self::Telegram { .. } if file.size > TELEGRAM_FILE_BYTES => Some("Telegram takes no file over 50 MB"),
            Self::Telegram { .. } => None,
            Self::Slack { .. } => Some("the hub sends no files to Slack"),
            Self::Github { .. } => Some("a comment on GitHub cannot be sent with a file"),
        }
    }

    /// In words. It is the same for all events of one conversation.
    pub fn conversation(&self) -> String {
        match self {
            Self::Telegram { chat, topic, direct_topic, .. } => match topic.or(*direct_topic) {
                Some(topic) => format!("Telegram chat {chat}, topic {topic}"),
                None => format!("Telegram chat {chat}"),
            },
            Self::Slack { channel, thread: None } => format!("Slack channel {channel}"),
            Self::Slack { channel, thread: Some(thread) } => format!("Slack channel {channel}, thread {thread}"),
            Self::Github { repository, thread } => match thread {
                GithubThread::Issue { number } | GithubThread::Review { number, .. } => {
                    format!("GitHub {repository}#{number}")
                }
                GithubThread::Discussion { node, .. } => format!("GitHub {repository}, discussion {node}"),
            },
        }
    }
}

/// One thing that goes to the outside.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct OutboxItem {
    pub id: OutboxId,
    pub status: OutboxStatus,
    /// Why it failed; or, while it is pending, why the last try did.
    #[schema(required)]
    pub error: Option<String>,
    /// Where it goes, in words.
    pub to: String,
    #[schema(required)]
    pub thread_id: Option<ThreadId>,
    /// The message that it carries.
    #[schema(required)]
    pub message_id: Option<MessageId>,
    /// A long answer goes in several parts.
    pub parts: usize,
    pub parts_sent: usize,
    pub created_at: Timestamp,
    /// Null unless it is pending and the first of its conversation.
    #[schema(required)]
    pub next_try_at: Option<Timestamp>,
    #[schema(required)]
    pub ended_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Outbox {
    /// Newest first.
    pub items: Vec<OutboxItem>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OutboxQuery {
    #[param(inline)]
    pub status: Option<OutboxStatus>,
    /// 1 to 500; 50 by default.
    pub limit: Option<Limit>,
    pub offset: Option<u32>,
}

impl OutboxQuery {
    pub fn paging(&self) -> Paging {
        Paging { limit: self.limit, offset: self.offset }
    }
}
