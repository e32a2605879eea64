//! The hub's own clock. A firing is read like a generic event.

use super::Parcel;
use crate::reaction::Schedule;
use crate::{Error, Result, Timestamp};
use croner::parser::{CronParser, FixedTimeRule};
use jiff::tz::TimeZone;
use serde_json::json;

/// The first firing after `moment`.
pub fn next_after(schedule: &Schedule, moment: Timestamp) -> Result<Timestamp> {
    let Schedule { cron, time_zone, .. } = schedule;
    let unknown = |_| Error::bad_request(format!("{time_zone:?} is no time zone; name one such as Europe/Oslo"));
    let zone = TimeZone::get(time_zone.trim()).map_err(unknown)?;
    let broken = |cause| Error::bad_request(format!("the cron expression {cron:?} names no time to come: {cause}"));
    let start = jiff::Timestamp::from_second(moment.0.div_euclid(1000)).map_err(Error::bug)?.to_zoned_datetime(zone);
    // By default a list or a range of hours counts as an interval, which a change of the clocks skips or repeats.
    let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).build();
    let next = parser.parse(cron).and_then(|cron| cron.find_next_occurrence(&start, false)).map_err(broken)?;
    Ok(Timestamp(next.timestamp().as_millisecond()))
}

pub fn firing(Schedule { cron, time_zone, text }: &Schedule, due_at: Timestamp) -> Parcel {
    Parcel::new("firing", json!({"text": text, "due_at": due_at, "cron": cron, "time_zone": time_zone}))
}
