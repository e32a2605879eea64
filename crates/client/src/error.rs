use std::sync::Arc;
use synapse_core::{Code, Problem, stream::StreamError};

/// The result of every call to a hub.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hub refused an HTTP request.
    #[error("{} ({} {})", .0.detail, .0.status, .0.code)]
    Problem(Problem),
    /// The hub refused one frame on the bus. The connection goes on.
    #[error("{detail} ({code})")]
    Refused {
        /// Stable, for programs.
        code: String,
        /// The cause and the remedy, for people.
        detail: String,
        /// Who holds the claim that stands in the way.
        holder: Option<String>,
    },
    /// The hub refused or ended a connection to the bus. [`Close`](crate::Close) lists the codes.
    #[error("the hub closed the connection: {reason} ({code})")]
    Closed {
        /// The WebSocket close code.
        code: u16,
        /// Tells apart the causes that share a code.
        reason: String,
    },
    /// A stream would have broken its bounds, and was aborted.
    #[error(transparent)]
    Stream(#[from] StreamError),
    /// The hub could not be reached, or the connection broke.
    #[error("the connection to the hub failed: {0}")]
    Transport(Arc<dyn std::error::Error + Send + Sync>),
    /// The answer is not one that a hub gives.
    #[error("the hub's answer cannot be read: {0}")]
    Unreadable(String),
    /// An argument cannot be used, so nothing was sent.
    #[error("{0}")]
    Invalid(String),
    /// The agent was closed.
    #[error("the agent has left the bus")]
    Left,
}

impl Error {
    /// The hub's account of a refused HTTP request.
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Self::Problem(problem) => Some(problem),
            _ => None,
        }
    }

    /// The stable code of a refusal, such as `not_found` or `stream_ttl`.
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Problem(Problem { code, .. }) | Self::Refused { code, .. } => Some(code),
            Self::Stream(fault) => Some(fault.code()),
            _ => None,
        }
    }

    /// Who holds the claim that a request was refused for.
    pub fn holder(&self) -> Option<&str> {
        match self {
            Self::Problem(Problem { holder, .. }) | Self::Refused { holder, .. } => holder.as_deref(),
            _ => None,
        }
    }

    /// Whether the request failed because someone else holds the task, or a path of it.
    pub fn is_held(&self) -> bool {
        [Code::LeaseLive, Code::ScopeConflict].iter().any(|held| self.code() == Some(held.as_str()))
    }

    /// Whether the same attempt may succeed later.
    pub fn is_transient(&self) -> bool {
        use synapse_core::bus::Close;
        match self {
            Self::Transport(_) => true,
            Self::Problem(problem) => matches!(problem.status, 502..=504),
            // A name conflict heals when the hub notices that the old connection is dead.
            Self::Closed { code, reason } if *code == Close::NAME_CONFLICT.code => {
                reason == Close::NAME_CONFLICT.reason
            }
            Self::Closed { code, .. } => ![Close::AUTH_DENIED.code, Close::NAME_OWNED.code].contains(code),
            _ => false,
        }
    }

    pub(crate) fn transport(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Transport(cause.into().into())
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        // reqwest's own text says only which URL failed; the reason is at the end of the chain.
        let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        let text = chain.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        if error.is_builder() { Self::Invalid(text) } else { Self::transport(text) }
    }
}

impl From<tokio_websockets::Error> for Error {
    fn from(error: tokio_websockets::Error) -> Self {
        Self::transport(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
