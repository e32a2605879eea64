use proptest::{collection::vec, prelude::*, sample::Index};
use synapse_core::search::{Query, index_terms};

/// Also checks that an index would have proposed each match.
fn finds(query: &str, content: &str) -> bool {
    let Some(query) = Query::new(query).filter(|query| query.matches(content)) else { return false };
    let terms = index_terms(content);
    for prefix in query.prefixes() {
        assert!(terms.split(' ').any(|term| term.starts_with(prefix)), "no term of {content:?} begins {prefix:?}");
    }
    true
}

#[test]
fn case_accents_and_punctuation_do_not_matter_in_any_script() {
    for (query, content) in [
        ("DEPLOY green", "CI is green; deployment follows."),
        ("strasse", "Hauptbahnhof, Straße 5"),
        ("größe", "GROESSE oder GRÖSSE"),
        ("cafe", "Cafe\u{301} crème"),
        ("istanbul", "İSTANBUL"),
        ("lodz", "Łódź"),
        ("tieng viet", "Tiếng Việt"),
        ("οδος", "ΟΔΌΣ"),
        ("прив", "Привет, мир"),
        ("שלום", "שָׁלוֹם"),
        ("محمد", "مُحَمَّد"),
        ("नमस्", "नमस्ते दुनिया"),
        ("배포", "배포가 끝났습니다"),
        ("部署", "今天的部署完成了"),
        ("了", "今天的部署完成了"),
        ("デプロイ", "本番へのﾃﾞﾌﾟﾛｲが完了"),
        ("api", "新しいAPIです"),
        ("ภาษา", "ฉันพูดภาษาไทย"),
        ("email dont", "Don’t e-mail me"),
        ("\"logs\" OR (NEAR*", "near the logs, or not"),
    ] {
        assert!(finds(query, content), "{query} in {content}");
    }
}

#[test]
fn every_word_must_begin_a_word_of_the_message() {
    for (query, content) in [
        ("ploy", "deployment"),
        ("deploy red", "the deployment is green"),
        ("部完", "今天的部署完成了"),
        ("かき", "かぎ"),
        ("कल", "काल"),
        ("abcdefghijklmnopqrstuvwxyz1", "abcdefghijklmnopqrstuvwxyz2"),
        ("%_* ?", "%_* ?"),
    ] {
        assert!(!finds(query, content), "{query} in {content}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_with_a_word_finds_itself(text in "\\PC{0,40}") {
        prop_assert_eq!(finds(&text, &text), Query::new(&text).is_some());
    }

    #[test]
    fn the_beginning_of_any_word_finds_it_in_capitals(
        words in vec("[a-zà-öа-яα-ω]{1,30}", 1..6), word: Index, cut: Index,
    ) {
        let word = word.get(&words);
        let beginning: String = word.chars().take(1 + cut.index(word.chars().count())).collect();
        prop_assert!(finds(&beginning.to_uppercase(), &words.join(", ")));
    }

    #[test]
    fn any_part_of_unspaced_text_finds_it(parts in ["[一-龥ぁ-ん]{0,5}", "[一-龥ぁ-ん]{1,5}", "[一-龥ぁ-ん]{0,5}"]) {
        prop_assert!(finds(&parts[1], &parts.concat()));
    }
}
