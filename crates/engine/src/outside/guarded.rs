//! Calls to URLs that were given through the API, which must not be a way into the hub's own network.

use super::api::CALL_LASTS;
use super::{Failure, retry_after};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, ClientBuilder, RequestBuilder, redirect::Policy};
use std::{error::Error as _, iter, net::SocketAddr};
use synapse_core::outbox::address;
use synapse_core::{Error, Result};
use url::{Host, Url};

const SERVER: &str = "the URL's server";

#[derive(Debug, thiserror::Error)]
#[error("the URL leads to a private or loopback address, and the hub's setting allow_private_urls is off")]
struct Private;

pub(crate) struct Guarded {
    client: Client,
    allows_private: bool,
}

impl Guarded {
    /// No redirect is followed, so the address that was checked is the only one that is called.
    pub(super) fn new(client: ClientBuilder, allows_private: bool) -> anyhow::Result<Self> {
        let client = client.redirect(Policy::none()).timeout(CALL_LASTS);
        // A proxy would resolve the name itself.
        let client = if allows_private { client } else { client.no_proxy().dns_resolver(PublicOnly) };
        Ok(Self { client: client.build()?, allows_private })
    }

    /// Refuses early what each call would refuse. A name that does not resolve now may do so later.
    pub async fn admit(&self, typed: &str) -> Result<Url> {
        let url = address::parse(typed)?;
        let is_private = match url.domain() {
            Some(name) => !self.allows_private && resolve(name).await.is_err_and(|error| error.is::<Private>()),
            None => self.bars_number(&url),
        };
        if is_private { Err(Error::bad_request(Private.to_string())) } else { Ok(url) }
    }

    /// The reply's body is never read, so it can neither be large nor be shown to anyone.
    pub async fn post(&self, url: &Url, fill: impl FnOnce(RequestBuilder) -> RequestBuilder) -> Result<(), Failure> {
        if self.bars_number(url) {
            return Err(Failure::unsendable(Private));
        }
        let response = fill(self.client.post(url.clone())).send().await.map_err(|error| {
            match iter::successors(error.source(), |&cause| cause.source()).any(|cause| cause.is::<Private>()) {
                true => Failure::unsendable(Private),
                false => Failure::unanswered(SERVER, &error),
            }
        })?;
        let (status, pause) = (response.status(), retry_after(response.headers()));
        let detail = if status.is_redirection() { "redirects are not followed; give the final URL" } else { "" };
        if status.is_success() { Ok(()) } else { Err(Failure::refused(SERVER, status, detail, pause)) }
    }

    /// An address that is written as a number never comes to the resolver.
    fn bars_number(&self, url: &Url) -> bool {
        !self.allows_private
            && match url.host() {
                Some(Host::Ipv4(number)) => !address::is_public(number.into()),
                Some(Host::Ipv6(number)) => !address::is_public(number.into()),
                _ => false,
            }
    }
}

struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move { resolve(name.as_str()).await })
    }
}

async fn resolve(name: &str) -> Result<Addrs, Box<dyn std::error::Error + Send + Sync>> {
    let found: Vec<SocketAddr> = tokio::net::lookup_host((name, 0)).await?.collect();
    match found.iter().all(|socket| address::is_public(socket.ip())) {
        true => Ok(Box::new(found.into_iter())),
        false => Err(Private.into()),
    }
}
