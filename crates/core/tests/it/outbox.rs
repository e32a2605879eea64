use proptest::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;
use synapse_core::Timestamp;
use synapse_core::outbox::text::{github, slack, telegram};
use synapse_core::outbox::{Setback, Tries, address};
use synapse_core::sources::github::OWN_MARK;

fn field(parts: &[Value], name: &str) -> Vec<String> {
    parts.iter().map(|part| part[name].as_str().unwrap().into()).collect()
}

fn on_slack(markdown: &str) -> Vec<String> {
    field(&slack::messages("C1", None, markdown), "text")
}

fn on_github(markdown: &str) -> Vec<String> {
    let unmarked = |body: &String| body.strip_suffix(OWN_MARK).unwrap().trim_end().into();
    field(&github::comments(markdown), "body").iter().map(unmarked).collect()
}

/// Each entity's type, and the text that it covers.
fn styles(message: &Value) -> Vec<String> {
    let units: Vec<u16> = message["text"].as_str().unwrap().encode_utf16().collect();
    let covered = |entity: &Value| {
        let [offset, length] = ["offset", "length"].map(|name| entity[name].as_u64().unwrap() as usize);
        format!("{} {}", entity["type"].as_str().unwrap(), String::from_utf16(&units[offset..][..length]).unwrap())
    };
    message["entities"].as_array().unwrap().iter().map(covered).collect()
}

#[test]
fn plain_text_stays_exactly_itself() {
    for text in [
        "2*3*4 = 24, and 2 * 3 < 7 && 9 > 8!",
        "Edit __init__.py and my_snake_case in C:\\Users\\_me\\*.txt",
        "<b>not bold</b> &amp; <https://example.org> ~5 to ~7",
        "1. first\n3. third\n\n\n- a\n  * b\n> quoted\n\n    indented\nTitle\n---",
        "a[0](1) [ ] [x] #12 ann@example.org https://example.org/@ann?a_b_c=1",
        "line one\r\nline two  \n",
    ] {
        let [message] = &telegram::messages(text)[..] else { panic!("{text:?} was split") };
        assert_eq!((&message["text"], &message["entities"]), (&json!(text), &json!([])));
        let post = slack::messages("C1", None, text).remove(0);
        let read = post["text"].as_str().unwrap().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        assert_eq!((&*read, &post["mrkdwn"]), (text, &json!(false)));
        assert_eq!(on_github(text), [text.trim_end()]);
    }
}

const RICH: &str =
    "## Plan\n🙂 **Bold _both_** ~~gone~~ `a<b` [docs](https://example.org/?a=1&b=2)\n\n```rust\nlet a = *b;\n```\nEnd";

#[test]
fn telegram_gets_styles_as_entities_counted_in_utf16() {
    let message = telegram::messages(RICH).remove(0);
    assert_eq!(message["text"], "Plan\n🙂 Bold both gone a<b docs\n\nlet a = *b;\nEnd");
    assert_eq!(
        styles(&message).join("|"),
        "bold Plan|bold Bold |bold both|italic both|strikethrough gone|code a<b|text_link docs|pre let a = *b;"
    );
    assert_eq!(message["entities"][6]["url"], "https://example.org/?a=1&b=2");
    assert_eq!(message["entities"][7]["language"], "rust");
}

#[test]
fn slack_gets_its_own_markup() {
    let expected = "*Plan*\n🙂 *Bold* *_both_* ~gone~ `a&lt;b` <https://example.org/?a=1&amp;b=2|docs>\n\n```\nlet a = *b;\n```\nEnd";
    assert_eq!(on_slack(RICH), [expected]);
}

#[test]
fn a_table_keeps_its_columns() {
    let table = "| a | b |\n|---|---|\n| 1 | 2 |";
    assert_eq!(styles(&telegram::messages(&format!("See:\n\n{table}\n\nDone"))[0]), [format!("pre {table}")]);
}

#[test]
fn an_answer_notifies_no_one() {
    let message = telegram::messages("Ask @admins or [Ann](tg://user?id=5)").remove(0);
    assert_eq!(styles(&message), ["code @admins"]);
    for text in ["<!channel> <@U1>", "[x](!here) **<!everyone>** `<@U1>`", "[a|<!here>](https://example.org/>|<!here>)"]
    {
        assert!(!on_slack(text)[0].contains("<!") && !on_slack(text)[0].contains("<@"), "{:?}", on_slack(text));
    }
    for text in ["@ann", "a ` b @org/team", "\\@ann", "<div>\n@ann</div>", "&#64;ann", "&#x040;ann", "**&commat;ann**"]
    {
        assert_eq!(on_github(text)[0].replacen('\u{2060}', "", 1), text);
        assert_ne!(on_github(text)[0], text);
    }
    let code = "`@types/node`\n\n```py\n@cache\n```";
    assert_eq!(on_github(code), [code]);
}

#[test]
fn a_long_answer_is_cut_between_paragraphs_and_around_code() {
    let (paragraph, code) = ("word ".repeat(600), "let a = 1;\n\n".repeat(200));
    let parts = telegram::messages(&format!("{paragraph}\n\n{paragraph}\n\n```\n{code}```"));
    let texts = field(&parts, "text");
    assert_eq!(
        texts.iter().map(|text| text.trim()).collect::<Vec<_>>(),
        [&paragraph, &paragraph, &code].map(|it| it.trim())
    );
}

#[test]
fn code_that_is_too_long_for_one_part_is_code_in_each() {
    let code = format!("```py\n{}```", "@cache\n".repeat(12_000));
    assert!(
        telegram::messages(&code)
            .iter()
            .all(|part| styles(part) == [format!("pre {}", part["text"].as_str().unwrap())])
    );
    for (parts, opening) in [(on_slack(&code), "```\n@cache"), (on_github(&code), "```py\n@cache")] {
        assert!(parts.len() > 1 && parts.iter().all(|part| part.starts_with(opening) && part.ends_with("@cache\n```")));
        assert_eq!(parts.concat().matches("@cache\n").count(), 12_000);
    }
}

#[test]
fn an_emoji_is_not_cut_apart() {
    let family = "👨‍👩‍👧";
    let texts = field(&telegram::messages(&format!("x{}", family.repeat(1000))), "text");
    assert!(texts.len() == 2 && texts[0].ends_with(family) && texts[1].starts_with(family));
}

fn markdown() -> impl Strategy<Value = String> {
    let pieces = [
        "word ",
        "é",
        "🙂",
        "中",
        "*",
        "**",
        "_",
        "~~",
        "`",
        "\n```\n",
        "\n",
        "\r\n",
        "\n\n",
        "# ",
        "> ",
        "- ",
        "    ",
        "\t",
        "[",
        "![",
        "](https://example.org)",
        "](",
        ")",
        "<",
        "&",
        "@ann ",
        "\\",
        "| a ",
        "|\n|-|\n",
    ];
    let pieces = prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..30);
    (pieces, prop_oneof![4 => 1..2_usize, 1 => 100..200_usize])
        .prop_map(|(pieces, times)| pieces.concat().repeat(times))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_part_is_within_its_limits_and_no_word_is_lost(text in markdown()) {
        let count = |text: &str| ["word", "é", "🙂", "中"].map(|sign| text.matches(sign).count());
        let messages = telegram::messages(&text);
        for (message, words) in messages.iter().zip(field(&messages, "text")) {
            prop_assert!(words.encode_utf16().count() <= 4096 && !words.trim().is_empty());
            prop_assert!(styles(message).len() <= 100);
        }
        prop_assert!(on_slack(&text).iter().all(|part| part.encode_utf16().count() <= 4000));
        // What follows a fence on its line names a language.
        if !text.contains("```") && !text.contains("~~~") {
            prop_assert_eq!(count(&field(&messages, "text").concat()), count(&text));
            prop_assert_eq!(count(&on_slack(&text).concat()), count(&text));
        }
        prop_assert_eq!(count(&on_github(&text).concat()), count(&text));
    }
}

/// The pauses in seconds, until it gives up.
fn pauses(setback: Setback, most: u32) -> Vec<u64> {
    let start = (Tries { queued_at: Timestamp(0), failed: 0 }, Timestamp(0));
    let tries: Vec<_> = std::iter::successors(Some(start), |(tries, now)| tries.after(setback, most, *now)).collect();
    tries.windows(2).map(|pair| pair[1].1.since(pair[0].1).as_secs()).collect()
}

#[test]
fn a_failing_server_is_tried_ever_less_often_and_then_given_up() {
    assert_eq!(pauses(Setback::Passing(None), 12), [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 900]);
    assert_eq!(pauses(Setback::Passing(Some(Duration::from_secs(3))), 4), [3, 3, 4]);
    assert!(pauses(Setback::Refused, 12).is_empty());
}

#[test]
fn a_rate_limit_is_waited_out_for_a_day() {
    assert_eq!(pauses(Setback::RateLimited(Some(Duration::from_secs(3600))), 2), [3600; 24]);
    assert!(pauses(Setback::RateLimited(Some(Duration::MAX)), 2).is_empty());
}

#[test]
fn only_addresses_of_the_internet_are_public() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.31.255.255 192.168.0.1 198.18.0.1
        224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1 ff02::1";
    let public = "11.0.0.1 100.128.0.1 172.32.0.1 223.255.255.1 ::ffff:11.0.0.1 64:ff9b::b00:1 2a00::1";
    for (addresses, is_public) in [(private, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(address::is_public(address.parse().unwrap()), is_public, "{address}");
        }
    }
}
