//! Web Push: encrypted for one browser (RFC 8291), and signed with the hub's key (RFC 8292).

use super::Failure;
use super::guarded::Guarded;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE};
use serde_json::json;
use std::ops::Range;
use synapse_core::notifications::PushKeys;
use synapse_core::{DAY, Error, Timestamp};
use url::Url;
use web_push_native::p256::elliptic_curve::{rand_core::OsRng, sec1::ToEncodedPoint};
use web_push_native::p256::{PublicKey, SecretKey, pkcs8::EncodePrivateKey};

/// Where a body states the size of its records.
const RECORD_SIZE: Range<usize> = 16..20;

pub(crate) struct Push {
    signing: EncodingKey,
    pub public_key: String,
}

pub(crate) struct Pushed<'a> {
    pub endpoint: &'a Url,
    pub keys: &'a PushKeys,
    /// A `mailto:` or `https:` address, at which the push service can complain.
    pub contact: String,
    pub is_urgent: bool,
    pub payload: String,
}

impl Push {
    pub fn new_key() -> String {
        BASE64.encode(SecretKey::random(&mut OsRng).to_bytes())
    }

    pub(super) fn new(key: &str) -> anyhow::Result<Self> {
        let key = SecretKey::from_slice(&BASE64.decode(key)?)?;
        let public_key = BASE64.encode(key.public_key().to_encoded_point(false));
        Ok(Self { signing: EncodingKey::from_ec_der(key.to_pkcs8_der()?.as_bytes()), public_key })
    }

    pub fn check(keys: &PushKeys) -> Result<(), Error> {
        decode(keys).map(drop)
    }

    pub async fn send(&self, client: &Guarded, pushed: Pushed<'_>) -> Result<(), Failure> {
        let Pushed { endpoint, keys, contact, is_urgent, payload } = pushed;
        let (browser, auth) = decode(keys).map_err(Failure::unsendable)?;
        let mut body = web_push_native::encrypt(payload.into(), &browser, &auth.into()).map_err(Failure::unsendable)?;
        // The library states the exact size of the one record, and the RFC demands a greater one.
        body[RECORD_SIZE].copy_from_slice(&4096_u32.to_be_bytes());
        let expires = (Timestamp::now() + DAY / 2).seconds() as i64;
        let claims = json!({"aud": endpoint.origin().ascii_serialization(), "exp": expires, "sub": contact});
        let token = jsonwebtoken::encode(&Header::new(Algorithm::ES256), &claims, &self.signing)
            .map_err(Failure::unsendable)?;
        let call = client.post(endpoint, |request| {
            request
                .header(AUTHORIZATION, format!("vapid t={token}, k={}", self.public_key))
                .header(CONTENT_ENCODING, "aes128gcm")
                .header(CONTENT_TYPE, "application/octet-stream")
                .header("ttl", DAY.as_secs())
                .header("urgency", if is_urgent { "high" } else { "normal" })
                .body(body)
        });
        call.await
    }
}

fn decode(keys: &PushKeys) -> Result<(PublicKey, [u8; 16]), Error> {
    let bytes = |text: &str| BASE64.decode(text.trim().trim_end_matches('=')).ok();
    let browser = bytes(&keys.p256dh).and_then(|point| PublicKey::from_sec1_bytes(&point).ok());
    let both = browser.zip(bytes(&keys.auth).and_then(|secret| secret.try_into().ok()));
    both.ok_or_else(|| {
        Error::bad_request("keys.p256dh must be a P-256 public key and keys.auth 16 bytes, in base64url")
    })
}
