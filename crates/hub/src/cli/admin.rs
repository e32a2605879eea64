use crate::settings::{Location, Settings};

#[derive(clap::Subcommand)]
pub enum Admin {
    /// Give a person who is locked out a new password, and print it
    ResetPassword {
        email: String,
        #[command(flatten)]
        location: Location,
    },
}

impl Admin {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::ResetPassword { email, location } => {
                println!("{}", synapse_engine::reset_password(Settings::load(&location)?.for_engine()?, &email).await?);
            }
        }
        Ok(())
    }
}
