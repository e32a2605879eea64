//! Events and tokens, counted by day.

use crate::tallies::Tally;
use crate::{Db, Tx};
use synapse_core::reaction::{DayOfUse, TokenUse};
use synapse_core::{Result, WorkspaceId};

pub fn add_tokens(tx: &mut Tx, usage: TokenUse) -> Result<()> {
    let signed = |count: u64| count.try_into().unwrap_or(i64::MAX);
    tx.tally(Tally::InputTokens(tx.now.day()), signed(usage.input_tokens));
    tx.tally(Tally::OutputTokens(tx.now.day()), signed(usage.output_tokens));
    tx.write_tallies()
}

pub fn of_day(db: &Db, workspace: WorkspaceId, day: String) -> Result<DayOfUse> {
    let read = |tally: fn(String) -> Tally| tally(day.clone()).read(db, workspace).map(i64::unsigned_abs);
    let usage = TokenUse { input_tokens: read(Tally::InputTokens)?, output_tokens: read(Tally::OutputTokens)? };
    Ok(DayOfUse { events: read(Tally::Events)?, usage, day })
}

/// Whether this is the first time today that this budget is found spent.
pub fn note_spent(tx: &mut Tx, budget: u64) -> Result<bool> {
    let tally = Tally::BudgetSpent(format!("{} {budget}", tx.now.day()));
    let is_first = tally.read(tx, tx.id())? == 0;
    tx.tally(tally, is_first.into());
    tx.write_tallies().map(|()| is_first)
}
