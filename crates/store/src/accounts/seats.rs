//! What makes a member a seat.

use crate::db::Json;
use crate::{Db, Tx};
use synapse_core::accounts::SeatDetails;
use synapse_core::{MemberId, MessageId, Result};

/// Gives a new or ended seat to a window. It gets the broadcasts after `last`.
pub fn occupy(tx: &Tx, seat: MemberId, mind: MemberId, window: &str, last: MessageId) -> Result<()> {
    tx.run(
        "UPDATE members SET removed = 0, seat_of = ?2, window_id = ?3, joined_after = ?4, unfolded_through = ?4,
                            last_seen_at = ?5, last_poll = '[]', seat_details = '{}'
         WHERE id = ?1",
        &[&seat, &mind, &window, &last, &tx.now],
    )
}

pub fn details(db: &Db, seat: MemberId) -> Result<SeatDetails> {
    db.one("SELECT seat_details FROM members WHERE id = ?1", &[&seat]).map(|Json(details)| details)
}

pub fn set_details(tx: &Tx, seat: MemberId, details: &SeatDetails) -> Result<()> {
    tx.run("UPDATE members SET seat_details = ?2 WHERE id = ?1", &[&seat, &Json(details)])
}
