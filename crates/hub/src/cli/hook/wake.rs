//! Starting a turn in an idle window.
//!
//! This only rings. The hooks of the new turn deliver the messages, so a ring that is lost loses none.

use super::window::{Window, is_outage};
use crate::cli::exit::Exit;
use crate::cli::harness::Harness;
use crate::cli::remote::{DEAD_AFTER, LONGEST_REQUEST};
use crate::cli::{connection, files, output};
use anyhow::{Result, ensure};
use std::env;
use std::process::Stdio;
use std::time::Duration;
use synapse_client::accounts::{SeatDetails, SeatState};
use tokio::process::Command;
use tokio::time::{self, Instant, error::Elapsed};

const RING: &str = "New messages are waiting on Synapse.";
const BEAT: Duration = Duration::from_secs(1);
/// No hook tells that a person has interrupted Claude Code, so a window that leaves mail this long is rung anyway.
const OVERDUE: Duration = Duration::from_secs(60);

/// Whether a program drives the harness, as with `claude -p`. It then waits even for a background hook.
pub fn is_scripted(harness: Harness) -> bool {
    harness == Harness::Claude && env::var("CLAUDE_CODE_ENTRYPOINT").is_ok_and(|entry| entry.starts_with("sdk"))
}

/// Runs until it has rung, or the window is gone. Of several for one window, only the first stays.
pub async fn watch(window: &Window) -> Result<()> {
    if window.harness == Harness::Gemini || is_scripted(window.harness) {
        return Ok(());
    }
    let post = files::lockable(&window.note("watch"))?;
    if post.try_lock().is_err() {
        return Ok(());
    }
    let due = tokio::select! {
        due = until_due(window) => due,
        () = until_gone(window) => return Ok(()),
    };
    drop(post);
    match (due, window.harness) {
        (Err(_), _) => Ok(()),
        (Ok(()), Harness::Claude) => {
            output::remark(RING);
            Err(Exit::WAKE.into())
        }
        (Ok(()), _) => {
            if queue_in_codex(window).await.is_err() {
                _ = window.report(SeatState::Idle).await;
                _ = window.update(SeatDetails { wakeable: Some(false), ..SeatDetails::default() }).await;
            }
            Ok(())
        }
    }
}

/// Outlasts a hub that is down, but not one that refuses the key.
async fn until_due(window: &Window) -> Result<()> {
    loop {
        // Also at first, so that the hook which started beside this one takes what is already waiting.
        time::sleep(BEAT).await;
        match until_mail_is_left(window).await {
            Err(error) if is_outage(&error) || is_seat_closed(&error) || error.is::<Elapsed>() => {}
            outcome => return outcome,
        }
    }
}

async fn until_mail_is_left(window: &Window) -> Result<()> {
    ensure!(is_open(window), "the window has closed");
    window.update(SeatDetails { wakeable: Some(true), state: Some(window.state()), ..SeatDetails::default() }).await?;
    let mut oldest = None;
    loop {
        let waiting = time::timeout(DEAD_AFTER, window.peek(LONGEST_REQUEST)).await??;
        let Some(first) = waiting.first().map(|message| message.id) else { continue };
        let (_, since) = *oldest.insert(oldest.filter(|&(id, _)| id == first).unwrap_or((first, Instant::now())));
        if window.state() == SeatState::Idle {
            // So that the next watcher does not ring for the same mail.
            _ = window.report(SeatState::Working).await;
            return Ok(());
        }
        if window.harness == Harness::Claude && since.elapsed() > OVERDUE {
            return Ok(());
        }
        time::sleep(BEAT).await;
    }
}

/// A harness that is killed runs no last hook, so its seat is closed here.
async fn until_gone(window: &Window) {
    let harness = connection::parent_id();
    while is_open(window) {
        if connection::parent_id() != harness {
            _ = window.close().await;
            return;
        }
        time::sleep(BEAT).await;
    }
}

/// Closing a window deletes its notes.
fn is_open(window: &Window) -> bool {
    window.note("watch").exists()
}

async fn queue_in_codex(window: &Window) -> Result<()> {
    let mut queue = Command::new("codex");
    queue.arg("queue").arg(format!("--thread={}", window.id)).args(["--message", RING]);
    let status = queue.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().await?;
    ensure!(status.success(), "codex queue failed");
    Ok(())
}

fn is_seat_closed(error: &anyhow::Error) -> bool {
    error.downcast_ref().and_then(synapse_client::Error::code) == Some(synapse_core::Code::SeatClosed.as_str())
}
