//! The reaction and routing documents.

use crate::AsPerson;
use synapse_core::reaction::{Document, Instructions, NewInstructions, Rules};
use synapse_core::{Result, chat};
use synapse_store::reactions::instructions;

impl AsPerson {
    pub fn instructions(&self, doc: Document) -> Instructions {
        self.space.workspace().instructions(doc).clone()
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
