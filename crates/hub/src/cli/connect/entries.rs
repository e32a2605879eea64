//! What goes into a harness's settings, and how to tell it from the user's own entries.

use crate::cli::harness::{Event, Harness, Moment};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::env;
use std::path::Path;
use std::time::Duration;

pub const SERVER: &str = "synapse";
const KEY_FILE: &str = "--key-file";

const USUAL_SECONDS: u64 = 10;
/// The most that Codex allows while it stops.
const PARTING_SECONDS: u64 = 3;
/// Under the 24 days after which a JavaScript timer overflows.
const LONGEST_SECONDS: u64 = 20 * 24 * 60 * 60;
const CLAUDE_APPROVALS: Duration = Duration::from_secs(8 * 60 * 60);

pub struct Entries {
    harness: Harness,
    pub program: String,
    pub server_arguments: [String; 3],
    /// For a shell.
    pub hook: String,
    pub approval_seconds: u64,
}

impl Entries {
    pub fn new(harness: Harness, key_file: &Path, approvals: Option<Duration>) -> Result<Self> {
        let text = |path: &Path| path.to_str().map(String::from).with_context(|| format!("{path:?} is not Unicode"));
        let (program, key_file) = (text(&env::current_exe()?)?, text(key_file)?);
        // `exec` makes the hook a child of the harness itself, like the MCP server.
        let hook = shlex::try_join(["exec", &program, "hook", harness.name(), KEY_FILE, &key_file])?;
        let approvals = approvals.or((harness == Harness::Claude).then_some(CLAUDE_APPROVALS)).unwrap_or_default();
        let approval_seconds = approvals.as_secs().min(LONGEST_SECONDS);
        Ok(Self {
            harness,
            program,
            server_arguments: ["mcp".into(), KEY_FILE.into(), key_file],
            hook,
            approval_seconds,
        })
    }

    /// The hooks of one event.
    pub fn group(&self, event: &Event) -> Value {
        let hook = match event.moment {
            Moment::Approval if self.approval_seconds > 0 => {
                self.handler(&format!(" --approvals {}", self.approval_seconds), self.approval_seconds + USUAL_SECONDS)
            }
            Moment::Halted | Moment::Closed => self.handler("", PARTING_SECONDS),
            _ => self.handler("", USUAL_SECONDS),
        };
        let hooks: Vec<Value> = [hook].into_iter().chain(self.watcher(event.moment)).collect();
        match event.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": hooks}),
            None => json!({"hooks": hooks}),
        }
    }

    /// A watcher ends when it has rung, so each turn starts one.
    fn watcher(&self, moment: Moment) -> Option<Value> {
        let in_background = match (self.harness, moment) {
            (Harness::Claude, Moment::Opened | Moment::Prompted | Moment::Stopping) => "asyncRewake",
            (Harness::Codex, Moment::Prompted | Moment::Stopping) => "async",
            _ => return None,
        };
        let mut watcher = self.handler(" --wake", LONGEST_SECONDS);
        watcher[in_background] = true.into();
        Some(watcher)
    }

    fn handler(&self, options: &str, seconds: u64) -> Value {
        let timeout = if self.harness == Harness::Gemini { seconds * 1000 } else { seconds };
        json!({"type": "command", "command": format!("{}{options}", self.hook), "timeout": timeout})
    }
}

/// Wherever the program was when it wrote this.
pub fn is_our_hook(handler: &Value, harness: Harness) -> bool {
    let words = handler["command"].as_str().and_then(shlex::split).unwrap_or_default();
    words.windows(3).any(|words| words == ["hook", harness.name(), KEY_FILE])
}

pub fn is_our_server<'a>(arguments: impl Iterator<Item = Option<&'a str>>) -> bool {
    arguments.take(2).eq([Some("mcp"), Some(KEY_FILE)])
}
