//! The daily token budget.

use crate::chat::{Outgoing, Party};
use crate::space::Space;
use std::sync::Arc;
use synapse_core::chat::Route;
use synapse_core::reaction::TokenUse;
use synapse_core::{Result, RunId, Timestamp, Workspace};
use synapse_store::reactions::{runs, usage};
use synapse_store::{Db, Tx};

/// What one call to a model costs. It is counted when this is dropped, so however the call ends.
pub(crate) struct Meter<'a> {
    pub spent: TokenUse,
    space: &'a Space,
    run: Option<RunId>,
}

impl<'a> Meter<'a> {
    pub fn new(space: &'a Space, run: Option<RunId>) -> Self {
        Self { spent: TokenUse::default(), space, run }
    }
}

impl Drop for Meter<'_> {
    /// The write is queued ahead of those that end the run. It is not fenced: a stopped run has spent its tokens too.
    fn drop(&mut self) {
        let Self { spent, space, run } = *self;
        drop(space.store.write(space.id, move |tx| {
            run.map_or(Ok(()), |run| runs::add_usage(tx, run, spent))?;
            usage::add_tokens(tx, spent)
        }));
    }
}

pub(crate) fn is_spent(db: &Db, workspace: &Workspace, now: Timestamp) -> Result<bool> {
    let spent = usage::of_day(db, workspace.id, now.day())?.usage;
    Ok(spent.input_tokens + spent.output_tokens >= workspace.settings.daily_token_budget)
}

/// Tells the people that runs are waiting, once a day for each size of budget.
pub(super) fn report_spent(tx: &mut Tx, space: &Arc<Space>) -> Result<()> {
    let (workspace, hub) = (tx.workspace(), Party::hub());
    let budget = workspace.settings.daily_token_budget;
    if usage::note_spent(tx, budget)? {
        let text = format!(
            "Today's token budget of {budget} is spent. \
             Runs wait until midnight UTC, or until you raise the setting daily_token_budget."
        );
        Outgoing::new(&hub, Route::in_main(&workspace, &hub.actor, None)?, text).deliver(tx, space)?;
    }
    Ok(())
}
