//! What came of requests that carried a key, so that a repeat gets the same answer and changes nothing.

use crate::db::Json;
use crate::{Db, Tx};
use serde::{Serialize, de::DeserializeOwned};
use std::time::Duration;
use synapse_core::{Error, Result, Timestamp, WorkspaceId, text};

const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);
const KEY_BYTES: usize = 256;

/// A request that may come again.
#[derive(Clone, Debug)]
pub struct Retry {
    /// What the key is called or is for. Each sender has its own keys in each scope.
    pub scope: &'static str,
    pub key: String,
    /// Of the request.
    pub digest: String,
}

impl Retry {
    pub fn new(scope: &'static str, key: &str, digest: String) -> Result<Self> {
        if key.is_empty() || key.len() > KEY_BYTES {
            return Err(Error::bad_request(format!("the key for {scope} must have from 1 to {KEY_BYTES} bytes")));
        }
        Ok(Self { scope, key: key.into(), digest })
    }

    /// The outcome of the first time, if this is a repeat. Fails if the key was used for another request.
    pub fn earlier<T: DeserializeOwned>(&self, db: &Db, workspace: WorkspaceId, sender: &str) -> Result<Option<T>> {
        let sql = "SELECT digest, outcome FROM retries
                   WHERE workspace_id = ?1 AND sender = ?2 AND scope = ?3 AND retry_key = ?4";
        match db.maybe::<(String, Json<T>)>(sql, &[&workspace, &sender, &self.scope, &self.key])? {
            Some((digest, _)) if digest != self.digest => Err(Error::idempotency_conflict(format!(
                "the key {:?} for {} was used with other content; use a new key",
                text::shortened(&self.key, 64),
                self.scope
            ))),
            earlier => Ok(earlier.map(|(_, Json(outcome))| outcome)),
        }
    }

    pub fn remember(&self, tx: &Tx, sender: &str, outcome: &impl Serialize) -> Result<()> {
        tx.run(
            "INSERT INTO retries (workspace_id, sender, scope, retry_key, created_at, digest, outcome)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            &[&tx.id(), &sender, &self.scope, &self.key, &tx.now, &self.digest, &Json(outcome)],
        )
    }
}

pub fn forget_old(db: &Db, now: Timestamp) -> Result<()> {
    db.run("DELETE FROM retries WHERE created_at < ?1", &[&(now - KEPT_FOR)])
}
