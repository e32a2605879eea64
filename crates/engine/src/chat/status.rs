//! How things stand: unread counts, threads, deliveries and who is around.

use crate::{Caller, accounts::seat_info};
use synapse_core::accounts::MemberKind;
use synapse_core::chat::{
    Backlog, ChatStatus, Count, Deliveries, DeliveryState, Liveness, MindStatus, RecipientState, Role, Side,
    ThreadKind, ThreadSummary, Threads, Unread,
};
use synapse_core::{MessageId, Paging, Result, ThreadId, Timestamp};
use synapse_store::chat::{deliveries, messages, threads, unread};
use synapse_store::{Db, bus::mail};

const BACKLOG: usize = 500;

impl Caller {
    pub async fn unread(&self, side: Option<Side>) -> Result<Count> {
        let own = if self.member.is_mind() { Side::Agent } else { Side::Human };
        self.read(move |db, caller| Ok(Count { count: caller.count_unread(db, side.unwrap_or(own))? })).await
    }

    pub async fn backlog(&self, thread: Option<ThreadId>) -> Result<Backlog> {
        self.read(move |db, caller| {
            let workspace = caller.space.workspace();
            let thread = caller.party().thread(db, &workspace, thread.unwrap_or(workspace.main))?;
            let mut messages = deliveries::backlog(db, &workspace, &caller.member, thread.id, BACKLOG + 1)?;
            let has_more = messages.len() > BACKLOG;
            messages.truncate(BACKLOG);
            Ok(Backlog { messages, has_more })
        })
        .await
    }

    fn count_unread(&self, db: &Db, side: Side) -> Result<u64> {
        match (self.member.kind, side) {
            (MemberKind::Person, Side::Agent) => unread::by_any_mind(db, self.space.id),
            (MemberKind::Mind, Side::Human) => unread::by_all_people(db, self.space.id, &self.member.name),
            _ => unread::of_member(db, &self.space.workspace(), &self.member),
        }
    }

    pub async fn status(&self) -> Result<ChatStatus> {
        self.read(|db, caller| {
            let (space, workspace, now) = (&caller.space, caller.space.workspace(), Timestamp::now());
            let last =
                |role| Result::<_>::Ok(messages::last_before(db, space.id, role, Timestamp::MAX)?.map(|(_, at)| at));
            let minds = workspace.roster.of_kind(MemberKind::Mind).map(|mind| {
                let seats = || workspace.roster.live_seats_of(&mind.name);
                let is_polling = seats().chain([mind]).any(|inbox| space.bells.of(inbox.id).is_polling(now));
                let is_connected = is_polling || space.room.is_listening(&mind.name);
                let last_seen_at = space.bells.last_seen(mind);
                Ok(MindStatus {
                    name: mind.name.clone(),
                    status: Liveness::of(is_connected, last_seen_at, now),
                    last_seen_at,
                    seats: seats().map(|seat| seat_info(db, space, seat)).collect::<Result<_>>()?,
                })
            });
            Ok(ChatStatus {
                last_human_message_at: last(Role::Human)?,
                last_agent_message_at: last(Role::Agent)?,
                unread: Unread {
                    agent: caller.count_unread(db, Side::Agent)?,
                    human: caller.count_unread(db, Side::Human)?,
                },
                minds: minds.collect::<Result<_>>()?,
                paused: workspace.paused.keys().cloned().collect(),
            })
        })
        .await
    }

    pub async fn threads(&self, kind: Option<ThreadKind>, paging: Paging) -> Result<Threads> {
        self.read(move |db, caller| {
            let workspace = caller.space.workspace();
            let mut recent = threads::recent(db, &workspace, &caller.party().reader(db, &workspace)?, kind, paging)?;
            let page = paging.cut(&mut recent);
            let ids: Vec<_> = recent.iter().map(|(thread, _)| thread.id).collect();
            let unread = unread::by_thread(db, &workspace, &caller.member, &ids)?;
            let summaries = recent.into_iter().zip(unread).map(|((thread, last_active_at), unread)| ThreadSummary {
                id: thread.id,
                kind: thread.kind,
                name: thread.name,
                unread,
                last_active_at,
            });
            Ok(Threads { threads: summaries.collect(), page })
        })
        .await
    }

    pub async fn deliveries(&self, id: MessageId) -> Result<Deliveries> {
        self.read(move |db, caller| {
            let workspace = caller.space.workspace();
            let entry = match caller.member.kind {
                MemberKind::Person => caller.party().message(db, &workspace, id)?,
                MemberKind::Mind => caller.own_message(db, id)?,
            };
            let mut deliveries = Vec::new();
            for (member, delivery) in deliveries::of_message(db, &workspace, &entry)? {
                let state = match delivery.state(workspace.settings.redeliver_after(), Timestamp::now()) {
                    DeliveryState::Waiting | DeliveryState::HandedOver if member.removed => DeliveryState::Unconfirmed,
                    state => state,
                };
                deliveries.push(RecipientState { recipient: member.name.clone(), state });
            }
            // A guest has only its mailbox.
            for address in entry.addresses.iter().filter(|address| !workspace.roster.answers_to(address)) {
                let state = mail::state(db, workspace.id, address, id)?;
                deliveries.extend(state.map(|state| RecipientState { recipient: address.clone(), state }));
            }
            deliveries.sort_by(|one, other| one.recipient.cmp(&other.recipient));
            Ok(Deliveries { deliveries })
        })
        .await
    }
}
