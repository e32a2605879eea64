use proptest::prelude::*;
use synapse_core::target::{self, Matcher};

#[test]
fn a_target_splits_at_commas_and_a_sidecar_stands_for_its_owner() {
    assert_eq!(target::parts(" web/a ,, api-rx,ops-pane-rx").unwrap(), ["web/a", "api", "ops"]);
}

#[test]
fn a_target_that_is_empty_or_vast_is_refused() {
    assert!(target::parts(&"a,".repeat(256)).is_ok());
    for typed in [" , ".into(), "a,".repeat(257), "a".repeat(257)] {
        assert_eq!(target::parts(&typed).unwrap_err().problem().status, 400);
    }
}

#[test]
fn only_a_target_that_is_not_everyone_and_has_no_star_is_directed() {
    assert!(["web/a", "a, b", "web/?"].into_iter().all(target::is_directed));
    assert!(!["", " ALL ", "web/*", "a, *"].into_iter().any(target::is_directed));
}

#[test]
fn an_address_is_a_case_sensitive_shell_pattern() {
    for (address, name, matches) in [
        ("web/*", "web/a/b", true),
        ("w**", "web/a", true),
        ("web/?", "web/ab", false),
        ("web/[ab]", "web/b", true),
        ("web/[!ab]", "web/b", false),
        ("Web/*", "web/a", false),
        ("web", "website", false),
    ] {
        assert_eq!(Matcher::new(address).matches(name), matches, "{address} on {name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_name_matches_itself_and_a_star(name in "[a-c/*?!.\\[\\]é]{1,10}") {
        prop_assert!(Matcher::new(&name).matches(&name));
        prop_assert!(Matcher::new("*").matches(&name));
    }

    #[test]
    fn a_star_at_the_end_matches_by_prefix(prefix in "[ab/]{0,3}", name in "[ab/]{0,5}") {
        prop_assert_eq!(Matcher::new(&format!("{prefix}*")).matches(&name), name.starts_with(&prefix));
    }
}
