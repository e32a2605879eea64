use super::exit::Exit;
use super::output::{self, Format};
use super::remote::Run;
use anyhow::Result;
use synapse_client::Client;
use synapse_client::accounts::{IssuedMind, Mind};
use synapse_core::name;

#[derive(clap::Args)]
pub struct Minds {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a mind, and print its key
    Add { name: String },
    /// List the minds
    List,
    /// Print a new key for a mind, and revoke the old one
    Key { name: String },
    /// Remove a mind. Its name stays reserved
    Remove { name: String },
}

impl Run for Minds {
    async fn run(self, hub: &Client, format: Format) -> Result<()> {
        match self.action {
            Action::Add { name } => show_key(&hub.create_mind(&name).await?, format),
            Action::List => format.table(&hub.minds().await?, ["NAME", "KEY MADE BY", "LAST USED"], |mind| {
                [mind.name.clone(), mind.created_by.clone(), mind.last_used_at.map_or("never".into(), output::time)]
            }),
            Action::Key { name } => show_key(&hub.replace_mind_key(&find(hub, &name).await?.id).await?, format),
            Action::Remove { name } => {
                let mind = find(hub, &name).await?;
                hub.remove_mind(&mind.id).await?;
                format.one(&mind, |mind| format!("Removed {}", mind.name))
            }
        }
    }
}

pub async fn named(hub: &Client, typed: &str) -> Result<Option<Mind>> {
    Ok(hub.minds().await?.into_iter().find(|mind| name::fold(&mind.name) == name::fold(typed.trim())))
}

async fn find(hub: &Client, typed: &str) -> Result<Mind> {
    named(hub, typed)
        .await?
        .ok_or_else(|| Exit::NOT_FOUND.because(format!("no mind is called {typed:?}; see `synapse-hub mind list`")))
}

/// The key alone is the output, so that a script can capture it.
fn show_key(mind: &IssuedMind, format: Format) -> Result<()> {
    format.one(mind, |mind| {
        output::remark(format_args!("The key of {}, shown only this once:", mind.name));
        mind.key.clone()
    })
}
