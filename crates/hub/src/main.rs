//! `synapse-hub`: the doors to the engine, and the command line.

mod a2a;
mod bus;
mod cli;
mod http;
mod mcp;
mod pace;
mod proxies;
mod server;
mod settings;
mod tls;
mod transport;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run()
}
