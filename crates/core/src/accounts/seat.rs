//! A seat: one window of a coding agent. Several can share a Mind Key, and each has its own name and inbox.

use crate::{Error, Result, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A request with a Mind Key and this header, whose value is a window's id, is that window's.
pub const SEAT_HEADER: &str = "synapse-seat";
const TEXT_BYTES: usize = 4096;

keywords! {
    SeatState { Working = "working", Idle = "idle", NeedsYou = "needs_you" }
}

/// What a window says of itself. What it leaves out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatDetails {
    /// Such as `claude`.
    pub harness: Option<String>,
    pub folder: Option<String>,
    pub branch: Option<String>,
    pub state: Option<SeatState>,
    /// Whether a message starts a turn when it is idle.
    pub wakeable: Option<bool>,
}

impl SeatDetails {
    pub fn over(self, earlier: &Self) -> Result<Self> {
        if [&self.harness, &self.folder, &self.branch].into_iter().flatten().any(|text| text.len() > TEXT_BYTES) {
            return Err(Error::too_large(format!("harness, folder and branch have up to {TEXT_BYTES} bytes each")));
        }
        let earlier = earlier.clone();
        Ok(Self {
            harness: self.harness.or(earlier.harness),
            folder: self.folder.or(earlier.folder),
            branch: self.branch.or(earlier.branch),
            state: self.state.or(earlier.state),
            wakeable: self.wakeable.or(earlier.wakeable),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SeatInfo {
    /// Its mind's name, a slash and a number.
    pub name: String,
    #[serde(flatten)]
    pub details: SeatDetails,
    #[schema(required)]
    pub last_seen_at: Option<Timestamp>,
}
