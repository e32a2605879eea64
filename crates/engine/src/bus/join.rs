//! The handshake: from a first frame to a place in the room.

use super::greeting::Greeting;
use super::{Connection, Frames, Outbox, Peer, visitors};
use crate::accounts::Holder;
use crate::chat::Party;
use crate::space::Space;
use crate::{Hub, secret};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use synapse_core::accounts::Actor;
use synapse_core::bus::{self, Close, Fault, Notice, Registration};
use synapse_core::{Error, MessageId, Timestamp, Workspace, json, name, text};
use synapse_store::accounts::{members, tokens};
use synapse_store::bus::{names, receipts};
use synapse_store::chat::messages;
use synapse_store::{Tx, cluster};

/// A name stays reserved for this long after its holder has left.
const LEASE_LASTS: Duration = Duration::from_secs(60 * 60);

/// A client that has just hung up on another node is not yet known to have left.
const LEAVING_TAKES: Duration = Duration::from_millis(250);
/// A client whose node has died comes back before the others have given that node up.
const FAILOVER_TAKES: Duration = Duration::from_secs(4);
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(10);

/// It starts anywhere, so that no two nodes use one id.
static NEXT_PEER: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(rand::random::<u64>() >> 2));

/// Why a connection is turned away, and the frame that says so first.
struct Refusal {
    close: Close,
    notice: Option<Box<(Notice, String)>>,
}

impl Refusal {
    fn new(close: Close, notice: Notice, sentence: impl Into<String>) -> Self {
        Self { close, notice: Some(Box::new((notice, sentence.into()))) }
    }

    fn of_name(close: Close, sentence: impl Into<String>) -> Self {
        Self::new(close, Notice::NameConflict, sentence)
    }
}

impl From<Close> for Refusal {
    fn from(close: Close) -> Self {
        match close {
            Close::NAME_CONFLICT => Self::of_name(close, "this name is online; choose another, or take it over"),
            _ => Self { close, notice: None },
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let close = if error.cause.is_some() { Close::UNAVAILABLE } else { Close::AUTH_REQUIRED };
        let fault = Fault { error_code: error.code.as_str().into(), ..Fault::default() };
        Self::new(close, Notice::Error(fault), error.detail)
    }
}

impl Hub {
    /// For a socket that has just opened.
    pub fn new_outbox(&self) -> Arc<Outbox> {
        Arc::new(Outbox::new(&self.services.budget))
    }

    /// Signs in with a socket's first frame. If that is refused, the outbox says why and is closed.
    pub async fn join(&self, first_frame: &str, outbox: &Arc<Outbox>) -> Option<Connection> {
        let Refusal { close, notice } = match self.admit(first_frame, outbox).await {
            Ok(connection) => return Some(connection),
            Err(refusal) => refusal,
        };
        if let Some((notice, sentence)) = notice.as_deref() {
            outbox.greet(Frames::notice(notice, "self", sentence, &self.services.hub_id));
        }
        outbox.close(close);
        None
    }

    async fn admit(&self, first_frame: &str, outbox: &Arc<Outbox>) -> Result<Connection, Refusal> {
        let registration: Registration = json::object(&json::admit(first_frame, self.limits().json_depth)?)?;
        let token = registration.token.as_deref().unwrap_or_default();
        self.catch_up_for(token).await?;
        let Some((space, holder)) = self.identify(token) else {
            return Err(Refusal::new(Close::AUTH_DENIED, Notice::AuthDenied, "the token is missing, wrong or revoked"));
        };
        let peer = Arc::new(new_peer(&space, holder, &registration, outbox)?);
        wait_for_name(&space, &peer).await?;
        let lease = check_lease(&space, &peer, &registration).await?;
        let (arrival, recorded) = space.room.enter(&peer, || {
            let (space, peer, lease_hash) = (space.clone(), peer.clone(), lease.as_ref().map(text::digest));
            self.services.store.write(space.id, move |tx| record_arrival(tx, &space, &peer, lease_hash.as_deref()))
        })?;
        // From here on, dropping the connection frees the name.
        let connection = Connection::new(space.clone(), peer.clone());
        let last_message = recorded.await?;
        peer.check(&space.workspace())?;
        if space.stopping.is_cancelled() {
            return Err(Close::SHUTTING_DOWN.into());
        }
        if peer.party.actor.is_person() {
            space.room.relays.admit(&space, &peer);
        }
        let reads_own_mailbox = registration.mailbox && !peer.watches;
        let mail = reads_own_mailbox.then(|| (bus::message_at(registration.since_seq.unwrap_or(0)), last_message));
        let greeting = Greeting { space, peer, lease: lease.filter(|_| registration.lease), arrival, mail };
        // A mailbox client acknowledges as it reads, so its frames must be read while its mail is replayed.
        if reads_own_mailbox {
            tokio::spawn(greeting.send());
        } else {
            greeting.send().await;
        }
        Ok(connection)
    }
}

fn new_peer(space: &Space, holder: Holder, registration: &Registration, outbox: &Arc<Outbox>) -> Result<Peer, Refusal> {
    registration.check()?;
    let (workspace, name) = (space.workspace(), &registration.sender);
    let mut party = Party::from(actor(&workspace, &holder, name)?);
    if let Some(roles) = &registration.roles {
        party.roles = roles.iter().map(|role| role.trim().into()).filter(|role: &String| !role.is_empty()).collect();
    }
    let watches = registration.watch && party.actor.is_person();
    Ok(Peer {
        id: NEXT_PEER.fetch_add(1, Relaxed),
        elsewhere: None,
        takes_over: registration.takeover,
        name: name.clone(),
        addresses: workspace.roster.addresses(party.name(), &party.roles),
        party,
        holder,
        watches,
        wants_presence: registration.presence,
        wake_capability: registration.wake_capability.as_deref().map(|words| text::first_chars(words, 64).into()),
        outbox: outbox.clone(),
        hub_id: space.hub_id.as_str().into(),
        is_live: AtomicBool::new(false),
    })
}

/// The credential decides who a connection is. Its `sender` only has to agree.
fn actor(workspace: &Workspace, holder: &Holder, sender: &str) -> Result<Actor, Refusal> {
    let owner = name::owner(sender);
    let sentence = match holder {
        Holder::Member(member) if member.name == owner => return Ok(Actor::Member(member.clone())),
        Holder::Member(member) => format!("this credential signs in as {:?} and its sidecars only", member.name),
        Holder::Guest(_) if workspace.roster.holder(name::owner(&name::fold(sender))).is_some() => {
            "this name belongs to a person or a mind; sign in with its own credential".into()
        }
        Holder::Guest(_) if !name::suits_a_guest(owner) => "this name is reserved, or has one of , * ? [ @".into(),
        Holder::Guest(_) => return Ok(Actor::Guest(owner.into())),
    };
    Err(Refusal::of_name(Close::RESERVED, sentence))
}

async fn wait_for_name(space: &Space, peer: &Peer) -> synapse_core::Result<()> {
    let other_node = || space.room.node_holding(&peer.name);
    let wait = async |patience| {
        let until = Instant::now() + patience;
        while other_node().is_some() && Instant::now() < until {
            tokio::time::sleep(LOOK_AGAIN_AFTER).await;
        }
    };
    if peer.takes_over || peer.party.actor.is_person() {
        return Ok(());
    }
    wait(LEAVING_TAKES).await;
    if let Some(node) = other_node()
        && !space.store.read(move |db| cluster::has_pulse(db, node)).await?
    {
        wait(FAILOVER_TAKES).await;
    }
    Ok(())
}

/// The secret that will reserve the name, if any. A person's name needs none.
async fn check_lease(space: &Space, peer: &Peer, registration: &Registration) -> Result<Option<String>, Refusal> {
    if peer.party.actor.is_person() {
        return Ok(None);
    }
    let (workspace, name) = (space.id, peer.name.clone());
    let stored = space.store.read(move |db| names::lease(db, workspace, &name, Timestamp::now() - LEASE_LASTS)).await?;
    match (stored, &registration.owner_lease) {
        (None, _) => Ok(registration.lease.then(secret::random)),
        (Some(hash), Some(offered)) if hash == text::digest(offered) => Ok(Some(offered.clone())),
        _ => Err(Refusal::of_name(Close::NAME_OWNED, "this name is leased; present its owner_lease")),
    }
}

/// Returns the last message that will not come live.
fn record_arrival(
    tx: &mut Tx,
    space: &Arc<Space>,
    peer: &Peer,
    lease_hash: Option<&str>,
) -> synapse_core::Result<MessageId> {
    if space.cluster.is_some() && peer.outbox.is_closed() {
        return Err(Error::conflict("the name has just been taken on another node"));
    }
    visitors::tell_of_arrival(tx, space, peer)?;
    names::arrive(tx, &peer.name, &peer.addresses, lease_hash)?;
    receipts::clear_dead_letters(tx, &peer.addresses)?;
    match &peer.holder {
        Holder::Guest(token) => tokens::note_bus_token_used(tx, *token)?,
        Holder::Member(member) if member.roles != *peer.party.roles => {
            members::set_roles(tx, member.id, &peer.party.roles)?;
            space.renew(tx)?;
        }
        Holder::Member(_) => {}
    }
    peer.is_live.store(true, Relaxed);
    tx.workspace().paused.get(peer.party.name()).map_or_else(|| messages::last_id(tx), |&last| Ok(last))
}
