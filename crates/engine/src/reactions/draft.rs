//! What is settled about an event without a model.

use serde_json::Value;
use synapse_core::json;
use synapse_core::reaction::{Decision, Rules, Source};
use synapse_core::sources::{Audience, Media, ReplyTo, service};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Admission {
    /// Neither rules nor a model see an event that is ignored or held.
    Ignored,
    Held,
    /// It does not mention us, so it counts only in a conversation that we are having.
    OnlyToContinue,
    Admitted,
}

pub(super) struct Draft {
    pub admission: Admission,
    pub decision: Decision,
    pub has_words: bool,
    pub sender: Option<String>,
    /// The built-in key.
    pub conversation: Option<String>,
    pub moves_to: Option<String>,
    pub reply_to: Option<ReplyTo>,
    pub media: Option<Media>,
    /// The payload as JSON, if something was left out of it.
    pub screened: Option<String>,
}

pub(super) const NOT_FOR_US: &str = "it neither mentions nor answers the bot";

impl Draft {
    /// Leaves in `payload` only what an agent may read.
    pub fn new(rules: &Rules, source: &Source, kind: &str, payload: &mut Value) -> Self {
        let service = service(source.kind);
        let mut meaning = service.read(source, kind, payload);
        let audience = if source.mentions_only { meaning.audience } else { Audience::Us };
        let stranger = meaning.sender.as_ref().filter(|sender| !source.allows(sender));
        let (admission, obstacle) = match (meaning.ignored, audience, stranger) {
            (Some(reason), ..) => (Admission::Ignored, Some(reason.into())),
            (_, Audience::Others, _) => (Admission::Ignored, Some(NOT_FOR_US.into())),
            (.., Some(sender)) => (Admission::Held, Some(format!("the sender {sender} is not allowed yet"))),
            (_, Audience::Thread, _) => (Admission::OnlyToContinue, None),
            _ => (Admission::Admitted, None),
        };
        let is_screened = obstacle.is_none() && service.screen(source, payload);
        if is_screened {
            let screened = service.read(source, kind, payload);
            (meaning.reading.request, meaning.media) = (screened.reading.request, screened.media);
        }
        Self {
            admission,
            has_words: meaning.reading.has_words,
            sender: meaning.sender,
            conversation: meaning.reading.key(),
            moves_to: meaning.moves_to,
            reply_to: meaning.reply_to,
            media: meaning.media,
            screened: is_screened.then(|| json::write(payload)),
            decision: match obstacle {
                Some(reason) => Decision { reason, ignore: true, ..meaning.reading.into() },
                None => rules.decide(&source.name, payload, meaning.reading),
            },
        }
    }

    pub fn wanted_media(&self) -> Option<&Media> {
        self.media.as_ref().filter(|_| !self.decision.ignore)
    }

    /// Which sessions it may join. Where answers go back, what one chat was told must not reach another.
    pub fn enclosure(&self, source: &Source) -> &str {
        const NO_CONVERSATION: &str = "-";
        if source.replies_outward() { self.conversation.as_deref().unwrap_or(NO_CONVERSATION) } else { "" }
    }
}
