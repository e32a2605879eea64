//! Exit codes.

use synapse_client::{Close, Error};
use synapse_core::Code;

pub const HELP: &str = "\
Environment:
  SYNAPSE_URL          The hub
  SYNAPSE_TOKEN        A person's token or a Mind Key, in place of the saved one
  SYNAPSE_CREDENTIALS  The file that `login` saves to

Exit codes:
  0  Done
  1  Any other failure
  2  Bad arguments or input, or over a limit
  3  A conflict: the task is held, the version is stale, or the name is taken
  4  Not found
  5  Not signed in, or not allowed
  6  The hub cannot be reached";

/// As an error, it ends the process without a word.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("exit code {0}")]
pub struct Exit(pub u8);

#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Explained(Exit, String);

impl Exit {
    pub const FAILED: Self = Self(1);
    pub const BAD_INPUT: Self = Self(2);
    pub const CONFLICT: Self = Self(3);
    pub const NOT_FOUND: Self = Self(4);
    pub const DENIED: Self = Self(5);
    const UNREACHABLE: Self = Self(6);
    /// What Claude Code takes as a background hook's call to start a turn.
    pub const WAKE: Self = Self(2);
    pub const CANNOT_RUN: Self = Self(126);
    pub const NO_SUCH_COMMAND: Self = Self(127);
    pub const CLOSED_PIPE: Self = Self::of_signal(13);

    /// What a shell reports for a process that this signal ended.
    pub const fn of_signal(number: i32) -> Self {
        Self((128 + number) as u8)
    }

    pub fn because(self, reason: impl Into<String>) -> anyhow::Error {
        Explained(self, reason.into()).into()
    }

    /// For an error that is not itself an `Exit`.
    pub fn of(error: &anyhow::Error) -> Self {
        let explained = error.downcast_ref().map(|Explained(exit, _)| *exit);
        explained.or_else(|| error.downcast_ref().map(Self::of_call)).unwrap_or(Self::FAILED)
    }

    fn of_call(error: &Error) -> Self {
        match error {
            Error::Problem(problem) => Self::of_status(problem.status),
            Error::Refused { code, .. } if code.starts_with("stream_") => Self::BAD_INPUT,
            Error::Refused { code, .. } => {
                let known = [Code::BadRequest, Code::UnknownTarget, Code::TooLarge, Code::Forbidden, Code::NotFound];
                let known = known.into_iter().find(|known| known.as_str() == code);
                known.map_or(Self::FAILED, |known| Self::of_status(known.status()))
            }
            Error::Closed { reason, .. } if reason == Close::SUPERSEDED.reason => Self::CONFLICT,
            Error::Closed { code, .. } if *code == Close::AUTH_DENIED.code => Self::DENIED,
            Error::Closed { code, .. } if [Close::NAME_CONFLICT.code, Close::NAME_OWNED.code].contains(code) => {
                Self::CONFLICT
            }
            Error::Closed { .. } | Error::Transport(_) => Self::UNREACHABLE,
            Error::Invalid(_) | Error::Stream(_) => Self::BAD_INPUT,
            _ => Self::FAILED,
        }
    }

    fn of_status(status: u16) -> Self {
        match status {
            400 | 413 => Self::BAD_INPUT,
            401 | 403 | 429 => Self::DENIED,
            404 => Self::NOT_FOUND,
            409 => Self::CONFLICT,
            502..=504 => Self::UNREACHABLE,
            _ => Self::FAILED,
        }
    }
}
