use crate::support::*;

/// The last answer to a burst of wrong passwords, each with the `X-Forwarded-For` that its number gives.
async fn after_guessing(hub: &Hub, forwarded: impl Fn(u8) -> String) -> u16 {
    let mut status = 0;
    for number in 0..15 {
        let guess = json!({"email": "owner@example.org", "password": "a wrong guess"});
        let request = hub.request(&hub.stranger, "POST /login").header("x-forwarded-for", forwarded(number));
        status = status.max(request.json(&guess).problem().await.status);
    }
    status
}

#[tokio::test]
async fn a_forwarded_address_counts_for_nothing_from_a_stranger() {
    for settings in ["", "trusted_proxies = ['10.0.0.0/8']"] {
        let hub = Hub::with(settings).await;
        assert_eq!(after_guessing(&hub, |number| format!("192.0.2.{number}")).await, 429);
    }
}

#[tokio::test]
async fn behind_trusted_proxies_each_client_has_a_limit_that_it_cannot_shed() {
    let hub = Hub::with("trusted_proxies = '127.0.0.1, 10.0.0.0/8'").await;
    assert_eq!(after_guessing(&hub, |number| format!("192.0.2.{number}, 198.51.100.7, 10.0.0.{number}")).await, 429);
    assert_eq!(after_guessing(&hub, |number| format!("[2001:db8:{number}::1]:443, 10.0.0.1")).await, 401);
    assert!(Site::new("trusted_proxies = ['nginx']").await.fails("admin check").await.contains("nginx"));
}

#[tokio::test]
async fn the_addresses_of_one_ipv6_network_share_a_limit() {
    let hub = Hub::with("trusted_proxies = ['127.0.0.1']").await;
    assert_eq!(after_guessing(&hub, |number| format!("2001:db8::{number}:1")).await, 429);
}
