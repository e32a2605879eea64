//! Calls to other servers.

mod api;
mod failure;
mod github;
mod guarded;
mod push;
mod slack;
mod telegram;

pub(crate) use failure::{Failure, retry_after};
pub(crate) use push::{Push, Pushed};

use crate::ServiceUrls;
use api::Api;
use reqwest::Client;
use reqwest::redirect::{Action, Attempt, Policy};
use std::time::Duration;

const USER_AGENT: &str = concat!("synapse-hub/", env!("CARGO_PKG_VERSION"));
const CONNECTING_LASTS: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 5;

pub(crate) struct Outside {
    pub telegram: telegram::Telegram,
    pub slack: slack::Slack,
    pub github: github::Github,
    pub guarded: guarded::Guarded,
    pub push: Push,
}

impl Outside {
    pub fn new(urls: ServiceUrls, allow_private_urls: bool, push_key: &str) -> anyhow::Result<Self> {
        let builder = || Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECTING_LASTS);
        // Each call has a time limit of its own. A limit on reading would count the time of an upload too.
        let client = builder().redirect(Policy::custom(keeping_the_body)).referer(false).build()?;
        Ok(Self {
            telegram: telegram::Telegram(Api::new("Telegram", &client, urls.telegram_api, "https://api.telegram.org")?),
            slack: slack::Slack(Api::new("Slack", &client, urls.slack_api, "https://slack.com")?),
            github: github::Github(Api::new("GitHub", &client, urls.github_api, "https://api.github.com")?),
            guarded: guarded::Guarded::new(builder(), allow_private_urls)?,
            push: Push::new(push_key)?,
        })
    }
}

/// Any other redirect turns a POST into a GET, whose success would pass for a sent message.
fn keeping_the_body(attempt: Attempt) -> Action {
    let is_followed = matches!(attempt.status().as_u16(), 307 | 308) && attempt.previous().len() <= MOST_REDIRECTS;
    if is_followed { attempt.follow() } else { attempt.stop() }
}
