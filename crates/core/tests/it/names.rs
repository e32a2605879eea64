use proptest::prelude::*;
use synapse_core::accounts::normal_email;
use synapse_core::chat::File;
use synapse_core::{FileId, MessageId, name, target};

#[test]
fn names_that_differ_only_in_case_or_composition_are_the_same() {
    for (one, other) in [("Deployer", "deployer"), ("STRASSE", "straße"), ("Zoë", "zoe\u{308}"), ("ΟΔΟΣ", "οδος")]
    {
        assert_eq!(name::fold(one), name::fold(other));
    }
    assert_ne!(name::fold("zoë"), name::fold("zoe"));
}

#[test]
fn a_refused_name_is_told_why() {
    assert_eq!(name::validate(&"é".repeat(64)).unwrap().chars().count(), 64);
    for (typed, cause) in [
        ("  ", "empty"),
        (&"é".repeat(65), "longer"),
        ("a,b", "','"),
        ("a@hub", "'@'"),
        ("a\nb", "'\\n'"),
        (".", "URL"),
        (" .. ", "URL"),
        ("People", "reserved"),
        ("SYSTEM", "reserved"),
        ("web-RX", "sidecar"),
    ] {
        assert!(name::validate(typed).unwrap_err().detail.contains(cause), "{typed:?}");
    }
}

#[test]
fn a_name_has_an_owner_and_perhaps_a_project() {
    assert_eq!(["a-rx", "a-pane-rx", "-rx", "a"].map(name::owner), ["a", "a", "-rx", "a"]);
    assert_eq!(["web/a/b", "web", "/a"].map(name::project), [Some("web"), None, None]);
}

#[test]
fn an_email_address_is_compared_in_lower_case() {
    assert_eq!(normal_email(" Owner@Example.ORG ").unwrap(), "owner@example.org");
    assert!(["owner", "@example.org", "owner@", "an owner@example.org"].iter().all(|bad| normal_email(bad).is_err()));
}

#[test]
fn an_uploaded_name_keeps_only_its_last_segment() {
    let names = ["../../notes.txt", "C:\\shots\\a.png", "a\r\nb", "..", "folder/"];
    assert_eq!(names.map(File::clean_name), ["notes.txt", "a.png", "ab", "file", "file"]);
}

#[test]
fn an_id_is_read_in_each_of_its_spellings() {
    assert!(["12", "012", "msg_012"].iter().all(|typed| typed.parse().ok() == Some(MessageId(12))));
    assert_eq!("file_012".parse().ok(), Some(FileId(12)));
    assert!(["", "-1", "1.5", "file_12", "9223372036854775808"].iter().all(|bad| bad.parse::<MessageId>().is_err()));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_valid_name_is_stable_and_is_a_target_for_itself_alone(typed in " ?\\PC{1,6}(-rx|,|\\*| ){0,1}") {
        if let Ok(valid) = name::validate(&typed) {
            prop_assert_eq!(&name::validate(&valid)?, &valid);
            prop_assert_eq!(target::parts(&valid)?, [&valid]);
            prop_assert!(target::is_directed(&valid) && !target::is_pattern(&valid));
        }
    }
}
