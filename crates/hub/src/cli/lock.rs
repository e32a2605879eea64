//! `lock`: a claim that lasts as long as a command runs.

use super::arguments;
use super::claims::Wanted;
use super::exit::Exit;
use super::output::{self, Format};
use super::remote::Run;
use super::signals::{self, Signal};

use anyhow::{Context, Result, bail};
use futures_util::{Stream, StreamExt};
use std::{ffi::OsString, io::ErrorKind, time::Duration};
use synapse_client::work::{Claim, ClaimRequest, Release};
use synapse_client::{Client, Error};

use tokio::process::{Child, Command};
use tokio::time::{self, Instant};

const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// How long a command has to end once its claim is lost, before it is killed.
const GRACE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Lock {
    #[command(flatten)]
    wanted: Wanted,
    /// How long the claim outlasts this process, if that is killed
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = arguments::duration)]
    ttl: Duration,
    /// The command and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Run for Lock {
    async fn run(self, hub: &Client, _: Format) -> Result<()> {
        let (task, mut request) = (self.wanted.task.trim(), self.wanted.request(self.ttl));
        // With no paths it is a named lock, which stands in the way of no other.
        if self.wanted.paths.is_empty() {
            request.worktree.get_or_insert_with(|| task.into());
        }
        let (mut patience, mut signals) = (self.wanted.patience(), signals::catch()?);
        let mut lease = loop {
            match Lease::claim(hub, task, &request, 0).await {
                Ok(lease) => break lease,
                Err(error) if !error.is_held() => return Err(error.into()),
                Err(refusal) => tokio::select! {
                    endured = patience.endure(refusal.into()) => endured?,
                    Some(signal) = signals.next() => return Err(signal.exit().into()),
                },
            }
        };
        let ended = match spawn(&self.command) {
            // If this fails, there is no claim left to release.
            Ok(child) => Ok(supervise(child, &mut lease, signals).await?),
            Err(error) => Err(error),
        };
        if let Err(error) = lease.release().await {
            output::remark(format_args!("warning: {task} was not released, and is free when its lease ends: {error}"));
        }
        Err(ended?.into())
    }
}

fn spawn(command: &[OsString]) -> Result<Child> {
    let (program, arguments) = command.split_first().context("there is no command")?;
    Command::new(program).args(arguments).spawn().map_err(|error| {
        let exit = if error.kind() == ErrorKind::NotFound { Exit::NO_SUCH_COMMAND } else { Exit::CANNOT_RUN };
        exit.because(format!("cannot run {}: {error}", program.display()))
    })
}

/// Waits for the command's end. If the claim is lost first, it stops the command and fails.
async fn supervise(
    mut child: Child,
    lease: &mut Lease<'_>,
    mut signals: impl Stream<Item = Signal> + Unpin,
) -> Result<Exit> {
    let loss = loop {
        tokio::select! {
            status = child.wait() => return Ok(signals::exit_of(status?)),
            Some(signal) = signals.next() => signal.pass_to(&mut child),
            // A renewal is not cut short by the command's end, or the release would have a stale epoch.
            () = time::sleep_until(lease.renew_at) => if let Err(loss) = lease.renew().await {
                break loss;
            },
        }
    };
    Signal::TERMINATE.pass_to(&mut child);
    if time::timeout(GRACE, child.wait()).await.is_err() {
        child.kill().await?;
    }
    Err(Exit::CONFLICT.because(format!("lost the claim on {}, and stopped the command: {loss}", lease.claim.task_id)))
}

struct Lease<'a> {
    hub: &'a Client,
    request: &'a ClaimRequest,
    claim: Claim,
    renew_at: Instant,
    /// A little before the hub ends the lease, by this machine's clock.
    give_up_at: Instant,
}

impl<'a> Lease<'a> {
    /// Claims the task if it is free, with `epoch` 0, or renews the claim that has this `epoch`.
    async fn claim(hub: &'a Client, task: &str, request: &'a ClaimRequest, epoch: i64) -> Result<Self, Error> {
        let asked_at = Instant::now();
        let claim = hub.claim(task, ClaimRequest { epoch: Some(epoch), ..request.clone() }).await?;
        let length = claim.lease_expires_at.since(claim.claimed_at);
        Ok(Self { hub, request, claim, renew_at: asked_at + length / 3, give_up_at: asked_at + length * 9 / 10 })
    }

    /// Fails if the claim is lost. If the hub is only away, it sets the time for another attempt.
    async fn renew(&mut self) -> Result<()> {
        let Self { hub, request, claim: Claim { ref task_id, epoch, .. }, give_up_at, .. } = *self;
        let renewing = Self::claim(hub, task_id, request, epoch);
        match time::timeout_at(give_up_at, renewing).await.ok().context("the hub could not be reached in time")? {
            Err(error) if error.is_transient() && Instant::now() < give_up_at => {
                self.renew_at = give_up_at.min(Instant::now() + RETRY_PAUSE);
            }
            Err(Error::Problem(problem)) if problem.status == 409 => bail!("it was released or taken over"),
            renewed => *self = renewed?,
        }
        Ok(())
    }

    async fn release(self) -> Result<(), Error> {
        let release = Release { epoch: Some(self.claim.epoch), ..Release::default() };
        self.hub.release(&self.claim.task_id, release).await.map(drop)
    }
}
