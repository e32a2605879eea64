use crate::support::*;

#[tokio::test]
async fn the_people_are_told_of_a_long_chain() {
    let hub = Hub::start().await;
    let (ping, pong) = (hub.mind("ping").await, hub.mind("pong").await);
    for _ in 0..55 {
        ping.reply(Draft::from("ping").to("pong")).await.unwrap();
        pong.reply(Draft::from("pong").to("ping")).await.unwrap();
    }
    let notices = eventually(async || {
        let mut all = hub.owner.history(&query("limit=500")).await.unwrap().messages;
        all.retain(|message| message.metadata_text("source") == "loop");
        Some(all).filter(|notices| !notices.is_empty())
    });
    let [notice] = &notices.await[..] else { panic!("told more than once") };
    assert_eq!(notice.metadata["agents"], json!(["ping", "pong"]));
    assert_eq!(hub.owner.unread().await.unwrap(), 1);
}
