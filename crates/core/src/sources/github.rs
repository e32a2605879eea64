//! GitHub's webhooks.

/// Ends each of our comments, unseen. The account cannot tell an echo, because the token may be a person's.
pub const OWN_MARK: &str = "<!-- synapse-hub -->";
