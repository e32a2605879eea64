//! What an operator does and meets.

mod doctor;
mod metrics;
mod proxies;
mod scarcity;
mod tls;
mod transfer;
