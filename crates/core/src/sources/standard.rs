//! Standard Webhooks (standardwebhooks.com).

use super::delivery::{mac, require};
use super::{Delivery, Service, Unpacked};
use crate::{Error, Result, Timestamp};
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use hmac::Mac;

pub(super) struct Standard;

impl Service for Standard {
    fn verify(&self, delivery: &Delivery, secret: &str, now: Timestamp) -> Result<()> {
        let (id, time) = (delivery.header("webhook-id"), delivery.recent_time("webhook-timestamp", now)?);
        let expected = mac(&key(secret)?, &format!("{}.{time}.", id.unwrap_or_default()), &delivery.body);
        // While a sender changes its secret, it signs with both.
        let offered = delivery.header("webhook-signature").unwrap_or_default().split_whitespace();
        let mut offered = offered.filter_map(|it| BASE64_STANDARD.decode(it.strip_prefix("v1,")?).ok());
        let is_signed = id.is_some() && offered.any(|it| expected.clone().verify_slice(&it).is_ok());
        require(is_signed, "webhook-signature must sign webhook-id, webhook-timestamp and the body with the secret")
    }

    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        Ok(self.parcel(delivery.payload(max_depth)?).keyed(delivery.header("webhook-id")).into())
    }

    fn check_secret(&self, secret: &str) -> Result<()> {
        key(secret).map(drop)
    }
}

/// A secret as the standard writes it.
pub fn secret_of(key: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(key))
}

/// The header `webhook-signature`. `timestamp` is in Unix seconds.
pub fn sign(secret: &str, id: &str, timestamp: i64, body: &[u8]) -> Result<String> {
    let signature = mac(&key(secret)?, &format!("{id}.{timestamp}."), body).finalize().into_bytes();
    Ok(format!("v1,{}", BASE64_STANDARD.encode(signature)))
}

fn key(secret: &str) -> Result<Vec<u8>> {
    let key = BASE64_STANDARD_NO_PAD.decode(secret.strip_prefix("whsec_").unwrap_or(secret).trim_end_matches('='));
    let key = key.ok().filter(|key| !key.is_empty());
    key.ok_or_else(|| Error::bad_request("a Standard Webhooks secret is whsec_ and then base64"))
}
