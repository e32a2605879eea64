//! The load generator: many connections on one thread. A lost, repeated, reordered or damaged message is an error.

mod bus;
mod http;
mod message;
mod nats;
mod net;
mod workload;

pub use message::{Tag, Text};
pub use workload::{
    Endpoint, Extent, Outcome, Pace, Protocol, idle, requests, round_trips, stream_pairs, stream_to_all,
};
