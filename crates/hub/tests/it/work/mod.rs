mod board;
mod claims;
mod log;
mod properties;
mod repeats;
mod tasks;
mod waits;

use crate::support::*;

const SHORT_LEASES: &str = "limits.shortest_lease_seconds = 0";

/// A request about one task, with more `fields`.
fn on(task_id: &str, verb: &str, mut fields: Value) -> Value {
    (fields["type"], fields["task_id"]) = (json!(verb), json!(task_id));
    fields
}

fn claim(task_id: &str, path: &str) -> Value {
    on(task_id, "claim", json!({"paths": [path]}))
}

fn release(task_id: &str) -> Value {
    on(task_id, "release", json!({}))
}

async fn active_claims(asker: &mut Socket) -> Vec<Value> {
    list(&asker.ask(json!({"type": "state_request"})).await["snapshot"]["active_claims"])
}

async fn board(asker: &mut Socket) -> Value {
    asker.ask(json!({"type": "board_request"})).await["board"].take()
}

/// All of `GET /log`, page by page.
async fn whole_log(hub: &Hub) -> Vec<Value> {
    let mut entries = Vec::new();
    loop {
        let page = hub.request(&hub.owner, &format!("GET /log?limit=50&since={}", entries.len())).expect(200).await;
        entries.extend(list(&page["entries"]));
        if page["has_more"] == false {
            return entries;
        }
    }
}
