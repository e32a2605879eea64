//! Between A2A's messages and tasks, and the hub's messages and errands.

use a2a::{Artifact, Message, Part, PartContent, Role, Task, TaskState, TaskStatus};
use futures_util::stream;
use synapse_core::{Result, chat};
use synapse_engine::{Caller, Errand, ErrandState, NewErrand};

/// A task has one artifact.
const ANSWER: &str = "answer";

/// Bytes become files, and the other parts paragraphs. A URL is passed on, and never fetched.
pub async fn errand(caller: &Caller, agent: &str, message: Message) -> Result<NewErrand> {
    let (mut paragraphs, mut uploads) = (Vec::new(), Vec::new());
    for Part { content, filename, media_type, .. } in message.parts {
        match content {
            PartContent::Text(text) | PartContent::Url(text) => paragraphs.push(text),
            PartContent::Data(data) => paragraphs.push(format!("```json\n{data}\n```")),
            PartContent::Raw(bytes) => {
                let (name, bytes) = (filename.unwrap_or_default(), stream::iter([Ok(bytes.into())]));
                let content_type = media_type.as_deref().unwrap_or("application/octet-stream");
                uploads.push(caller.upload(&uploads, &name, content_type, bytes).await?);
            }
        }
    }
    let context = message.context_id.filter(|context| !context.is_empty());
    Ok(NewErrand { agent: agent.into(), content: paragraphs.join("\n\n"), uploads, key: message.message_id, context })
}

pub fn task(errand: &Errand, hub_url: &str, history_length: Option<i32>) -> Task {
    let parts = parts(&errand.request.content, &errand.request.files, hub_url);
    let request = message(errand, errand.key.clone(), Role::User, parts);
    Task {
        id: errand.request.id.to_string(),
        context_id: errand.context.clone(),
        status: status(errand),
        artifacts: match &errand.state {
            ErrandState::Answered(answer) => Some(vec![artifact(&answer.content, &answer.files, hub_url)]),
            _ => None,
        },
        history: history_length.is_none_or(|length| length > 0).then(|| vec![request]),
        metadata: None,
    }
}

pub fn status(errand: &Errand) -> TaskStatus {
    let (state, since, reason) = match &errand.state {
        ErrandState::Waiting => (TaskState::Submitted, Some(errand.request.created_at), None),
        ErrandState::Working => (TaskState::Working, None, None),
        ErrandState::Answered(answer) => (TaskState::Completed, Some(answer.created_at), None),
        ErrandState::Failed(reason) => (TaskState::Failed, None, Some(reason)),
        ErrandState::Cancelled => (TaskState::Canceled, None, None),
    };
    let explain =
        |reason| message(errand, format!("{}-failure", errand.request.id), Role::Agent, vec![Part::text(reason)]);
    TaskStatus { state, message: reason.map(explain), timestamp: since.and_then(|at| at.to_string().parse().ok()) }
}

pub fn artifact(text: &str, files: &[chat::File], hub_url: &str) -> Artifact {
    let parts = parts(text, files, hub_url);
    Artifact { artifact_id: ANSWER.into(), name: None, description: None, parts, metadata: None, extensions: None }
}

fn message(errand: &Errand, message_id: String, role: Role, parts: Vec<Part>) -> Message {
    let (task_id, context_id) = (Some(errand.request.id.to_string()), Some(errand.context.clone()));
    Message { message_id, task_id, context_id, ..Message::new(role, parts) }
}

fn parts(text: &str, files: &[chat::File], hub_url: &str) -> Vec<Part> {
    let link = |file: &chat::File| {
        Part::url(format!("{hub_url}/chat/file/{}", file.id))
            .with_filename(&file.name)
            .with_media_type(&file.content_type)
    };
    let text = (!text.is_empty() || files.is_empty()).then(|| Part::text(text));
    text.into_iter().chain(files.iter().map(link)).collect()
}
