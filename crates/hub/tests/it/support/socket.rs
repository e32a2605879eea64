use super::{Hub, soon};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use synapse_client::{Chat, Close, Error, Inbound, Inbox};
use tokio::net::TcpStream;
use tokio_websockets::{ClientBuilder, MaybeTlsStream, Message, WebSocketStream};

/// A connection to the bus with no SDK in between, for exact frames and for wrong ones.
pub struct Socket {
    name: String,
    wire: WebSocketStream<MaybeTlsStream<TcpStream>>,
}

impl Socket {
    pub async fn open(hub: &Hub, name: &str) -> Self {
        let (wire, _) = ClientBuilder::new().uri(&format!("ws://{}/", hub.address())).unwrap().connect().await.unwrap();
        Self { name: name.into(), wire }
    }

    pub async fn send_text(&mut self, text: impl Into<String>) {
        soon(self.wire.send(Message::text(text.into()))).await.unwrap();
    }

    /// By default, the frame is a chat from this name.
    pub async fn send(&mut self, mut frame: Value) {
        let fields = frame.as_object_mut().unwrap();
        fields.entry("type").or_insert(json!("chat"));
        fields.entry("sender").or_insert(json!(self.name));
        self.send_text(frame.to_string()).await;
    }

    /// The next frame other than news of presence, or why the connection ended.
    pub async fn receive(&mut self) -> Result<Value, Error> {
        loop {
            let frame = self.receive_any().await?;
            if frame["type"] != "presence_update" {
                return Ok(frame);
            }
        }
    }

    async fn receive_any(&mut self) -> Result<Value, Error> {
        loop {
            let message = soon(self.wire.next()).await.ok_or(Error::Left)??;
            if let Some((code, reason)) = message.as_close() {
                return Err(Error::Closed { code: code.into(), reason: reason.into() });
            }
            if let Some(text) = message.as_text() {
                return Ok(serde_json::from_str(text)?);
            }
        }
    }

    pub async fn next(&mut self) -> Value {
        self.receive().await.unwrap()
    }

    /// Skips to the next frame of this type.
    pub async fn next_of(&mut self, kind: &str) -> Value {
        loop {
            let frame = self.receive_any().await.unwrap();
            if frame["type"] == kind {
                return frame;
            }
        }
    }

    /// Skips to the news that `name` has left, after which mail to it waits.
    pub async fn sees_leave(&mut self, name: &str) {
        while let update = self.next_of("presence_update").await
            && (update["event"] != "left" || update["agent"] != name)
        {}
    }

    /// All that comes before the answer to one more request. The hub answers in order.
    pub async fn drain(&mut self) -> Vec<Value> {
        self.send(json!({"type": "who_request"})).await;
        let mut frames = Vec::new();
        while let frame = self.next().await
            && frame["type"] != "who_snapshot"
        {
            frames.push(frame);
        }
        frames
    }

    /// The last frame that a request brings. What had come before it is skipped.
    pub async fn ask(&mut self, request: Value) -> Value {
        self.drain().await;
        self.send(request).await;
        self.drain().await.pop().expect("the request got no answer")
    }

    /// Skips to the end of the connection.
    pub async fn closed(&mut self) -> Error {
        loop {
            if let Err(end) = self.receive().await {
                return end;
            }
        }
    }
}

/// The hub's reason for ending a connection.
#[track_caller]
pub fn close_of(end: Error) -> Close {
    let Error::Closed { code, reason } = end else { panic!("expected a close frame, got {end:?}") };
    Close { code, reason: reason.leak() }
}

pub async fn next_chat(inbox: &mut Inbox) -> Chat {
    loop {
        if let Inbound::Chat(chat) = soon(inbox.recv()).await.expect("the connection ended") {
            return *chat;
        }
    }
}
