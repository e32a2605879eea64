//! Each message's terms, and finding messages by them.
//!
//! Both databases answer a prefix by gathering every message that has it. So each term begins with the number of its
//! message's block of ids, and a search goes block by block until it has enough.

use crate::chat::history::Span;
use crate::{Db, Location};
use synapse_core::chat::{Entry, Label};
use synapse_core::search::{self, Query};
use synapse_core::{MessageId, Result};

const SQLITE_SCHEMA: &str = "
    PRAGMA synchronous = NORMAL;
    CREATE VIRTUAL TABLE IF NOT EXISTS search_index USING fts5(terms, tokenize = 'ascii', detail = 'none', columnsize = 0);
    INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1);";
const POSTGRES_SCHEMA: &str = "
    SET synchronous_commit = off; SET enable_bitmapscan = on; SET idle_in_transaction_session_timeout = '5s';
    SELECT pg_advisory_xact_lock(8879);
    CREATE TABLE IF NOT EXISTS search_index (rowid BIGINT PRIMARY KEY, terms tsvector NOT NULL);
    CREATE INDEX IF NOT EXISTS search_index_by_term ON search_index USING gin (terms) WITH (gin_pending_list_limit = 512);";
const CURSORS: &str = "
    CREATE TABLE IF NOT EXISTS search_cursors (
        workspace_id BIGINT PRIMARY KEY, created_at BIGINT NOT NULL, message_id BIGINT NOT NULL, revision_id BIGINT NOT NULL
    );";

const BLOCK_IDS: i64 = 1 << 15;
/// A `tsvector` holds 1 MiB at most. A message with more terms is filed under [`ANY_WORD`] in their place.
const TERMS_BYTES: usize = 128 << 10;
const ANY_WORD: &str = "§any";

/// The index, up to date with the log.
pub struct Terms(pub(super) Db);

/// One thing that a message must have.
enum Condition<'a> {
    Word(&'a str),
    AnyOf(Vec<String>),
}

impl Terms {
    pub(super) fn open(location: &Location) -> Result<Self> {
        let db = Db::open(location)?;
        db.script(&[db.dialect(SQLITE_SCHEMA, POSTGRES_SCHEMA), CURSORS].concat())?;
        Ok(Self(db))
    }

    /// The first `limit` messages that may match `query`, and that have a label of each group.
    pub fn propose(&self, query: &Query, groups: &[Vec<Label>], span: Span, limit: usize) -> Result<Vec<MessageId>> {
        let labels = groups.iter().map(|group| Condition::AnyOf(group.iter().map(Label::term).collect()));
        let conditions: Vec<Condition> = query.prefixes().into_iter().map(Condition::Word).chain(labels).collect();
        let last: i64 = self.0.one("SELECT COALESCE(MAX(message_id), 0) FROM search_cursors", &[])?;
        let mut blocks = span.after.0 / BLOCK_IDS..=span.before.0.min(last) / BLOCK_IDS;
        let (mut found, mut scout) = (Vec::new(), None);
        while found.len() < limit
            && let Some(block) = if span.newest_first { blocks.next_back() } else { blocks.next() }
        {
            // What one block lacks, the next most likely lacks too, and asking for that alone is quick.
            let is_absent = |condition: &Condition| {
                self.find(block, std::slice::from_ref(condition), Span::after(MessageId(0)), 1)
                    .map(|ids| ids.is_empty())
            };
            if scout.map_or(Ok(false), is_absent)? {
                continue;
            }
            let hits = self.find(block, &conditions, span, limit - found.len())?;
            for condition in conditions.iter().filter(|_| hits.is_empty() && !blocks.is_empty()) {
                if is_absent(condition)? {
                    scout = Some(condition);
                    break;
                }
            }
            found.extend(hits);
        }
        Ok(found)
    }

    fn find(&self, block: i64, conditions: &[Condition], span: Span, limit: usize) -> Result<Vec<MessageId>> {
        let db = &self.0;
        let (quote, prefix, and, or) = db.dialect(('"', "*", " AND ", " OR "), ('\'', ":*", " & ", " | "));
        // Terms hold only letters, digits and marks, so quoting them is safe.
        let quoted = |term: &str| format!("{quote}{block:x}§{term}{quote}");
        let wanted = conditions.iter().map(|condition| match condition {
            Condition::Word(word) => format!("({}{prefix}{or}{})", quoted(word), quoted(ANY_WORD)),
            Condition::AnyOf(terms) => {
                format!("({})", terms.iter().map(|term| quoted(term)).collect::<Vec<_>>().join(or))
            }
        });
        // PostgreSQL must not be tempted to walk the ids.
        let (matches, id) = db.dialect(("search_index MATCH ?1", "rowid"), ("terms @@ ?1::tsquery", "rowid + 0"));
        let sql = format!(
            "SELECT rowid FROM search_index WHERE {matches} AND {id} > ?2 AND {id} < ?3 ORDER BY {id} {} LIMIT ?4",
            span.order()
        );
        db.all(&sql, &[&wanted.collect::<Vec<_>>().join(and), &span.after, &span.before, &limit])
    }

    pub(super) fn add(&self, entry: &Entry) -> Result<()> {
        let words = Some(search::index_terms(&entry.message.content)).filter(|words| words.len() <= TERMS_BYTES);
        let (block, mut terms) = (format!("{:x}§", entry.message.id.0 / BLOCK_IDS), String::new());
        words.as_deref().unwrap_or(ANY_WORD).split_terminator(' ').for_each(|word| terms.extend([&block, word, " "]));
        entry.labels().for_each(|label| terms.extend([&*block, &label.term(), " "]));
        let sql = self.0.dialect(
            "INSERT INTO search_index (rowid, terms) VALUES (?1, ?2)",
            "INSERT INTO search_index (rowid, terms) VALUES (?1, ?2::tsvector)",
        );
        self.0.run(sql, &[&entry.message.id, &terms])
    }

    pub(super) fn remove(&self, id: MessageId) -> Result<()> {
        self.0.run("DELETE FROM search_index WHERE rowid = ?1", &[&id])
    }
}
