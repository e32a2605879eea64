use serde::Deserialize;
use serde_json::{Value, json};

/// What the three harnesses tell a hook, as far as it matters here.
#[derive(Deserialize)]
pub struct Input {
    pub session_id: String,
    pub hook_event_name: String,
    pub cwd: Option<String>,
    /// Only in a subagent.
    pub agent_id: Option<String>,
    #[serde(default)]
    pub stop_hook_active: bool,
    #[serde(default)]
    pub tool_name: String,
    #[serde(default)]
    pub tool_input: Value,
}

impl Input {
    /// The answer that shows `text` to the model.
    pub fn as_context(&self, text: String) -> Value {
        json!({"hookSpecificOutput": {"hookEventName": self.hook_event_name, "additionalContext": text}})
    }
}
