//! What an author can do to a message after sending it.

use super::deliver::mentions;
use super::party::present;
use super::{Upload, files::check_count, questions};
use crate::{Caller, outbox, signal::Signal};
use synapse_core::bus::Notice;
use synapse_core::chat::{self, Edit, Entry, File, Message, Reader, ThreadKind};
use synapse_core::{Error, MessageId, Result};
use synapse_store::chat::{deliveries, files, messages, threads};
use synapse_store::{Db, Tx};

impl Caller {
    pub async fn edit(&self, id: MessageId, edit: Edit) -> Result<Message> {
        self.write(move |tx, caller| {
            let (workspace, before) = (tx.workspace(), caller.own_message(tx, id)?);
            chat::check_content(&edit.content, !before.message.files.is_empty(), &caller.space.limits)?;
            questions::check_editable(tx, &before.message)?;
            let mut after = before.clone();
            if edit.content != before.message.content {
                let readers = match before.thread_kind {
                    ThreadKind::Main => before.addresses.clone(),
                    _ => threads::members(tx, before.message.thread_id)?,
                };
                after.mentions = mentions(&workspace, &edit.content, |member| before.audience.shows(member, &readers));
                (after.message.content, after.message.edited_at) = (edit.content.clone(), Some(tx.now));
                messages::rewrite(tx, &before, &after)?;
                caller.announce_change(tx, &after)?;
            }
            Ok(present(tx, &caller.party().reader(tx, &workspace)?, vec![after])?.remove(0))
        })
        .await
    }

    pub async fn attach(&self, id: MessageId, upload: Upload) -> Result<File> {
        self.write(move |tx, caller| {
            let mut entry = caller.own_message(tx, id)?;
            check_count(entry.message.files.len() + 1, &caller.space.limits)?;
            let file = files::attach(tx, id, &upload.file, &upload.key)?;
            entry.message.files.push(file.clone());
            caller.announce_change(tx, &entry).map(|()| file)
        })
        .await
    }

    pub async fn delete(&self, id: MessageId) -> Result<()> {
        self.write(move |tx, caller| {
            let entry = caller.own_message(tx, id)?;
            caller.space.emit(tx, Signal::ToWatchers(Notice::MessageDeleted { message_id: id }));
            if entry.message.is_question() {
                questions::close(tx, &caller.space, id, None)?;
            }
            outbox::withdraw(tx, &caller.space, id)?;
            messages::delete(tx, &entry)
        })
        .await
    }

    pub(super) fn own_message(&self, db: &Db, id: MessageId) -> Result<Entry> {
        let entry = self.party().message(db, &self.space.workspace(), id)?;
        match entry.message.is_from(&self.member.name) {
            true => Ok(entry),
            false => Err(Error::forbidden(format!("the message {id} is not yours"))),
        }
    }

    /// Makes the message unread again, under the same id.
    fn announce_change(&self, tx: &mut Tx, entry: &Entry) -> Result<()> {
        let reopened = deliveries::reopen(tx, entry)?.iter().map(|member| member.id).collect();
        let message = present(tx, &Reader::person(tx.id(), ""), vec![entry.clone()])?.remove(0);
        self.space.emit(tx, Signal::Ring(reopened));
        self.space.emit(tx, Signal::ToWatchers(Notice::MessageUpdate { message: Box::new(message) }));
        Ok(())
    }
}
