//! Tries all that the settings name, and looks for work that is stuck. Each finding says how to mend it.

use super::{Admin, Diagnosis};
use crate::models::{Models, Prompt};
use crate::outside::{Outside, Push};
use crate::{Config, secret, tools::ToolServers};
use object_store::{ObjectStoreExt, path::Path};
use serde_json::json;
use std::time::Duration;
use synapse_core::accounts::MemberKind;
use synapse_core::chat::Liveness;
use synapse_core::reaction::{Context, Source, SourceKind, Turn};
use synapse_core::{Result, Timestamp, Workspace, name};
use synapse_store::{Backlog, Db, chat::unread, workspaces};
use tokio::time;

const MODEL_ANSWERS_WITHIN: Duration = Duration::from_secs(120);

impl Config {
    /// Reports each finding as it is made. It makes one short call to each model.
    pub async fn diagnose(&self, mut report: impl FnMut(Diagnosis)) -> anyhow::Result<()> {
        let (models, tools) = (Models::new(self.models.clone())?, ToolServers::new(self.tools.clone())?);
        let outside = Outside::new(self.services.clone(), self.allow_private_urls, &Push::new_key())?;
        if self.models.is_empty() {
            let remedy = "To have the hub answer too, add a [models.default] table. This command cannot see --model.";
            report(Diagnosis::warning("models", "there is none, so only minds answer", remedy));
        }
        for name in models.names() {
            let remedy = format!("Check base_url, model and api_key_env in [models.{name}], and that its server runs.");
            report(Diagnosis::of(format!("model {name}"), try_model(&models, &name).await, &remedy));
        }
        for (name, listed) in tools.try_all().await {
            let remedy = format!("Check the command or the url in [tools.{name}].");
            report(Diagnosis::of(format!("tools {name}"), listed.map(|count| format!("it offers {count}")), &remedy));
        }

        let admin = match Admin::open(self).await {
            Ok(admin) => admin,
            Err(error) => {
                let remedy = "Check data, database_url and files_url. A new hub makes its data when it first serves.";
                report(Diagnosis::fault("storage", super::for_the_operator(error), remedy));
                return Ok(());
            }
        };
        let remedy = "Check files_url, its credentials and its free space.";
        report(Diagnosis::of("files", admin.try_files().await.map(|()| "they can be written and read"), remedy));
        let all = admin.store.read(|db| {
            let loaded = workspaces::versions(db)?.into_iter().map(|(id, _)| workspaces::load(db, id));
            loaded.map(|workspace| workspace.and_then(|it| Ok((waiting_in(db, &it)?, it)))).collect::<Result<Vec<_>>>()
        });
        let all = all.await?;
        report(Diagnosis::fine("database", format!("workspaces: {}", all.len())));
        let is_one_of_several = all.len() > 1;
        for (waiting, workspace) in all {
            let mut found = Vec::from_iter(lacking_models(&workspace, &models));
            for source in &workspace.sources {
                found.push(try_source(&workspace, source, &outside).await);
            }
            for mut diagnosis in found.into_iter().chain(waiting) {
                if is_one_of_several {
                    diagnosis.subject = format!("workspace {}, {}", workspace.id, diagnosis.subject);
                }
                report(diagnosis);
            }
        }
        Ok(())
    }
}

impl Admin {
    async fn try_files(&self) -> object_store::Result<()> {
        let path = Path::from(format!("doctor-{}", secret::random()));
        self.objects.put(&path, "a trial".into()).await?;
        let read = async { self.objects.get(&path).await?.bytes().await }.await;
        self.objects.delete(&path).await.and(read).map(drop)
    }
}

async fn try_model(models: &Models, name: &str) -> Result<&'static str, String> {
    let turns = vec![Turn::User { text: "Are you there?".into(), images: Vec::new() }];
    let context = &Context { system: "Answer in one word.".into(), turns };
    let prompt = Prompt { context, images: Default::default(), tools: &[], schema: None, most_bytes: 1 << 20 };
    let mut spent = Default::default();
    let call = models.get(name).ok_or("it is not set up")?.call(prompt, &mut spent, |_| {});
    let reply = time::timeout(MODEL_ANSWERS_WITHIN, call).await.map_err(|_| "it did not answer in time")?;
    reply.map(|_| "it answers").map_err(|failure| failure.cause)
}

fn lacking_models(workspace: &Workspace, models: &Models) -> impl Iterator<Item = Diagnosis> {
    let own = workspace.profiles.iter().filter(|profile| profile.name != name::ASSISTANT);
    own.filter(|profile| models.get(&profile.model).is_none()).map(|profile| {
        let remedy = format!("Add a [models.{}] table, or give the profile another model.", profile.model);
        Diagnosis::fault(format!("profile {}", profile.name), "its model is not in the settings", &remedy)
    })
}

async fn try_source(workspace: &Workspace, source: &Source, outside: &Outside) -> Diagnosis {
    let subject = format!("source {}", source.name);
    if let Some(Err(gone)) = source.profile.as_deref().map(|profile| workspace.profile(profile)) {
        return Diagnosis::fault(subject, gone, "Give the source another profile.");
    }
    let accepted = |_| "its service accepts its token".to_owned();
    let tried = match (source.kind, &source.reply_token) {
        (SourceKind::Telegram, Some(token)) => outside.telegram.call(token, "getMe", &json!({})).await.map(accepted),
        (SourceKind::Slack, Some(token)) => outside.slack.call(token, "auth.test", &json!({})).await.map(accepted),
        _ => Ok(format!("unless a rule says otherwise, {} answers it", workspace.usual_profile(&source.profile))),
    };
    Diagnosis::of(subject, tried, "Check the source's reply_token, and that this host can reach the service.")
}

fn waiting_in(db: &Db, workspace: &Workspace) -> Result<Vec<Diagnosis>> {
    let mut found = Vec::new();
    for mind in workspace.roster.of_kind(MemberKind::Mind) {
        let (subject, now) = (format!("mind {}", mind.name), Timestamp::now());
        let unread = unread::of_member(db, workspace, mind)?;
        let is_away = Liveness::of(false, mind.last_seen_at, now) == Liveness::Offline;
        let seen = mind.last_seen_at.map_or("no call of its is on record".into(), |at| {
            format!("it last called {} min ago", now.since(at).as_secs() / 60)
        });
        let finding = format!("{seen}; unread: {unread}");
        found.push(if workspace.paused.contains_key(&mind.name) {
            Diagnosis::warning(subject, format!("it is paused; unread: {unread}"), "Run `synapse-hub resume` for it.")
        } else if is_away && unread > 0 {
            Diagnosis::warning(subject, finding, "Start the agent with its key, or run `synapse-hub connect` for it.")
        } else {
            Diagnosis::fine(subject, finding)
        });
    }
    let backlog = Backlog::of(db, workspace.id)?;
    let stuck = [
        ("events", "held", backlog.events_held, "Approve their senders or delete them; see GET /events?status=held."),
        ("events", "failed", backlog.events_failed, "GET /events?status=failed has the reasons. Mend, and retry."),
        ("outbox", "failed", backlog.outbox_failed, "GET /outbox?status=failed has the errors. Mend, and retry."),
    ];
    for (subject, status, count, remedy) in stuck.into_iter().filter(|&(_, _, count, _)| count > 0) {
        found.push(Diagnosis::warning(subject, format!("{status}: {count}"), remedy));
    }
    Ok(found)
}
