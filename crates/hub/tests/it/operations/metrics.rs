use crate::support::*;

const TOKEN: &str = "a-token-for-the-scraper";

#[tokio::test]
async fn metrics_are_off_without_a_token() {
    let hub = Hub::start().await;
    assert_eq!(hub.request(&hub.owner, "GET /metrics").problem().await.status, 404);
    assert!(Site::new("metrics_token = ' '").await.fails("admin check").await.contains("metrics_token"));
}

#[tokio::test]
async fn metrics_show_the_hubs_state_to_the_token_alone() {
    let hub = Hub::with(&format!("metrics_token = '{TOKEN}'")).await;
    let (mind, _guest) = (hub.mind("deployer").await, hub.guest("visitor").await);
    hub.owner.send("unread").await.unwrap();
    assert_eq!(refusal(hub.owner.event(EventId(9)).await).status, 404);
    for caller in [&hub.stranger, &hub.owner, &mind] {
        assert_eq!(hub.request(caller, "GET /metrics").problem().await.status, 401);
    }

    let page = hub.request(&hub.stranger.with_token(TOKEN), "GET /metrics").send().await.unwrap().text().await.unwrap();
    for name in ["bus_connections", "messages_unread", "database_up", "http_responses_total{status=\"404\"}"] {
        assert!(page.contains(&format!("\nsynapse_{name} 1\n")), "{name} in {page}");
    }
    assert!(page.contains("\nsynapse_writes_total ") && !page.contains("\nsynapse_writes_total 0\n"), "{page}");
}
