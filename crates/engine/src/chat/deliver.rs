//! The one way into the log: every door's messages, and the hub's own, are stored and passed on here.

use super::{Party, Posted, Upload, questions};
use crate::bus::{Frames, Peer};
use crate::outbox;
use crate::runs::{self, Request};
use crate::signal::News;
use crate::space::Space;
use std::{rc::Rc, sync::Arc};
use synapse_core::accounts::Member;
use synapse_core::bus::{ChatView, Notice};
use synapse_core::chat::{self, Audience, Entry, Message, Route, ThreadKind};
use synapse_core::json::Object;
use synapse_core::reaction::Reaction;
use synapse_core::{Result, Timestamp, Workspace, target::Matcher};
use synapse_store::Tx;
use synapse_store::chat::{files, messages, threads};
use synapse_store::reactions::sessions;

/// A message on its way into the log.
pub(crate) struct Outgoing<'a> {
    pub sender: &'a Party,
    pub route: Route,
    pub content: String,
    pub metadata: Object,
    pub quoted: Option<Entry>,
    pub uploads: &'a [Upload],
    /// For a bus chat: its connection, the fields that are only passed on, and whether it asked for a receipt.
    pub origin: Option<Arc<Peer>>,
    pub extra: String,
    pub receipt_requested: bool,
    /// For an event's record: what its mind gets beside it.
    pub reaction: Option<Reaction>,
}

/// A message that is in the log.
pub(crate) struct Sent {
    pub entry: Entry,
    pub route: Route,
    /// The connections that get it live, but for the one that sent it.
    pub peers: Vec<Arc<Peer>>,
}

impl<'a> Outgoing<'a> {
    pub fn new(sender: &'a Party, route: Route, content: String) -> Self {
        Self {
            sender,
            route,
            content,
            metadata: Object::new(),
            quoted: None,
            uploads: &[],
            origin: None,
            extra: String::new(),
            receipt_requested: false,
            reaction: None,
        }
    }

    pub fn marked(self, metadata: &[(&str, &str)]) -> Self {
        Self { metadata: metadata.iter().map(|&(key, value)| (key.into(), value.into())).collect(), ..self }
    }

    pub fn deliver(self, tx: &mut Tx, space: &Arc<Space>) -> Result<Rc<Sent>> {
        let Self { sender, route, content, metadata, quoted, uploads, origin, extra, receipt_requested, reaction } =
            self;
        let workspace = tx.workspace();
        let question = quoted.as_ref().filter(|_| sender.actor.is_person());
        let (content, answered) = questions::as_answer(tx, question, content)?;
        let plain = Message::new(route.thread, sender.actor.role(), sender.name().into(), content, tx.now);
        let mut message = Message { target: route.target.clone(), metadata, ..plain };
        if let Some(quoted) = &quoted {
            message.reply_to_id = Some(quoted.message.id);
            message.quote(&quoted.message);
        }
        let mut entry = Entry {
            mentions: mentions(&workspace, &message.content, |member| route.is_readable_by(member)),
            message,
            workspace: workspace.id,
            thread_kind: route.kind,
            channel: route.channel.clone(),
            audience: route.audience,
            counterpart: route.counterpart(&sender.actor),
            addresses: if route.kind == ThreadKind::Main { route.addresses.clone() } else { Vec::new() },
            extra,
        };
        let mut peers = space.room.reached_by(&workspace, &route);
        peers.retain(|peer| {
            peer.is_live()
                && !workspace.is_paused(&peer.party.actor)
                && origin.as_ref().is_none_or(|origin| origin.id != peer.id)
        });
        messages::append(tx, &mut entry, &route, |address| answers_to(&peers, address))?;
        if let Some(question) = answered {
            questions::close(tx, space, question, Some(entry.message.id))?;
        }
        for upload in uploads {
            entry.message.files.push(files::attach(tx, entry.message.id, &upload.file, &upload.key)?);
        }
        if route.kind == ThreadKind::Session && sender.actor.is_person() {
            threads::add_member(tx, route.thread, sender.name())?;
            let session = sessions::get(tx, tx.id(), route.thread)?;
            runs::request_answer(tx, space, &session, Request::from_inside(entry.message.id))?;
        }
        outbox::follow_message(tx, space, &entry, &route, quoted.as_ref())?;
        let sent = Rc::new(Sent { entry, route, peers });
        tx.signal(|| News::Posted(Posted::of(&sent, &workspace, receipt_requested)));
        let (published, space) = (sent.clone(), space.clone());
        tx.on_commit(move || {
            let view = ChatView { receipt_requested, reaction: reaction.as_ref(), ..ChatView::default() };
            space.bells.ring_for(published.route.audience, published.route.members.iter().map(|member| member.id));
            published.write_to_sockets(&space, view, origin.as_ref());
        });
        Ok(sent)
    }
}

impl Sent {
    /// A sender gets its own chat back, except in a channel.
    pub(super) fn write_to_sockets(&self, space: &Space, view: ChatView, origin: Option<&Arc<Peer>>) {
        let echo = origin.filter(|_| self.route.kind != ThreadKind::Channel);
        let (mut plain, mut with_reaction) = (None, None);
        for peer in self.peers.iter().chain(echo).filter(|peer| !peer.watches && !peer.is_visitor()) {
            let (frame, view) = match view.reaction.is_some() && !peer.party.actor.is_person() {
                true => (&mut with_reaction, view),
                false => (&mut plain, ChatView { reaction: None, ..view }),
            };
            peer.outbox.push(frame.get_or_insert_with(|| Frames::chat(&self.entry, &space.hub_id, view)).clone());
        }
        space
            .room
            .tell_watchers(&space.hub_id, || Notice::MessageUpdate { message: Box::new(self.entry.message.clone()) });
    }

    /// The names that count as having got it: those connected, and the minds that are polling. Sorted.
    pub fn recipients(&self, space: &Space, now: Timestamp) -> Vec<String> {
        let workspace = space.workspace();
        let broadcast = workspace.roster.active().take_while(|_| self.route.audience == Audience::Minds);
        let minds = self
            .route
            .members
            .iter()
            .chain(broadcast)
            .filter(|member| member.is_mind() && !workspace.paused.contains_key(member.account()));
        let polling = minds.filter(|mind| space.bells.of(mind.id).is_polling(now)).map(|mind| &*mind.name);
        let names = self.peers.iter().map(|peer| peer.party.name()).chain(polling);
        let mut names: Vec<String> = names.filter(|&name| name != self.entry.message.sender).map(Into::into).collect();
        names.sort();
        names.dedup();
        names
    }
}

fn answers_to(peers: &[Arc<Peer>], address: &str) -> bool {
    let matcher = Matcher::new(address);
    peers.iter().flat_map(|peer| &peer.addresses).any(|own| matcher.matches(own))
}

/// The members that `content` mentions, of those who `may_read` it.
pub(super) fn mentions(workspace: &Workspace, content: &str, may_read: impl Fn(&Member) -> bool) -> Vec<String> {
    let mentioned = chat::mentions(content, &workspace.roster).into_iter();
    mentioned.filter(|member| may_read(member)).map(|member| member.name.clone()).collect()
}
