pub use synapse_core::text::is_same_secret as matches;

/// 160 random bits, as text.
pub fn random() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}
