//! An approval prompt, as a question. Only a person's "allow" allows: in every other case the terminal decides.

use super::window::{Window, is_outage};
use super::{input::Input, wake};
use crate::cli::{agents, files, output, signals};
use anyhow::Result;
use futures_util::StreamExt;
use serde_json::{Value, json};
use std::time::Duration;
use synapse_client::accounts::SeatState;
use synapse_client::chat::Ask;
use synapse_client::{Message, MessageId};
use tokio::time;

const ALLOW: &str = "allow";
const DENY: &str = "deny";
/// No one should approve what they have seen only a part of, so a longer call is left to the terminal.
const LONGEST_BYTES: usize = 16_000;
/// These dialogs want more than a yes or a no.
const DIALOGS: [&str; 2] = ["AskUserQuestion", "ExitPlanMode"];

pub async fn ask(window: &Window, input: &Input, patience: Duration) -> Result<()> {
    window.report(SeatState::NeedsYou).await?;
    let content = describe(input);
    // For a subagent, and without a terminal, Claude Code does nothing else until the hook has ended.
    let would_stall = input.agent_id.is_some() || wake::is_scripted(window.harness);
    if patience.is_zero() || would_stall || DIALOGS.contains(&&*input.tool_name) || content.len() > LONGEST_BYTES {
        return Ok(());
    }
    let mut ended = signals::catch()?;
    let (options, expires_in) = (Some(vec![ALLOW.into(), DENY.into()]), Some(patience.as_secs_f64()));
    let question = window.promptly(window.seat.ask(&Ask { content, options, expires_in, ..Ask::default() })).await?.id;
    note(window, question)?;
    let answer = tokio::select! {
        answer = time::timeout(patience, answer(window, question)) => answer.ok().flatten(),
        _ = ended.next() => return window.promptly(window.seat.withdraw_question(question)).await,
    };
    let Some(answer) = answer else { return Ok(()) };
    let decision = match &*answer.content {
        ALLOW => json!({"behavior": "allow"}),
        _ => json!({"behavior": "deny", "message": format!("{} denied this on Synapse.", answer.sender)}),
    };
    // First, or the hook after the tool could deliver the answer as a message.
    _ = window.acknowledge(vec![answer.id]).await;
    _ = window.report(SeatState::Working).await;
    output::json(&json!({"hookSpecificOutput": {"hookEventName": input.hook_event_name, "decision": decision}}))
}

/// The window has moved on, so whatever it had asked was decided at the terminal.
pub async fn withdraw(window: &Window) -> Result<()> {
    let note = window.note("questions");
    let Some(asked) = files::read(&note)? else { return Ok(()) };
    for question in asked.lines().filter_map(|id| id.parse().ok()) {
        match window.promptly(window.seat.withdraw_question(question)).await {
            Err(error) if is_outage(&error) => return Err(error),
            // It was answered, or has expired.
            _ => {}
        }
    }
    files::delete(&note)
}

fn note(window: &Window, question: MessageId) -> Result<()> {
    let note = window.note("questions");
    files::replace(&note, &format!("{}{question}\n", files::read(&note)?.unwrap_or_default()))
}

async fn answer(window: &Window, question: MessageId) -> Option<Message> {
    agents::outcome(&window.seat, question).await.ok()?.answer
}

/// The whole call, set in as a block of code, where no part of it can hide as markup.
fn describe(input: &Input) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let arguments: Vec<String> = match &input.tool_input {
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name}: {}", plain(value).replace('\n', "\n  "))).collect()
        }
        other => vec![plain(other)],
    };
    let place = input.cwd.as_ref().map(|folder| format!(" in {folder}")).unwrap_or_default();
    let call = output::harmless(&format!("{}{place}\n{}", input.tool_name, arguments.join("\n")));
    format!("May I do this?\n\n    {}", call.replace('\n', "\n    "))
}
