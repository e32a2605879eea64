use crate::outbox::address;
use crate::{MemberId, NotifierId, SourceId, TelegramUserId, Timestamp, Workspace, keywords};
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

keywords! {
    NotifierKind { Push = "push", Ntfy = "ntfy", Telegram = "telegram" }
}

/// One way to reach one person.
#[derive(Clone)]
pub struct Notifier {
    pub id: NotifierId,
    pub person: MemberId,
    pub channel: Channel,
    pub created_at: Timestamp,
}

impl std::fmt::Debug for Notifier {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Notifier").field("id", &self.id).finish_non_exhaustive()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Push {
        endpoint: Url,
        keys: PushKeys,
    },
    Ntfy {
        url: Url,
    },
    /// A user's private chat with a bot has the user's id.
    Telegram {
        source: SourceId,
        user: TelegramUserId,
    },
}

impl Channel {
    /// A browser may renew its keys.
    pub fn ends_where(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Push { endpoint, .. }, Self::Push { endpoint: other, .. }) => endpoint == other,
            _ => self == other,
        }
    }
}

impl Notifier {
    pub fn info(&self, workspace: &Workspace) -> NotifierInfo {
        let (kind, to) = match &self.channel {
            Channel::Push { endpoint, .. } => (NotifierKind::Push, address::shown(endpoint)),
            Channel::Ntfy { url } => (NotifierKind::Ntfy, address::shown(url)),
            Channel::Telegram { source, user } => {
                let bot = workspace.source(*source).map_or("a deleted source", |source| &source.name);
                (NotifierKind::Telegram, format!("user {user}, through {bot}"))
            }
        };
        NotifierInfo { id: self.id, kind, to, created_at: self.created_at }
    }
}

/// As a browser gives them, in base64url.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PushKeys {
    pub p256dh: String,
    pub auth: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewNotifier {
    /// The fields of a browser's `PushSubscription.toJSON()`.
    Push { endpoint: String, keys: PushKeys },
    /// A topic's URL, with `user:password@` or `:token@` if it takes them.
    Ntfy { url: String },
    /// The name of a Telegram source that has a `reply_token`, and the person's own id in Telegram.
    Telegram { source: String, user_id: TelegramUserId },
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NotifierInfo {
    pub id: NotifierId,
    pub kind: NotifierKind,
    /// Where it leads, less what is secret.
    pub to: String,
    pub created_at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Notifiers {
    pub notifiers: Vec<NotifierInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PushKey {
    /// A browser's `applicationServerKey`, in base64url.
    pub public_key: String,
}
