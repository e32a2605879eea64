//! Calls to other servers.
#![allow(dead_code)]

mod api;
mod failure;
mod slack;
mod telegram;

pub(crate) use failure::{Failure, retry_after};

use crate::ServiceUrls;
use api::Api;
use reqwest::Client;
use std::time::Duration;

const USER_AGENT: &str = concat!("synapse-hub/", env!("CARGO_PKG_VERSION"));
const CONNECTING_LASTS: Duration = Duration::from_secs(10);
/// Longer than a long poll.
const SILENCE_LASTS: Duration = Duration::from_secs(90);

pub(crate) struct Outside {
    pub telegram: telegram::Telegram,
    pub slack: slack::Slack,
}

impl Outside {
    pub fn new(urls: ServiceUrls) -> anyhow::Result<Self> {
        let client = Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECTING_LASTS);
        let client = client.read_timeout(SILENCE_LASTS).referer(false).build()?;
        Ok(Self {
            telegram: telegram::Telegram(Api::new("Telegram", &client, urls.telegram_api, "https://api.telegram.org")?),
            slack: slack::Slack(Api::new("Slack", &client, urls.slack_api, "https://slack.com")?),
        })
    }
}
