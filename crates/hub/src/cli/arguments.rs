//! Arguments that several commands take.

use super::exit::Exit;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::{self, IsTerminal};
use std::time::Duration;
use synapse_client::Limit;

#[derive(clap::Args)]
pub struct Text {
    /// The text. With `-`, or with none and a pipe, it is read from standard input
    #[arg(value_name = "TEXT")]
    words: Vec<String>,
}

impl Text {
    pub fn is_absent(&self) -> bool {
        self.words.is_empty()
    }

    pub fn read(self) -> Result<String> {
        if self.is_absent() && io::stdin().is_terminal() {
            return Err(Exit::BAD_INPUT.because("give the text as arguments, or pipe it in"));
        }
        if self.is_absent() || self.words == ["-"] { piped() } else { Ok(self.words.join(" ")) }
    }
}

/// All of standard input, without what an editor or `echo` puts around it.
pub fn piped() -> Result<String> {
    let text = io::read_to_string(io::stdin())
        .map_err(|error| Exit::BAD_INPUT.because(format!("cannot read standard input as text: {error}")))?;
    Ok(text.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']).into())
}

/// Seconds, or a time with units.
pub fn duration(typed: &str) -> Result<Duration, String> {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
    let duration = match typed.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(typed.trim()).ok(),
    };
    // Any longer could not be added to a clock.
    duration.map(|duration| duration.min(CENTURY)).ok_or("write it like 90, 30s, 10m or 2h".into())
}

pub fn limit(typed: &str) -> Result<Limit, &'static str> {
    typed.trim().parse().unwrap_or(0).try_into()
}

/// One of `all`, which help and completions then list. The argument must set `ignore_case`.
pub fn keyword<T>(all: &'static [T], spelling: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().map(|&word| spelling(word))).try_map(move |typed| {
        all.iter().copied().find(|&word| spelling(word).eq_ignore_ascii_case(&typed)).ok_or("it is not in the list")
    })
}
