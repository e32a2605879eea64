//! The one catalogue of errors. An HTTP response and a bus frame carry the same code and detail.

use serde::{Deserialize, Serialize};
use std::{convert::Infallible, fmt::Display};
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! codes {
    ($($variant:ident $constructor:ident $status:literal,)+) => {
        /// Why a request was refused. Its spelling is that of the constructor on [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant),+ }

        impl Code {
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => stringify!($constructor)),+ }
            }

            pub const fn status(self) -> u16 {
                match self { $(Self::$variant => $status),+ }
            }
        }

        impl Error {
            $(pub fn $constructor(detail: impl Into<String>) -> Self {
                Self { code: Code::$variant, detail: detail.into(), line: None, holder: None, retry_after: None, cause: None }
            })+
        }
    };
}

codes! {
    BadRequest bad_request 400,
    UnknownTarget unknown_target 400,
    BrokenRule broken_rule 400,
    TaskIdRequired task_id_required 400,
    PathIdentityInvalid path_identity_invalid 400,
    Unauthenticated unauthenticated 401,
    Forbidden forbidden 403,
    NotFound not_found 404,
    MethodNotAllowed method_not_allowed 405,
    Conflict conflict 409,
    NameTaken name_taken 409,
    IdempotencyConflict idempotency_conflict 409,
    SeatClosed seat_closed 409,
    LeaseLive lease_live 409,
    ScopeConflict scope_conflict 409,
    TooLarge too_large 413,
    RangeNotSatisfiable range_not_satisfiable 416,
    TooManyAttempts too_many_attempts 429,
    Internal internal 500,
    Unavailable unavailable 503,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    pub code: Code,
    /// Names the cause and the remedy, for the caller.
    pub detail: String,
    /// The line of a document that is at fault, from 1.
    pub line: Option<u32>,
    /// Who holds the claim that stands in the way.
    pub holder: Option<Box<str>>,
    /// Seconds until it is worth trying again.
    pub retry_after: Option<u32>,
    /// What only the operator may see.
    #[source]
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Cause(Box<str>);

impl From<Infallible> for Error {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

impl Error {
    fn caused_by(self, cause: impl Display) -> Self {
        Self { cause: Some(Cause(cause.to_string().into())), ..self }
    }

    /// The database or the file store failed.
    pub fn storage(cause: impl Display) -> Self {
        Self::unavailable("the hub cannot reach its storage; try again shortly").caused_by(cause)
    }

    /// Something that should never happen did.
    pub fn bug(cause: impl Display) -> Self {
        Self::internal("the hub failed on this request; its log has the cause").caused_by(cause)
    }

    /// `what` crossed the limit called `setting`.
    pub fn over_limit(what: &str, setting: &str, limit: impl Display) -> Self {
        Self::too_large(format!("{what} is over the limit of {limit} (the hub's setting limits.{setting})"))
    }

    /// The same whether or not the channel exists.
    pub fn not_in_channel(name: &str) -> Self {
        Self::not_found(format!("you are in no channel named {name:?}"))
    }

    /// Words a "not found" anew, so that it does not give away what else was looked up.
    pub fn or_missing(self, missing: impl FnOnce() -> Self) -> Self {
        if self.code == Code::NotFound { missing() } else { self }
    }

    /// For the log.
    pub fn cause_or_detail(&self) -> &str {
        self.cause.as_ref().map_or(&self.detail, |cause| &cause.0)
    }

    pub fn problem(&self) -> Problem {
        Problem {
            status: self.code.status(),
            code: self.code.as_str().into(),
            detail: self.detail.clone(),
            line: self.line,
            holder: self.holder.as_deref().map(Into::into),
        }
    }
}

/// An error as `application/problem+json`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub status: u16,
    /// Stable, for programs.
    pub code: String,
    /// The cause and the remedy, for people.
    pub detail: String,
    /// For a broken routing document: the line at fault, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// For a refused task operation: who holds the claim that stands in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
}
