use proptest::{collection::vec, prelude::*};
use synapse_core::work::Scope;

fn scope(paths: &[&str]) -> Scope {
    Scope::new("", &paths.iter().map(ToString::to_string).collect::<Vec<_>>())
}

/// Few names, of which one begins another, so that near misses are common.
fn paths() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    vec(vec(prop::sample::select(&["a", "ab", "b"][..]), 1..5), 0..4)
}

fn joined(paths: &[Vec<&str>], separator: &str) -> Vec<String> {
    paths.iter().map(|path| path.join(separator)).collect()
}

#[test]
fn a_path_that_cannot_be_compared_widens_the_claim_to_the_whole_worktree() {
    for path in ["/etc", "\\\\host\\share", "C:\\src", "a/../b", "a\u{7}b", &"a".repeat(4097)] {
        assert_eq!(scope(&["docs", path]).paths, [""], "{path}");
    }
    let many: Vec<String> = (0..513).map(|number| number.to_string()).collect();
    assert_eq!([&many[1..], &many].map(|paths| Scope::new("", paths).overlaps(&scope(&["docs"]))), [false, true]);
}

#[test]
fn accents_overlap_however_they_are_composed() {
    assert!(scope(&["caf\u{e9}"]).overlaps(&scope(&["cafe\u{301}/menu"])));
}

#[test]
fn a_very_deep_path_still_overlaps_its_folders() {
    let deep = |depth| scope(&[&"a/".repeat(depth)]);
    assert!([1, 31, 32, 33, 100].into_iter().all(|at| deep(at).overlaps(&deep(40)) && deep(40).overlaps(&deep(at))));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn scopes_overlap_if_a_path_of_one_begins_a_path_of_the_other(ours in paths(), theirs in paths()) {
        let nested = |our: &Vec<&str>| theirs.iter().any(|their| our.starts_with(their) || their.starts_with(our));
        let expected = ours.is_empty() || theirs.is_empty() || ours.iter().any(nested);
        let (ours, theirs) = (joined(&ours, "/"), joined(&theirs, "/"));
        prop_assert_eq!(Scope::new("w", &ours).overlaps(&Scope::new("w", &theirs)), expected);
        prop_assert!(!Scope::new("w", &ours).overlaps(&Scope::new("other", &theirs)));
    }

    #[test]
    fn the_spelling_of_a_path_does_not_matter(
        paths in paths(),
        separator in prop::sample::select(&["\\", "//", "/./"][..]),
    ) {
        let typed: Vec<String> = joined(&paths, separator).iter().map(|path| format!(" ./{path}/\r\n")).collect();
        prop_assert_eq!(Scope::new(" w ", &typed), Scope::new("w", &joined(&paths, "/")));
    }
}
