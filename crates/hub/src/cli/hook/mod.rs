//! `hook`: what a coding agent runs at each step of a session. It reads one JSON object, and prints one or nothing.

mod approval;
mod branch;
mod input;
mod letter;
mod wake;
mod window;

use super::connection::ConnectionArgs;
use super::harness::{DELEGATING_TOOL, Harness, Moment};
use super::{arguments, output};
use anyhow::{Context, Result};
use input::Input;
use serde_json::json;
use std::time::Duration;
use synapse_client::accounts::SeatState;
use window::Window;

/// Claude Code ends a turn that hooks have kept going eight times, and drops what the next one says.
const CLAUDE_CONTINUATIONS: usize = 7;

#[derive(clap::Args)]
pub struct Hook {
    /// The coding agent that runs it
    #[arg(ignore_case = true)]
    harness: Harness,
    #[command(flatten)]
    connection: ConnectionArgs,
    /// Turn an approval prompt into a question, and wait this long for its answer
    #[arg(long, value_name = "TIME", value_parser = arguments::duration, default_value = "0")]
    approvals: Duration,
    /// Run in the background, and start a turn when a message comes for an idle window
    #[arg(long)]
    wake: bool,
}

impl Hook {
    pub async fn run(self) -> Result<()> {
        // Never `Exit::BAD_INPUT`: to a harness, that code means "stop what you were doing".
        let input: Input = serde_json::from_reader(std::io::stdin().lock())
            .context("standard input must be the JSON object that a coding agent gives to its hooks")?;
        let Some(moment) = self.harness.moment(&input.hook_event_name) else { return Ok(()) };
        let window = self.connection.open().map(|connection| Window::new(connection, self.harness, &input));
        let outcome = match window {
            Ok(window) if self.wake => return wake::watch(&window).await,
            Ok(window) => self.step(&window, moment, &input).await,
            Err(error) => Err(error),
        };
        match outcome {
            // What will not heal by itself is shown to the person, once in a session.
            Err(error) if moment == Moment::Opened && !self.wake && !window::is_outage(&error) => {
                output::json(&json!({"systemMessage": format!("Synapse is not connected: {error:#}")}))
            }
            _ => Ok(()),
        }
    }

    async fn step(&self, window: &Window, moment: Moment, input: &Input) -> Result<()> {
        if input.agent_id.is_some() && moment != Moment::Approval {
            return Ok(());
        }
        match moment {
            // Mail waits for a turn: a window that is closed again would take it along unread.
            Moment::Opened => window.open().await,
            Moment::Delegating => window.subagents().raise().map(drop),
            Moment::ToolsDone if !is_back_from_subagents(window, input)? => Ok(()),
            Moment::Prompted | Moment::ToolsDone => {
                if moment == Moment::Prompted {
                    window.subagents().clear()?;
                }
                let seat = window.report(SeatState::Working).await?;
                approval::withdraw(window).await?;
                window.hand_over(&seat.name, |text| input.as_context(text)).await.map(drop)
            }
            Moment::Approval => approval::ask(window, input, self.approvals).await,
            Moment::Blocked => window.report(SeatState::NeedsYou).await.map(drop),
            Moment::Stopping => self.continue_or_rest(window, input).await,
            Moment::Halted => rest(window).await,
            Moment::Closed => {
                _ = approval::withdraw(window).await;
                window.close().await
            }
        }
    }

    async fn continue_or_rest(&self, window: &Window, input: &Input) -> Result<()> {
        let continuations = window.continuations();
        let so_far = if input.stop_hook_active { continuations.raise()? } else { continuations.clear().map(|()| 0)? };
        if self.harness != Harness::Claude || so_far < CLAUDE_CONTINUATIONS {
            let keep_going = |text| match self.harness {
                // It would show a reason to the model twice, and to the person as an error.
                Harness::Claude => input.as_context(text),
                _ => json!({"decision": "block", "reason": text}),
            };
            if let Ok(seat) = window.report(SeatState::Working).await
                && let Ok(true) = window.hand_over(&seat.name, keep_going).await
            {
                return Ok(());
            }
        }
        rest(window).await
    }
}

async fn rest(window: &Window) -> Result<()> {
    window.report(SeatState::Idle).await?;
    approval::withdraw(window).await
}

/// Counts the end of a subagent, and tells whether none is left.
fn is_back_from_subagents(window: &Window, input: &Input) -> Result<bool> {
    let subagents = window.subagents();
    Ok(0 == if input.tool_name == DELEGATING_TOOL { subagents.lower()? } else { subagents.get()? })
}
