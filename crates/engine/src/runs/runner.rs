//! One attempt at a run: call the model, run the tools that it asks for, and so on until it answers.

use super::material::{self, Fit};
use super::{Meter, Tenure, queue};
use crate::chat::{Outgoing, Party, read_images, route_in};
use crate::models::{Model, Prompt, Remedy, Reply};
use crate::outbox;
use crate::streams::Narration;
use crate::tools::Toolbox;
use anyhow::{Context, bail, ensure};
use backon::{BackoffBuilder, ExponentialBuilder};
use std::time::{Duration, Instant};
use synapse_core::accounts::Actor;
use synapse_core::reaction::{BYTES_PER_TOKEN, Run, RunStatus, ToolRound, Turn};
use synapse_core::{Code, json, seconds};
use synapse_store::chat::messages;
use synapse_store::reactions::{rounds, runs, sessions};
use tokio::time;

const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(500)).with_max_times(3);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
const CUT_OFF: &str = "\n\n[Cut off: the model ran out of tokens.]";

pub(super) async fn run(tenure: Tenure, run: Run) {
    let _typing = outbox::show_typing(&tenure.space, &run);
    let limit = tenure.space.workspace().settings.run_timeout_seconds;
    let mut narration = Narration::new(tenure.space.clone(), &run);
    let attempt = time::timeout(seconds(limit), answer(&tenure, run, seconds(limit), &mut narration)).await;
    let error = match attempt {
        Ok(Ok(())) => return narration.done(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => format!("the run took longer than {limit} s (the setting run_timeout_seconds)"),
    };
    narration.abort(&error);
    // Left unrecorded, the run would be started again, and spend tokens on an answer that cannot be stored.
    loop {
        let error = error.clone();
        match tenure.write(move |tx, space, run| queue::fail(tx, space, run, &error)).await {
            Err(error) if error.code == Code::Unavailable => time::sleep(PAUSE_AFTER_FAILURE).await,
            _ => return,
        }
    }
}

async fn answer(tenure: &Tenure, run: Run, limit: Duration, narration: &mut Narration) -> anyhow::Result<()> {
    let (space, workspace, started) = (&tenure.space, tenure.space.workspace(), Instant::now());
    let profile = workspace
        .model_profile(&run.profile)
        .with_context(|| format!("the profile {:?} has been deleted", run.profile))?;
    let model = space
        .models
        .get(&profile.model)
        .with_context(|| format!("the hub's settings have no [models.{}]", profile.model))?;
    let toolbox = Toolbox::open(&profile.tools, &space.tool_servers, &workspace).await?;
    let fit = Fit {
        prompt: profile.prompt.clone(),
        tokens: model.prompt_tokens().saturating_sub(json::write(&toolbox.specs).len() / BYTES_PER_TOKEN),
        has_tools: !toolbox.specs.is_empty(),
        hears_people: false,
        sees_images: model.sees_images(),
    };
    let mut runner = Runner { tenure, run, model, toolbox, fit, narration };
    for _ in 0..space.limits.model_calls_per_run {
        let reply = runner.ask(limit.saturating_sub(started.elapsed())).await?;
        if reply.calls.is_empty() {
            return runner.finish(reply).await;
        }
        runner.use_tools(reply).await?;
        // It would not be shown the refusal, and so would only call again.
        ensure!(runner.fit.has_tools, "the model {:?} called a tool, and its profile has none", model.name);
    }
    bail!(
        "the model was still calling tools after {} calls (the hub's setting limits.model_calls_per_run)",
        space.limits.model_calls_per_run
    )
}

struct Runner<'a> {
    tenure: &'a Tenure,
    run: Run,
    model: &'a Model,
    toolbox: Toolbox<'a>,
    fit: Fit,
    narration: &'a mut Narration,
}

impl Runner<'_> {
    /// A server that asks for a longer pause than `time_left` is not waited for.
    async fn ask(&mut self, time_left: Duration) -> anyhow::Result<Reply> {
        let (space, mut pauses) = (&self.tenure.space, RETRIES.build());
        loop {
            let (workspace, run, fit) = (space.workspace(), self.run.clone(), self.fit.clone());
            let context = space.store.read(move |db| material::context(db, &workspace, &run, &fit)).await?;
            ensure!(
                matches!(context.turns.last(), Some(Turn::User { .. } | Turn::Tools(_))),
                "the request has been deleted"
            );
            let images = read_images(space, &context).await?;
            let prompt = Prompt {
                context: &context,
                images,
                tools: &self.toolbox.specs,
                schema: None,
                most_bytes: space.limits.content_bytes,
            };
            let mut meter = Meter::new(space, Some(self.run.id));
            let outcome = self.model.call(prompt, &mut meter.spent, |text| self.narration.say(text)).await;
            drop(meter);
            let failure = match outcome {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            self.narration.abort(&failure.cause);
            match (failure.remedy, pauses.next()) {
                (Remedy::Wait(asked), Some(pause)) if asked < time_left => time::sleep(pause.max(asked)).await,
                (Remedy::Shorten, Some(_)) => self.fit.tokens = context.tokens().min(self.fit.tokens) / 2,
                _ => return Err(failure.into()),
            }
        }
    }

    async fn use_tools(&mut self, Reply { text, mut calls, .. }: Reply) -> anyhow::Result<()> {
        self.narration.new_paragraph();
        // On disk first, so that after a crash no tool is called twice unasked.
        self.tenure.write(|tx, _, run| runs::note_tool_called(tx, run.id)).await?;
        // The rest of the window is for the framing, the request and what came before.
        let room = self.fit.tokens * BYTES_PER_TOKEN / 4 / calls.len();
        for call in &mut calls {
            call.result = self.toolbox.call(self.tenure, call, room).await;
        }
        let round = ToolRound { text, calls };
        let stored = self.tenure.write(move |tx, _, run| {
            rounds::add(tx, run, &round)?;
            // What people wrote meanwhile is heard now, and needs no run of its own, unless answers leave the hub.
            let hears = !sessions::get(tx, tx.id(), run.session_id)?.replies_outward;
            match runs::open(tx, run.session_id)?.get(1).filter(|next| hears && !next.answers_event) {
                Some(next) => runs::absorb(tx, run.id, next).map(|()| (next.request_id, hears)),
                None => Ok((run.request_id, hears)),
            }
        });
        (self.run.request_id, self.fit.hears_people) = stored.await?;
        Ok(())
    }

    async fn finish(&mut self, Reply { mut text, is_cut, .. }: Reply) -> anyhow::Result<()> {
        let why = if is_cut { ": it ran out of tokens first (its setting max_output_tokens)" } else { "" };
        ensure!(!text.trim().is_empty(), "the model {:?} gave an empty answer{why}", self.model.name);
        if is_cut {
            self.narration.say(CUT_OFF);
            text += CUT_OFF;
        }
        let stream_id = self.narration.stream_id().map(str::to_owned);
        let stored = self.tenure.write(move |tx, space, run| {
            let (session, profile) =
                (sessions::get(tx, tx.id(), run.session_id)?, Party::from(Actor::Profile(run.profile.as_str().into())));
            let route = route_in(tx, &tx.workspace(), &session.thread(), &profile)?;
            let mut answer = Outgoing::new(&profile, route, text.trim().into());
            answer.quoted = messages::find(tx, run.request_id)?;
            answer.metadata.insert("run_id".into(), run.id.0.into());
            answer.metadata.extend(stream_id.clone().map(|id| ("stream_id".into(), id.into())));
            let event = answer.quoted.as_ref().and_then(|request| request.message.event_id());
            let sent = answer.deliver(tx, space)?;
            event.map_or(Ok(()), |event| outbox::reply_to_event(tx, space, event, &sent.entry.message))?;
            runs::set_status(tx, run, RunStatus::Done, None)
        });
        Ok(stored.await?)
    }
}
