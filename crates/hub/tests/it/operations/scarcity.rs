//! A disk that is full, senders that stall, and what a crash leaves behind.

use crate::support::*;
use futures_util::{StreamExt, stream};
use std::{fs, io};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// Sends the head of a request, and the `start` of its body.
async fn begin(hub: &Hub, path: &str, length: usize, start: &[u8]) -> TcpStream {
    let mut socket = TcpStream::connect(hub.address()).await.unwrap();
    let head = format!("POST {path} HTTP/1.1\r\nHost: hub\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    // The hub may have refused it halfway.
    _ = socket.write_all(&[head.as_bytes(), start].concat()).await;
    socket
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_refuses_writes_serves_reads_and_is_got_over_without_a_restart() {
    let site = Site::new("").await;
    // It is the hub's own disk that fills, so it stores in SQLite.
    fs::write(site.path("hub.toml"), "").unwrap();
    let hub = Hub::on(site).await;
    let limit_files_to = |bytes| {
        rlimit::prlimit(hub.pid as i32, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None).unwrap()
    };
    let mind = hub.mind("deployer").await;
    hub.owner.send("before").await.unwrap();
    assert_eq!(history(&hub.owner, "q=before").await, ["before"]);

    limit_files_to(0);
    let refused = hub.request(&hub.owner, "POST /chat/send").json(&json!({"content": "refused"})).problem().await;
    assert_eq!(refused.status, 503);
    for view in ["", "q=before"] {
        assert_eq!(history(&hub.owner, view).await, ["before"]);
    }
    assert_eq!(mind.unread().await.unwrap(), 1);
    hub.stranger.login("owner@example.org", PASSWORD).await.unwrap();

    limit_files_to(rlimit::INFINITY);
    hub.owner.send("after").await.unwrap();
    assert_eq!(polled(&mind).await, ["before", "after"]);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn a_body_that_stalls_or_trickles_is_cut_off() {
    let hub = Hub::with("[limits]\nbody_pause_seconds = 0.3").await;
    for is_trickling in [false, true] {
        let (mut incoming, mut outgoing) = begin(&hub, "/login", 100_000, b"{").await.into_split();
        let trickle = eventually(async || {
            _ = outgoing.write(if is_trickling { b" " } else { b"" }).await;
            None::<()>
        });
        let mut answer = [0; 1024];
        let length = tokio::select! { () = trickle => 0, read = incoming.read(&mut answer) => read.unwrap() };
        let answer = String::from_utf8_lossy(&answer[..length]);
        assert!(answer.starts_with("HTTP/1.1 400") && answer.contains("body_pause_seconds"), "{answer}");
    }
}

#[tokio::test]
async fn large_bodies_share_a_bounded_memory_and_hold_up_no_small_one() {
    let hub = Hub::start().await;
    let (start, mut stalled) = (vec![b' '; 24 << 20], Vec::new());
    for _ in 0..12 {
        stalled.push(begin(&hub, "/hooks/1/any", start.len() + 1, &start).await);
    }
    let answers = stalled.iter_mut().map(|socket| Box::pin(async { socket.read(&mut [0; 64]).await }));
    _ = soon(futures_util::future::select_all(answers)).await;
    hub.owner.send("small").await.unwrap();

    drop(stalled);
    eventually(async || hub.owner.send("large ".repeat(100_000)).await.ok()).await;
}

#[tokio::test]
async fn an_upload_that_a_crash_cut_short_leaves_nothing() {
    let mut hub = Hub::start().await;
    let folder = hub.site.path("data/files/1");
    let stored = || fs::read_dir(&folder).map_or(0, Iterator::count);
    let endless = stream::iter([io::Result::Ok(bytes::Bytes::from(vec![0; 12 << 20]))]).chain(stream::pending());
    let owner = hub.owner.clone();
    tokio::spawn(async move { owner.send_files("", vec![Attachment::from_stream("endless", endless)]).await });
    eventually(async || (stored() == 1).then_some(())).await;

    hub.stop("KILL").await;
    hub.site.database.execute("UPDATE loose_objects SET remove_at = remove_at - 86400000").await;
    hub.resume().await;
    eventually(async || (stored() == 0).then_some(())).await;
}
