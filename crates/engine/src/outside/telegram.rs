//! Telegram's Bot API. The token is a part of every URL.

use super::api::{Api, CALL_LASTS};
use super::{Failure, retry_after};
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use reqwest::multipart::{Form, Part};
use reqwest::{Body, RequestBuilder};
use serde_json::{Value, json};
use std::time::Duration;
use synapse_core::{chat::File, seconds};

/// Enough for the largest file at 1 Mbit/s.
const TRANSFER_LASTS: Duration = Duration::from_secs(10 * 60);

pub(crate) struct Telegram(pub(super) Api);

impl Telegram {
    /// The call's `result`. A long poll is given its `timeout` on top of the usual time.
    pub async fn call(&self, token: &str, method: &str, body: &Value) -> Result<Value, Failure> {
        let lasts = CALL_LASTS + seconds(body["timeout"].as_f64().unwrap_or_default());
        self.send(token, self.0.post([&*format!("bot{token}"), method], body).timeout(lasts)).await
    }

    /// The `bytes` take the place of the body's `document`.
    pub async fn send_document(
        &self,
        token: &str,
        body: &Value,
        file: &File,
        bytes: impl Stream<Item = synapse_core::Result<Bytes>> + Send + 'static,
    ) -> Result<(), Failure> {
        let fields = body.as_object().into_iter().flatten().filter(|(name, _)| *name != "document");
        let form = fields.fold(Form::new(), |form, (name, value)| {
            form.text(name.clone(), value.as_str().map_or_else(|| value.to_string(), Into::into))
        });
        let document = Part::stream_with_length(Body::wrap_stream(bytes), file.size).file_name(file.name.clone());
        let request = self.0.client.post(self.0.url([&*format!("bot{token}"), "sendDocument"]));
        self.send(token, request.timeout(TRANSFER_LASTS).multipart(form.part("document", document))).await.map(drop)
    }

    async fn send(&self, token: &str, request: RequestBuilder) -> Result<Value, Failure> {
        let mut answer = self.0.send(request).await?;
        if answer.body["ok"] == true {
            return Ok(answer.body["result"].take());
        }
        let (failure, asked) = (answer.failure("description", token), &answer.body["parameters"]["retry_after"]);
        Err(Failure { retry_after: asked.as_f64().map(seconds).or(failure.retry_after), ..failure })
    }

    pub async fn download(
        &self,
        token: &str,
        file_id: &str,
    ) -> Result<impl Stream<Item = Result<Bytes, Failure>> + use<>, Failure> {
        let (file, name) = (self.call(token, "getFile", &json!({"file_id": file_id})).await?, self.0.name);
        let (bot, path) = (format!("bot{token}"), file["file_path"].as_str().unwrap_or_default());
        let request = self.0.client.get(self.0.url(["file", &bot].into_iter().chain(path.split('/'))));
        let response =
            request.timeout(TRANSFER_LASTS).send().await.map_err(|error| Failure::unanswered(name, &error))?;
        if !response.status().is_success() {
            return Err(Failure::refused(name, response.status(), "", retry_after(response.headers())));
        }
        Ok(response.bytes_stream().map_err(move |error| Failure::unanswered(name, &error)))
    }
}
