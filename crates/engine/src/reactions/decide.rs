//! Where an event goes: by a rule, else by the document's prose through a model, else by the source's built-in key.

use super::draft::{Admission, Draft};
use super::record;
use crate::models::{Model, Prompt, Remedy};
use crate::space::Space;
use crate::{AsPerson, runs};
use serde_json::Value;
use std::sync::Arc;
use synapse_core::reaction::{Choice, DecidedBy, Decision, Place, Preview, PreviewRequest, Rules};
use synapse_core::sources::service;
use synapse_core::{Error, Result, Timestamp, seconds};
use tokio::time;

const REPLY_BYTES: usize = 32 << 10;

/// Decides a series of events by one version of the routing document.
pub(super) struct Decider {
    space: Arc<Space>,
    rules: Arc<Rules>,
    /// Why the model is not asked again for this series: each event would only wait for the same failure.
    outage: Option<String>,
}

impl Decider {
    pub fn new(space: &Arc<Space>, rules: Arc<Rules>) -> Self {
        Self { space: space.clone(), rules, outage: None }
    }

    pub fn needs_the_model(&self, draft: &Draft) -> bool {
        self.advisor(draft).is_some()
    }

    fn advisor(&self, draft: &Draft) -> Option<(&Model, &str)> {
        self.space
            .models
            .for_dispatcher()
            .zip(self.rules.prose())
            .filter(|_| draft.decision.decided_by == DecidedBy::BuiltIn && !draft.decision.ignore)
    }

    /// A model that fails leaves the draft as it is, with the reason.
    pub async fn decide(&mut self, source: &str, kind: &str, payload: &Value, draft: Draft) -> Result<Draft> {
        let Some((model, prose)) = self.advisor(&draft) else { return Ok(draft) };
        let choice = Choice::new(prose, &self.space.workspace(), payload).within(model.prompt_tokens());
        let reply = match self.outage.clone() {
            Some(cause) => Err((cause, true)),
            None => self.ask(model, &choice, source, kind).await?,
        };
        let reply = reply.map_err(|(cause, will_last)| {
            self.outage = will_last.then(|| cause.clone());
            cause
        });
        let decided = reply.and_then(|reply| {
            choice
                .decide(&reply, &draft.decision, draft.has_words)
                .map_err(|cause| format!("the model was of no use: {cause}"))
        });
        let undecided = |cause| Decision { reason: format!("no rule matched, and {cause}"), ..draft.decision };
        Ok(Draft { decision: decided.unwrap_or_else(undecided), ..draft })
    }

    /// The model's reply; or why there is none, and whether the next event would fare the same.
    async fn ask(
        &self,
        model: &Model,
        choice: &Choice,
        source: &str,
        kind: &str,
    ) -> Result<Result<String, (String, bool)>> {
        let (space, workspace) = (&self.space, self.space.workspace());
        if space.store.read(move |db| runs::is_spent(db, &workspace, Timestamp::now())).await? {
            return Ok(Err(("today's token budget is spent".into(), true)));
        }
        let (context, patience) = (choice.context(source, kind), space.limits.dispatch_seconds);
        let prompt = Prompt {
            context: &context,
            images: Default::default(),
            tools: &[],
            schema: Some(choice.schema()),
            most_bytes: REPLY_BYTES,
        };
        let mut meter = runs::Meter::new(space, None);
        let outcome = time::timeout(seconds(patience), model.call(prompt, &mut meter.spent, |_| {})).await;
        Ok(match outcome {
            Ok(Ok(reply)) => Ok(reply.text),
            Ok(Err(failure)) => Err((failure.cause, matches!(failure.remedy, Remedy::Wait(pause) if !pause.is_zero()))),
            Err(_) => Err((
                format!("the model took longer than {patience} s (the hub's setting limits.dispatch_seconds)"),
                true,
            )),
        })
    }
}

impl AsPerson {
    /// What would become of a payload. It changes nothing but the count of tokens.
    ///
    /// For a stranger's, it is what the rules will do once they are allowed.
    pub async fn preview_routing(
        &self,
        PreviewRequest { source, payload, content }: PreviewRequest,
    ) -> Result<Preview> {
        let workspace = self.space.workspace();
        let source = workspace.source_named(&source)?.clone();
        let (space, mut lenient) = (self.space.clone(), source.clone());
        let drafted = tokio::task::spawn_blocking(move || {
            let rules = content.map_or_else(
                || space.dispatchers.rules(&space.workspace()),
                |draft| Rules::parse(&draft).map(Arc::new),
            )?;
            let mut event = service(lenient.kind).parcel(payload);
            let mut draft = Draft::new(&rules, &lenient, &event.kind, &mut event.payload);
            let held = (draft.admission == Admission::Held).then(|| draft.decision.reason.clone());
            if held.is_some() {
                lenient.allow_senders.extend(draft.sender);
                draft = Draft::new(&rules, &lenient, &event.kind, &mut event.payload);
            }
            Result::<_>::Ok((draft, held, rules, event))
        });
        let (mut draft, held, rules, event) = drafted.await.map_err(Error::bug)??;
        match held {
            Some(why) => draft.decision.reason = format!("held, as {why}; after that, {}", draft.decision.reason),
            None => {
                draft =
                    Decider::new(&self.space, rules).decide(&source.name, &event.kind, &event.payload, draft).await?
            }
        }
        self.read(move |db, _| {
            let (newest, decision) = (record::newest_session(db, &source, &draft)?, draft.decision);
            Ok(Preview {
                profile: Place::of(&workspace, &source, &decision, newest, Timestamp::now())?.profile,
                session_key: decision.session_key,
                request: decision.request,
                decided_by: decision.decided_by,
                reason: decision.reason,
                ignored: decision.ignore,
            })
        })
        .await
    }
}
