//! What to paste into each service, so that it delivers to a new source.

use super::output;
use synapse_client::reaction::{IssuedSource, SourceKind};

pub fn of(IssuedSource { source, secret }: &IssuedSource, hub_url: &str) -> String {
    let (name, url) = (&source.name, format!("{hub_url}{}", source.path));
    let bearer = output::quoted(&format!("Authorization: Bearer {secret}")).into_owned();
    let steps = match source.kind {
        SourceKind::Generic => format!("Post JSON, a form or text:\n\n  curl -H {bearer} {url} -d 'Hello'"),
        SourceKind::Telegram if source.polling => {
            return format!("Added {name}. The hub fetches the bot's updates, so write to the bot now.");
        }
        SourceKind::Telegram => format!(
            "With the bot's token in BOT_TOKEN, tell Telegram where to deliver:\n\n  \
             curl \"https://api.telegram.org/bot$BOT_TOKEN/setWebhook\" \\\n    \
             --data-urlencode url={url} -d 'allowed_updates=[]' -d secret_token={secret}"
        ),
        SourceKind::Github => format!(
            "In the repository, open Settings > Webhooks > Add webhook:\n\n  \
             Payload URL   {url}\n  \
             Content type  application/json\n  \
             Secret        {secret}\n  \
             Events        Issues, Issue comments, Pull request review comments"
        ),
        SourceKind::Slack => format!(
            "In the app's settings, open Event Subscriptions:\n\n  \
             Request URL  {url}\n  \
             Bot events   app_mention, message.im, message.channels\n\n\
             Under OAuth & Permissions, add the scope chat:write, and install the app again."
        ),
        SourceKind::Alertmanager => format!(
            "Add this receiver to alertmanager.yml, and name it in a route:\n\n\
             receivers:\n  - name: synapse\n    webhook_configs:\n      - url: {url}\n        \
             http_config:\n          authorization:\n            credentials: {}",
            serde_json::Value::from(&**secret)
        ),
        SourceKind::Standard => format!("Give the sender:\n\n  Endpoint  {url}\n  Secret    {secret}"),
        SourceKind::Cloudevents => {
            format!("Give the sender:\n\n  Sink    {url}\n  Header  Authorization: Bearer {secret}")
        }
        SourceKind::Schedule => return format!("Added {name}. It fires by itself, so there is nothing to paste."),
    };
    let needs_the_internet = matches!(source.kind, SourceKind::Telegram | SourceKind::Github | SourceKind::Slack);
    let caveat = match needs_the_internet && !url.starts_with("https:") {
        true => {
            format!("\n\nThe service needs an HTTPS address that it can reach. Put the hub's public one for {hub_url}.")
        }
        false => String::new(),
    };
    format!("Added {name}. Its secret is not shown again.\n\n{steps}{caveat}")
}
