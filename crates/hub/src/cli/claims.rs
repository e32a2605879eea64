//! `claim` and `release`.

use super::arguments;
use super::output::{self, Format};
use super::remote::Run;
use anyhow::Result;
use std::time::{Duration, Instant};
use synapse_client::Client;
use synapse_client::work::{self, ClaimRequest, Evidence, ReleaseReceipt};

/// What to claim.
#[derive(clap::Args)]
pub struct Wanted {
    /// The task. It need not be on the board
    pub task: String,
    /// A file or a folder that the claim covers, relative to the worktree; may be repeated
    #[arg(long = "path", short, value_name = "PATH")]
    pub paths: Vec<String>,
    /// The checkout that the paths are in. Claims in different worktrees never overlap
    #[arg(long, value_name = "NAME")]
    pub worktree: Option<String>,
    /// What you are doing, for others to see
    #[arg(long)]
    note: Option<String>,
    /// If it is held, wait this long for it, such as 30s or 10m
    #[arg(long, short, value_name = "TIME", value_parser = arguments::duration)]
    wait: Option<Duration>,
}

impl Wanted {
    pub fn request(&self, ttl: Duration) -> ClaimRequest {
        ClaimRequest {
            note: self.note.clone(),
            ttl_seconds: Some(ttl.as_secs_f64()),
            worktree: self.worktree.clone(),
            paths: Some(self.paths.clone()),
            ..ClaimRequest::default()
        }
    }

    pub fn patience(&self) -> Patience {
        Patience { deadline: Instant::now() + self.wait.unwrap_or_default(), pause: None }
    }
}

/// Paces the attempts to take what someone holds.
pub struct Patience {
    deadline: Instant,
    pause: Option<Duration>,
}

impl Patience {
    const FIRST_PAUSE: Duration = Duration::from_millis(25);
    const LONGEST_PAUSE: Duration = Duration::from_secs(1);

    /// Returns when it is time for another attempt, or the refusal if no time is left.
    pub async fn endure(&mut self, refusal: anyhow::Error) -> Result<()> {
        let Some(left) = self.deadline.checked_duration_since(Instant::now()) else { return Err(refusal) };
        if self.pause.is_none() {
            output::remark(format_args!("Waiting: {refusal}"));
        }
        let pause = self.pause.insert(self.pause.map_or(Self::FIRST_PAUSE, |last| Self::LONGEST_PAUSE.min(last * 2)));
        tokio::time::sleep(left.min(*pause)).await;
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Claim {
    #[command(flatten)]
    wanted: Wanted,
    /// How long the lease lasts
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = arguments::duration)]
    ttl: Duration,
}

impl Run for Claim {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let mut patience = self.wanted.patience();
        loop {
            match hub.claim(&self.wanted.task, self.wanted.request(self.ttl)).await {
                Err(refusal) if refusal.is_held() => patience.endure(refusal.into()).await?,
                claim => return format.one(&claim?, describe),
            }
        }
    }
}

#[derive(clap::Args)]
pub struct Release {
    /// The task that you hold
    task: String,
    /// What shows that the work is done. This and the other lists may be repeated
    #[arg(long, short, value_name = "TEXT")]
    evidence: Vec<String>,
    /// Something that the work produced
    #[arg(long = "artifact", value_name = "TEXT")]
    artifacts: Vec<String>,
    /// Something that a tool generated for it
    #[arg(long = "generated", value_name = "TEXT")]
    generated_artifacts: Vec<String>,
    /// A file that it changed
    #[arg(long = "changed", value_name = "PATH")]
    changed_files: Vec<String>,
    /// Something that still fails
    #[arg(long = "known-failure", value_name = "TEXT")]
    known_failures: Vec<String>,
    /// Who agreed to it
    #[arg(long = "approval", value_name = "TEXT")]
    approvals: Vec<String>,
    /// How old the evidence is
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    age: Option<Duration>,
    /// Refuse unless the claim has this epoch
    #[arg(long)]
    epoch: Option<i64>,
}

impl Run for Release {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        let evidence = Evidence {
            evidence: self.evidence,
            artifacts: self.artifacts,
            known_failures: self.known_failures,
            changed_files: self.changed_files,
            generated_artifacts: self.generated_artifacts,
            approvals: self.approvals,
            confidence: None,
            freshness_seconds: self.age.map(|age| age.as_secs_f64()),
        };
        let receipt = hub.release(&self.task, work::Release { evidence, epoch: self.epoch }).await?;
        format.one(&receipt, describe_receipt)
    }
}

pub fn describe(claim: &work::Claim) -> String {
    let work::Claim { owner, task_id, status, epoch, .. } = claim;
    let until = output::time(claim.lease_expires_at);
    let facts = [
        ("covers: ", &scope(claim)),
        ("note: ", &claim.note),
        ("checkpoint: ", &claim.checkpoint),
        ("data: ", &claim.data_ref),
    ];
    output::with_facts(&format!("{owner} holds {task_id} until {until} ({status}, epoch {epoch})"), &facts)
}

pub fn describe_receipt(receipt: &ReleaseReceipt) -> String {
    output::indented(&receipt.summary()).trim_start().into()
}

pub fn scope(claim: &work::Claim) -> String {
    let work::Scope { worktree, paths } = &claim.scope;
    let is_whole = paths.is_empty() || paths.iter().any(String::is_empty);
    let paths = if is_whole { "everything".into() } else { paths.join(", ") };
    if worktree.is_empty() { paths } else { format!("{paths} in {worktree}") }
}
