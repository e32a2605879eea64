//! The release receipt: the durable record of what a task produced.

use crate::{Error, Result, keywords};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

const MOST_ITEMS: usize = 50;
const ITEM_CHARS: usize = 500;
const FRESH_SECONDS: f64 = 3600.0;

/// What a holder reports on release. Each list has up to 50 items of 500 characters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Evidence {
    pub evidence: Vec<String>,
    pub artifacts: Vec<String>,
    pub known_failures: Vec<String>,
    pub changed_files: Vec<String>,
    pub generated_artifacts: Vec<String>,
    pub approvals: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Value>,
    /// How old the evidence is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub freshness_seconds: Option<f64>,
}

keywords! {
    /// How far a receipt can be relied on. The hub checks none of its evidence, so the best is `unverified`.
    EpistemicStatus {
        Degraded = "degraded",
        Unsupported = "unsupported",
        NeedsFreshness = "needs_freshness",
        Stale = "stale",
        Unverified = "unverified",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReleaseReceipt {
    pub task_id: String,
    pub owner: String,
    /// Always true.
    pub released: bool,
    #[serde(flatten)]
    pub report: Evidence,
    pub epistemic_status: EpistemicStatus,
    pub epistemic_reasons: Vec<String>,
}

impl Evidence {
    fn lists(&self) -> [(&'static str, &[String]); 6] {
        [
            ("evidence", &self.evidence),
            ("artifacts", &self.artifacts),
            ("known_failures", &self.known_failures),
            ("changed_files", &self.changed_files),
            ("generated_artifacts", &self.generated_artifacts),
            ("approvals", &self.approvals),
        ]
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn assess(&self) -> (EpistemicStatus, &'static str) {
        use EpistemicStatus::*;
        match self.freshness_seconds {
            _ if !self.known_failures.is_empty() => (Degraded, "it reports known failures"),
            _ if self.lists().iter().all(|(_, items)| items.is_empty()) => (Unsupported, "it gives no evidence"),
            None => (NeedsFreshness, "it does not say how old its evidence is"),
            Some(age) if age > FRESH_SECONDS => (Stale, "its evidence is over an hour old"),
            Some(_) => (Unverified, "the hub has not checked its evidence"),
        }
    }
}

impl ReleaseReceipt {
    pub fn new(task_id: &str, owner: &str, report: &Evidence) -> Result<Self> {
        for (name, items) in report.lists() {
            if items.len() > MOST_ITEMS || items.iter().any(|item| item.chars().count() > ITEM_CHARS) {
                return Err(Error::too_large(format!(
                    "{name} takes up to {MOST_ITEMS} items of {ITEM_CHARS} characters"
                )));
            }
        }
        if report.freshness_seconds.is_some_and(|age| age < 0.0) {
            return Err(Error::bad_request("freshness_seconds must be 0 or more"));
        }
        let (epistemic_status, reason) = report.assess();
        Ok(Self {
            task_id: task_id.into(),
            owner: owner.into(),
            released: true,
            report: report.clone(),
            epistemic_status,
            epistemic_reasons: vec![reason.into()],
        })
    }

    /// The receipt in words.
    pub fn summary(&self) -> String {
        let mut summary = format!("{} released {} ({})", self.owner, self.task_id, self.epistemic_status);
        for (name, items) in self.report.lists().into_iter().filter(|(_, items)| !items.is_empty()) {
            summary += &format!("\n{}: {}", name.replace('_', " "), items.join("; "));
        }
        summary
    }
}
