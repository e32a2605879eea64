//! Who is told, and in which words.

use super::{Channel, telegram};
use crate::accounts::Member;
use crate::chat::{Audience, Entry, Message, Role, Route};
use crate::outbox::{Failed, FailedKind};
use crate::{MessageId, ThreadId, Timestamp, json, keywords, text};
use serde::{Deserialize, Serialize};

/// With every character escaped, a push is still within its 3993 bytes.
const TITLE_CHARS: usize = 100;
const BODY_CHARS: usize = 500;

keywords! {
    NotificationKind { Question = "question", Message = "message", Failure = "failure", Test = "test" }
}

/// As JSON, it is what a browser's service worker gets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notification {
    pub kind: NotificationKind,
    pub title: String,
    pub body: String,
    /// The page of the web app that shows it, relative to the hub's URL.
    pub link: String,
    pub thread_id: Option<ThreadId>,
    pub message_id: Option<MessageId>,
    #[serde(skip)]
    pub options: Vec<String>,
    #[serde(skip)]
    pub asked_at: Timestamp,
}

/// Whether a new message is worth the person's attention, should they not see it.
pub fn is_for(person: &Member, entry: &Entry, route: &Route, quoted: Option<&Entry>) -> bool {
    let is_listed = route.members.iter().any(|member| member.id == person.id);
    let answers_them = quoted.is_some_and(|quoted| quoted.message.is_from(&person.name));
    match (entry.message.role, entry.audience) {
        (Role::Human, _) => false,
        // Any person can answer, so one that names none is for all.
        _ if entry.message.is_question() => is_listed || route.members.iter().all(|member| member.is_mind()),
        (_, Audience::People) => true,
        (Role::Agent, Audience::Everyone) => answers_them || entry.mentions.contains(&person.name),
        (Role::Agent, _) => is_listed,
        (Role::System, _) => false,
    }
}

impl Notification {
    pub fn of_message(message: &Message) -> Self {
        let (kind, title) = match message.is_question() {
            true => (NotificationKind::Question, format!("{} asks", message.sender)),
            false => (NotificationKind::Message, message.sender.clone()),
        };
        let files = message.files.iter().map(|file| format!("\n[{}]", file.name));
        let body: String = std::iter::once(message.content.clone()).chain(files).collect();
        Self {
            thread_id: Some(message.thread_id),
            message_id: Some(message.id),
            options: message.options().into_iter().filter(|_| message.is_question()).map(Into::into).collect(),
            asked_at: message.created_at,
            ..Self::new(kind, &title, body.trim(), &format!("messages/{}", message.id))
        }
    }

    pub fn of_failure(failed: &Failed) -> Self {
        let title = match failed.kind {
            FailedKind::Event => "An event could not be routed",
            FailedKind::Run => "A run failed",
            FailedKind::Reply => "An answer could not be sent",
        };
        Self { thread_id: failed.session_id, ..Self::new(NotificationKind::Failure, title, failed.error, "needs-you") }
    }

    pub fn test() -> Self {
        Self::new(NotificationKind::Test, "Synapse", "Notifications reach you here.", "")
    }

    /// Tells a person why what they wrote in reply to a notification was not taken.
    pub fn of_refusal(detail: &str) -> Self {
        Self::new(NotificationKind::Failure, "Not sent", detail, "")
    }

    fn new(kind: NotificationKind, title: &str, body: &str, page: &str) -> Self {
        let (title, link) = (text::shortened(title, TITLE_CHARS).into(), format!("#/{page}"));
        Self {
            kind,
            title,
            body: body.into(),
            link,
            thread_id: None,
            message_id: None,
            options: Vec::new(),
            asked_at: Timestamp::default(),
        }
    }

    /// What the outbox keeps. A question that can be answered on the spot is shown whole.
    pub fn parts(&self, channel: &Channel) -> Vec<String> {
        let short = Self { body: text::shortened(&self.body, BODY_CHARS).into(), options: Vec::new(), ..self.clone() };
        match channel {
            Channel::Telegram { user, .. } => {
                let shown = if self.kind == NotificationKind::Question { self } else { &short };
                telegram::messages(shown, *user).iter().map(json::write).collect()
            }
            Channel::Push { .. } | Channel::Ntfy { .. } => vec![json::write(&short)],
        }
    }
}
