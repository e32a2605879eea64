//! The vectors are those that GitHub, Slack and the Standard Webhooks project publish.

use super::*;
use synapse_core::Timestamp;

fn is_accepted(kind: SourceKind, secret: &str, delivery: &Delivery, now_seconds: i64) -> bool {
    service(kind).verify(delivery, secret, Timestamp(now_seconds * 1000)).is_ok()
}

/// It passes as it is, and not with another secret, another body or a header less.
fn assert_only_exactly_so(kind: SourceKind, secret: &str, headers: &[(&str, &str)], body: &str, now: i64) {
    assert!(is_accepted(kind, secret, &delivery(headers, body), now));
    assert!(!is_accepted(kind, &secret.replace('S', "s").replace('8', "9"), &delivery(headers, body), now));
    assert!(!is_accepted(kind, secret, &delivery(headers, format!("{body}\n")), now));
    for missing in 0..headers.len() {
        let fewer = [&headers[..missing], &headers[missing + 1..]].concat();
        assert!(!is_accepted(kind, secret, &delivery(&fewer, body), now));
    }
}

#[test]
fn githubs_vector() {
    let headers = [("x-hub-signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17")];
    assert_only_exactly_so(SourceKind::Github, "It's a Secret to Everybody", &headers, "Hello, World!", 0);
}

#[test]
fn slacks_vector_holds_for_five_minutes() {
    let body = "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&\
        channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=\
        https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&\
        trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
    let headers = [
        ("x-slack-request-timestamp", "1531420618"),
        ("x-slack-signature", "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503"),
    ];
    let (secret, sent) = ("8f742231b10e8888abcd99yyyzzz85a5", 1_531_420_618);
    assert_only_exactly_so(SourceKind::Slack, secret, &headers, body, sent + 300);
    for now in [sent - 301, sent + 301] {
        assert!(!is_accepted(SourceKind::Slack, secret, &delivery(&headers, body), now));
    }
}

#[test]
fn the_standard_webhooks_vector_may_stand_among_other_signatures() {
    let (secret, id, sent) = ("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330);
    let (body, signature) = (r#"{"test": 2432232314}"#, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    assert_eq!(standard::sign(secret, id, sent, body.as_bytes()).unwrap(), signature);

    let several = format!("v1a,AAAA v1,AAAA {signature}");
    let headers = [("webhook-id", id), ("webhook-timestamp", "1614265330"), ("webhook-signature", &several)];
    assert_only_exactly_so(SourceKind::Standard, secret, &headers, body, sent);
    assert!(!is_accepted(SourceKind::Standard, secret, &delivery(&headers, body), sent + 301));
}

#[test]
fn a_secret_counts_only_where_its_service_puts_it() {
    let (bearer, basic) = (("authorization", "bearer  pass"), ("authorization", "Basic YW55OnBhc3M="));
    let telegram = ("x-telegram-bot-api-secret-token", "pass");
    let passes = |kind, header| is_accepted(kind, "pass", &delivery(&[header], ""), 0);
    assert!(passes(SourceKind::Alertmanager, bearer) && passes(SourceKind::Alertmanager, basic));
    assert!(passes(SourceKind::Telegram, telegram) && !passes(SourceKind::Telegram, bearer));
    assert!(!passes(SourceKind::Github, bearer) && !passes(SourceKind::Generic, telegram));

    let in_the_query = Delivery { query: "access_token=pass".into(), ..Delivery::default() };
    assert!(is_accepted(SourceKind::Cloudevents, "pass", &in_the_query, 0));
    assert!(!is_accepted(SourceKind::Generic, "pass", &in_the_query, 0));
}
