//! Opening and closing the seats of a mind.

use crate::{AsMind, Caller, Hub};
use crate::{signal::Signal, space::Space};
use std::{sync::Arc, time::Duration};
use synapse_core::accounts::{Member, MemberKind, SeatDetails, SeatInfo};
use synapse_core::bus::Notice;
use synapse_core::{Error, MemberId, Result, Timestamp, Workspace};
use synapse_store::accounts::members::{self, NewMember};
use synapse_store::accounts::seats;
use synapse_store::chat::{messages, seat_mail};
use synapse_store::{Db, Tx};

const MOST_SEATS: usize = 64;
const WINDOW_BYTES: usize = 256;
/// A window that crashes cannot close its seat. One that was only idle opens it again with its next call.
const SILENCE: Duration = Duration::from_secs(60 * 60);

impl Caller {
    /// This mind, as its window with that id.
    pub fn in_window(self, window: &str) -> Result<Self> {
        let closed = || Error::seat_closed("this window has no open seat; open one with PUT /seats/{window}");
        let member = seat_in(&self.space.workspace(), &self.member, window).ok_or_else(closed)?.clone();
        self.space.bells.of(member.id).note_seen();
        Ok(Self { member, ..self })
    }
}

impl AsMind {
    /// Opens the window's seat, or updates it. If nothing has changed it writes nothing.
    pub async fn take_seat(&self, window: String, details: SeatDetails) -> Result<SeatInfo> {
        if !(1..=WINDOW_BYTES).contains(&window.trim().len()) {
            return Err(Error::bad_request(format!("a window's id has from 1 to {WINDOW_BYTES} bytes")));
        }
        if let Ok(seated) = Caller::clone(self).in_window(&window) {
            let info = seated.read(|db, seat| seat_info(db, &seat.space, &seat.member)).await?;
            if details.clone().over(&info.details)? == info.details {
                return Ok(info);
            }
        }
        self.write(move |tx, caller| {
            let known = seat_in(&tx.workspace(), &caller.member, &window).cloned();
            let seat = known.map_or_else(|| open(tx, &caller.space, caller.member.account(), window.trim()), Ok)?;
            seats::set_details(tx, seat.id, &details.clone().over(&seats::details(tx, seat.id)?)?)?;
            announce_status(tx, &caller.space);
            seat_info(tx, &caller.space, &seat)
        })
        .await
    }

    /// A window without a seat has nothing to close, which is no error.
    pub async fn leave_seat(&self, window: String) -> Result<()> {
        self.write(move |tx, caller| {
            seat_in(&tx.workspace(), &caller.member, &window).map_or(Ok(()), |seat| close(tx, &caller.space, seat.id))
        })
        .await
    }
}

fn seat_in<'a>(workspace: &'a Workspace, member: &Member, window: &str) -> Option<&'a Arc<Member>> {
    workspace.roster.live_seats_of(member.account()).find(|seat| has_window(seat, window.trim()))
}

fn has_window(seat: &Member, window: &str) -> bool {
    seat.window.as_ref().is_some_and(|own| own.id == window)
}

/// A window that comes back gets its old seat if that is free, and any other the lowest free number.
fn open(tx: &mut Tx, space: &Arc<Space>, mind: &str, window: &str) -> Result<Arc<Member>> {
    let (workspace, last) = (tx.workspace(), messages::last_id(tx)?);
    let mind = workspace.roster.mind_named(mind).ok_or_else(|| Error::bug("a seat has no mind"))?;
    let ended = || workspace.roster.seats_of(&mind.name).iter().filter(|seat| seat.removed);
    let id = match ended().find(|seat| has_window(seat, window)).or_else(|| ended().next()) {
        Some(seat) => seat.id,
        None => {
            let mut names = (1..=MOST_SEATS).map(|number| format!("{}/{number}", mind.name));
            let name = names.find(|name| super::check_name_is_free(&workspace, name).is_ok());
            let name =
                name.ok_or_else(|| Error::conflict(format!("a mind has at most {MOST_SEATS} seats; close a window")))?;
            let seat = NewMember {
                name: &name,
                kind: MemberKind::Mind,
                is_owner: false,
                email: None,
                secret_hash: "",
                joined_after: last,
                created_by: None,
            };
            members::add(tx, workspace.id, &seat, tx.now)?
        }
    };
    seats::occupy(tx, id, mind.id, window, last)?;
    let seat = space.renew(tx)?.roster.member(id)?.clone();
    seat_mail::open(tx, &seat, mind).map(|()| seat)
}

fn close(tx: &mut Tx, space: &Arc<Space>, id: MemberId) -> Result<()> {
    let workspace = tx.workspace();
    let seat = workspace.roster.member(id)?;
    let Some(window) = seat.window.as_ref().filter(|_| !seat.removed) else { return Ok(()) };
    seat_mail::close(tx, seat, workspace.roster.member(window.mind)?)?;
    members::remove(tx, id)?;
    announce_status(tx, space);
    space.renew(tx).map(drop)
}

/// For a mind whose key ends.
pub(super) fn close_all(tx: &mut Tx, space: &Arc<Space>, mind: &str) -> Result<()> {
    tx.workspace().roster.live_seats_of(mind).try_for_each(|seat| close(tx, space, seat.id))
}

pub(crate) async fn close_silent_seats(hub: &Hub) -> Result<()> {
    for space in hub.spaces() {
        let (workspace, now) = (space.workspace(), Timestamp::now());
        let is_silent = |seat: &Member| {
            !space.bells.of(seat.id).is_polling(now) && space.bells.last_seen(seat) < Some(now - SILENCE)
        };
        for seat in workspace.roster.active().filter(|member| member.window.is_some() && is_silent(member)) {
            let (closing, id) = (space.clone(), seat.id);
            // Without NATS, only the database tells of calls to other nodes.
            let closed =
                space.store.write(space.id, move |tx| match members::last_seen(tx, id)? < Some(now - SILENCE) {
                    true => close(tx, &closing, id),
                    false => Ok(()),
                });
            closed.await?;
        }
    }
    Ok(())
}

pub(crate) fn seat_info(db: &Db, space: &Space, seat: &Member) -> Result<SeatInfo> {
    Ok(SeatInfo {
        name: seat.name.clone(),
        details: seats::details(db, seat.id)?,
        last_seen_at: space.bells.last_seen(seat),
    })
}

pub(crate) fn announce_status(tx: &mut Tx, space: &Arc<Space>) {
    space.emit(tx, Signal::ToWatchers(Notice::StatusUpdate));
}
