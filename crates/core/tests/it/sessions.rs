use proptest::prelude::*;
use synapse_core::reaction::{Arrival, OnBusy, Session};
use synapse_core::{Settings, ThreadId, Timestamp};

fn is_joinable(ttl_minutes: f64, idle_millis: i64) -> bool {
    let session = Session {
        running: false,
        replies_outward: false,
        continues_id: None,
        last_run: None,
        id: ThreadId(2),
        name: "shop: refund".into(),
        source: Some("shop".into()),
        session_key: Some("order:7".into()),
        profile: "billing".into(),
        created_at: Timestamp(0),
        last_active_at: Timestamp(1 << 40),
    };
    let settings = Settings { reaction_session_ttl_minutes: ttl_minutes, ..Settings::default() };
    session.meets_event(settings.session_ttl(), OnBusy::Fresh, Timestamp(session.last_active_at.0 + idle_millis))
        == Arrival::Joins
}

#[test]
fn a_session_is_joined_until_it_has_been_idle_for_the_ttl() {
    assert!(is_joinable(0.5, 29_999) && !is_joinable(0.5, 30_000));
    assert!(is_joinable(f64::MAX, 1 << 50));
}

#[test]
fn a_session_is_named_after_the_first_line_of_its_request() {
    assert_eq!(Session::name_for("shop", "\n  Refund asked \nfor order 7"), "shop: Refund asked");
    assert_eq!(Session::name_for("shop", &"é".repeat(61)), format!("shop: {}…", "é".repeat(60)));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_ttl_of_zero_is_always_fresh_even_if_the_clock_steps_back(minutes in 1..5_i32, idle in -60_000..300_000_i64) {
        prop_assert!(!is_joinable(0.0, idle));
        prop_assert_eq!(is_joinable(minutes.into(), idle), idle < i64::from(minutes) * 60_000);
    }
}
