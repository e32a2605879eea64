//! The state of one message for one recipient. Poll and the bus share it.

use crate::{MessageId, ThreadId, Timestamp, keywords};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::ToSchema;

keywords! {
    /// How far a delivery has come, as it is stored.
    Progress {
        Waiting = "waiting",
        HandedOver = "handed_over",
        /// Handed over a second and last time.
        Redelivered = "redelivered",
        Acknowledged = "acknowledged",
    }
}

keywords! {
    /// How far a delivery has come, as its sender sees it.
    DeliveryState {
        Waiting = "waiting",
        HandedOver = "handed_over",
        Acknowledged = "acknowledged",
        /// The hub has given up: it was handed over twice with no acknowledgement, or its recipient has gone.
        Unconfirmed = "unconfirmed",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    pub message: MessageId,
    pub thread: ThreadId,
    pub progress: Progress,
    /// When it was last handed over.
    pub handed_at: Timestamp,
    /// It waits again because the message changed, so an answer to the old text does not acknowledge it.
    pub revised: bool,
}

impl Delivery {
    pub fn waiting(message: MessageId, thread: ThreadId) -> Self {
        Self { message, thread, progress: Progress::Waiting, handed_at: Timestamp::default(), revised: false }
    }

    pub fn is_unread(&self) -> bool {
        self.progress == Progress::Waiting
    }

    /// What a poll makes of it, if anything.
    pub fn polled(self, redeliver_after: Duration, now: Timestamp) -> Option<Self> {
        let progress = match self.progress {
            Progress::Waiting => Progress::HandedOver,
            Progress::HandedOver if self.handed_at + redeliver_after <= now => Progress::Redelivered,
            _ => return None,
        };
        Some(Self { progress, handed_at: now, revised: false, ..self })
    }

    pub fn acknowledged(self) -> Option<Self> {
        let done = Self { progress: Progress::Acknowledged, revised: false, ..self };
        (self.progress != Progress::Acknowledged).then_some(done)
    }

    pub fn state(&self, redeliver_after: Duration, now: Timestamp) -> DeliveryState {
        match self.progress {
            Progress::Waiting => DeliveryState::Waiting,
            Progress::Redelivered if self.handed_at + redeliver_after <= now => DeliveryState::Unconfirmed,
            Progress::HandedOver | Progress::Redelivered => DeliveryState::HandedOver,
            Progress::Acknowledged => DeliveryState::Acknowledged,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RecipientState {
    pub recipient: String,
    pub state: DeliveryState,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Deliveries {
    pub deliveries: Vec<RecipientState>,
}
