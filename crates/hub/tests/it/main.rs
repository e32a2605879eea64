//! Each test starts the real binary, and uses it as a person or an agent would.
//!
//! The hub stores in SQLite. With `SYNAPSE_TEST_POSTGRES` set to a server's URL, each test gets a database there.

#![cfg(unix)]

mod a2a;
mod access;
mod accounts;
mod bad_input;
mod bus;
mod chat;
mod cli;
mod cluster;
mod crashes;
mod limits;
mod mcp;
mod operations;
mod outbox;
mod reactions;
mod releases;
mod sdk;
mod serving;
mod sources;
mod steering;
mod support;
mod work;
