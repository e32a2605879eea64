//! Answers that are being streamed, by the request that they answer, for readers who are not on the bus.
//!
//! Readers share the one text and keep only their place in it, so a slow one costs nothing and misses nothing.

use foldhash::HashMap;
use parking_lot::Mutex;
use std::sync::Arc;
use synapse_core::MessageId;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub(crate) struct Drafts(Arc<Mutex<HashMap<MessageId, watch::Sender<Draft>>>>);

#[derive(Default)]
struct Draft {
    /// Rises with each stream. Only the newest may write.
    attempt: u32,
    /// None while no stream is open.
    text: Option<String>,
}

/// A draft is kept for as long as a writer or a reader has one of these.
struct Share {
    drafts: Drafts,
    request: MessageId,
    draft: watch::Receiver<Draft>,
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut drafts = self.drafts.0.lock();
        // Let go under the lock, so that of two who leave together one finds that it was the last.
        self.draft = watch::channel(Draft::default()).1;
        if drafts.get(&self.request).is_some_and(watch::Sender::is_closed) {
            drafts.remove(&self.request);
        }
    }
}

impl Drafts {
    pub fn begin(&self, request: MessageId) -> Pen {
        let ((draft, share), mut attempt) = (self.share(request), 0);
        draft.send_modify(|draft| {
            attempt = draft.attempt + 1;
            *draft = Draft { attempt, text: Some(String::new()) };
        });
        Pen { draft, attempt, _share: share }
    }

    pub fn watch(&self, request: MessageId) -> Onlooker {
        Onlooker { share: self.share(request).1, attempt: 0, read: 0 }
    }

    fn share(&self, request: MessageId) -> (watch::Sender<Draft>, Share) {
        let mut drafts = self.0.lock();
        let draft = drafts.entry(request).or_default();
        (draft.clone(), Share { drafts: self.clone(), request, draft: draft.subscribe() })
    }
}

/// Writes one stream. Dropping it ends the draft.
pub(crate) struct Pen {
    draft: watch::Sender<Draft>,
    attempt: u32,
    _share: Share,
}

impl Pen {
    pub fn write(&self, more: &str) {
        self.change(|text| text.get_or_insert_default().push_str(more));
    }

    fn change(&self, change: impl FnOnce(&mut Option<String>)) {
        self.draft.send_if_modified(|draft| (draft.attempt == self.attempt).then(|| change(&mut draft.text)).is_some());
    }
}

impl Drop for Pen {
    fn drop(&mut self) {
        self.change(|text| *text = None);
    }
}

pub(crate) struct Onlooker {
    share: Share,
    attempt: u32,
    read: usize,
}

impl Onlooker {
    pub fn is_being_written(&self) -> bool {
        self.share.draft.borrow().text.is_some()
    }

    /// What is new, and whether it follows on from what was read before.
    pub fn unread(&mut self) -> Option<(String, bool)> {
        let draft = self.share.draft.borrow();
        let (text, continues) = (draft.text.as_deref()?, draft.attempt == self.attempt);
        let new = Some(&text[if continues { self.read } else { 0 }..]).filter(|new| !new.is_empty())?;
        (self.attempt, self.read) = (draft.attempt, text.len());
        Some((new.into(), continues))
    }

    pub async fn changed(&mut self) {
        _ = self.share.draft.changed().await;
    }
}
