//! What has been sent, and is not yet known to have arrived. It is sent again on the next connection.

use crate::{Error, Notice, Request, Result};
use bytes::Bytes;
use std::collections::VecDeque;
use tokio::sync::oneshot;

/// A frame that outlives this many connections is probably what ends them.
const MOST_TRIES: u8 = 5;

pub(super) struct Pending {
    pub frame: Bytes,
    client_msg_id: Option<String>,
    /// None for a frame that has no answer. The answer to any later frame shows that it arrived.
    asker: Option<Box<dyn Asker>>,
    /// Its answer is the last notice that its asker took before a later frame was answered.
    is_announced: bool,
    tries: u8,
}

impl Pending {
    /// A request with an empty answer. The hub answers in order, so that comes after all earlier frames took effect.
    pub const BARRIER: Request = Request::ResumeRequest { since: Self::END_OF_LOG };
    const END_OF_LOG: u64 = i64::MAX.unsigned_abs();

    pub fn answers_barrier(notice: &Notice) -> Option<()> {
        matches!(notice, Notice::ResumeSnapshot { .. }).then_some(())
    }

    pub fn asking<T: Send + 'static>(
        frame: Bytes,
        client_msg_id: Option<String>,
        pick: impl Fn(&Notice) -> Option<T> + Send + 'static,
    ) -> (Self, oneshot::Receiver<Result<T>>) {
        let (reply, answer) = oneshot::channel();
        let asker = Box::new(Picker { pick, picked: None, reply: Some(reply) });
        (Self { frame, client_msg_id, asker: Some(asker), is_announced: false, tries: 1 }, answer)
    }

    pub fn announcing<T: Send + 'static>(
        frame: Bytes,
        pick: impl Fn(&Notice) -> Option<T> + Send + 'static,
    ) -> (Self, oneshot::Receiver<Result<T>>) {
        let (request, answer) = Self::asking(frame, None, pick);
        (Self { is_announced: true, ..request }, answer)
    }

    pub fn telling(frame: Bytes) -> Self {
        Self { frame, client_msg_id: None, asker: None, is_announced: false, tries: 1 }
    }

    pub fn is_abandoned(&self) -> bool {
        self.asker.as_ref().is_some_and(|asker| asker.is_gone())
    }

    fn succeed(mut self) {
        self.asker.iter_mut().for_each(|asker| asker.succeed());
    }

    fn fail(&mut self, error: &Error) {
        self.asker.iter_mut().for_each(|asker| asker.fail(error));
    }
}

/// Someone who waits for an answer, of whichever type.
trait Asker: Send {
    /// Whether it took the notice for its answer.
    fn offer(&mut self, notice: &Notice) -> bool;
    fn succeed(&mut self);
    fn fail(&mut self, error: &Error);
    fn is_gone(&self) -> bool;
}

struct Picker<F, T> {
    pick: F,
    picked: Option<T>,
    reply: Option<oneshot::Sender<Result<T>>>,
}

impl<F, T> Picker<F, T> {
    fn finish(&mut self, result: Result<T>) {
        if let Some(reply) = self.reply.take() {
            _ = reply.send(result);
        }
    }
}

impl<F: Fn(&Notice) -> Option<T> + Send, T: Send> Asker for Picker<F, T> {
    fn offer(&mut self, notice: &Notice) -> bool {
        (self.pick)(notice).map(|answer| self.picked = Some(answer)).is_some()
    }

    fn succeed(&mut self) {
        let answer = self.picked.take();
        self.finish(answer.ok_or_else(|| Error::Unreadable("it neither granted nor refused the request".into())));
    }

    fn fail(&mut self, error: &Error) {
        self.finish(Err(error.clone()));
    }

    fn is_gone(&self) -> bool {
        self.reply.as_ref().is_none_or(oneshot::Sender::is_closed)
    }
}

/// Oldest first, which is the order of the hub's answers.
#[derive(Default)]
pub(super) struct PendingQueue(VecDeque<Pending>);

impl PendingQueue {
    pub fn push(&mut self, pending: Pending) {
        self.0.push_back(pending);
    }

    pub fn frames(&self) -> impl Iterator<Item = Bytes> {
        self.0.iter().map(|pending| pending.frame.clone())
    }

    pub fn awaits_an_answer(&self) -> bool {
        self.0.iter().any(|pending| pending.asker.is_some())
    }

    /// Whether the last frame is one that no answer will confirm.
    pub fn ends_unconfirmed(&self) -> bool {
        self.0.back().is_some_and(|pending| pending.asker.is_none())
    }

    /// Gives the notice to the oldest request that it answers, if there is one.
    pub fn answer(&mut self, notice: &Notice) -> bool {
        let answered = self
            .settle(|pending| pending.asker.as_mut().is_some_and(|asker| asker.offer(notice)) && !pending.is_announced);
        answered.map(Pending::succeed).is_some()
    }

    /// Fails the chat with this id or, without one, the oldest request. Tells whether there was one.
    pub fn refuse(&mut self, client_msg_id: Option<&str>, error: &Error) -> bool {
        let refused = self.settle(|pending| {
            pending.asker.is_some() && client_msg_id.is_none_or(|id| pending.client_msg_id.as_deref() == Some(id))
        });
        refused.map(|mut pending| pending.fail(error)).is_some()
    }

    fn settle(&mut self, is_answered: impl FnMut(&mut Pending) -> bool) -> Option<Pending> {
        let at = self.0.iter_mut().position(is_answered)?;
        let answered = self.0.remove(at);
        for earlier in (0..at).rev() {
            if self.0[earlier].asker.is_none() || self.0[earlier].is_announced {
                self.0.remove(earlier).into_iter().for_each(Pending::succeed);
            }
        }
        answered
    }

    /// Keeps what is worth sending again. `is_our_fault` says that one of these frames ended the connection.
    pub fn connection_lost(&mut self, cause: &Error, is_our_fault: bool) {
        for pending in &mut self.0 {
            pending.tries = pending.tries.saturating_add(1);
            if is_our_fault || pending.tries > MOST_TRIES {
                pending.fail(cause);
            }
        }
        self.forget_abandoned();
    }

    /// Only between connections: on a live one, an abandoned request still has its place in the order of answers.
    pub fn forget_abandoned(&mut self) {
        self.0.retain(|pending| !pending.is_abandoned());
    }
}
