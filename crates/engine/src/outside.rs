//! What all calls to other servers share.

use reqwest::header::{HeaderMap, RETRY_AFTER};
use std::time::{Duration, SystemTime};

/// The pause that a server asks for, in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let asked = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until_date = || httpdate::parse_http_date(asked).ok()?.duration_since(SystemTime::now()).ok();
    asked.parse().ok().map(synapse_core::seconds).or_else(until_date)
}
