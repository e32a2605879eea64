//! The daily token budget.

use crate::chat::{Outgoing, Party};
use crate::space::Space;
use std::sync::Arc;
use synapse_core::chat::Route;
use synapse_core::{Result, Timestamp, Workspace};
use synapse_store::{Db, Tx, reactions::usage};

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
