//! Telegram's long polling, for a hub that Telegram cannot reach.

use super::intake::store_all;
use crate::space::Space;
use reqwest::StatusCode;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};
use synapse_core::SourceId;
use synapse_core::sources::{Service, telegram::Telegram};
use tokio::time::{self, Instant};

const POLL_SECONDS: u64 = 50;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Sending an offset makes Telegram forget the updates before it, so it is sent only once they are on disk. After a
/// restart the last ones come again, as duplicates.
pub(super) async fn run(space: &Arc<Space>, source: SourceId, token: &str) {
    let (mut offset, mut pause) = (0, SHORTEST_PAUSE);
    loop {
        let started = Instant::now();
        match fetch(space, source, token, offset).await {
            Ok(Some(last)) => (offset, pause) = (last.saturating_add(1), SHORTEST_PAUSE),
            // After a quiet week the ids start anew, so an offset is not kept once it has been heard.
            Ok(None) => {
                (offset, pause) = (0, SHORTEST_PAUSE);
                time::sleep_until(started + SHORTEST_PAUSE).await;
            }
            Err((cause, asked)) => {
                let name = space.workspace().source(source).map(|source| source.name.clone());
                tracing::warn!(source = name, cause, "polling Telegram failed, and will be tried again");
                time::sleep(asked.unwrap_or_default().max(pause)).await;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        }
    }
}

/// The id of the last update that it stored; or why it failed, and the pause that Telegram asks for.
async fn fetch(
    space: &Arc<Space>,
    source: SourceId,
    token: &str,
    offset: i64,
) -> Result<Option<i64>, (String, Option<Duration>)> {
    // Telegram remembers which updates the bot's last program asked for. An empty list asks for the usual ones.
    let poll = json!({"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": []});
    let telegram = &space.outside.telegram;
    let mut answer = telegram.call(token, "getUpdates", &poll).await;
    // A bot has either a webhook or a poller.
    if answer.as_ref().is_err_and(|it| it.status == Some(StatusCode::CONFLICT) && it.cause.contains("webhook")) {
        answer = telegram.call(token, "deleteWebhook", &json!({})).await;
    }
    let updates = match answer.map_err(|failure| (failure.cause, failure.retry_after))? {
        Value::Array(updates) if !updates.is_empty() => updates,
        _ => return Ok(None),
    };
    let last = updates.iter().rev().find_map(|update| update["update_id"].as_i64());
    let events = updates.into_iter().map(|update| Telegram.parcel(update).into()).collect();
    store_all(space, source, events).await.map_err(|error| (error.cause_or_detail().into(), None))?;
    Ok(last)
}
