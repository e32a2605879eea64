use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use utoipa::ToSchema;

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A moment, to the millisecond. In JSON it is RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub const MAX: Self = Self(i64::MAX);

    pub fn now() -> Self {
        Self::default() + SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
    }

    /// Unix seconds, as the bus writes them.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1000.0).round() as i64)
    }

    /// Its date in UTC, as `2027-01-02`.
    pub fn day(self) -> String {
        self.to_string().split('T').next().unwrap_or_default().into()
    }

    /// The start of the next day in UTC.
    pub fn next_midnight(self) -> Self {
        Self(self.0 - self.0.rem_euclid(millis(DAY))) + DAY
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

fn millis(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(millis(duration)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(millis(duration)))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.3}", jiff::Timestamp::from_millisecond(self.0).unwrap_or(jiff::Timestamp::MAX))
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads RFC 3339, or the bus's Unix seconds.
impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Seconds(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Seconds(seconds) => Ok(Self::from_seconds(seconds)),
            Written::Text(text) => {
                Ok(Self(text.parse::<jiff::Timestamp>().map_err(de::Error::custom)?.as_millisecond()))
            }
        }
    }
}

/// A setting in seconds. Too many to count mean for ever.
pub fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// How long a request with the parameter `wait` may be held.
pub(crate) fn patience(wait: Option<f64>) -> crate::Result<Duration> {
    let wait = Duration::try_from_secs_f64(wait.unwrap_or(0.0)).ok().filter(|wait| wait.as_secs_f64() <= 300.0);
    wait.ok_or_else(|| crate::Error::bad_request("wait must be from 0 to 300 seconds"))
}
