//! Opening a socket, and reading frames from it.

use crate::{Error, Notice, Request, Result};
use futures_util::{SinkExt, Stream, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;
use synapse_core::bus::{PROTOCOL_VERSION, Registration};
use synapse_core::json;
use tokio::{net::TcpStream, time::Instant};
use tokio_websockets::{ClientBuilder, Connector, MaybeTlsStream, Message, WebSocketStream};
use url::Url;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The hub pings every 15 s, so this much silence means that the connection is dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Connects and registers, and returns the `hub_id`. A lease that the hub grants is kept in `registration`.
pub(super) async fn open(url: &Url, registration: &mut Registration) -> Result<(Socket, String)> {
    let opening = async {
        let mut socket = connect(url).await?;
        let hub_id = register(&mut socket, registration).await?;
        Ok((socket, hub_id))
    };
    tokio::time::timeout(HANDSHAKE_TIMEOUT, opening).await.map_err(|_| Error::transport("no welcome came in time"))?
}

/// `ClientBuilder::connect` tries only a name's first address, which for `localhost` is often the wrong one.
async fn connect(url: &Url) -> Result<Socket> {
    let builder = ClientBuilder::new().uri(url.as_str()).map_err(|error| Error::Invalid(error.to_string()))?;
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let port = url.port_or_known_default().unwrap_or_default();
    let tcp = TcpStream::connect((host, port)).await.map_err(Error::transport)?;
    tcp.set_nodelay(true).map_err(Error::transport)?;
    let connector = if url.scheme() == "wss" { Connector::new()? } else { Connector::Plain };
    Ok(builder.connect_on(connector.wrap(host, tcp).await?).await?.0)
}

async fn register(socket: &mut Socket, registration: &mut Registration) -> Result<String> {
    #[derive(Serialize)]
    struct Hello<'a> {
        #[serde(flatten)]
        request: Request,
        #[serde(flatten)]
        registration: &'a Registration,
        protocol_version: u32,
    }
    let hello = Hello { request: Request::Heartbeat, registration, protocol_version: PROTOCOL_VERSION };
    socket.send(Message::text(json::write(&hello))).await?;
    loop {
        let frame = next_frame(socket, &mut Instant::now()).await?;
        match Notice::deserialize(&frame) {
            Ok(Notice::Welcome { .. }) => return Ok(String::deserialize(&frame["hub_id"])?),
            Ok(Notice::LeaseGranted { owner_lease, .. }) => registration.owner_lease = Some(owner_lease),
            // A refusal is followed by a close, which has its code.
            _ => {}
        }
    }
}

/// The next JSON frame, or why the connection ended. It is safe to cancel.
pub(super) async fn next_frame(
    socket: &mut (impl Stream<Item = Result<Message, tokio_websockets::Error>> + Unpin),
    heard_at: &mut Instant,
) -> Result<Value> {
    loop {
        let next = tokio::time::timeout_at(*heard_at + LONGEST_SILENCE, socket.next()).await;
        let next = next.map_err(|_| Error::transport("the hub has gone silent"))?;
        let message = next.ok_or_else(|| Error::transport("the socket ended without a close frame"))??;
        *heard_at = Instant::now();
        if let Some((code, reason)) = message.as_close() {
            return Err(Error::Closed { code: code.into(), reason: reason.into() });
        }
        if let Some(text) = message.as_text() {
            return Ok(serde_json::from_str(text)?);
        }
    }
}
