use synapse_core::text;

/// 160 random bits, as text.
pub fn random() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}

/// Digests are compared, so the time taken tells nothing about the secret.
pub fn matches(offered: &str, secret: &str) -> bool {
    text::digest(offered) == text::digest(secret)
}
