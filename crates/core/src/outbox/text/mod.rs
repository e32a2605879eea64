//! From an answer in Markdown to the messages that a service takes, as the bodies of its API's requests.

pub mod github;
pub mod slack;
mod split;
mod styled;
pub mod telegram;

use crate::chat::File;
use crate::sources::ReplyTo;
use serde_json::{Value, json};

/// The text ends with the name of each of the answer's `files` that will not follow it.
pub fn reply(place: &ReplyTo, markdown: &str, files: &[File]) -> Vec<Value> {
    let left_out = files.iter().filter(|file| place.refusal_of(file).is_some());
    let notes = left_out.map(|file| format!("The file `{}` could not be sent here.", file.name.replace('`', "'")));
    let paragraphs = (!markdown.is_empty()).then(|| markdown.to_owned()).into_iter().chain(notes);
    let markdown = &paragraphs.collect::<Vec<_>>().join("\n\n");
    match place {
        ReplyTo::Telegram { .. } => {
            let mut parts = telegram::messages(markdown);
            parts.iter_mut().for_each(|part| telegram::address(part, place));
            parts.iter_mut().take(1).for_each(|first| telegram::quote(first, place));
            parts
        }
        ReplyTo::Slack { channel, thread } => slack::messages(channel, thread.as_deref(), markdown),
        ReplyTo::Github { .. } => github::comments(markdown),
    }
}

/// Telegram's `sendDocument`, with the file's id where its bytes will go.
pub fn document(place: &ReplyTo, file: &File) -> Value {
    let mut body = json!({"document": file.id});
    telegram::address(&mut body, place);
    telegram::quote(&mut body, place);
    body
}
