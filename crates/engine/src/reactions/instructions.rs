//! The reaction and routing documents.

use crate::AsPerson;
use synapse_core::reaction::{Document, Instructions, NewInstructions, Rules, Versions};
use synapse_core::{Error, Paging, Result, chat};
use synapse_store::reactions::instructions;

impl AsPerson {
    pub fn instructions(&self, doc: Document) -> Instructions {
        self.space.workspace().instructions(doc).clone()
    }

    pub async fn versions(&self, doc: Document, paging: Paging) -> Result<Versions> {
        let mut versions =
            self.read(move |db, caller| instructions::versions(db, caller.space.id, doc, paging)).await?;
        Ok(Versions { page: paging.cut(&mut versions), versions })
    }

    /// Saves an earlier version's content as a new version.
    pub async fn restore_version(&self, doc: Document, version: u32) -> Result<Instructions> {
        let earlier = self.read(move |db, caller| instructions::version(db, caller.space.id, doc, version)).await?;
        let earlier =
            earlier.ok_or_else(|| Error::not_found(format!("the {doc} document has no version {version}")))?;
        self.save_instructions(doc, NewInstructions { content: earlier.content }).await
    }

    pub async fn save_instructions(&self, doc: Document, new: NewInstructions) -> Result<Instructions> {
        chat::check_content_size(&new.content, &self.space.limits)?;
        if doc == Document::Routing {
            Rules::parse(&new.content)?;
        }
        self.change(move |tx, caller| {
            let version = tx.workspace().instructions(doc).version + 1;
            let saved = Instructions { doc, version, content: new.content.clone() };
            instructions::save(tx, &saved, &caller.member.name).map(|()| saved)
        })
        .await
    }
}
