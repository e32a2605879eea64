//! What the tests share: a hub to start, clients to reach it with, and ways to wait.

mod database;
mod frames;
mod http;
mod hub;
mod model;
mod socket;

pub use frames::{assert_has, list};
pub use http::{Answer, refusal};
pub use hub::{Hub, PASSWORD, SETUP_CODE, Site, account};
pub use model::*;
pub use socket::{Socket, close_of, next_chat};

pub use serde_json::{Value, json};
pub use synapse_client::chat::DeliveryState;
pub use synapse_client::*;

use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub async fn soon<T>(event: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, event).await.expect("what the test waits for did not happen")
}

/// Asks until there is an answer, for a change that the hub does not announce.
pub async fn eventually<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let mut turns = tokio::time::interval(Duration::from_millis(10));
    soon(async {
        loop {
            turns.tick().await;
            if let Some(answer) = ask().await {
                return answer;
            }
        }
    })
    .await
}

/// A query, written as in a URL.
pub fn query<T: serde::de::DeserializeOwned>(text: &str) -> T {
    let url = url::Url::parse(&format!("http://hub/?{text}")).unwrap();
    let value = |text: &str| serde_json::from_str::<serde_json::Number>(text).map_or(text.into(), Value::Number);
    serde_json::from_value(url.query_pairs().map(|(key, text)| (key, value(&text))).collect()).unwrap()
}

pub fn texts(messages: &[Message]) -> Vec<String> {
    messages.iter().map(|message| message.content.clone()).collect()
}

pub async fn polled(mind: &Client) -> Vec<String> {
    texts(&mind.poll().await.unwrap())
}

pub async fn history(reader: &Client, parameters: &str) -> Vec<String> {
    texts(&reader.history(&query(parameters)).await.unwrap().messages)
}

/// How far a message has come with its only recipient.
pub async fn delivery(reader: &Client, message: MessageId) -> DeliveryState {
    let [only] = &reader.deliveries(message).await.unwrap()[..] else { panic!("not exactly one recipient") };
    only.state
}

/// For comparing with a list of texts.
pub const NOTHING: [&str; 0] = [];
