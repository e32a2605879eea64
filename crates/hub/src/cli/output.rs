//! Printing. Others wrote most of this text, so none of it may steer the terminal.

use super::exit::Exit;
use anyhow::Result;
use comfy_table::{ContentArrangement, Table, presets};
use serde::Serialize;
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use synapse_client::{MessageId, Timestamp, chat::File};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Json,
}

impl Format {
    /// Prints one value, or what `describe` says of it.
    pub fn one<T: Serialize>(self, value: &T, describe: impl FnOnce(&T) -> String) -> Result<()> {
        match self {
            Self::Text => line(&describe(value)),
            Self::Json => json(value),
        }
    }

    /// Prints each item on a line, or as a row of a table that fits the terminal.
    pub fn table<T: Serialize, const N: usize>(
        self,
        items: &[T],
        header: [&str; N],
        row: impl Fn(&T) -> [String; N],
    ) -> Result<()> {
        if self == Self::Json {
            return items.iter().try_for_each(json);
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic).set_header(header);
        table.add_rows(items.iter().map(|item| row(item).map(|cell| harmless(&cell.replace(['\n', '\t'], " ")))));
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        line(&table.trim_fmt())
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    // JSON allows some control characters unescaped.
    write(&(escaped(&serde_json::to_string(value)?, |sign| format!("\\u{:04x}", u32::from(sign))) + "\n"))
}

pub fn line(text: &str) -> Result<()> {
    print(&format!("{text}\n"))
}

pub fn print(text: &str) -> Result<()> {
    write(&harmless(text))
}

/// A line for the person at the terminal, which is no part of the output.
pub fn remark(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", harmless(&text.to_string()));
}

/// The line above a message.
pub fn heading(id: MessageId, sent_at: Timestamp, sender: &str, target: Option<&str>) -> String {
    let target = target.map(|target| format!(" → {target}")).unwrap_or_default();
    format!("#{id}  {}  {sender}{target}", time(sent_at)).replace('\n', " ")
}

/// The line that stands for a message's file.
pub fn attachment(file: &File) -> String {
    format!("[file {}: {}, {} bytes]", file.id, file.name, file.size)
}

/// As one word of a command that is to be pasted into a shell.
pub fn quoted(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(word.into())
}

/// Sets text in from the margin, where it cannot pass for a heading.
pub fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}

/// A heading, and under it each labelled value that is not empty.
pub fn with_facts(heading: &str, facts: &[(&str, &String)]) -> String {
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    facts.fold(heading.replace('\n', " "), |text, (label, value)| text + "\n" + &indented(&format!("{label}{value}")))
}

/// To the second, in UTC.
pub fn time(moment: Timestamp) -> String {
    format!("{:.19}Z", moment.to_string())
}

fn write(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Exit::CLOSED_PIPE.into()),
        written => Ok(written?),
    }
}

pub fn harmless(text: &str) -> String {
    escaped(&text.replace("\r\n", "\n"), |sign| sign.escape_default().to_string())
}

/// Escapes control characters other than line feeds and tabs, and those that reorder text.
fn escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for sign in text.chars() {
        match sign {
            '\n' | '\t' => safe.push(sign),
            '\0'..' ' | '\u{7F}'..='\u{9F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                safe += &escape(sign)
            }
            _ => safe.push(sign),
        }
    }
    safe
}
