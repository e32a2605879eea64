//! `connect`: gives a coding agent a mind, hooks and an MCP server, in the settings of this user.

mod entries;
mod json;
mod mind;
mod settings;

use super::credentials::{self, Address};
use super::harness::Harness;
use super::{arguments, files, output};
use anyhow::Result;
use entries::Entries;
use mind::Wish;
use settings::Change;
use std::fs;
use std::path::Path;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Connect {
    #[arg(ignore_case = true)]
    harness: Harness,
    #[command(flatten)]
    mind: Wish,
    /// How long an approval prompt waits for an answer from the hub; 0 asks only at the terminal
    /// [default: 8h for claude; 0 for codex, which shows its own prompt only afterwards]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    approvals: Option<Duration>,
    /// Take out the hooks, the MCP server and the key. The mind and its messages stay
    #[arg(long, conflicts_with_all = ["name", "new_key", "approvals"])]
    remove: bool,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    address: Address,
}

impl Connect {
    pub async fn run(self) -> Result<()> {
        let key_file =
            credentials::folders()?.config_dir().join("agents").join(format!("{}.toml", self.harness.name()));
        if self.remove {
            return self.disconnect(&key_file);
        }
        let entries = Entries::new(self.harness, &key_file, self.approvals)?;
        // Settings that cannot be edited are refused before a mind is made.
        let changes = settings::changes(self.harness, Some(&entries))?;
        if self.dry_run {
            output::line(&format!("Would keep a Mind Key in {}", key_file.display()))?;
            return self.carry_out(&changes);
        }
        let name = self.mind.provide(self.harness, &self.address, &key_file).await?;
        // Read again, because a running agent may have written to them meanwhile.
        self.carry_out(&settings::changes(self.harness, Some(&entries))?)?;
        let greeting = format!("synapse-hub send --to {} Hello", output::quoted(&name));
        output::line(&format!("\n{}, then try:\n  {greeting}", self.next_step()))
    }

    fn disconnect(&self, key_file: &Path) -> Result<()> {
        self.carry_out(&settings::changes(self.harness, None)?)?;
        if !key_file.exists() {
            return Ok(());
        }
        if self.dry_run {
            return output::line(&format!("Would delete {}", key_file.display()));
        }
        files::delete(key_file)?;
        _ = fs::remove_dir_all(key_file.with_extension("windows"));
        output::line(&format!("Deleted {}. The mind stays, and --new-key connects it again", key_file.display()))
    }

    fn carry_out(&self, changes: &[Change]) -> Result<()> {
        if changes.is_empty() {
            return output::line(&format!("The settings of {} need no change", self.harness.name()));
        }
        for change in changes {
            if !self.dry_run {
                change.save()?;
            }
            let verb = if self.dry_run { "Would change" } else { "Changed" };
            output::line(&format!(
                "{verb} {}\n{}",
                change.path.display(),
                output::indented(&change.summary.join("\n"))
            ))?;
        }
        Ok(())
    }

    fn next_step(&self) -> &'static str {
        match self.harness {
            Harness::Claude => "Start claude",
            Harness::Codex => "Start codex, trust the new hooks when it asks (or in /hooks), give it a prompt",
            Harness::Gemini => "Start gemini, give it a prompt",
        }
    }
}
