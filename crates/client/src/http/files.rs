//! Files, which go up and come down as streams.

use super::{Call, Client};
use crate::{Draft, FileId, Message, MessageId, Result};
use bytes::Bytes;
use futures_util::{Stream, TryStream, TryStreamExt};
use reqwest::header::{CONTENT_TYPE, RANGE};
use reqwest::multipart::{Form, Part};
use std::path::Path;
use synapse_core::chat::{File, Files};
use synapse_core::json;

/// A file on its way to the hub. It can be read only once, so a request that carries one is not retried.
#[derive(Debug)]
pub struct Attachment(Part);

impl Attachment {
    /// A file on disk. Its type is guessed from its name.
    pub async fn open(path: impl AsRef<Path>) -> std::io::Result<Self> {
        if tokio::fs::metadata(&path).await?.is_dir() {
            return Err(std::io::ErrorKind::IsADirectory.into());
        }
        Part::file(path).await.map(Self)
    }

    /// Bytes that are in memory.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self(Part::stream(bytes.into()).file_name(name.into()))
    }

    /// Bytes that are sent as they are made.
    pub fn from_stream<S>(name: impl Into<String>, bytes: S) -> Self
    where
        S: TryStream<Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send + 'static,
        Bytes: From<S::Ok>,
    {
        Self(Part::stream(reqwest::Body::wrap_stream(bytes)).file_name(name.into()))
    }

    /// Sets its media type, such as `image/png`.
    pub fn with_content_type(self, content_type: &str) -> Result<Self> {
        Ok(Self(self.0.mime_str(content_type)?))
    }
}

/// A file on its way from the hub.
#[derive(Debug)]
pub struct Download(reqwest::Response);

impl Download {
    /// The media type that the hub serves it as.
    pub fn content_type(&self) -> Option<&str> {
        self.0.headers().get(CONTENT_TYPE)?.to_str().ok()
    }

    /// How many bytes will come.
    pub fn size(&self) -> Option<u64> {
        self.0.content_length()
    }

    /// The bytes, as they arrive.
    pub fn into_stream(self) -> impl Stream<Item = Result<Bytes>> + Send + Unpin {
        self.0.bytes_stream().err_into()
    }

    /// All the bytes, in memory.
    pub async fn bytes(self) -> Result<Bytes> {
        Ok(self.0.bytes().await?)
    }
}

impl Client {
    /// Sends a message as a person, so that its text and its files arrive together.
    pub async fn send_files(&self, draft: impl Into<Draft>, files: Vec<Attachment>) -> Result<Message> {
        self.post("/chat/send").multipart(form(draft.into(), files)).answer().await
    }

    /// Sends a message as a mind, so that its text and its files arrive together.
    pub async fn reply_files(&self, draft: impl Into<Draft>, files: Vec<Attachment>) -> Result<Message> {
        self.post("/chat/reply").multipart(form(draft.into(), files)).answer().await
    }

    /// Adds a file to the caller's message, which makes that unread again.
    pub async fn upload(&self, message: MessageId, file: Attachment) -> Result<File> {
        let form = Form::new().text("message_id", message.to_string()).part("file", file.0);
        self.post("/chat/upload").multipart(form).answer().await
    }

    /// The files of a message.
    pub async fn files(&self, message: MessageId) -> Result<Vec<File>> {
        Ok(self.get(&format!("/chat/files/{message}")).answer::<Files>().await?.files)
    }

    /// The bytes of a file.
    pub async fn download(&self, file: FileId) -> Result<Download> {
        self.get(&format!("/chat/file/{file}")).response().await.map(Download)
    }

    /// The bytes of a file from `offset` on, to continue a download that broke off.
    pub async fn download_from(&self, file: FileId, offset: u64) -> Result<Download> {
        self.get(&format!("/chat/file/{file}")).header(RANGE, format!("bytes={offset}-")).response().await.map(Download)
    }
}

fn form(draft: Draft, files: Vec<Attachment>) -> Form {
    let fields = [
        ("content", Some(draft.content)),
        ("target", draft.target),
        ("thread_id", draft.thread_id.map(|id| id.to_string())),
        ("reply_to_id", draft.reply_to_id.map(|id| id.to_string())),
        ("metadata", draft.metadata.as_ref().map(json::write)),
    ];
    let texts = fields.into_iter().filter_map(|(name, text)| Some((name, Part::text(text?))));
    let files = files.into_iter().map(|file| ("file", file.0));
    texts.chain(files).fold(Form::new(), |form, (name, part)| form.part(name, part))
}
