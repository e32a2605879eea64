//! The coding agents that can be connected, and what each calls the moments of a session.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Harness {
    /// Claude Code
    Claude,
    /// Codex CLI
    Codex,
    /// Gemini CLI
    Gemini,
}

/// When a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Opened,
    Prompted,
    /// A subagent begins, whose tool calls will look like the agent's own.
    Delegating,
    ToolsDone,
    /// A tool needs approval, which the hook may give.
    Approval,
    /// A tool needs approval, which only the terminal can give.
    Blocked,
    /// The turn is about to end, and the hook may keep it going.
    Stopping,
    /// The turn has ended in another way.
    Halted,
    Closed,
}

pub struct Event {
    pub name: &'static str,
    /// Narrows it down, in the harness's settings.
    pub matcher: Option<&'static str>,
    pub moment: Moment,
}

const fn event(name: &'static str, moment: Moment) -> Event {
    Event { name, matcher: None, moment }
}

const fn narrowed(name: &'static str, matcher: &'static str, moment: Moment) -> Event {
    Event { name, matcher: Some(matcher), moment }
}

/// The tool with which Gemini CLI runs a subagent.
pub const DELEGATING_TOOL: &str = "invoke_agent";

const CLAUDE: &[Event] = &[
    event("SessionStart", Moment::Opened),
    event("UserPromptSubmit", Moment::Prompted),
    event("PostToolBatch", Moment::ToolsDone),
    event("PermissionRequest", Moment::Approval),
    event("Stop", Moment::Stopping),
    event("StopFailure", Moment::Halted),
    narrowed("Notification", "idle_prompt", Moment::Halted),
    event("SessionEnd", Moment::Closed),
];

const CODEX: &[Event] = &[
    event("SessionStart", Moment::Opened),
    event("UserPromptSubmit", Moment::Prompted),
    event("PostToolUse", Moment::ToolsDone),
    event("PermissionRequest", Moment::Approval),
    event("Stop", Moment::Stopping),
    event("Interrupt", Moment::Halted),
    event("SessionEnd", Moment::Closed),
];

const GEMINI: &[Event] = &[
    event("SessionStart", Moment::Opened),
    event("BeforeAgent", Moment::Prompted),
    narrowed("BeforeTool", DELEGATING_TOOL, Moment::Delegating),
    event("AfterTool", Moment::ToolsDone),
    event("Notification", Moment::Blocked),
    event("AfterAgent", Moment::Stopping),
    event("SessionEnd", Moment::Closed),
];

impl Harness {
    /// Its command.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    pub fn events(self) -> &'static [Event] {
        match self {
            Self::Claude => CLAUDE,
            Self::Codex => CODEX,
            Self::Gemini => GEMINI,
        }
    }

    pub fn moment(self, event: &str) -> Option<Moment> {
        self.events().iter().find(|known| known.name == event).map(|known| known.moment)
    }
}
