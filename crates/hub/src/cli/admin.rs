use crate::settings::{Location, Settings};
use anyhow::{anyhow, ensure};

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
}

impl Admin {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::ResetPassword { email, location } => {
                println!("{}", open(&location).await?.reset_password(&email).await?)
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
    synapse_engine::Admin::open(&Settings::load(location)?.for_engine()?).await
}
