use synapse_core::chat::{Audience, Chains, Hop, Role};
use synapse_core::{MessageId, ThreadId, Timestamp};

/// After which messages a chain is reported. `mira` is a person, and `#` a channel.
fn reports<'a>(messages: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<i64> {
    let mut chains = Chains::default();
    let hops = (1..).zip(messages).map(|(id, (sender, to))| Hop {
        id: MessageId(id),
        at: Timestamp(id),
        thread: ThreadId(if to == "#" { 2 } else { 1 }),
        role: if sender == "mira" { Role::Human } else { Role::Agent },
        sender: sender.into(),
        audience: Audience::Listed,
        addresses: to.split(',').filter(|&to| to != "#").map(Into::into).collect(),
    });
    hops.filter(|hop| chains.follow(hop).is_some()).map(|hop| hop.id.0).collect()
}

#[test]
fn a_chain_is_reported_once_at_its_hundredth_message() {
    assert_eq!(reports([("a", "b"), ("b", "a")].repeat(200)), [100]);
    assert_eq!(reports([("a", "b,c"), ("b", "a,c"), ("c", "a,b")].repeat(100)), [100]);
    assert_eq!(reports([("a", "#"), ("b", "#")].repeat(200)), [100]);
}

#[test]
fn a_flood_in_one_direction_is_no_chain() {
    assert!(reports([("a", "b"), ("a", "#")].repeat(300)).is_empty());
}

#[test]
fn a_person_who_takes_part_starts_the_count_again() {
    let rally = [("a", "b"), ("b", "a")].repeat(45);
    assert_eq!(reports([&*rally, &[("mira", "a")], &rally, &rally].concat()), [191]);
    assert_eq!(reports([&*rally, &[("mira", "c")], &rally].concat()), [101]);
}
