//! Waiting for a task that another holds.

use super::*;

/// A guest that holds the task of its own name.
async fn holder(hub: &Hub, name: &str) -> Socket {
    let mut holder = hub.socket(name).await;
    holder.ask(claim(name, name)).await;
    holder
}

async fn wait(waiter: &mut Socket, task_id: &str) -> Value {
    waiter.ask(on(task_id, "wait_request", json!({}))).await
}

#[tokio::test]
async fn a_wait_is_for_a_task_that_someone_else_holds() {
    let hub = Hub::start().await;
    let (mut a, _b) = (holder(&hub, "a").await, holder(&hub, "b").await);

    assert_has(&wait(&mut a, "b").await, json!({"type": "wait_granted", "task_id": "b", "holder": "b"}));
    for task_id in ["a", "unclaimed"] {
        assert_has(&wait(&mut a, task_id).await, json!({"type": "wait_denied", "task_id": task_id}));
    }
}

#[tokio::test]
async fn a_wait_that_would_close_a_circle_is_refused_until_a_release_opens_it() {
    let hub = Hub::start().await;
    let (mut a, mut b, mut c) = (holder(&hub, "a").await, holder(&hub, "b").await, holder(&hub, "c").await);
    wait(&mut a, "b").await;
    wait(&mut b, "c").await;
    assert_has(&wait(&mut c, "a").await, json!({"type": "wait_denied", "holder": "a"}));

    c.ask(claim("c", "c")).await;
    assert_eq!(wait(&mut c, "a").await["type"], "wait_denied", "a renewal ends no wait");

    b.ask(release("b")).await;
    b.ask(claim("b", "b")).await;
    assert_eq!(wait(&mut c, "a").await["type"], "wait_granted");
}

#[tokio::test]
async fn a_wait_follows_a_handoff_and_ends_when_the_waiter_leaves() {
    let hub = Hub::start().await;
    let (mut a, mut b, mut c) = (holder(&hub, "a").await, holder(&hub, "b").await, hub.socket("c").await);
    wait(&mut a, "b").await;
    b.ask(on("b", "handoff", json!({"to_agent": "c"}))).await;
    assert_eq!(wait(&mut b, "a").await["type"], "wait_granted");
    assert_eq!(wait(&mut c, "a").await["type"], "wait_denied");

    drop(a);
    c.sees_leave("a").await;
    assert_eq!(wait(&mut c, "a").await["type"], "wait_granted");
}

#[tokio::test]
async fn a_wait_ends_when_the_task_is_handed_to_the_waiter() {
    let hub = Hub::start().await;
    let (mut a, mut b) = (holder(&hub, "a").await, holder(&hub, "b").await);
    wait(&mut a, "b").await;
    b.ask(on("b", "handoff", json!({"to_agent": "a"}))).await;
    a.ask(on("b", "handoff", json!({"to_agent": "b"}))).await;

    assert_eq!(wait(&mut b, "a").await["type"], "wait_granted");
}

#[tokio::test]
async fn a_sidecar_waits_for_its_agent() {
    let hub = Hub::start().await;
    let (_a, mut b, mut sidecar) = (holder(&hub, "a").await, holder(&hub, "b").await, hub.socket("a-rx").await);
    assert_eq!(wait(&mut sidecar, "a").await["type"], "wait_denied");
    assert_eq!(wait(&mut sidecar, "b").await["type"], "wait_granted");
    assert_eq!(wait(&mut b, "a").await["type"], "wait_denied");

    drop(sidecar);
    eventually(async || (wait(&mut b, "a").await["type"] == "wait_granted").then_some(())).await;
    assert_eq!(wait(&mut hub.socket("a-pane-rx").await, "b").await["type"], "wait_denied");
}

#[tokio::test]
async fn a_handoff_that_would_close_a_circle_is_refused() {
    let hub = Hub::start().await;
    let (mut a, mut b, mut c) = (holder(&hub, "a").await, holder(&hub, "b").await, hub.socket("c").await);
    wait(&mut a, "b").await;
    wait(&mut c, "a").await;
    let handoff = on("b", "handoff", json!({"to_agent": "c"}));
    assert_has(&b.ask(handoff.clone()).await, json!({"type": "handoff_denied", "holder": "b"}));

    a.ask(release("a")).await;
    assert_eq!(b.ask(handoff).await["type"], "handoff_granted");
}
