//! What is known of each file. Its bytes are an object in the file store.

use crate::db::{FromRow, Row};
use crate::{Db, Tx};
use synapse_core::chat::File;
use synapse_core::{FileId, MessageId, Result, Timestamp};

impl FromRow for File {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { id: row.take()?, name: row.take()?, content_type: row.take()?, size: row.take()? })
    }
}

pub(super) fn of_messages(db: &Db, ids: &[MessageId]) -> Result<Vec<(MessageId, File)>> {
    let sql = "SELECT message_id, id, name, content_type, size FROM files WHERE message_id IN rarray(?1) ORDER BY +id";
    db.all(sql, &[&ids])
}

/// The file, its message and its object's key.
pub fn find(db: &Db, id: FileId) -> Result<Option<(File, MessageId, String)>> {
    db.maybe("SELECT id, name, content_type, size, message_id, object_key FROM files WHERE id = ?1", &[&id])
}

/// Records an object before it is written, so that it is removed if no message ever holds it.
pub fn expect_object(db: &Db, object_key: &str, remove_at: Timestamp) -> Result<()> {
    db.run("INSERT INTO loose_objects (object_key, remove_at) VALUES (?1, ?2)", &[&object_key, &remove_at])
}

/// Returns the file with its id.
pub fn attach(tx: &Tx, message: MessageId, file: &File, object_key: &str) -> Result<File> {
    forget_object(tx, object_key)?;
    let id = tx.insert(
        "INSERT INTO files (message_id, name, content_type, size, object_key) VALUES (?1, ?2, ?3, ?4, ?5)",
        &[&message, &file.name, &file.content_type, &file.size, &object_key],
    )?;
    Ok(File { id: FileId(id), ..file.clone() })
}

pub(super) fn detach_all(tx: &Tx, message: MessageId) -> Result<()> {
    tx.run(
        "INSERT INTO loose_objects (object_key, remove_at) SELECT object_key, 0 FROM files WHERE message_id = ?1",
        &[&message],
    )?;
    tx.run("DELETE FROM files WHERE message_id = ?1", &[&message])
}

/// Brings an object's removal forward, unless a message holds it by now.
pub fn give_up_object(db: &Db, object_key: &str) -> Result<()> {
    db.run("UPDATE loose_objects SET remove_at = 0 WHERE object_key = ?1", &[&object_key])
}

pub fn objects_to_remove(db: &Db, now: Timestamp) -> Result<Vec<String>> {
    db.all("SELECT object_key FROM loose_objects WHERE remove_at <= ?1", &[&now])
}

pub fn forget_object(db: &Db, object_key: &str) -> Result<()> {
    db.run("DELETE FROM loose_objects WHERE object_key = ?1", &[&object_key])
}

/// Every file, with its object's key.
pub fn all(db: &Db) -> Result<Vec<(File, String)>> {
    db.all("SELECT id, name, content_type, size, object_key FROM files ORDER BY id", &[])
}
