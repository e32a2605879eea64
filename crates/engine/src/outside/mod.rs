//! Calls to other servers.
#![allow(dead_code)]

mod api;
mod failure;
mod github;
mod guarded;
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
    pub github: github::Github,
    pub guarded: guarded::Guarded,
}

impl Outside {
    pub fn new(urls: ServiceUrls, allow_private_urls: bool) -> anyhow::Result<Self> {
        let builder = || Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECTING_LASTS);
        let client = builder().read_timeout(SILENCE_LASTS).referer(false).build()?;
        Ok(Self {
            telegram: telegram::Telegram(Api::new("Telegram", &client, urls.telegram_api, "https://api.telegram.org")?),
            slack: slack::Slack(Api::new("Slack", &client, urls.slack_api, "https://slack.com")?),
            github: github::Github(Api::new("GitHub", &client, urls.github_api, "https://api.github.com")?),
            guarded: guarded::Guarded::new(builder(), allow_private_urls)?,
        })
    }
}
