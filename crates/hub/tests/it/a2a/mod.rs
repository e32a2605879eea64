//! Minds and profiles as A2A agents.

mod minds;
mod profiles;

use crate::support::*;

/// One agent, from the side of one caller.
struct Remote {
    url: String,
    token: String,
}

impl Remote {
    fn new(caller: &Client, agent: &str) -> Self {
        Self { url: format!("{}a2a/{agent}", caller.url()), token: caller.token().unwrap().into() }
    }

    fn post(&self) -> reqwest::RequestBuilder {
        reqwest::Client::builder().no_proxy().build().unwrap().post(&self.url).bearer_auth(&self.token)
    }

    fn request(&self, method: &str, params: Value) -> reqwest::RequestBuilder {
        self.post().json(&json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}))
    }

    async fn call(&self, method: &str, params: Value) -> Value {
        let mut response = soon(self.request(method, params).expect(200)).await;
        assert!(response["id"] == 7 && response["error"].is_null(), "{response}");
        response["result"].take()
    }

    async fn error(&self, method: &str, params: Value) -> Value {
        soon(self.request(method, params).expect(200)).await["error"]["code"].take()
    }

    /// The task, without waiting for its end.
    async fn give(&self, mut params: Value) -> Value {
        params["configuration"] = json!({"returnImmediately": true});
        self.call("SendMessage", params).await["task"].take()
    }

    async fn get(&self, task: &Value) -> Value {
        self.call("GetTask", json!({"id": task["id"]})).await
    }

    async fn stream(&self, method: &str, params: Value) -> Events {
        Events { response: self.request(method, params).send().await.unwrap(), unread: Vec::new() }
    }
}

struct Events {
    response: reqwest::Response,
    unread: Vec<u8>,
}

impl Events {
    async fn next(&mut self) -> Option<Value> {
        loop {
            let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') else {
                self.unread.extend(soon(self.response.chunk()).await.unwrap()?);
                continue;
            };
            if let Some(data) = Vec::from_iter(self.unread.drain(..=end)).strip_prefix(b"data:") {
                return Some(serde_json::from_slice(data).unwrap());
            }
        }
    }

    /// The next event in short: a state, or a piece of the answer after `=` (it begins) or `+` (it goes on).
    async fn brief(&mut self) -> Option<String> {
        let event = self.next().await?["result"].take();
        Some(match (event.get("artifactUpdate"), event.get("task").or(event.get("statusUpdate"))) {
            (Some(piece), _) => {
                let text = piece["artifact"]["parts"][0]["text"].as_str().unwrap();
                format!("{}{text}", if piece["append"] == true { '+' } else { '=' })
            }
            (None, task) => state(task.unwrap()).into(),
        })
    }

    async fn expect(&mut self, briefs: &[&str]) {
        for &expected in briefs {
            assert_eq!(self.brief().await.as_deref(), Some(expected));
        }
    }
}

fn saying(text: &str) -> Value {
    let id = rand::random::<u64>().to_string();
    json!({"message": {"messageId": id, "role": "ROLE_USER", "parts": [{"text": text}]}})
}

fn following(task: &Value, text: &str) -> Value {
    let mut params = saying(text);
    params["message"]["contextId"] = task["contextId"].clone();
    params
}

fn state(task: &Value) -> &str {
    task["status"]["state"].as_str().unwrap().trim_start_matches("TASK_STATE_")
}

fn answer(task: &Value) -> &Value {
    &task["artifacts"][0]["parts"][0]["text"]
}

fn request_of(task: &Value) -> MessageId {
    task["id"].as_str().unwrap().parse().unwrap()
}

#[tokio::test]
async fn a_card_needs_a_credential_of_its_own_workspace() {
    let hub = Hub::with("public_url = 'https://hub.example.org/'\nopen_registration = true").await;
    hub.mind("shop/api").await;
    let card = |caller, name| hub.request(caller, &format!("GET /a2a/{name}/.well-known/agent-card.json"));
    let shown = card(&hub.owner, "Shop/API").expect(200).await;
    assert_eq!(shown["supportedInterfaces"][0]["url"], "https://hub.example.org/a2a/shop%2Fapi");
    assert_eq!(hub.request(&hub.owner, "GET /a2a/shop%2Fapi").expect(200).await, shown);

    assert_eq!(card(&hub.stranger, "shop/api").problem().await.status, 401);
    let outsider = hub.register("outsider", None).await;
    assert_eq!(card(&outsider, "shop/api").problem().await.status, 404);
    // A person is no agent, and this hub has no model.
    for name in ["owner", "assistant"] {
        assert_eq!(card(&hub.owner, name).problem().await.status, 404);
    }
}

#[tokio::test]
async fn bad_requests_get_the_protocols_errors_and_store_nothing() {
    let hub = Hub::start().await;
    hub.mind("api").await;
    let api = Remote::new(&hub.owner, "api");
    for (method, params, code) in [
        ("message/send", saying("Hello"), -32601),
        ("SendMessage", json!({}), -32602),
        ("SendMessage", saying(" "), -32602),
        ("GetTask", json!({"id": "no-such"}), -32001),
        ("CancelTask", json!({"id": "99"}), -32001),
        ("CreateTaskPushNotificationConfig", json!({}), -32003),
        ("ListTasks", json!({}), -32004),
    ] {
        assert_eq!(api.error(method, params).await, code, "{method}");
    }
    assert_eq!(api.post().body("{").expect(200).await["error"]["code"], -32700);
    let old = api.request("SendMessage", saying("Hello")).header("a2a-version", "0.3");
    assert_eq!(old.expect(200).await["error"]["code"], -32009);
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}
