//! Keeps passwords costly to guess, and their cost away from other callers.

use argon2::password_hash::phc::PasswordHash;
use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use foldhash::HashMap;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;
use std::net::{IpAddr, Ipv6Addr};
use std::{hash::Hash, num::NonZero, sync::Arc};
use synapse_core::accounts::normal_password;
use synapse_core::{Error, Result};
use tokio::sync::Semaphore;

const GUESSES: Quota = Quota::per_minute(NonZero::new(10).unwrap());
const ATTEMPTS_OF_A_HOST: Quota = Quota::per_minute(NonZero::new(300).unwrap());

pub(crate) struct Guard {
    /// A hash takes a core and 19 MiB, so a storm of logins gets one at a time.
    hashing: Arc<Semaphore>,
    /// The key counts the account's successes, so that each one starts a new allowance.
    guesses: DefaultKeyedRateLimiter<(IpAddr, String, u64)>,
    successes: Mutex<HashMap<String, u64>>,
    hosts: DefaultKeyedRateLimiter<IpAddr>,
}

impl Default for Guard {
    fn default() -> Self {
        Self {
            hashing: Arc::new(Semaphore::new(1)),
            guesses: RateLimiter::keyed(GUESSES),
            successes: Mutex::default(),
            hosts: RateLimiter::keyed(ATTEMPTS_OF_A_HOST),
        }
    }
}

impl Guard {
    pub(super) fn admit(&self, host: IpAddr) -> Result<()> {
        spend(&self.hosts, &origin(host))
    }

    pub async fn hash(&self, password: &str) -> Result<String> {
        let password = normal_password(password);
        let hashed = self.off_thread(move || Argon2::default().hash_password(password.as_bytes())).await?;
        hashed.map(|hash| hash.to_string()).map_err(Error::bug)
    }

    /// Whether `password` is that of the account. One that does not exist takes as long to refuse.
    pub(super) async fn verify(&self, host: IpAddr, email: &str, password: &str, hash: Option<&str>) -> Result<bool> {
        self.admit(host)?;
        let successes = self.successes.lock().get(email).copied().unwrap_or(0);
        spend(&self.guesses, &(origin(host), email.into(), successes))?;
        let Some(hash) = hash else { return self.hash(password).await.map(|_| false) };
        let (password, hash) = (normal_password(password), PasswordHash::new(hash).map_err(Error::bug)?);
        let is_right = self.off_thread(move || Argon2::default().verify_password(password.as_bytes(), &hash).is_ok());
        let is_right = is_right.await?;
        if is_right {
            *self.successes.lock().entry(email.into()).or_default() += 1;
        }
        Ok(is_right)
    }

    pub fn forget_old_attempts(&self) {
        self.guesses.retain_recent();
        self.hosts.retain_recent();
    }

    async fn off_thread<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let turn = self.hashing.clone().acquire_owned().await.map_err(Error::bug)?;
        synapse_store::unhurried(move || (work(), turn).0).await
    }
}

/// An IPv6 host can pick any address of its /64, so all of those count as one.
fn origin(host: IpAddr) -> IpAddr {
    match host.to_canonical() {
        IpAddr::V6(host) => Ipv6Addr::from_bits(host.to_bits() >> 64 << 64).into(),
        host => host,
    }
}

fn spend<K: Clone + Eq + Hash>(limiter: &DefaultKeyedRateLimiter<K>, key: &K) -> Result<()> {
    limiter.check_key(key).map_err(|refusal| {
        let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() as u32 + 1;
        let detail = format!("too many attempts; try again in {seconds} s");
        Error { retry_after: Some(seconds), ..Error::too_many_attempts(detail) }
    })
}
