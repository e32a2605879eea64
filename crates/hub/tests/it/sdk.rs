//! The SDK's typed calls, and what it does when a connection breaks.

use crate::support::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use synapse_client::work::*;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

/// Stands before a hub, and can break a connection after a request has taken effect.
struct LossyLink {
    url: String,
    loses_an_answer: Arc<AtomicBool>,
}

impl LossyLink {
    async fn to(hub: &Hub) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let link = Self { url: format!("http://{}", listener.local_addr().unwrap()), loses_an_answer: Arc::default() };
        let (address, loses) = (hub.address().to_owned(), link.loses_an_answer.clone());
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(Self::carry(client, address.clone(), loses.clone()));
            }
        });
        link
    }

    async fn carry(mut client: TcpStream, address: String, loses: Arc<AtomicBool>) -> io::Result<()> {
        let mut hub = TcpStream::connect(address).await?;
        let ((mut from_client, mut to_client), (mut from_hub, mut to_hub)) = (client.split(), hub.split());
        let answers = async {
            let mut bytes = Vec::new();
            while from_hub.read_buf(&mut bytes).await? > 0 && !loses.swap(false, SeqCst) {
                to_client.write_all(&std::mem::take(&mut bytes)).await?;
            }
            Ok(())
        };
        tokio::select! { ended = answers => ended, ended = io::copy(&mut from_client, &mut to_hub) => ended.map(drop) }
    }

    async fn losing_the_answer<T>(&self, call: impl Future<Output = Result<T>>) -> T {
        self.loses_an_answer.store(true, SeqCst);
        let answer = soon(call).await.unwrap();
        assert!(!self.loses_an_answer.load(SeqCst));
        answer
    }
}

fn paths(path: &str) -> ClaimRequest {
    ClaimRequest { paths: Some(vec![path.into()]), ..ClaimRequest::default() }
}

fn titled(title: &str) -> Declaration {
    Declaration { title: title.into(), ..Declaration::default() }
}

fn note(text: &str) -> NewNote {
    NewNote { kind: None, text: text.into() }
}

async fn logged_kinds(hub: &Hub) -> Vec<Value> {
    let log = hub.owner.log(&LogQuery::default()).await.unwrap();
    log.entries.iter().map(|entry| json!(entry)["kind"].take()).collect()
}

#[tokio::test]
async fn a_bus_request_whose_answer_is_lost_takes_effect_once() {
    let hub = Hub::start().await;
    let link = LossyLink::to(&hub).await;
    let (agent, _inbox) = Agent::connect(&link.url, "worker", &hub.bus_token).await.unwrap();
    agent.flush().await.unwrap();
    assert_eq!(link.losing_the_answer(agent.send("once", "people")).await.reason, Agent::DUPLICATE);
    link.losing_the_answer(agent.create_channel("ops", None)).await;
    link.losing_the_answer(agent.leave_channel("ops")).await;
    assert_eq!(link.losing_the_answer(agent.declare_task("T", titled("Build"))).await.version, 1);
    assert_eq!(link.losing_the_answer(agent.claim("T", paths("src"))).await.epoch, 1);
    assert_eq!(link.losing_the_answer(agent.checkpoint("T", "half")).await, 1);
    link.losing_the_answer(agent.add_note("T", note("going well"))).await;
    link.losing_the_answer(agent.release("T", Release::default())).await;
    assert_eq!(history(&hub.owner, "").await, ["once"]);
    assert_eq!(logged_kinds(&hub).await, ["task_declared", "claimed", "checkpointed", "noted", "released"]);
}

#[tokio::test]
async fn an_http_request_whose_answer_is_lost_takes_effect_once() {
    let hub = Hub::start().await;
    let link = LossyLink::to(&hub).await;
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let client = Client::with_http(&link.url, http).unwrap().with_token(hub.owner.token().unwrap());
    link.losing_the_answer(client.send("once")).await;
    link.losing_the_answer(client.declare_task("web/a b?", titled("Build"))).await;
    link.losing_the_answer(client.claim("web/a b?", paths("src"))).await;
    link.losing_the_answer(client.add_note("web/a b?", note("going well"))).await;
    link.losing_the_answer(client.release("web/a b?", Release::default())).await;
    assert_eq!(history(&hub.owner, "").await, ["once"]);
    assert_eq!(logged_kinds(&hub).await, ["task_declared", "claimed", "noted", "released"]);
    assert_eq!(client.task("web/a b?").await.unwrap().receipts.len(), 1);
}

#[tokio::test]
async fn mail_arrives_once_and_in_order_and_a_claim_holds_across_crashes() {
    let mut hub = Hub::start().await;
    let joining = |name| Agent::builder(&hub.url, name, &hub.bus_token);
    let (_reader, mut inbox) = joining("reader").mailbox(0).connect().await.unwrap();
    let (writer, _) = joining("writer").connect().await.unwrap();
    writer.claim("T", paths("src")).await.unwrap();
    let sent: Vec<_> = (0..60).map(|number| number.to_string()).collect();
    let writing = async {
        for text in &sent {
            writer.send(text, "reader").await.unwrap();
        }
    };
    let reading = async {
        for (number, text) in sent.iter().enumerate() {
            assert_eq!(next_chat(&mut inbox).await.payload, *text);
            if number % 20 == 0 {
                hub.crash_and_resume().await;
            }
        }
    };
    tokio::join!(soon(writing), reading);
    assert_eq!(history(&hub.owner, "limit=100").await, sent);
    assert_eq!(writer.release("T", Release::default()).await.unwrap().owner, "writer");
}

#[tokio::test]
async fn a_claim_is_updated_handed_off_and_released() {
    let hub = Hub::start().await;
    let ((first, _), (second, _)) = (hub.guest("first").await, hub.guest("second").await);
    second.claim("T", paths("src")).await.unwrap();
    second.release("T", Release::default()).await.unwrap();
    first.claim(" T ", paths("src")).await.unwrap();
    let refusal = second.claim("U", paths("src/lib.rs")).await.unwrap_err();
    assert_eq!((refusal.code(), refusal.holder()), (Some("scope_conflict"), Some("first")));

    let working = ClaimUpdate { status: Some(ClaimStatus::Working), ..ClaimUpdate::default() };
    assert_eq!(first.update_claim("T", working.clone()).await.unwrap(), 1);
    assert_eq!(first.checkpoint("T", "half").await.unwrap(), 2);
    let handed = first.hand_off("T", Handoff { to_agent: "second".into(), ..Handoff::default() }).await.unwrap();
    assert!(first.update_claim("T", working).await.unwrap_err().is_held());
    assert_eq!(second.state().await.unwrap().active_claims[0].claim.checkpoint, "half");
    assert_eq!((first.epoch("T"), second.epoch("T")), (None, Some(handed.claim.epoch)));
    second.release("T", Release::default()).await.unwrap();
}

#[tokio::test]
async fn an_agent_cannot_touch_a_later_claim_of_its_name() {
    let hub = Hub::start().await;
    let mind = hub.mind("builder").await;
    let (agent, _) = hub.joining_as("builder", &mind).connect().await.unwrap();
    agent.claim("T", paths("src")).await.unwrap();
    mind.claim("T", paths("src")).await.unwrap();
    assert_eq!(agent.checkpoint("T", "stale").await.unwrap_err().code(), Some("conflict"));
    assert_eq!(agent.release("T", Release::default()).await.unwrap_err().code(), Some("conflict"));
}

#[tokio::test]
async fn a_waiter_gets_the_task_and_a_deadlock_is_refused() {
    let hub = Hub::start().await;
    let ((first, _), (second, _)) = (hub.guest("first").await, hub.guest("second").await);
    first.claim("A", paths("a")).await.unwrap();
    second.claim("B", paths("b")).await.unwrap();
    assert_eq!(first.wait_for("B").await.unwrap(), "second");
    assert_eq!(soon(second.claim_when_free("A", paths("a"))).await.unwrap_err().holder(), Some("first"));
    let releasing = async {
        first.flush().await.unwrap();
        second.release("B", Release::default()).await.unwrap();
    };
    let (claim, ()) = tokio::join!(biased; soon(first.claim_when_free("B", paths("b"))), releasing);
    assert_eq!(claim.unwrap().owner, "first");
}

#[tokio::test]
async fn of_equal_changes_to_one_version_only_one_succeeds() {
    let hub = Hub::start().await;
    let ((first, _), (second, _)) = (hub.guest("first").await, hub.guest("second").await);
    first.declare_task("T", titled("Build")).await.unwrap();
    for version in 1..=10 {
        let amendment = Amendment { expected_version: Some(version), ..Amendment::default() };
        let amending = [&first, &second, &first, &second].map(|agent| agent.amend_task("T", amendment.clone()));
        let outcomes = futures_util::future::join_all(amending).await;
        assert_eq!(outcomes.iter().flatten().map(|task| task.version).collect::<Vec<_>>(), [version + 1]);
    }
    assert_eq!(second.board().await.unwrap().ready, ["T"]);
}

#[tokio::test]
async fn channels_are_private_and_cards_are_public() {
    let hub = Hub::start().await;
    let ((host, _), (guest, mut inbox)) = (hub.guest("host").await, hub.guest("guest").await);
    host.create_channel("ops", Some("Operations")).await.unwrap();
    assert_eq!(guest.join_channel("ops").await.unwrap_err().code(), Some("channel_refused"));
    assert!(guest.channel_history("ops", 10).await.is_err());
    assert_eq!(host.invite("ops", "guest").await.unwrap(), ["host"]);
    guest.join_channel("ops").await.unwrap();
    host.send("welcome", Destination::channel("ops")).await.unwrap();
    assert_eq!(next_chat(&mut inbox).await.channel.unwrap(), "ops");
    assert_eq!(guest.channel_history("ops", 10).await.unwrap()[0].payload, "welcome");
    assert_eq!(guest.channels().await.unwrap(), ["ops"]);

    host.advertise(Advert { skills: Some(vec!["rust".into()]), ..Advert::default() }).await.unwrap();
    assert_eq!(guest.cards().await.unwrap()[0].skills, ["rust"]);
}

#[tokio::test]
async fn an_agent_that_speaks_while_it_is_paused_skips_no_mail_when_it_reconnects() {
    let hub = Hub::start().await;
    let (agent, mut inbox) = Agent::builder(&hub.url, "worker", &hub.bus_token).mailbox(0).connect().await.unwrap();
    hub.owner.pause("worker").await.unwrap();
    // Too much to be sent in one go, so the hub closes the connection when it resumes the agent.
    let mut held = Vec::new();
    for _ in 0..8 {
        held.push(hub.owner.send(Draft::from(".".repeat(1_000_000)).to("worker")).await.unwrap().id);
    }
    agent.send("Still here", "people").await.unwrap();
    hub.owner.resume("worker").await.unwrap();
    for id in held {
        assert_eq!(next_chat(&mut inbox).await.msg_id, id);
    }
}
