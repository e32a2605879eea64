//! Trying a source out, without anything being posted to its service.

use super::intake::Incoming;
use crate::AsPerson;
use crate::outside::Outside;
use serde_json::json;
use synapse_core::Result;
use synapse_core::reaction::{Source, SourceKind, Trial};
use synapse_core::sources::Parcel;

const TEXT: &str = "This is a test of the source. Answer in one line that it arrived.";

impl AsPerson {
    /// Asks the service about the source's token, and stores an event of the type `test`.
    pub async fn test_source(&self, name: String) -> Result<Trial> {
        let source = self.space.workspace().source_named(&name)?.clone();
        let (account, problem) = match account(&self.space.outside, &source).await {
            Ok(account) => (account, None),
            Err(problem) => (None, Some(problem)),
        };
        let event = Incoming::from(Parcel::new("test", json!({"text": TEXT})));
        let accepted = self.write(move |tx, caller| event.store(tx, &caller.space, source.id)).await?;
        Ok(Trial { event_id: accepted.event_id, account, problem })
    }
}

async fn account(outside: &Outside, source: &Source) -> Result<Option<String>, String> {
    let (Some(token), nothing) = (&source.reply_token, json!({})) else { return Ok(None) };
    let name = match source.kind {
        SourceKind::Telegram => {
            let call = async |method| outside.telegram.call(token, method, &nothing).await.map_err(|it| it.cause);
            let (mut bot, webhook) = (call("getMe").await?, call("getWebhookInfo").await?);
            match webhook["last_error_message"].as_str().filter(|_| webhook["pending_update_count"] != 0) {
                _ if source.polling => bot["username"].take(),
                _ if webhook["url"] == "" => return Err("the bot has no webhook; call setWebhook, or poll".into()),
                Some(cause) => return Err(format!("Telegram cannot deliver to the hub: {cause}")),
                None => bot["username"].take(),
            }
        }
        SourceKind::Slack => {
            outside.slack.call(token, "auth.test", &nothing).await.map_err(|it| it.cause)?["user"].take()
        }
        _ => return Ok(None),
    };
    Ok(name.as_str().map(Into::into))
}
