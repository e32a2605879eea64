//! Standard Webhooks (standardwebhooks.com).

use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// A secret as the standard writes it.
pub fn secret_of(key: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(key))
}

/// The header `webhook-signature`. `timestamp` is in Unix seconds.
pub fn sign(secret: &str, id: &str, timestamp: i64, body: &[u8]) -> Result<String> {
    let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret));
    let key = key.map_err(|_| Error::bad_request("a Standard Webhooks secret is whsec_ and then base64"))?;
    let mac = Hmac::<Sha256>::new_from_slice(&key).map_err(Error::bug)?;
    let mac = mac.chain_update(format!("{id}.{timestamp}.")).chain_update(body);
    Ok(format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes())))
}
