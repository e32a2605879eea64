//! The connections of other nodes. Each is a peer in this node's room too, so presence needs no second version.
//!
//! Arrivals and departures go through the feed, and so every node sees them in the same order.

use super::{Outbox, Peer};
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
pub(super) fn tell_of_arrival(tx: &mut Tx, space: &Space, peer: &Peer) -> Result<()> {
    let Some(cluster) = &space.cluster else { return Ok(()) };
    let visitor = Visitor {
        id: peer.id,
        node: cluster.node(),
        name: peer.name.clone(),
        member: peer.party.actor.member().map(|member| member.id),
        roles: peer.party.roles.clone(),
        addresses: peer.addresses.clone(),
        watches: peer.watches,
        wake_capability: peer.wake_capability.clone(),
    };
    connections::add(tx, peer.id, visitor.node, &visitor)?;
    tx.signal(|| News::Arrived(visitor));
    Ok(())
}

/// Queues the record that a connection of this node's has ended. `was_last` tells that its name is now free here.
pub(super) fn record_departure(space: &Arc<Space>, peer: &Peer, was_last: bool) {
    let (id, name) = (peer.id, peer.name.clone());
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
            .peers_of(name::owner(name))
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
    space.room.close_where(|peer| peer.is_live().then_some(Close::UNAVAILABLE));
    space.room.everyone().iter().for_each(|peer| space.room.forget_visitor(peer.id));
    visitors.into_iter().for_each(|visitor| welcome_visitor(space, visitor));
    Ok(())
}

pub(crate) fn welcome_visitor(space: &Arc<Space>, visitor: Visitor) {
    let Visitor { id, node, name, member, roles, addresses, watches, wake_capability } = visitor;
    if space.room.peers_of(name::owner(&name)).iter().any(|peer| peer.id == id) {
        return;
    }
    let member = member.and_then(|id| space.workspace().roster.by_id(id).cloned());
    let peer = Arc::new(Peer {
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
    space.room.admit_visitor(&peer);
    if peer.party.actor.is_person() {
        space.room.relays.admit(space, &peer);
    }
}
