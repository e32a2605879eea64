use crate::client::Http;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};
use tempfile::TempDir;

const LONGEST_START: Duration = Duration::from_secs(60);

/// Where a server is to run.
pub struct Site {
    pub folder: TempDir,
    pub address: SocketAddr,
}

impl Site {
    pub fn new(scratch: &Path) -> Result<Self> {
        Ok(Self { folder: TempDir::with_prefix_in("bench-", path::absolute(scratch)?)?, address: free_address()? })
    }

    pub fn write(&self, name: &str, content: &str) -> Result<()> {
        Ok(fs::write(self.folder.path().join(name), content)?)
    }
}

pub fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?)
}

/// A running server. Dropping it kills it and removes its folder.
pub struct Process {
    command: Command,
    child: Child,
    site: Site,
}

impl Process {
    /// `arguments` are split at spaces. Paths in them start from the site's folder.
    pub fn start(program: &Path, arguments: &str, site: Site) -> Result<Self> {
        let folder = site.folder.path();
        let log = File::create(folder.join("log"))?;
        let mut command = Command::new(path::absolute(program)?);
        command.args(arguments.split_whitespace()).current_dir(folder);
        command.env_clear().env("HOME", folder).env("PATH", env::var("PATH")?).env("SYNAPSE_NO_UPDATE_CHECK", "1");
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let mut process = Self { command, child, site };
        process.await_answer().map(|()| process)
    }

    /// Kills the server and starts it again. Returns the time from the start to its first answer.
    pub fn restart(&mut self) -> Result<Duration> {
        self.child.kill()?;
        self.child.wait()?;
        let started = Instant::now();
        self.child = self.command.spawn()?;
        self.await_answer().map(|()| started.elapsed())
    }

    pub fn address(&self) -> SocketAddr {
        self.site.address
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.memory_mib("VmRSS:")
    }

    /// The most that has been resident since the server started.
    pub fn peak_mib(&self) -> Result<f64> {
        self.memory_mib("VmHWM:")
    }

    /// What is resident once the server has had a moment to finish what it was doing.
    pub fn resting_mib(&self) -> Result<f64> {
        thread::sleep(Duration::from_secs(1));
        self.resident_mib()
    }

    fn memory_mib(&self, key: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kib = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next());
        Ok(kib.context("the server has ended")?.parse::<f64>()? / 1024.0)
    }

    /// Any status will do.
    fn await_answer(&mut self) -> Result<()> {
        let started = Instant::now();
        while Http::connect(self.address(), "").and_then(|mut http| http.call("GET /health", "")).is_err() {
            ensure!(
                self.child.try_wait()?.is_none() && started.elapsed() < LONGEST_START,
                "{} did not start: {}",
                self.command.get_program().display(),
                fs::read_to_string(self.site.folder.path().join("log"))?
            );
            thread::sleep(Duration::from_micros(500));
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
