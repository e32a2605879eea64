//! Starting, describing itself and stopping.

use crate::support::*;
use std::os::unix::fs::PermissionsExt;
use tokio::io::{AsyncBufReadExt, BufReader};

/// Why a hub would not start on this site.
async fn complaint(site: &Site) -> String {
    let output = site.run("serve --listen 127.0.0.1:0").await;
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && !complaint.contains("panicked"), "{complaint}");
    complaint
}

#[tokio::test]
async fn the_first_start_prints_a_link_with_a_working_set_up_code() {
    let site = Site::new("").await;
    let mut hub = site.command("serve --listen 127.0.0.1:0").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(hub.stdout.take().unwrap()).lines();
    let link = loop {
        let line = soon(lines.next_line()).await.unwrap().unwrap();
        if let Some(link) = line.split_whitespace().find(|word| word.starts_with("http") && word.contains('=')) {
            break url::Url::parse(link).unwrap();
        }
    };
    let stranger = Client::new(&link.origin().ascii_serialization()).unwrap();
    stranger.register(&account("owner", link.as_str().rsplit('=').next())).await.unwrap();
}

#[tokio::test]
async fn health_and_the_guides_need_no_credential() {
    let hub = Hub::start().await;
    hub.stranger.health().await.unwrap();
    let guide = hub.request(&hub.stranger, "GET /llms.txt").send().await.unwrap().text().await.unwrap();
    assert!(guide.contains("/chat/poll") && guide.contains("/chat/reply"));
}

#[tokio::test]
async fn the_web_app_comes_under_a_strict_policy_and_compressed_if_asked() {
    let hub = Hub::start().await;
    let raw = reqwest::Client::builder().no_proxy().no_gzip().build().unwrap();
    let fetch = |accepted| raw.get(&hub.url).header("accept-encoding", accepted).send();
    let (plain, gzipped) = (fetch("gzip;q=0").await.unwrap(), fetch("br, gzip").await.unwrap());
    assert!(!plain.headers()["content-security-policy"].to_str().unwrap().contains("unsafe"));
    assert_eq!(gzipped.headers()["content-encoding"], "gzip");
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&*gzipped.bytes().await.unwrap())).unwrap();
    assert_eq!(unpacked, plain.text().await.unwrap());
}

#[tokio::test]
async fn every_documented_route_exists_and_wants_a_credential() {
    let hub = Hub::start().await;
    let open = ["/health", "/ready", "/openapi.json", "/llms.txt", "/register", "/login", "/hooks/"];
    for route in hub.routes("1").await.iter().filter(|route| !open.iter().any(|path| route.contains(path))) {
        for caller in [&hub.stranger, &hub.stranger.with_token("made-up")] {
            assert_eq!(hub.request(caller, route).problem().await.status, 401, "{route}");
        }
    }
}

#[tokio::test]
async fn an_unknown_setting_is_named() {
    for settings in ["setup_cdoe = 'x'", "[limits]\nsetup_cdoe = 1"] {
        assert!(complaint(&Site::new(settings).await).await.contains("setup_cdoe"));
    }
}

#[tokio::test]
async fn a_second_hub_on_one_folder_refuses_to_start() {
    let hub = Hub::start().await;
    assert!(complaint(&hub.site).await.contains("another"));
    hub.owner.send("still serving").await.unwrap();
}

#[tokio::test]
async fn a_hub_older_than_its_data_refuses_to_start() {
    let mut hub = Hub::start().await;
    hub.stop("TERM").await;
    hub.site.database.execute("INSERT INTO migrations (version) VALUES (9999)").await;
    assert!(complaint(&hub.site).await.contains("newer"));
}

#[tokio::test]
async fn the_data_folder_is_private_and_neither_it_nor_the_log_holds_a_credential() {
    let mut hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    hub.joining_as("deployer", &mind).connect().await.unwrap().0.send("hello", "people").await.unwrap();
    hub.guest("visitor").await.0.send("hello", "people").await.unwrap();
    hub.stop("TERM").await;

    assert_eq!(hub.site.path("data").metadata().unwrap().permissions().mode() & 0o077, 0);
    let files = hub.site.path("data").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.is_file()).chain([hub.site.path("hub.log")]) {
        let written = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        for secret in [PASSWORD, &hub.bus_token, mind.token().unwrap(), hub.owner.token().unwrap()] {
            assert!(!written.contains(secret), "{file:?} holds {secret}");
        }
    }
}

#[tokio::test]
async fn a_clean_shutdown_answers_waiting_polls_and_closes_sockets() {
    let mut hub = Hub::start().await;
    let (mind, (guest, _inbox)) = (hub.mind("deployer").await, hub.guest("visitor").await);
    let poll = tokio::spawn(async move { mind.poll_with(&query("wait=300")).await });
    hub.hears_its_mind().await;

    assert!(hub.stop("TERM").await.success());
    assert!(poll.await.unwrap().unwrap().messages.is_empty());
    assert_eq!(close_of(guest.closed().await), Close::SHUTTING_DOWN);
}

#[tokio::test]
async fn a_connection_outlasts_a_request_that_is_refused_before_its_body_comes() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let hub = Hub::start().await;
    let mut socket = tokio::net::TcpStream::connect(hub.address()).await.unwrap();
    socket.write_all(b"POST /chat/send HTTP/1.1\r\nHost: hub\r\nContent-Length: 2\r\n\r\n").await.unwrap();
    soon(socket.readable()).await.unwrap();
    socket.write_all(b"{}GET /health HTTP/1.1\r\nHost: hub\r\nConnection: close\r\n\r\n").await.unwrap();
    let mut answers = String::new();
    soon(socket.read_to_string(&mut answers)).await.unwrap();
    assert!(answers.starts_with("HTTP/1.1 401") && answers.contains("HTTP/1.1 200"), "{answers}");
}
