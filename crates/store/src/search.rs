//! The search index. It follows the log in batches, off the writer's path, and can be rebuilt from it.
//!
//! On SQLite it is an FTS5 table in a file of its own, and on PostgreSQL a `tsvector` column.

use crate::chat::history::Span;
use crate::chat::messages;
use crate::{Db, Location};
use synapse_core::chat::{Entry, Label};
use synapse_core::search::{self, Query};
use synapse_core::{Code, MessageId, Result};

const SQLITE_SCHEMA: &str = "
    PRAGMA synchronous = NORMAL;
    CREATE VIRTUAL TABLE IF NOT EXISTS search_terms
        USING fts5(terms, tokenize = 'ascii', detail = 'none', columnsize = 0);
    INSERT INTO search_terms (search_terms, rank) VALUES ('secure-delete', 1);";
const POSTGRES_SCHEMA: &str = "
    SET synchronous_commit = off;
    CREATE TABLE IF NOT EXISTS search_terms (rowid BIGINT PRIMARY KEY, terms tsvector NOT NULL);
    CREATE INDEX IF NOT EXISTS search_terms_by_term ON search_terms USING gin (terms);";
const PROGRESS_SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS search_progress (message_id BIGINT NOT NULL, revision_id BIGINT NOT NULL);
    INSERT INTO search_progress SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM search_progress);";

/// Messages that are loaded at a time, and such steps in one transaction.
const STEP: usize = 128;
const STEPS: usize = 64;
/// A `tsvector` holds 1 MiB at most. A message with more terms is filed under [`ANY_WORD`] in their place.
const TERMS_BYTES: usize = 256 << 10;
const ANY_WORD: &str = "§any";

pub(crate) struct Index {
    log_location: Location,
    location: Location,
    /// The log and the index, opened when first needed.
    connections: Option<(Db, Terms)>,
}

impl Index {
    pub fn new(log_location: Location, location: Location) -> Self {
        Self { log_location, location, connections: None }
    }

    pub fn search<T>(&mut self, work: impl FnOnce(&Db, &Terms) -> Result<T>) -> Result<T> {
        let (log, terms) = match self.connections.take() {
            Some(connections) => connections,
            None => (Db::open(&self.log_location)?, Terms::open(&self.location)?),
        };
        let outcome = log.snapshot(|| terms.catch_up(&log).and_then(|()| work(&log, &terms)));
        if !outcome.as_ref().is_err_and(|error| error.code == Code::Unavailable) {
            self.connections = Some((log, terms));
        }
        outcome
    }
}

/// The index, up to date with the log.
pub struct Terms(Db);

impl Terms {
    fn open(location: &Location) -> Result<Self> {
        let db = Db::open(location)?;
        db.script(db.dialect(SQLITE_SCHEMA, POSTGRES_SCHEMA))?;
        db.script(PROGRESS_SCHEMA)?;
        Ok(Self(db))
    }

    /// The first `limit` messages that may match `query`, and that have a label of each group.
    pub fn propose(&self, query: &Query, groups: &[Vec<Label>], span: Span, limit: usize) -> Result<Vec<MessageId>> {
        let db = &self.0;
        let (quote, prefix, and, or) = db.dialect(('"', "*", " AND ", " OR "), ('\'', ":*", " & ", " | "));
        // Terms hold only letters, digits and marks, so quoting them is safe.
        let quoted = |term: &str| format!("{quote}{term}{quote}");
        let words: Vec<String> = query.prefixes().into_iter().map(|word| quoted(word) + prefix).collect();
        let mut wanted = format!("(({}){or}{})", words.join(and), quoted(ANY_WORD));
        for group in groups {
            let labels: Vec<String> = group.iter().map(|label| quoted(&label.term())).collect();
            wanted = format!("{wanted}{and}({})", labels.join(or));
        }
        let matches = db.dialect("search_terms MATCH ?1", "terms @@ ?1::tsquery");
        let sql = format!(
            "SELECT rowid FROM search_terms WHERE {matches} AND rowid > ?2 AND rowid < ?3 ORDER BY rowid {} LIMIT ?4",
            span.order()
        );
        db.all(&sql, &[&wanted, &span.after, &span.before, &limit])
    }

    fn catch_up(&self, log: &Db) -> Result<()> {
        let db = &self.0;
        let (mut message, revision): (MessageId, i64) =
            db.one("SELECT message_id, revision_id FROM search_progress", &[])?;
        let last = messages::last_id(log)?;
        while message < last {
            db.transaction(|| {
                for _ in 0..STEPS {
                    let entries = messages::after(log, message, STEP)?;
                    let Some(newest) = entries.last() else { break };
                    message = newest.message.id;
                    entries.iter().try_for_each(|entry| self.add(entry))?;
                }
                db.run("UPDATE search_progress SET message_id = ?1", &[&message])
            })?;
        }
        let revised: Vec<(i64, MessageId)> =
            log.all("SELECT id, message_id FROM revisions WHERE id > ?1 ORDER BY id", &[&revision])?;
        let Some((revision, _)) = revised.last() else { return Ok(()) };
        db.transaction(|| {
            for &(_, id) in &revised {
                db.run("DELETE FROM search_terms WHERE rowid = ?1", &[&id])?;
                messages::find(log, id)?.map_or(Ok(()), |entry| self.add(&entry))?;
            }
            db.run("UPDATE search_progress SET revision_id = ?1", &[revision])
        })
    }

    fn add(&self, entry: &Entry) -> Result<()> {
        let mut terms = search::index_terms(&entry.message.content);
        if terms.len() > TERMS_BYTES {
            terms = format!("{ANY_WORD} ");
        }
        entry.labels().for_each(|label| terms.extend([&label.term(), " "]));
        let sql = self.0.dialect(
            "INSERT INTO search_terms (rowid, terms) VALUES (?1, ?2)",
            "INSERT INTO search_terms (rowid, terms) VALUES (?1, ?2::tsvector)",
        );
        self.0.run(sql, &[&entry.message.id, &terms])
    }
}
