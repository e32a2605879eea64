use crate::json::Object;
use crate::reaction::Reaction;
use crate::{Error, EventId, FileId, Limits, MessageId, Result, ThreadId, Timestamp, keywords, text};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// `metadata.source` of the record that stands for an event.
pub const EVENT_SOURCE: &str = "synapse_event";
/// `metadata.source` of a task's report in its thread.
pub const TASK_SOURCE: &str = "task_note";
/// `metadata.kind` of the note that offers a mind a task.
pub const TASK_OFFER: &str = "assigned";

const QUOTE_CHARS: usize = 300;
const LARGEST_IMAGE: u64 = 3_750_000;
const IMAGE_TYPES: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

keywords! {
    Role { Human = "human", Agent = "agent", System = "system" }
}

/// One row of the log, the same in poll and in every branch of history.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Message {
    pub id: MessageId,
    pub thread_id: ThreadId,
    pub role: Role,
    pub sender: String,
    #[schema(required)]
    pub target: Option<String>,
    pub content: String,
    pub created_at: Timestamp,
    #[schema(required)]
    pub edited_at: Option<Timestamp>,
    #[schema(required)]
    pub reply_to_id: Option<MessageId>,
    #[schema(value_type = std::collections::HashMap<String, serde_json::Value>)]
    pub metadata: Object,
    pub files: Vec<File>,
    /// The `quoted_*` fields are there for a reader who may see the quoted message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted_id: Option<MessageId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted_role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted_sender: Option<String>,
    /// The first 300 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted_content: Option<String>,
    /// In a poll: this message was handed over before, and not acknowledged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redelivered: bool,
    /// On an event's record, for the mind that is to answer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reaction: Option<Reaction>,
}

impl Message {
    /// A message with nothing but its text. The log gives it an id.
    pub fn new(thread_id: ThreadId, role: Role, sender: String, content: String, created_at: Timestamp) -> Self {
        Self {
            id: MessageId::default(),
            thread_id,
            role,
            sender,
            target: None,
            content,
            created_at,
            edited_at: None,
            reply_to_id: None,
            metadata: Object::new(),
            files: Vec::new(),
            quoted_id: None,
            quoted_role: None,
            quoted_sender: None,
            quoted_content: None,
            redelivered: false,
            reaction: None,
        }
    }

    pub fn quote(&mut self, quoted: &Self) {
        self.quoted_id = Some(quoted.id);
        self.quoted_role = Some(quoted.role);
        self.quoted_sender = Some(quoted.sender.clone());
        self.quoted_content = Some(text::first_chars(&quoted.content, QUOTE_CHARS).into());
    }

    /// Empty unless `metadata` has text under `key`.
    pub fn metadata_text(&self, key: &str) -> &str {
        self.metadata.get(key).and_then(|value| value.as_str()).unwrap_or_default()
    }

    /// The event that this is the record of.
    pub fn event_id(&self) -> Option<EventId> {
        let is_record = self.metadata_text("source") == EVENT_SOURCE;
        self.metadata.get("event_id").filter(|_| is_record)?.as_i64().map(EventId)
    }

    /// In a session, whether it is something to answer: a person's words, an event's record or a task's note.
    pub fn is_request(&self) -> bool {
        let is_passed_on = [EVENT_SOURCE, TASK_SOURCE].contains(&self.metadata_text("source"));
        self.role == Role::Human || (self.role == Role::System && is_passed_on)
    }

    /// A source may be called anything, so the name alone does not make an author.
    pub fn is_from(&self, name: &str) -> bool {
        self.role != Role::System && self.sender == name
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct File {
    pub id: FileId,
    pub name: String,
    pub content_type: String,
    pub size: u64,
}

impl File {
    pub fn is_image_for_a_model(&self) -> bool {
        IMAGE_TYPES.contains(&&*self.content_type) && self.size <= LARGEST_IMAGE
    }

    /// The last segment of an uploaded name, in either kind of path.
    pub fn clean_name(uploaded: &str) -> String {
        let last = uploaded.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, "");
        match text::first_chars(last.trim(), 255) {
            "" | "." | ".." => "file".into(),
            name => name.into(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Files {
    pub files: Vec<File>,
}

/// A message to be sent.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Draft {
    /// May be empty if a file comes with it.
    #[serde(default)]
    pub content: String,
    /// `all`, `people`, or a comma-separated list of names, projects, roles and patterns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<ThreadId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_to_id: Option<MessageId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::HashMap<String, serde_json::Value>>)]
    pub metadata: Option<Object>,
}

impl<T: Into<String>> From<T> for Draft {
    fn from(content: T) -> Self {
        Self { content: content.into(), ..Self::default() }
    }
}

impl Draft {
    pub fn to(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    pub fn in_thread(self, thread: ThreadId) -> Self {
        Self { thread_id: Some(thread), ..self }
    }

    pub fn replying_to(self, message: MessageId) -> Self {
        Self { reply_to_id: Some(message), ..self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Edit {
    pub content: String,
}

pub fn check_content(content: &str, has_files: bool, limits: &Limits) -> Result<()> {
    if content.trim().is_empty() && !has_files {
        return Err(Error::bad_request("content is empty; write something, or send a file with it"));
    }
    check_content_size(content, limits)
}

/// It goes wherever the content goes, so it may be no larger.
pub fn check_metadata_size(metadata: &Object, limits: &Limits) -> Result<()> {
    match limits.content_bytes {
        most if crate::json::write(metadata).len() <= most => Ok(()),
        most => Err(Error::over_limit("the metadata", "content_bytes", format_args!("{most} bytes"))),
    }
}

pub fn check_content_size(content: &str, limits: &Limits) -> Result<()> {
    if content.len() > limits.content_bytes {
        return Err(Error::over_limit("the content", "content_bytes", format_args!("{} bytes", limits.content_bytes)));
    }
    Ok(())
}

/// Removes the mark that only the hub may set.
pub fn strip_hub_source(metadata: &mut Object) {
    let source = metadata.get("source").and_then(|source| source.as_str());
    if matches!(source, Some(EVENT_SOURCE | TASK_SOURCE)) {
        metadata.remove("source");
    }
}
