//! The MCP door: one set of tools, served at `/mcp` and forwarded there from standard input.

mod chat;
mod endpoint;
mod read;
mod server;
mod tool;
mod view;
mod work;

pub use endpoint::router;
pub use server::{Backend, Server};
