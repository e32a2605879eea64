//! The command line: `serve`, `admin` and `doctor` for a hub's operator, and the rest for its users, on the SDK.

mod admin;
mod agents;
mod arguments;
mod chat;
mod claims;
mod connect;
mod connection;
mod credentials;
mod doctor;
mod exit;
mod files;
mod harness;
mod hook;
mod listen;
mod lock;
mod log;
mod login;
mod mcp;
mod minds;
mod output;
mod recipes;
mod remote;
mod serve;
mod signals;
mod sources;
mod stream;
mod tasks;
mod transfer;
mod who;

use clap::{CommandFactory, Parser, Subcommand};
use exit::Exit;
use remote::Remote;
use std::process::ExitCode;
use tokio::runtime::Builder;

#[derive(Parser)]
#[command(version, about, after_long_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the hub
    Serve(serve::Serve),
    /// Sign in, and save the credential for the other commands
    Login(login::Login),
    /// Delete the saved credential
    Logout,
    /// Connect a coding agent: make its mind, and install its hooks and its MCP server
    Connect(connect::Connect),
    /// Deliver messages to a coding agent, which runs this between its steps
    Hook(hook::Hook),
    /// Send a message
    Send(Remote<chat::Send>),
    /// Answer a message
    Reply(Remote<chat::Reply>),
    /// Ask the people a question as a mind, and print the answer
    Ask(Remote<agents::Ask>),
    /// Take a mind's unread messages
    Poll(Remote<chat::Poll>),
    /// Read or search earlier messages
    History(Remote<chat::History>),
    /// Show who is online, and who has mail waiting
    Who(Remote<who::Who>),
    /// Hold an agent's deliveries
    Pause(Remote<agents::Pause>),
    /// Let an agent have what was held
    Resume(Remote<agents::Resume>),
    /// Print messages and streams as they come
    Listen(Remote<listen::Listen>),
    /// Send standard input as a bounded stream
    Stream(Remote<stream::Stream>),
    /// Read and change the board
    Task(Remote<tasks::Tasks>),
    /// Take a task, or renew your claim on it
    Claim(Remote<claims::Claim>),
    /// End your claim on a task, with a receipt
    Release(Remote<claims::Release>),
    /// Run a command while holding a claim
    Lock(Remote<lock::Lock>),
    /// Print the changes to tasks and claims, as JSON lines
    Log(Remote<log::Log>),
    /// Manage minds and their keys
    Mind(Remote<minds::Minds>),
    /// Serve the hub's MCP tools on standard input and output
    Mcp(mcp::Mcp),
    /// Connect Telegram, GitHub, Slack, alerts and other sources of events
    Source(Remote<sources::Sources>),
    /// Work on a hub's data, as its operator
    #[command(subcommand)]
    Admin(admin::Admin),
    /// Try a hub's settings, models, sources and agents, and say how to mend each
    Doctor(crate::settings::Location),
    /// Print the OpenAPI document
    Openapi,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let Err(error) = Cli::parse().command.run_to_end() else { return ExitCode::SUCCESS };
    if let Some(Exit(code)) = error.downcast_ref() {
        return ExitCode::from(*code);
    }
    output::remark(format_args!("error: {error:#}"));
    Exit::of(&error).0.into()
}

impl Command {
    fn run_to_end(self) -> anyhow::Result<()> {
        if matches!(self, Self::Serve(_) | Self::Admin(_)) {
            return Builder::new_multi_thread().enable_all().build()?.block_on(self.run());
        }
        // A client starts no threads that it can do without, and does not wait for one that reads standard input.
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(self.run());
        runtime.shutdown_background();
        outcome
    }

    async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(command) => command.run().await,
            Self::Login(command) => command.run().await,
            Self::Logout => credentials::forget(),
            Self::Connect(command) => command.run().await,
            Self::Hook(command) => command.run().await,
            Self::Send(command) => command.run().await,
            Self::Reply(command) => command.run().await,
            Self::Ask(command) => command.run().await,
            Self::Poll(command) => command.run().await,
            Self::History(command) => command.run().await,
            Self::Who(command) => command.run().await,
            Self::Pause(command) => command.run().await,
            Self::Resume(command) => command.run().await,
            Self::Listen(command) => command.run().await,
            Self::Stream(command) => command.run().await,
            Self::Task(command) => command.run().await,
            Self::Claim(command) => command.run().await,
            Self::Release(command) => command.run().await,
            Self::Lock(command) => command.run().await,
            Self::Log(command) => command.run().await,
            Self::Mind(command) => command.run().await,
            Self::Mcp(command) => command.run().await,
            Self::Source(command) => command.run().await,
            Self::Admin(command) => command.run().await,
            Self::Doctor(location) => doctor::run(location).await,
            Self::Openapi => output::line(&crate::http::openapi().to_pretty_json()?),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
                // For bash, clap_complete spells a program's hyphen in two ways, and then matches no subcommand.
                output::print(&String::from_utf8(script)?.replace("synapse__subcmd__hub", "synapse__hub"))
            }
        }
    }
}
