//! Which addresses the hub may call on the word of someone who uses its API.

use crate::{Error, Result};
use ipnet::IpNet;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;
use url::Url;

const URL_BYTES: usize = 2048;

/// From IANA's registries of special-purpose addresses, with multicast.
static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let blocks = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
        192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
        ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
    blocks.split_whitespace().map(|block| block.parse().expect("each is written as CIDR")).collect()
});

pub fn is_public(address: IpAddr) -> bool {
    let address = match address.to_canonical() {
        // NAT64, through which a host with only IPv6 reaches IPv4.
        IpAddr::V6(six) if six.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from_bits(six.to_bits() as u32).into()
        }
        address => address,
    };
    !SPECIAL.iter().any(|block| block.contains(&address))
}

/// The error does not repeat the URL, which may hold a secret.
pub fn parse(typed: &str) -> Result<Url> {
    match Url::parse(typed.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") && url.as_str().len() <= URL_BYTES => Ok(url),
        _ => Err(Error::bad_request(format!("the URL must be https://… or http://…, of up to {URL_BYTES} bytes"))),
    }
}

/// As much of a URL as may be shown. Many services keep a secret in the path.
pub fn shown(url: &Url) -> String {
    url.origin().ascii_serialization()
}
