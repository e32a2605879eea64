//! GitHub's comments, which are Markdown already.

use super::split::{block_around, split};
use super::styled::ends_in_a_url;
use crate::sources::github::OWN_MARK;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::{Value, json};
use std::ops::Range;

const MOST_CHARS: usize = 65_536;
/// A block whose first line is longer is not opened again in the next part.
const FENCE_BYTES: usize = 200;
/// Unseen, and no name begins with it. Backticks would not do: HTML or a stray backtick undoes them.
const WORD_JOINER: char = '\u{2060}';

pub fn comments(markdown: &str) -> Vec<Value> {
    let blocks = ranges_of(markdown, |event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))));
    let first_line = |at| {
        let line = markdown[block_around(&blocks, at)?.clone()].lines().next();
        line.filter(|line| line.len() <= FENCE_BYTES)
    };
    split(markdown, &blocks, MOST_CHARS, |part| {
        let reopened = first_line(part.start).map(|line| format!("{line}\n")).unwrap_or_default();
        let closed = first_line(part.end).map(|line| format!("\n{}", fence(line))).unwrap_or_default();
        let text = without_mentions(&format!("{reopened}{}{closed}", markdown[part].trim_end_matches('\n')));
        let body = format!("{text}\n\n{OWN_MARK}");
        (body.chars().count() <= MOST_CHARS).then(|| json!({"body": body}))
    })
}

fn fence(first_line: &str) -> &str {
    &first_line[..first_line.len() - first_line.trim_start_matches(['`', '~']).len()]
}

fn ranges_of(markdown: &str, is_wanted: impl Fn(&Event) -> bool) -> Vec<Range<usize>> {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    events.filter(|(event, _)| is_wanted(event)).map(|(_, range)| range).collect()
}

fn without_mentions(markdown: &str) -> String {
    let code = ranges_of(markdown, |event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, _) in markdown.match_indices(['@', '&']) {
        let Some(end) = at_sign_length(&markdown[at..]).map(|length| at + length) else { continue };
        let (before, after) = (&markdown[..at], &markdown[end..]);
        let is_harmless = before.ends_with(|sign: char| sign.is_ascii_alphanumeric())
            || after.chars().next().is_none_or(char::is_whitespace)
            || block_around(&code, end).is_some()
            || ends_in_a_url(before);
        if !is_harmless {
            safe += &markdown[copied..end];
            safe.push(WORD_JOINER);
            copied = end;
        }
    }
    safe + &markdown[copied..]
}

/// Of the `@` that `text` begins with, which may be written as a character reference.
fn at_sign_length(text: &str) -> Option<usize> {
    let number = |prefix: &str, digits: &str| text.strip_prefix(prefix)?.trim_start_matches('0').strip_prefix(digits);
    let reference = number("&#", "64").or(number("&#x", "40")).or(number("&#X", "40")).or(text.strip_prefix("&commat"));
    let rest = text.strip_prefix('@').or_else(|| reference?.strip_prefix(';'))?;
    Some(text.len() - rest.len())
}
