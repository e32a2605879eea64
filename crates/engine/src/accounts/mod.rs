//! People, minds and their credentials.

mod credentials;
mod guard;
mod login;
mod minds;
mod people;
mod register;
mod seats;
mod settings;

pub(crate) use credentials::{Holder, Signer};
pub(crate) use guard::Guard;
pub(crate) use seats::{announce_status, close_silent_seats, seat_info};

use synapse_core::{Error, Result, Workspace};

/// People, minds and profiles share one set of names.
pub(crate) fn check_name_is_free(workspace: &Workspace, wanted: &str) -> Result<()> {
    let holder = workspace.roster.holder(wanted).map(|member| &member.name);
    match holder.or_else(|| Some(&workspace.model_profile(wanted)?.name)) {
        Some(taken) => Err(Error::name_taken(format!("the name {taken:?} is or was in use here; choose another"))),
        None => Ok(()),
    }
}
