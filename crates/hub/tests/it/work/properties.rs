//! Random operations by three agents, some at the same time, judged by code that shares nothing with the hub's.

use super::*;
use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use std::collections::{BTreeMap, BTreeSet};

const AGENTS: [&str; 3] = ["ann", "bob", "cy"];
const TASKS: [&str; 5] = ["T0", "T1", "T2", "T3", "T4"];
const PATHS: [&str; 10] = ["a", "a/b", "a/b/c", "a/bc", "./a\\c/", "ab", "b", "b/a", "c", "../a"];
const ROUNDS: usize = 60;

fn operation(random: &mut StdRng) -> Value {
    let (number, count) = (random.random_range(0..20), random.random_range(0..3));
    let mut one_of = |words: &[&'static str]| *words.choose(random).unwrap();
    let (verb, fields) = match number {
        0..7 => {
            let paths: Vec<_> = (0..count).map(|_| one_of(&PATHS)).collect();
            let ttl_seconds = if number == 0 { 0.02 } else { 600.0 };
            ("claim", json!({"paths": paths, "worktree": one_of(&["", "", "other"]), "ttl_seconds": ttl_seconds}))
        }
        7..10 => ("release", json!({"evidence": vec!["checked"; count]})),
        10..13 => ("handoff", json!({"to_agent": one_of(&AGENTS)})),
        13..15 => ("task_update", json!({"status": one_of(&["working", "input_required", "done"])})),
        15..17 => ("checkpoint", json!({"checkpoint": one_of(&PATHS)})),
        17 => ("ledger_task", json!({"title": one_of(&PATHS), "depends_on": [one_of(&TASKS)]})),
        18 => ("ledger_task_update", json!({"status": one_of(&["open", "blocked", "done"])})),
        _ => ("ledger_progress", json!({"payload": one_of(&PATHS)})),
    };
    let mut request = on(one_of(&TASKS), verb, fields);
    request["idem_key"] = json!(random.random_bool(0.1).then_some("a key that is often taken"));
    request
}

fn overlap(one: &Value, other: &Value) -> bool {
    let folders = |claim: &Value| -> Vec<String> {
        let paths = list(&claim["paths"]);
        let folder = |path: &Value| format!("{}/", path.as_str().unwrap()).trim_start_matches('/').into();
        if paths.is_empty() { vec![String::new()] } else { paths.iter().map(folder).collect() }
    };
    let nested = |a: &String| folders(other).iter().any(|b| a.starts_with(b) || b.starts_with(a));
    one["worktree"] == other["worktree"] && folders(one).iter().any(nested)
}

#[derive(Default)]
struct Replay {
    tasks: BTreeMap<String, Value>,
    claims: BTreeMap<String, Value>,
    epochs: BTreeSet<i64>,
}

impl Replay {
    /// Checks every state that the log passes through.
    fn of(log: &[Value]) -> Self {
        let mut state = Self::default();
        for (seq, entry) in (1..).zip(log) {
            assert_eq!(entry["seq"], seq);
            state.apply(entry["kind"].as_str().unwrap(), entry["data"].clone());
            for (one, other) in state.claims.values().flat_map(|one| state.claims.values().map(move |it| (one, it))) {
                assert!(one["owner"] == other["owner"] || !overlap(one, other), "at {seq}, {one} overlaps {other}");
            }
        }
        state
    }

    fn apply(&mut self, kind: &str, mut data: Value) {
        let id = data["task_id"].as_str().unwrap().to_owned();
        match kind {
            "claimed" | "handed_off" => {
                let giver = data.as_object_mut().unwrap().remove("previous_owner").unwrap_or(data["owner"].clone());
                assert!(self.epochs.insert(data["epoch"].as_i64().unwrap()), "an epoch came twice: {data}");
                assert!(self.claims.insert(id, data).is_none_or(|held| held["owner"] == giver), "a task was stolen");
            }
            "claim_updated" | "checkpointed" => assert!(self.claims.insert(id, data).is_some()),
            "released" | "expired" => assert_eq!(self.claims.remove(&id).unwrap()["owner"], data["owner"]),
            "task_declared" | "task_updated" => _ = self.tasks.insert(id, data),
            other => assert_eq!(other, "noted"),
        }
    }
}

async fn play(seed: u64) {
    let (mut hub, mut random) = (Hub::with(SHORT_LEASES).await, StdRng::seed_from_u64(seed));
    let mut agents = Vec::new();
    for round in 0..ROUNDS {
        if round == ROUNDS / 2 {
            hub.crash_and_resume().await;
        }
        if round % (ROUNDS / 2) == 0 {
            agents = join_all(AGENTS.map(|name| hub.socket(name))).await;
        }
        // Rounds in turn repeat exactly. The others race, and the crash cuts one of those short.
        for agent in &mut agents {
            for _ in 0..3 {
                agent.send(operation(&mut random)).await;
            }
            if round % 2 == 0 {
                agent.drain().await;
            }
        }
    }
    join_all(agents.iter_mut().map(Socket::drain)).await;

    // A short lease may run out while the state is read.
    let (log, stored) = eventually(async || {
        let log = whole_log(&hub).await;
        let stored = join_all(TASKS.map(async |id| {
            let response = hub.request(&hub.owner, &format!("GET /tasks/{id}")).send().await.unwrap();
            response.json::<Value>().await.unwrap()
        }));
        let stored = stored.await;
        let is_brief = |claim: &Value| time(&claim["lease_expires_at"]) - time(&claim["claimed_at"]) < 1.0;
        (!Replay::of(&log).claims.values().any(is_brief)).then_some((log, stored))
    })
    .await;
    let replay = Replay::of(&log);
    for (id, stored) in TASKS.into_iter().zip(stored) {
        assert_eq!(&stored["claim"], replay.claims.get(id).unwrap_or(&Value::Null), "{id}");
        assert_has(&stored, replay.tasks.get(id).cloned().unwrap_or(json!({"title": null})));
        for (field, kind) in [("notes", "noted"), ("receipts", "released")] {
            let logged = log.iter().filter(|entry| entry["kind"] == kind && entry["data"]["task_id"] == id);
            assert_eq!(stored[field], json!(logged.map(|entry| &entry["data"]).collect::<Vec<_>>()), "{id}");
        }
    }
    let kinds: BTreeSet<_> = log.iter().map(|entry| entry["kind"].as_str()).collect();
    assert!(kinds.len() >= 8, "the operations were too tame: {kinds:?}");
    hub.site.succeeds("admin check").await;
}

fn time(value: &Value) -> f64 {
    serde_json::from_value::<Timestamp>(value.clone()).unwrap().seconds()
}

#[tokio::test]
async fn no_two_owners_ever_hold_overlapping_claims_and_the_log_replays_to_the_stored_state() {
    for seed in 0..4 {
        eprintln!("seed {seed}");
        play(seed).await;
    }
}
