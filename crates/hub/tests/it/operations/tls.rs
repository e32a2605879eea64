use crate::support::*;
use futures_util::{SinkExt, StreamExt};
use rustls::{ClientConfig, RootCertStore, crypto::aws_lc_rs};
use std::{fs, io, sync::Arc};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, client::TlsStream};

const SETTINGS: &str = "\npublic_url = 'https://localhost'\n[tls]\ncertificate = 'chain.pem'\nkey = 'key.pem'";

/// Writes a new certificate and key. The connector trusts no other.
fn issue(site: &Site) -> TlsConnector {
    let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    fs::write(site.path("chain.pem"), format!("\u{FEFF}{}", issued.cert.pem().replace('\n', "\r\n"))).unwrap();
    fs::write(site.path("key.pem"), issued.signing_key.serialize_pem()).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(issued.cert.der().clone()).unwrap();
    let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
    Arc::new(config.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth())
        .into()
}

async fn connect(hub: &Hub, tls: &TlsConnector) -> io::Result<TlsStream<TcpStream>> {
    tls.connect("localhost".try_into().unwrap(), TcpStream::connect(hub.address()).await?).await
}

#[tokio::test]
async fn http_and_the_bus_run_over_tls_and_a_renewal_needs_no_restart() {
    let mut hub = Hub::start().await;
    hub.stop("TERM").await;
    fs::write(hub.site.path("hub.toml"), hub.site.database.setting() + SETTINGS).unwrap();
    let tls = issue(&hub.site);
    hub.resume().await;
    assert!(hub.request(&hub.stranger, "GET /health").send().await.is_err());

    let join = async |name: &str| {
        let upgrade = tokio_websockets::ClientBuilder::new().uri("wss://localhost/").unwrap();
        let (mut socket, _) = upgrade.connect_on(connect(&hub, &tls).await.unwrap()).await.unwrap();
        let hello = json!({"type": "heartbeat", "sender": name, "token": hub.bus_token});
        socket.send(tokio_websockets::Message::text(hello.to_string())).await.unwrap();
        assert!(soon(socket.next()).await.unwrap().unwrap().as_text().unwrap().contains("welcome"));
        socket
    };
    let (mut sender, mut reader) = (join("sender").await, join("reader").await);

    let renewed = issue(&hub.site);
    let (mut http, mut answer) = (eventually(async || connect(&hub, &renewed).await.ok()).await, String::new());
    http.write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").await.unwrap();
    soon(http.read_to_string(&mut answer)).await.unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");

    // Far more than TLS or a socket buffers.
    let long = "long ".repeat(180_000);
    let chat = json!({"type": "chat", "sender": "sender", "target": "reader", "payload": long});
    sender.send(tokio_websockets::Message::text(chat.to_string())).await.unwrap();
    while !soon(reader.next()).await.unwrap().unwrap().as_text().is_some_and(|frame| frame.contains(&long)) {}
}

#[tokio::test]
async fn a_wrong_file_is_named() {
    let site = Site::new(SETTINGS).await;
    let complaint = async || site.fails("serve --listen 127.0.0.1:0").await;
    assert!(complaint().await.contains("cannot read chain.pem"));
    issue(&site);
    let old_key = fs::read(site.path("key.pem")).unwrap();
    issue(&site);
    fs::write(site.path("key.pem"), old_key).unwrap();
    assert!(complaint().await.contains("not the key of"));
    fs::write(site.path("key.pem"), "").unwrap();
    assert!(complaint().await.contains("key.pem holds no"));
}
