//! The pure rules, through the crate's public interface.

mod chains;
mod choices;
mod claims;
mod contexts;
mod deliveries;
mod digests;
mod envelopes;
mod json;
mod names;
mod outbox;
mod receipts;
mod routes;
mod routing;
mod scopes;
mod search;
mod sessions;
mod sources;
mod streams;
mod takeovers;
mod targets;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure can be repeated.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(8876), failure_persistence: None, ..Config::default() }
}
