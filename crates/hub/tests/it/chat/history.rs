use crate::support::*;
use futures_util::future::join_all;

/// Sends the numbers below `count`, and returns their ids.
async fn numbers(person: &Client, count: usize) -> Vec<MessageId> {
    let mut ids = Vec::new();
    for number in 0..count {
        ids.push(person.send(format!("n {number}")).await.unwrap().id);
    }
    ids
}

#[tokio::test]
async fn every_cursor_gives_its_page_oldest_first() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let id = numbers(&hub.owner, 60).await;
    for (parameters, expected, next_offset) in [
        (String::new(), 10..60, Some(50)),
        ("limit=500".into(), 0..60, None),
        ("limit=20&offset=20".into(), 20..40, Some(40)),
        ("limit=20&offset=40".into(), 0..20, None),
        ("offset=60".into(), 0..0, None),
        (format!("before_id={}&limit=5", id[30]), 25..30, Some(5)),
        (format!("before_id={}&limit=5", id[5]), 0..5, None),
        (format!("since={}&limit=5", id[30]), 31..36, Some(5)),
        (format!("since_id={}&limit=5&offset=5", id[30]), 36..41, Some(10)),
        (format!("after_id=msg_0{}&limit=5", id[54]), 55..60, None),
        (format!("since={}&before_id={}", id[3], id[7]), 4..7, None),
        (format!("id={}", id[2]), 2..3, None),
        ("q=n&limit=5&offset=5".into(), 50..55, Some(10)),
        (format!("q=4&since={}", id[44]), 45..50, None),
    ] {
        for reader in [&hub.owner, &mind] {
            let page = hub.request(reader, &format!("GET /chat/history?{parameters}")).expect(200).await;
            let chat::History { messages, page } = serde_json::from_value(page).unwrap();
            assert_eq!(
                messages.iter().map(|message| message.id).collect::<Vec<_>>(),
                id[expected.clone()],
                "{parameters}"
            );
            let paging = (page.count, page.has_more, page.next_offset);
            assert_eq!(paging, (expected.len(), next_offset.is_some(), next_offset), "{parameters}");
        }
    }
    for (middle, expected) in [(30, 5..56), (3, 0..29)] {
        let around = mind.history(&query(&format!("around_id={}", id[middle]))).await.unwrap().messages;
        assert_eq!(around.iter().map(|message| message.id).collect::<Vec<_>>(), id[expected]);
    }
    assert_eq!(mind.unread().await.unwrap(), 60);
}

#[tokio::test]
async fn a_page_is_full_however_much_the_reader_may_not_see() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    numbers(&hub.owner, 3).await;
    join_all((0..30).map(|_| async { api.reply("n hidden").await.unwrap() })).await;
    for parameters in ["limit=2", "limit=2&q=n"] {
        assert_eq!(history(&ops, parameters).await, ["n 1", "n 2"]);
    }
}

#[tokio::test]
async fn filters_combine() {
    let hub = Hub::start().await;
    let mind = hub.mind("api").await;
    let first = hub.owner.send("deploy, @API").await.unwrap();
    hub.owner.send(Draft::from("deploy now").to("api")).await.unwrap();
    hub.owner.send("mail help@api").await.unwrap();
    let last = mind.reply("deploy done").await.unwrap();
    let (from, to) = (first.created_at.0 / 1000, last.created_at.0 / 1000);
    for (parameters, expected) in [
        ("mine", &["deploy done"][..]),
        ("mentions=true", &["deploy, @API", "deploy now"]),
        ("mentions=1&q=now", &["deploy now"]),
        ("mentions&mine", &[]),
        (&format!("mentions&since={}", first.id), &["deploy now"]),
        (&format!("q=deploy&from={from}&to={to}"), &["deploy, @API", "deploy now", "deploy done"]),
        (&format!("from={}", to + 1), &[]),
        (&format!("to={}", from - 1), &[]),
    ] {
        let page = hub.request(&mind, &format!("GET /chat/history?{parameters}")).expect(200).await;
        assert_eq!(texts(&serde_json::from_value::<chat::History>(page).unwrap().messages), expected, "{parameters}");
    }
}

#[tokio::test]
async fn search_finds_a_fresh_message_in_any_script_and_has_no_syntax() {
    let hub = Hub::start().await;
    for (content, q) in [
        ("Die Straße ist gesperrt", "STRASSE gesp"),
        ("Crème brûlée", "creme"),
        ("Привет, мир", "прив"),
        ("今天的部署完成了", "部署完"),
        ("本番へのデプロイ", "プ"),
        ("नमस्ते दुनिया", "दुनि"),
        ("שָׁלוֹם", "שלום"),
        ("not near, or far", "\"NOT\" NEAR(or* & !far:*"),
    ] {
        hub.owner.send(content).await.unwrap();
        let found = hub.owner.history(&HistoryQuery { q: Some(q.into()), ..HistoryQuery::default() }).await.unwrap();
        assert_eq!(texts(&found.messages), [content], "{q}");
    }
    for parameters in ["q=trasse", "q=strasse creme", "q=%25_*'", "q="] {
        assert_eq!(history(&hub.owner, parameters).await, NOTHING, "{parameters}");
    }
}

#[tokio::test]
async fn following_since_skips_nothing_under_concurrent_writes() {
    let hub = Hub::start().await;
    let follower = async {
        let mut seen = Vec::new();
        while seen.len() < 200 {
            let since = Some(seen.last().copied().unwrap_or_default());
            let page = hub.owner.history(&HistoryQuery { since, ..query("limit=7") }).await.unwrap();
            seen.extend(page.messages.iter().map(|message| message.id));
        }
        seen
    };
    let (sent, seen) = tokio::join!(join_all((0..8).map(|_| numbers(&hub.owner, 25))), soon(follower));
    let mut sent = sent.concat();
    sent.sort();
    assert_eq!(seen, sent);
}

#[tokio::test]
async fn a_person_reads_the_main_chat_by_agent_and_apart_from_the_agents_own_traffic() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    hub.owner.send("note all").await.unwrap();
    hub.owner.send(Draft::from("note api").to("API")).await.unwrap();
    api.reply("word people").await.unwrap();
    api.reply(Draft::from("word ops").to("ops")).await.unwrap();
    ops.reply(Draft::from("word both").to("api, owner")).await.unwrap();

    for (parameters, expected) in [
        ("among=people", &["note all", "note api", "word people", "word both"][..]),
        ("among=agents", &["word ops"]),
        ("with=Api", &["note api", "word people"]),
        ("with=ops", &["word both"]),
        ("among=people&q=word", &["word people", "word both"]),
        ("with=api&q=word", &["word people"]),
        ("with=nobody", &[]),
    ] {
        assert_eq!(history(&hub.owner, parameters).await, expected, "{parameters}");
    }
    assert_eq!(refusal(api.history(&query("among=agents")).await).status, 400);
}
