//! The hub's own tools. Each is confined to the session whose run calls it.

use super::ToolSpec;
use crate::runs::Tenure;
use crate::{runs, work};
use serde::Deserialize;
use serde_json::{Value, json};
use std::ops::RangeInclusive;
use synapse_core::reaction::quote::quoted;
use synapse_core::{Error, Result, json, name};
use synapse_store::reactions::events;

const PAGE_BYTES: RangeInclusive<usize> = 512..=24_000;

#[derive(Clone, Copy)]
pub(super) enum BuiltIn {
    ReadEvents,
    Delegate,
    Recall,
}

#[derive(Deserialize)]
struct ReadEvents {
    back: Option<usize>,
    offset: Option<usize>,
}

#[derive(Deserialize)]
struct Delegate {
    mind: String,
    title: String,
    description: Option<String>,
}

#[derive(Deserialize)]
struct Recall {
    in_seconds: f64,
    note: String,
}

impl BuiltIn {
    pub const ALL: [Self; 3] = [Self::ReadEvents, Self::Delegate, Self::Recall];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::ReadEvents => "read_events",
            Self::Delegate => "delegate",
            Self::Recall => "recall",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.as_str() == word)
    }

    /// `minds` are those that `delegate` may choose from.
    pub fn spec(self, minds: &[String]) -> ToolSpec {
        let field = |kind: &str, description: &str| json!({"type": kind, "description": description});
        let (description, properties, required): (_, _, &[&str]) = match self {
            Self::ReadEvents => (
                "Read an event of this conversation in full, as JSON.",
                json!({
                    "back": field("integer", "0 for the newest event, 1 for the one before it, and so on"),
                    "offset": field("integer", "Where to go on in a long event"),
                }),
                &[],
            ),
            Self::Delegate => (
                "Hand a task to an agent. You are woken with its report once it is done, so end your turn after this.",
                json!({
                    "mind": {"type": "string", "enum": minds},
                    "title": field("string", "The task, in one line"),
                    "description": field("string", "All that the agent needs: it cannot see this conversation"),
                }),
                &["mind", "title"],
            ),
            Self::Recall => (
                "Have this conversation woken later, to check on something.",
                json!({"in_seconds": field("number", "From now"), "note": field("string", "What to do then")}),
                &["in_seconds", "note"],
            ),
        };
        let schema = json!({"type": "object", "properties": properties, "required": required});
        ToolSpec { name: self.as_str().into(), description: description.into(), schema }
    }

    /// `room` is how many bytes of a result the model would be shown.
    pub async fn call(self, tenure: &Tenure, minds: &[String], arguments: &Value, room: usize) -> Result<String> {
        let arguments = arguments.to_string();
        match self {
            Self::ReadEvents => read_events(tenure, json::object(&arguments)?, room).await,
            Self::Delegate => {
                let Delegate { mind, title, description } = json::object(&arguments)?;
                let mind = minds.iter().find(|allowed| name::fold(allowed) == name::fold(mind.trim())).cloned();
                let mind = mind.ok_or_else(|| Error::bad_request(format!("mind must be one of {minds:?}")))?;
                let handed = tenure.write(move |tx, space, run| {
                    let task = work::hand_out(tx, space, run, &mind, &title, description.clone())?;
                    Ok(format!("Handed to {mind} as the task {task}."))
                });
                handed.await
            }
            Self::Recall => {
                let Recall { in_seconds, note } = json::object(&arguments)?;
                let due_at =
                    tenure.write(move |tx, space, run| runs::schedule_recall(tx, space, run, in_seconds, &note));
                Ok(format!("This conversation will be woken at {}.", due_at.await?))
            }
        }
    }
}

async fn read_events(tenure: &Tenure, wanted: ReadEvents, room: usize) -> Result<String> {
    let session = tenure.session;
    let event = tenure.space.store.read(move |db| events::latest_in(db, session, wanted.back.unwrap_or(0))).await?;
    let event = event.ok_or_else(|| Error::not_found("this conversation has no event that far back"))?;
    let payload = event.payload.to_string();
    let start = payload.floor_char_boundary(wanted.offset.unwrap_or(0));
    let end = payload.floor_char_boundary(start + room.clamp(*PAGE_BYTES.start(), *PAGE_BYTES.end()));
    let about = [("source", &*event.source), ("type", &event.kind), ("at", &event.received_at.to_string())];
    let rest = if end < payload.len() { format!("\nThere is more, from offset {end}.") } else { String::new() };
    Ok(quoted("envelope", &about, &payload[start..end], usize::MAX) + &rest)
}
