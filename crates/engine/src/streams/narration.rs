//! A run's answer as it comes, for the people. It is a bounded stream like any other.

use super::drafts::Pen;
use super::relay::Relay;
use crate::secret;
use crate::space::Space;
use std::{sync::Arc, time::Instant};
use synapse_core::reaction::Run;
use synapse_core::stream::{FrameType, StreamError, StreamState};
use synapse_core::{MessageId, ThreadId};

/// Small enough for a consumer with the default bounds.
const CHUNK_BYTES: usize = 16 << 10;

pub(crate) struct Narration {
    space: Arc<Space>,
    profile: String,
    session: ThreadId,
    request: MessageId,
    /// It opens with the first text.
    open: Option<(Arc<Relay>, StreamState, Pen)>,
    needs_a_break: bool,
    /// It broke its bounds. The run goes on, and its answer is stored all the same.
    is_given_up: bool,
}

impl Narration {
    pub fn new(space: Arc<Space>, run: &Run) -> Self {
        let (profile, session, request) = (run.profile.clone(), run.session_id, run.request_id);
        Self { space, profile, session, request, open: None, needs_a_break: false, is_given_up: false }
    }

    pub fn stream_id(&self) -> Option<&str> {
        self.open.as_ref().map(|(relay, ..)| &*relay.id)
    }

    pub fn say(&mut self, mut text: &str) {
        if std::mem::take(&mut self.needs_a_break) {
            self.say("\n\n");
        }
        while !text.is_empty() && !self.is_given_up {
            let chunk;
            (chunk, text) = text.split_at(text.floor_char_boundary(CHUNK_BYTES));
            if let Err(breach) = self.chunk(chunk) {
                self.abort(&breach.to_string());
                self.is_given_up = true;
            }
        }
    }

    /// What is said next begins a paragraph.
    pub fn new_paragraph(&mut self) {
        self.needs_a_break = self.open.is_some();
    }

    pub fn done(&mut self) {
        self.end(FrameType::Done, "");
    }

    /// Whatever is said after this is a new stream.
    pub fn abort(&mut self, reason: &str) {
        self.end(FrameType::Abort, reason);
    }

    fn chunk(&mut self, text: &str) -> Result<(), StreamError> {
        let (relay, state, pen) = match &mut self.open {
            Some(open) => open,
            closed => {
                let id = format!("run-{}", &secret::random()[..16]);
                let mut state = StreamState::new(self.space.limits.stream_ceiling());
                let relay = Relay::open_for_people(&self.space, &id, &self.profile, self.session, self.request)?;
                state.accept(FrameType::Open, 0, 0, Instant::now())?;
                relay.add(FrameType::Open, "");
                closed.insert((relay, state, self.space.drafts.begin(self.request)))
            }
        };
        state.accept(FrameType::Chunk, state.next_seq(), text.len(), Instant::now())?;
        relay.add(FrameType::Chunk, text);
        pen.write(text);
        Ok(())
    }

    fn end(&mut self, frame_type: FrameType, reason: &str) {
        self.needs_a_break = false;
        if let Some((relay, ..)) = self.open.take() {
            self.space.room.relays.close(&relay);
            relay.end(frame_type, reason);
        }
    }
}

impl Drop for Narration {
    fn drop(&mut self) {
        self.abort("the run was stopped");
    }
}
