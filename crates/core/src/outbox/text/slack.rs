//! Slack's `chat.postMessage`. Every mention is written in angle brackets, so with those escaped there is none.

use super::split::split;
use super::styled::{Style, Styled};
use serde_json::{Value, json};

/// Slack cuts a longer text up by itself, through code and links.
const MOST_UNITS: usize = 4000;

pub fn messages(channel: &str, thread: Option<&str>, markdown: &str) -> Vec<Value> {
    let styled = Styled::of(markdown);
    split(&styled.text, &styled.blocks(), MOST_UNITS, |part| {
        let text: String = styled.runs_in(part.clone()).map(|(text, style)| mrkdwn(text, style)).collect();
        // Slack has no escape for * and _, so a text without styles is not read for any.
        let has_styles = styled.runs_in(part).any(|(_, style)| *style != Style::default());
        let mut body = json!({
            "channel": channel, "text": text, "mrkdwn": has_styles, "unfurl_links": false, "unfurl_media": false,
        });
        if let Some(thread) = thread {
            body["thread_ts"] = thread.into();
        }
        (text.encode_utf16().count() <= MOST_UNITS).then_some(body)
    })
}

fn mrkdwn(text: &str, style: &Style) -> String {
    match style.block {
        Some(_) => format!("```\n{}\n```", escaped(text.trim_end_matches('\n'))),
        None => text.split_inclusive('\n').map(|line| marked(line, style)).collect(),
    }
}

/// A mark holds only within a line, and only next to a word.
fn marked(line: &str, style: &Style) -> String {
    let Some((before, after)) = line.split_once(line.trim()).filter(|_| !line.trim().is_empty()) else {
        return line.into();
    };
    let words = match &style.link {
        Some(url) => format!("<{}|{}>", escaped(url).replace('|', "%7C"), escaped(line.trim())),
        None => escaped(line.trim()),
    };
    let marks =
        [(style.code && style.link.is_none(), '`'), (style.struck, '~'), (style.italic, '_'), (style.bold, '*')];
    let marks = marks.into_iter().filter(|(is_on, _)| *is_on);
    format!("{before}{}{after}", marks.fold(words, |words, (_, mark)| format!("{mark}{words}{mark}")))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
