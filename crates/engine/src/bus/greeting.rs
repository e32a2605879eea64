//! What a connection is sent before anything live: its welcome, the receipts it missed, and its mail.

use super::room::Arrival;
use super::{Frames, Peer, receipts};
use crate::space::Space;
use bytes::Bytes;
use std::sync::Arc;
use synapse_core::bus::{self, ChatView, Close, Notice};
use synapse_core::{MessageId, Result};
use synapse_store::Db;
use synapse_store::bus::{mail, receipts as stored_receipts};
use synapse_store::chat::history::{Span, Walk};

/// Mail is replayed in pages of about this size, at the speed of the socket.
const PAGE_BYTES: usize = 256 << 10;
const RECEIPTS_AT_ONCE: usize = 500;

pub(super) struct Greeting {
    pub space: Arc<Space>,
    pub peer: Arc<Peer>,
    pub lease: Option<String>,
    pub arrival: Arrival,
    /// The mail after the first id, up to and including the second.
    pub mail: Option<(MessageId, MessageId)>,
}

impl Greeting {
    pub async fn send(self) {
        let outbox = self.peer.outbox.clone();
        match self.send_all().await {
            Ok(()) => outbox.end_greeting(),
            Err(error) => {
                tracing::error!(cause = error.cause_or_detail(), "a mailbox could not be read");
                outbox.close(Close::UNAVAILABLE);
            }
        }
    }

    async fn send_all(self) -> Result<()> {
        let Self { space, peer, lease, arrival, mail } = self;
        let greet =
            |notice, target, sentence| peer.outbox.greet(Frames::notice(&notice, target, sentence, &peer.hub_id));
        if let Some(owner_lease) = lease {
            greet(Notice::LeaseGranted { owner_lease, lease_name: peer.name.clone() }, &peer.name, "the name is yours");
        }
        let Arrival { connected: connected_clients, online: online_agents, presence } = arrival;
        greet(
            Notice::Welcome { protocol_version: bus::PROTOCOL_VERSION, connected_clients, online_agents },
            "self",
            "welcome",
        );
        if !peer.is_sidecar() {
            send_missed_receipts(&space, &peer).await?;
        }
        presence.into_iter().for_each(|frame| peer.outbox.greet(frame));
        let mut rest = mail.map(|(after, last)| Span { after, before: MessageId(last.0 + 1), newest_first: false });
        while let Some(span) = rest.filter(|_| !peer.outbox.is_closed()) {
            let (shared, reader, frames);
            (shared, reader) = (space.clone(), peer.clone());
            (frames, rest) = space.store.read(move |db| replay(db, &shared, &reader, span)).await?;
            peer.outbox.greet(frames);
            peer.outbox.room().await;
        }
        Ok(())
    }
}

async fn send_missed_receipts(space: &Arc<Space>, peer: &Peer) -> Result<()> {
    let mut after = MessageId::default();
    loop {
        let (workspace, sender) = (space.id, peer.name.clone());
        let due =
            space.store.read(move |db| stored_receipts::due(db, workspace, &sender, after, RECEIPTS_AT_ONCE)).await?;
        let Some(last) = due.last().filter(|_| !peer.outbox.is_closed()) else { return Ok(()) };
        after = last.message;
        due.iter().for_each(|due| peer.outbox.greet(receipts::deferred(due, &space.hub_id)));
        receipts::forget(space, due.iter().map(|due| due.message).collect());
        peer.outbox.room().await;
    }
}

/// One page of mail, and what is left of the span.
fn replay(db: &Db, space: &Space, peer: &Peer, span: Span) -> Result<(Bytes, Option<Span>)> {
    let addresses = peer.party.addresses(db, &space.workspace())?;
    let mut frames = Frames::default();
    for entry in Walk::new(db, span, |span, limit| mail::directed(db, space.id, &addresses, span, limit)) {
        let entry = entry?;
        if !entry.message.is_from(peer.party.name()) {
            let view = ChatView { replayed: true, ..ChatView::default() };
            frames.add_text(|out| bus::write_chat(&entry, &space.hub_id, view, out));
        }
        if frames.len() >= PAGE_BYTES {
            return Ok((frames.take(), Some(Span { after: entry.message.id, ..span })));
        }
    }
    Ok((frames.take(), None))
}
