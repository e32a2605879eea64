//! What every part of Synapse agrees on: ids, wire types, errors and the rules.
//!
//! Nothing here does I/O or reads a clock on its own: a rule that depends on time takes `now`.

pub mod accounts;
pub mod bus;
pub mod chat;
mod error;
mod ids;
pub mod json;
mod limits;
mod linger;
pub mod name;
pub mod notifications;
pub mod outbox;
mod paging;
pub mod reaction;
pub mod search;
mod settings;
pub mod sources;
pub mod stream;
pub mod target;
pub mod text;
mod time;
pub mod work;
mod workspace;

pub use error::{Code, Error, Problem, Result};
pub use ids::*;
pub use limits::Limits;
pub use linger::Linger;
pub use paging::{Limit, Page, Paging};
pub use settings::{Settings, SettingsPatch};
pub use time::{DAY, Timestamp, seconds};
pub use workspace::Workspace;

/// An enum whose variants have one spelling, on the wire and in the database.
#[macro_export]
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:tt),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }

            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
