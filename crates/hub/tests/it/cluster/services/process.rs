use crate::support::eventually;
use rustix::process::{Pid, Signal, kill_process};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::{env, fs, path::Path, sync::LazyLock};
use tempfile::TempDir;

/// A server that can be crashed and started again.
pub struct Process {
    command: Command,
    /// What ends it at once, with all its children.
    crash: Signal,
    child: Option<Child>,
    folder: TempDir,
}

impl Process {
    pub fn new(command: Command, crash: Signal, folder: TempDir) -> Self {
        Self { command, crash, child: None, folder }
    }

    /// Returns once its log has these words.
    pub async fn start(&mut self, is_ready: &str) {
        let path = self.folder.path().join("log");
        let log = fs::File::create(&path).unwrap();
        let spawned = self.command.stdout(log.try_clone().unwrap()).stderr(log).spawn();
        let child = self.child.insert(spawned.unwrap_or_else(|error| panic!("cannot run {:?}: {error}", self.command)));
        eventually(async || {
            let log = fs::read_to_string(&path).unwrap();
            assert!(child.try_wait().unwrap().is_none(), "a service has ended:\n{log}");
            log.contains(is_ready).then_some(())
        })
        .await;
    }

    pub fn crash(&mut self) {
        if let Some(mut child) = self.child.take()
            && child.try_wait().unwrap().is_none()
        {
            kill_process(Pid::from_child(&child), self.crash).unwrap();
            child.wait().unwrap();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.crash();
    }
}

pub fn folder() -> TempDir {
    TempDir::with_prefix("synapse-service-").unwrap()
}

/// `line` is split at spaces. It runs in `folder`, with nothing of the developer's environment but the `PATH`.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder).stdin(Stdio::null());
    command.env_clear().env("HOME", folder).env("PATH", env::var("PATH").unwrap());
    command
}

/// What it prints. It must succeed.
pub async fn output(command: Command) -> String {
    let shown = format!("{:?}", command.get_program());
    let output = tokio::process::Command::from(command).output().await;
    let output = output.unwrap_or_else(|error| panic!("cannot run {shown}: {error}"));
    assert!(output.status.success(), "{shown} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// Below those that the system hands out, so that it stays free while its server is down.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| AtomicU16::new(rand::random_range(15_000..30_000)));
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Relaxed));
    ports.find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()).unwrap()
}
