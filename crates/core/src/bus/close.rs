/// Why the hub ends a connection. The stock CLI looks for words in these reasons, so they are fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Close {
    pub code: u16,
    pub reason: &'static str,
}

impl Close {
    pub const NORMAL: Self = Self::new(1000, "");
    pub const SHUTTING_DOWN: Self = Self::new(1001, "hub shutting down");
    pub const PROTOCOL_ERROR: Self = Self::new(1002, "protocol error");
    pub const FRAME_TOO_LARGE: Self = Self::new(1009, "frame over the hub's setting limits.frame_bytes");
    pub const UNAVAILABLE: Self = Self::new(1011, "storage unavailable");
    pub const NO_PONG: Self = Self::new(1011, "ping timeout");
    pub const TOO_SLOW: Self = Self::new(1013, "reader too slow");
    pub const NAME_CONFLICT: Self = Self::new(4009, "name conflict");
    pub const RESERVED: Self = Self::new(4009, "reserved identity");
    pub const NAME_SWITCH: Self = Self::new(4009, "name switch");
    pub const AUTH_DENIED: Self = Self::new(4010, "auth denied");
    pub const AUTH_REQUIRED: Self = Self::new(4010, "auth required");
    pub const AUTH_REVOKED: Self = Self::new(4010, "auth revoked");
    pub const SUPERSEDED: Self = Self::new(4010, "superseded");
    pub const AUTH_TIMEOUT: Self = Self::new(4012, "auth timeout");
    pub const FULL: Self = Self::new(4013, "hub full: limits.connections");
    pub const TAKEOVER_COOLDOWN: Self = Self::new(4014, "takeover cooldown");
    pub const TAKEOVER_QUARANTINE: Self = Self::new(4014, "takeover quarantine");
    pub const NAME_OWNED: Self = Self::new(4016, "name owned");

    const fn new(code: u16, reason: &'static str) -> Self {
        Self { code, reason }
    }
}
