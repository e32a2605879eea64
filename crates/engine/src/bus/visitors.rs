//! The connections of other nodes. Each has a seat in this node's room too, so presence needs no second version.
//!
//! Arrivals and departures go through the feed, and so every node sees them in the same order.

use super::{Outbox, Seat};
use crate::accounts::Holder;
use crate::chat::Party;
use crate::signal::News;
use crate::space::Space;
use backon::{ConstantBuilder, Retryable};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, atomic::AtomicBool};
use synapse_core::accounts::Actor;
use synapse_core::bus::Close;
use synapse_core::{MemberId, NodeId, Result, TokenId, name};
use synapse_store::cluster::connections;
use synapse_store::{Db, Tx, bus::names};

/// A connection, as other nodes are told of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Visitor {
    id: u64,
    node: NodeId,
    name: String,
    member: Option<MemberId>,
    roles: Arc<[String]>,
    addresses: Vec<String>,
    watches: bool,
    wake_capability: Option<String>,
}

/// Part of the job that records an arrival.
pub(super) fn tell_of_arrival(tx: &mut Tx, space: &Space, seat: &Seat) -> Result<()> {
    let Some(cluster) = &space.cluster else { return Ok(()) };
    let visitor = Visitor {
        id: seat.id,
        node: cluster.node(),
        name: seat.name.clone(),
        member: seat.party.actor.member().map(|member| member.id),
        roles: seat.party.roles.clone(),
        addresses: seat.addresses.clone(),
        watches: seat.watches,
        wake_capability: seat.wake_capability.clone(),
    };
    connections::add(tx, seat.id, visitor.node, &visitor)?;
    tx.signal(|| News::Arrived(visitor));
    Ok(())
}

/// Queues the record that a connection of this node's has ended. `was_last` tells that its name is now free here.
pub(super) fn record_departure(space: &Arc<Space>, seat: &Seat, was_last: bool) {
    let (id, name) = (seat.id, seat.name.clone());
    if space.cluster.is_none() {
        return drop(was_last.then(|| space.store.write(space.id, move |tx| names::leave(tx, &name))));
    }
    let left = space.clone();
    let write = move || {
        let (space, name) = (left.clone(), name.clone());
        left.store.write(left.id, move |tx| depart(tx, &space, id, &name))
    };
    // Until this is on disk, the name stays taken on the other nodes. So it outlasts any outage.
    let first = write();
    space.spawn(async move {
        if first.await.is_err() {
            _ = write.retry(ConstantBuilder::new().without_max_times()).await;
        }
    });
}

fn depart(tx: &mut Tx, space: &Arc<Space>, id: u64, name: &str) -> Result<()> {
    // Even one of this node's own is a visitor here, if the node has learnt of it again from the database.
    let here = space.clone();
    tx.on_commit(move || here.room.forget_visitor(id));
    if connections::remove(tx, id)? {
        tx.signal(|| News::Left(id));
        if space
            .room
            .seats_of(name::owner(name))
            .iter()
            .all(|other| other.id == id || other.name != name || !other.is_live())
        {
            names::leave(tx, name)?;
        }
    }
    Ok(())
}

/// Frees the names of the nodes that are gone.
pub(crate) fn clear_orphans(tx: &mut Tx, space: &Arc<Space>) -> Result<()> {
    connections::orphans(tx)?.into_iter().try_for_each(|Visitor { id, name, .. }| depart(tx, space, id, &name))
}

/// For a node that starts afresh in a workspace. Its own connections may have missed messages, and are closed.
pub(crate) fn meet_visitors(db: &Db, space: &Arc<Space>) -> Result<()> {
    let visitors: Vec<Visitor> = connections::all(db, space.id)?;
    space.room.close_where(|seat| seat.is_live().then_some(Close::UNAVAILABLE));
    space.room.everyone().iter().for_each(|seat| space.room.forget_visitor(seat.id));
    visitors.into_iter().for_each(|visitor| welcome_visitor(space, visitor));
    Ok(())
}

pub(crate) fn welcome_visitor(space: &Arc<Space>, visitor: Visitor) {
    let Visitor { id, node, name, member, roles, addresses, watches, wake_capability } = visitor;
    if space.room.seats_of(name::owner(&name)).iter().any(|seat| seat.id == id) {
        return;
    }
    let member = member.and_then(|id| space.workspace().roster.by_id(id).cloned());
    let seat = Arc::new(Seat {
        id,
        elsewhere: Some(node),
        takes_over: false,
        party: Party {
            actor: member.clone().map_or_else(|| Actor::Guest(name::owner(&name).into()), Actor::Member),
            roles,
        },
        holder: member.map_or(Holder::Guest(TokenId::default()), Holder::Member),
        name,
        addresses,
        watches,
        wants_presence: false,
        wake_capability,
        outbox: Arc::new(Outbox::void(&space.budget)),
        hub_id: space.hub_id.as_str().into(),
        is_live: AtomicBool::new(true),
    });
    space.room.admit_visitor(&seat);
    if seat.party.actor.is_person() {
        space.room.relays.admit(space, &seat);
    }
}
