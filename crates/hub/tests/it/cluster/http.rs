//! Each request goes to another node than the one before.

use super::services::Seaweed;
use super::*;
use std::time::Duration;
use synapse_client::chat::{Ask, QuestionStatus};
use synapse_client::work::{ClaimRequest, Release};

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_poll_that_waits_on_one_node_gets_what_is_sent_on_another() {
    let cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let (mind, waiting) = (b.serving(&a.mind("deployer").await), query("wait=60"));
    let (polled, sent) = tokio::join!(soon(mind.poll_with(&waiting)), async {
        a.hears_its_mind().await;
        a.owner.send("Hold the release").await.unwrap()
    });
    assert_eq!(texts(&polled.unwrap().messages), ["Hold the release"]);
    assert_eq!(delivery(&a.owner, sent.id).await, DeliveryState::HandedOver);
    a.serving(&mind).reply("Holding").await.unwrap();
    assert_eq!(delivery(&b.owner, sent.id).await, DeliveryState::Acknowledged);
}

/// With NATS down, no hint can do the work of catching up.
#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_caller_reads_its_own_writes_on_any_node() {
    let mut cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    cluster.nats.crash();
    for round in 0..6 {
        let ([a, b, c], name) = ([0, 1, 2].map(|step| &nodes[(round + step) % 3]), format!("mind{round}"));
        let mind = a.mind(&name).await;
        b.serving(&mind).reply("Here").await.unwrap();
        assert_eq!(polled(&c.serving(&mind)).await, NOTHING);
        a.owner.send(Draft::from(format!("For {name}")).to(&name)).await.unwrap();
        assert_eq!(b.serving(&mind).unread().await.unwrap(), 1);
        assert_eq!(polled(&c.serving(&mind)).await, [format!("For {name}")]);
        assert_eq!(polled(&a.serving(&mind)).await, NOTHING);
        assert_eq!(history(&b.owner, &format!("q={name}")).await, [format!("For {name}")]);
    }
    let [a, b, c] = &nodes;
    b.register("mira", Some(&a.owner.invite().await.unwrap().code)).await;
    let login = c.stranger.login("mira@example.org", PASSWORD).await.unwrap();
    a.stranger.with_token(login.token).send("Hello").await.unwrap();
    post(b, &desk(a).await, "An event").await;
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn of_polls_on_several_nodes_one_gets_each_message() {
    let cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    let mind = nodes[0].mind("deployer").await;
    for round in 0..12 {
        let text = round.to_string();
        join_all(nodes.iter().map(async |node| node.owner.send_once(&text, &*text).await.unwrap())).await;
        assert_eq!(join_all(nodes.iter().map(async |node| polled(&node.serving(&mind)).await)).await.concat(), [text]);
    }
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn of_claims_on_several_nodes_one_is_granted() {
    let cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    let minds = join_all(nodes.iter().zip(["a", "b", "c"]).map(|(node, name)| node.mind(name))).await;
    let mut onlooker = nodes[0].socket("onlooker").await;
    for _ in 0..10 {
        let claims = join_all(minds.iter().map(|mind| mind.claim("deploy", ClaimRequest::default()))).await;
        let winner = claims.iter().position(Result::is_ok).unwrap();
        let owner = &claims[winner].as_ref().unwrap().owner;
        let named = claims.iter().filter(|claim| claim.as_ref().is_err_and(|error| error.holder() == Some(owner)));
        assert_eq!(named.count(), 2, "{claims:?}");
        assert_eq!(onlooker.next_of("claim_granted").await["owner"], **owner);
        nodes[(winner + 1) % 3].serving(&minds[winner]).release("deploy", Release::default()).await.unwrap();
    }
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_question_is_answered_on_another_node() {
    let cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let mind = a.mind("deployer").await;
    let asked = mind.ask(&Ask { content: "Deploy?".into(), ..Ask::default() }).await.unwrap();
    let (state, _) = tokio::join!(soon(mind.question(asked.id, Duration::from_secs(60))), async {
        b.hears_its_mind().await;
        b.owner.send(Draft::from("After lunch").replying_to(asked.id)).await.unwrap()
    });
    let state = state.unwrap();
    assert_eq!((state.status, &*state.answer.unwrap().content), (QuestionStatus::Answered, "After lunch"));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn revoking_a_key_acts_on_every_node_even_without_nats() {
    let mut cluster = Cluster::start().await;
    let [a, b, c] = cluster.nodes("").await;
    let issued = a.owner.create_mind("deployer").await.unwrap();
    let (mind, waiting) = (b.stranger.with_token(&issued.key), query("wait=60"));
    let (ended, (agent, _inbox)) = tokio::join!(soon(mind.poll_with(&waiting)), async {
        a.hears_its_mind().await;
        let connected = b.joining_as("deployer", &mind).connect().await.unwrap();
        cluster.nats.crash();
        a.owner.replace_mind_key(&issued.id).await.unwrap();
        assert_eq!(refusal(c.serving(&mind).reply("Still here").await).status, 401);
        connected
    });
    assert_eq!(refusal(ended).status, 401);
    assert_eq!(close_of(soon(agent.closed()).await), Close::AUTH_REVOKED);
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn an_mcp_inbox_that_waits_on_one_node_gets_what_a_tool_sends_on_another() {
    let cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let (api, web) = (a.mind("api").await, b.mind("web").await);
    let (wait, message) = (json!({"wait": 60}), json!({"content": "Use Vec<u8>", "target": "api"}));
    let (inbox, _) = tokio::join!(soon(api.call_tool::<Value>("inbox", wait.as_object().unwrap())), async {
        b.hears_its_mind().await;
        web.call_tool::<Value>("send", message.as_object().unwrap()).await.unwrap()
    });
    let inbox: Value = inbox.unwrap()["content"][0]["text"].as_str().unwrap().parse().unwrap();
    assert_has(&inbox, json!({"messages": [{"sender": "web", "content": "Use Vec<u8>"}]}));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn files_are_kept_on_s3_for_every_node() {
    let (cluster, mut s3) = tokio::join!(Cluster::start(), Seaweed::start(None));
    let [a, b] = nodes("", [cluster.variables(), s3.variables()].concat()).await;
    // Too large for one part.
    let large: Vec<u8> = (0..12 << 20).map(|index: u32| (index % 251) as u8).collect();
    let files =
        [("large", large.clone()), ("empty", Vec::new())].map(|(name, bytes)| Attachment::from_bytes(name, bytes));
    let sent = a.owner.send_files("Logs", files.into()).await.unwrap();
    assert_eq!(s3.objects().await, 2);

    let read = async |file: usize, from| {
        b.owner.download_from(sent.files[file].id, from).await.unwrap().bytes().await.unwrap()
    };
    assert!(read(0, 0).await == large && read(0, 11 << 20).await == large[11 << 20..]);
    assert!(b.owner.download(sent.files[1].id).await.unwrap().bytes().await.unwrap().is_empty());
    assert!(a.site.succeeds("admin backup backup").await.contains("files: 2"));
    let mut copies = a.site.path("backup/files/1").read_dir().unwrap();
    assert!(copies.any(|copy| std::fs::read(copy.unwrap().path()).unwrap() == large));
    b.owner.delete_message(sent.id).await.unwrap();
    eventually(async || (s3.objects().await == 0).then_some(())).await;

    let kept = a.owner.send_files("Kept", vec![Attachment::from_bytes("kept", "text")]).await.unwrap();
    s3.crash();
    assert_eq!(b.request(&b.owner, &format!("GET /chat/file/{}", kept.files[0].id)).problem().await.status, 503);
    assert_eq!(refusal(a.owner.send_files("More", vec![Attachment::from_bytes("more", "text")]).await).status, 503);
    assert_eq!(history(&a.owner, "").await, ["Kept"]);
}
