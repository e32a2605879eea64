use crate::support::*;

#[tokio::test]
async fn a_paused_mind_polls_nothing_and_loses_nothing() {
    let mut hub = Hub::start().await;
    let deployer = hub.mind("deployer").await;
    hub.owner.pause("Deployer").await.unwrap();
    hub.owner.send("held").await.unwrap();
    hub.crash_and_resume().await;
    assert_eq!(polled(&deployer).await, NOTHING);
    assert_eq!(hub.owner.status().await.unwrap().paused, ["deployer"]);

    let waiting = query("wait=60");
    let (mail, resumed) = tokio::join!(soon(deployer.poll_with(&waiting)), hub.owner.resume("deployer"));
    resumed.unwrap();
    assert_eq!(texts(&mail.unwrap().messages), ["held"]);
    assert_eq!(refusal(hub.owner.pause("owner").await).status, 404);
}

#[tokio::test]
async fn a_paused_connection_gets_what_it_missed_in_order() {
    let hub = Hub::start().await;
    let mut guest = hub.socket("guest").await;
    hub.owner.pause("guest").await.unwrap();
    for draft in [Draft::from("one").to("guest"), Draft::from("two"), Draft::from("for others").to("people")] {
        hub.owner.send(draft).await.unwrap();
    }
    assert!(guest.drain().await.iter().all(|frame| frame["type"] != "chat"));

    hub.owner.resume("guest").await.unwrap();
    hub.owner.send("three").await.unwrap();
    for expected in ["one", "two", "three"] {
        assert_eq!(guest.next_of("chat").await["payload"], expected);
    }
}
