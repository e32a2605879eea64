//! The commands for a hub's users.

mod agents;
mod chat;
mod connect;
mod credentials;
mod hooks;
mod lock;
mod mcp;
mod sources;
mod streams;
mod tasks;

use crate::support::*;
use std::{path::PathBuf, process::Stdio};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};

/// A shell with an empty home folder, and nothing of the developer's environment.
struct Shell {
    home: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Shell {
    fn new() -> Self {
        Self { home: TempDir::with_prefix("synapse-home-").unwrap(), variables: Vec::new() }
    }

    fn of(member: &Client) -> Self {
        let variables = vec![("SYNAPSE_URL", member.url().into()), ("SYNAPSE_TOKEN", member.token().unwrap().into())];
        Self { variables, ..Self::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// `line` is split at spaces, except for a last argument in single quotes.
    fn start(&self, line: &str) -> Running {
        let (words, quoted) =
            line.split_once(" '").map_or((line, None), |(words, rest)| (words, rest.strip_suffix('\'')));
        let mut command = Command::new(env!("CARGO_BIN_EXE_synapse-hub"));
        command.args(words.split(' ')).args(quoted).current_dir(&self.home).kill_on_drop(true);
        command.env_clear().env("HOME", self.home.path()).env("PATH", "/usr/bin:/bin").envs(self.variables.clone());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().map(BufReader::new), BufReader::new(child.stderr.take().unwrap()));
        Running { stdin: child.stdin.take(), stdout, stderr, child }
    }

    async fn run(&self, line: &str) -> Ended {
        self.start(line).end().await
    }

    async fn pipe(&self, input: &str, line: &str) -> Ended {
        let mut running = self.start(line);
        running.write(input).await;
        running.end().await
    }

    async fn text(&self, line: &str) -> String {
        self.run(line).await.output()
    }

    async fn json(&self, line: &str) -> Vec<Value> {
        self.text(&format!("{line} --json")).await.lines().map(|line| line.parse().unwrap()).collect()
    }
}

struct Running {
    child: Child,
    stdin: Option<ChildStdin>,
    stdout: Option<BufReader<ChildStdout>>,
    stderr: BufReader<ChildStderr>,
}

impl Running {
    async fn write(&mut self, input: impl AsRef<[u8]>) {
        soon(self.stdin.as_mut().unwrap().write_all(input.as_ref())).await.unwrap();
    }

    async fn line(&mut self) -> String {
        soon(self.stdout.as_mut().unwrap().lines().next_line()).await.unwrap().expect("the output ended")
    }

    async fn json(&mut self) -> Value {
        self.line().await.parse().unwrap()
    }

    /// Waits for a line of standard error.
    async fn says(&mut self, start: &str) {
        let remark = soon((&mut self.stderr).lines().next_line()).await.unwrap().unwrap_or_default();
        assert!(remark.starts_with(start), "{remark}");
    }

    async fn signal(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.child.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    }

    /// Ends its input, and waits for its end.
    async fn end(mut self) -> Ended {
        self.stdin = None;
        let (mut stdout, mut stderr) = (String::new(), String::new());
        if let Some(pipe) = &mut self.stdout {
            soon(pipe.read_to_string(&mut stdout)).await.unwrap();
        }
        soon(self.stderr.read_to_string(&mut stderr)).await.unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        Ended { code: soon(self.child.wait()).await.unwrap().code(), stdout, stderr }
    }
}

#[derive(Debug)]
struct Ended {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ended {
    #[track_caller]
    fn output(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn failed(self, code: i32, saying: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(saying), "{self:?}");
    }
}

fn column(rows: &[Value], field: &str) -> Value {
    rows.iter().map(|row| row[field].clone()).collect()
}

#[tokio::test]
async fn bash_completions_have_a_branch_for_every_command() {
    let script = Shell::new().text("completions bash").await;
    let commands: Vec<_> =
        script.lines().filter_map(|line| line.trim().strip_prefix("cmd=\"")?.strip_suffix('"')).collect();
    assert!(commands.iter().any(|command| command.ends_with("handoff")) && script.contains("in_progress"));
    for command in commands {
        assert!(script.contains(&format!(" {command})")), "{command}");
    }
}
