//! `synapse-hub mcp`.

use super::*;

impl Running {
    async fn tell(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.write(format!("{message}\n")).await;
    }

    async fn request(&mut self, method: &str, params: Value) -> Value {
        self.tell(json!({"id": 1, "method": method, "params": params})).await;
        self.json().await["result"].take()
    }

    /// Whether it failed, and its text.
    async fn use_tool(&mut self, name: &str) -> (bool, String) {
        let result = self.request("tools/call", json!({"name": name})).await;
        (result["isError"] == true, result["content"][0]["text"].as_str().unwrap().into())
    }
}

async fn serve(shell: &Shell) -> Running {
    let (mut server, client) = (shell.start("mcp"), json!({"name": "test", "version": "1"}));
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    assert_eq!(server.request("initialize", hello).await["serverInfo"]["name"], "synapse");
    server.tell(json!({"method": "notifications/initialized"})).await;
    server
}

#[tokio::test]
async fn it_starts_while_the_hub_is_down_and_works_once_that_is_back() {
    let mut hub = Hub::start().await;
    let shell = Shell::of(&hub.mind("api").await);
    hub.owner.send("Hold the release").await.unwrap();
    hub.stop("TERM").await;

    let mut server = serve(&shell).await;
    assert_eq!(server.request("tools/list", json!({})).await["tools"][0]["name"], "inbox");
    let (failed, advice) = server.use_tool("inbox").await;
    assert!(failed && advice.contains(&hub.url), "{advice}");

    hub.resume().await;
    let (failed, inbox) = server.use_tool("inbox").await;
    assert!(!failed && inbox.contains("Hold the release"), "{inbox}");
}

#[tokio::test]
async fn without_a_mind_key_a_call_fails_and_the_server_stays() {
    let hub = Hub::start().await;
    let keyless = Shell { variables: vec![("SYNAPSE_URL", hub.url.clone())], ..Shell::new() };
    for shell in [keyless, Shell::of(&hub.owner)] {
        let mut server = serve(&shell).await;
        let (failed, advice) = server.use_tool("who").await;
        assert!(failed && advice.contains("synapse-hub"), "{advice}");
        assert_eq!(server.request("ping", json!({})).await, json!({}));
    }
}

#[tokio::test]
async fn it_acts_as_the_seat_that_its_windows_hook_opened() {
    let hub = Hub::start().await;
    let shell = Shell::of(&hub.mind("api").await);
    let mut server = serve(&shell).await;
    assert!(server.use_tool("who").await.1.contains(r#""you":"api""#));

    let start = json!({"session_id": "one", "hook_event_name": "SessionStart", "cwd": shell.path("")});
    shell.pipe(&start.to_string(), "hook claude").await.output();
    assert!(server.use_tool("who").await.1.contains(r#""you":"api/1""#));
}
