//! Prometheus Alertmanager's `webhook_config`.

use super::fields::{Fields, joined};
use super::{Delivery, Meaning, Parcel, Service, Unpacked, generic};
use crate::Result;
use crate::reaction::Source;
use serde_json::Value;
use std::time::Duration;

/// A delivery has no id. An equal body within the usual `group_interval` is a retry; later, it is a reminder.
const RETRIES_LAST: Duration = Duration::from_secs(5 * 60);
const LISTED_ALERTS: usize = 50;

pub(super) struct Alertmanager;

impl Service for Alertmanager {
    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        let parcel = self.parcel(delivery.payload(max_depth)?).keyed(Some(&delivery.body));
        Ok(Parcel { key_lasts: Some(RETRIES_LAST), ..parcel }.into())
    }

    fn parcel(&self, payload: Value) -> Parcel {
        Parcel::new(payload["status"].words().unwrap_or("event").to_owned(), payload)
    }

    fn read(&self, _: &Source, kind: &str, payload: &Value) -> Meaning {
        let (alerts, key) = (payload["alerts"].items(), payload["groupKey"].id());
        if !alerts.iter().any(|alert| alert.has("labels")) {
            let mut meaning = generic::read(kind, payload);
            meaning.reading.session_key = key.or(meaning.reading.session_key);
            return meaning;
        }
        let unlisted = alerts.len().saturating_sub(LISTED_ALERTS) as u64;
        let unlisted = unlisted.saturating_add(payload["truncatedAlerts"].as_u64().unwrap_or(0));
        let listed = alerts.iter().take(LISTED_ALERTS).map(|alert| Some(describe(alert, kind)));
        let rest = (unlisted > 0).then(|| format!("Alerts not listed here: {unlisted}"));
        Meaning::new(kind, key, joined(listed.chain([rest]), "\n\n"))
    }
}

/// One group can hold both firing and resolved alerts.
fn describe(alert: &Value, group_status: &str) -> String {
    let pairs = |field: &str| alert[field].as_object().into_iter().flatten();
    let status = alert["status"].words().unwrap_or(group_status).to_uppercase();
    let name = alert["labels"]["alertname"].words().unwrap_or("Alert");
    let summary = alert["annotations"]["summary"].words().map(Into::into);
    let notes = pairs("annotations").filter(|(name, _)| *name != "summary");
    let notes = notes.map(|(name, note)| Some(format!("{name}: {}", note.words()?)));
    let labels = pairs("labels").filter(|(name, _)| *name != "alertname");
    let labels = labels.map(|(name, value)| Some(format!("{name}={}", value.id()?)));
    let lines = [
        Some(joined([Some(format!("[{status}] {name}")), summary], ": ")),
        Some(joined(notes, "\n")),
        Some(joined(labels, ", ")),
        alert["generatorURL"].id(),
    ];
    joined(lines, "\n")
}
