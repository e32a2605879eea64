//! Who a request is from, if it came through proxies that the operator trusts.

use axum::http::HeaderMap;
use ipnet::IpNet;
use serde::Deserialize;
use std::net::{IpAddr, SocketAddr};

#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Listed")]
pub struct TrustedProxies(Vec<IpNet>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of addresses or networks")]
enum Listed {
    List(Vec<String>),
    /// As a variable has it.
    WithCommas(String),
}

impl TryFrom<Listed> for TrustedProxies {
    type Error = String;

    fn try_from(listed: Listed) -> Result<Self, String> {
        let all = match listed {
            Listed::List(list) => list.join(","),
            Listed::WithCommas(all) => all,
        };
        let network = |text: &str| {
            let parsed = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            parsed.map_err(|_| format!("the trusted proxy {text:?} is not like 10.0.0.5 or 10.0.0.0/24"))
        };
        all.split(',').map(str::trim).filter(|text| !text.is_empty()).map(network).collect::<Result<_, _>>().map(Self)
    }
}

impl TrustedProxies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each proxy appends whom it heard from, so the walk goes from the right. All else the client may have made up.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let mut client = peer.to_canonical();
        if !self.trusts(client) {
            return client;
        }
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        for hop in lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')) {
            match address(hop) {
                Some(hop) if self.trusts(client) => client = hop.to_canonical(),
                _ => break,
            }
        }
        client
    }

    fn trusts(&self, host: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&host))
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip())).ok()
}
