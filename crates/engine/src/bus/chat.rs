//! A chat that came over the bus, on its way into the log.

use super::{Peer, receipts};
use crate::chat::{Address, Outgoing, acknowledge_seen};
use crate::space::Space;
use std::sync::Arc;
use synapse_core::bus::{self, Envelope, Field, Notice};
use synapse_core::json::{self, Object};
use synapse_core::{Limits, MessageId, Result, chat, name, text};
use synapse_store::Tx;
use synapse_store::retries::Retry;

pub(crate) struct BusChat {
    pub address: Address,
    pub content: String,
    pub metadata: Object,
    extra: String,
    receipt_requested: bool,
    retry: Option<Retry>,
}

impl BusChat {
    pub fn parse(envelope: &Envelope, limits: &Limits) -> Result<Self> {
        let content: String = envelope.text(Field::Payload)?.unwrap_or_default().into();
        chat::check_content_size(&content, limits)?;
        let (address, metadata) = (address_of(envelope)?, envelope.metadata()?.unwrap_or_default());
        let retry = envelope
            .text(Field::ClientMsgId)?
            .filter(|key| !key.is_empty())
            .map(|key| Retry::new("client_msg_id", &key, text::digest(json::write(&(&address, &content, &metadata)))));
        Ok(Self {
            extra: envelope.extra()?,
            receipt_requested: envelope.is_set(Field::ReceiptRequested),
            retry: retry.transpose()?,
            ..Self::new(address, content, metadata)
        })
    }

    pub fn new(address: Address, content: String, metadata: Object) -> Self {
        Self { address, content, metadata, extra: String::new(), receipt_requested: false, retry: None }
    }

    pub fn store(&self, tx: &mut Tx, space: &Arc<Space>, peer: &Arc<Peer>) -> Result<()> {
        let sender = &peer.party;
        if let Some(retry) = &self.retry
            && let Some(first) = retry.earlier(tx, tx.id(), sender.name())?
        {
            report_duplicate(tx, peer, retry, first);
            return Ok(());
        }
        let (route, quoted) = self.address.resolve(tx, &tx.workspace(), sender)?;
        let outgoing = Outgoing {
            metadata: self.metadata.clone(),
            quoted,
            origin: Some(peer.clone()),
            extra: self.extra.clone(),
            receipt_requested: self.receipt_requested,
            ..Outgoing::new(sender, route, self.content.clone())
        };
        let sent = outgoing.deliver(tx, space)?;
        if let Some(retry) = &self.retry {
            retry.remember(tx, sender.name(), &sent.entry.message.id)?;
        }
        acknowledge_seen(tx, space, sender, self.address.reply_to_id.as_slice())?;
        let asked = self.receipt_requested.then(|| receipts::Asked {
            target: self.address.target.as_deref().unwrap_or(name::ALL),
            client_msg_id: self.retry.as_ref().map(|retry| &*retry.key),
        });
        receipts::account_for(tx, space, peer, &sent, asked)
    }
}

/// On the bus, a chat with nothing to say where it goes is for everyone.
pub(crate) fn address_of(envelope: &Envelope) -> Result<Address> {
    let (thread_id, reply_to_id) = (envelope.id(Field::ThreadId), envelope.id(Field::ReplyToId));
    let target = envelope.text(Field::Target)?.filter(|target| !target.trim().is_empty());
    let target = target.or(reply_to_id.is_none().then_some(name::ALL.into())).map(Into::into);
    let channel = envelope.text(Field::Channel)?.filter(|channel| !channel.trim().is_empty());
    Ok(Address { target, thread_id, reply_to_id, channel: channel.map(|channel| channel.trim().into()) })
}

fn report_duplicate(tx: &mut Tx, peer: &Arc<Peer>, retry: &Retry, msg_id: MessageId) {
    let notice = Notice::System { duplicate: true, client_msg_id: retry.key.clone(), msg_id, seq: bus::seq_of(msg_id) };
    let peer = peer.clone();
    tx.on_commit(move || peer.tell(&notice, "this chat was sent before"));
}
