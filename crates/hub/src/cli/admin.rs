use super::transfer;
use crate::settings::{Location, Settings};
use anyhow::{anyhow, ensure};
use std::path::PathBuf;
use synapse_engine::Config;
use url::Url;

#[derive(clap::Subcommand)]
pub enum Admin {
    /// Give a person who is locked out a new password, and print it
    ResetPassword {
        email: String,
        #[command(flatten)]
        location: Location,
    },
    /// Check the database and the files, and replay the log against the stored state
    Check(Location),
    /// Copy the database, the files and the keys into a new folder; the hub may be serving
    Backup {
        folder: PathBuf,
        #[command(flatten)]
        location: Location,
    },
    /// Fill an empty database, and the file store, from a backup
    Restore {
        folder: PathBuf,
        #[command(flatten)]
        location: Location,
    },
    /// Copy a stopped hub into an empty PostgreSQL database
    Migrate {
        /// postgres://user:password@host/database
        #[arg(long, value_name = "URL", env = "SYNAPSE_MIGRATE_TO", hide_env_values = true)]
        to: String,
        /// Copy the files too, to s3://bucket/prefix or file:///folder [default: they stay where they are]
        #[arg(long, value_name = "URL")]
        files_to: Option<Url>,
        #[command(flatten)]
        location: Location,
    },
}

impl Admin {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::ResetPassword { email, location } => {
                println!("{}", open(&location).await?.reset_password(&email).await?)
            }
            Self::Backup { folder, location } => {
                let next = format!("{} holds the hub's keys, so keep it private.", folder.display());
                transfer::run(async |watcher| config(&location)?.back_up(&folder, watcher).await, &next).await?
            }
            Self::Restore { folder, location } => {
                let next = "Start the hub with the same settings.";
                transfer::run(async |watcher| config(&location)?.restore(&folder, watcher).await, next).await?
            }
            Self::Migrate { to, files_to, location } => {
                let settings = if files_to.is_some() { "database_url and files_url" } else { "database_url" };
                let next = format!("Now set {settings}, and start the hub. The old data is as it was.");
                transfer::run(async |watcher| config(&location)?.migrate(to.trim(), files_to, watcher).await, &next)
                    .await?
            }
            Self::Check(location) => {
                let findings = open(&location).await?.check().await;
                let findings =
                    findings.map_err(|error| anyhow!("the data cannot be read: {}", error.cause_or_detail()))?;
                findings.faults.iter().for_each(|fault| println!("{fault}"));
                ensure!(findings.faults.is_empty(), "faults found: {}", findings.faults.len());
                println!(
                    "No faults. Workspaces: {}; log entries: {}; files: {}.",
                    findings.workspaces, findings.log_entries, findings.files
                );
            }
        }
        Ok(())
    }
}

async fn open(location: &Location) -> anyhow::Result<synapse_engine::Admin> {
    synapse_engine::Admin::open(&config(location)?).await
}

fn config(location: &Location) -> anyhow::Result<Config> {
    Settings::load(location)?.for_engine()
}
