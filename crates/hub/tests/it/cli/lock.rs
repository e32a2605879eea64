use super::*;
use synapse_client::work::Claim;

const SHORT_LEASES: &str = "[limits]\nshortest_lease_seconds = 1";
/// Says that it has started, and ends with its input.
const UNTIL_TOLD: &str = "-- sh -c 'echo started; exec cat'";

async fn claims(hub: &Hub) -> Vec<Claim> {
    hub.owner.claims(Paging::default()).await.unwrap().claims
}

async fn holding(shell: &Shell, arguments: &str) -> Running {
    let mut holder = shell.start(&format!("lock {arguments} {UNTIL_TOLD}"));
    assert_eq!(holder.line().await, "started");
    holder
}

#[tokio::test]
async fn the_commands_end_is_passed_on_and_the_claim_is_released() {
    let hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    assert_eq!(shell.pipe("in and out", "lock T -- cat").await.output(), "in and out");
    shell.run("lock T -- sh -c 'exit 42'").await.failed(42, "");
    shell.run("lock T -- sh -c 'kill -KILL $$'").await.failed(137, "");
    shell.run("lock T -- no-such-program").await.failed(127, "no-such-program");
    for (signal, code) in [("TERM", 143), ("HUP", 129)] {
        let mut holder = holding(&shell, "T").await;
        let _open = holder.stdin.take();
        holder.signal(signal).await;
        holder.end().await.failed(code, "");
    }
    assert!(claims(&hub).await.is_empty());
}

#[tokio::test]
async fn a_lock_keeps_out_others_and_its_own_name_but_not_other_locks() {
    let hub = Hub::start().await;
    let (person, mind) = (Shell::of(&hub.owner), Shell::of(&hub.mind("builder").await));
    let holder = holding(&person, "deploy").await;
    for shell in [&person, &mind] {
        shell.run("lock deploy -- touch ran").await.failed(3, "held by owner");
        assert!(!shell.path("ran").exists());
    }
    mind.text("lock backup -- true").await;
    let mut waiting = mind.start("lock deploy --wait 1m -- echo next");
    waiting.says("Waiting").await;
    holder.end().await.output();
    assert_eq!(waiting.end().await.output(), "next\n");
}

#[tokio::test]
async fn machines_that_share_a_name_take_turns() {
    let hub = Hub::start().await;
    let (shell, machines) = (Shell::of(&hub.owner), [(); 8].map(|()| Shell::of(&hub.owner)));
    let work = format!("cd {} && mkdir inside && echo >> turns && rmdir inside", shell.path("").display());
    for running in machines.each_ref().map(|machine| machine.start(&format!("lock T --wait 1m -- sh -c '{work}'"))) {
        running.end().await.output();
    }
    assert_eq!(std::fs::read(shell.path("turns")).unwrap().len(), 8);
    let log = hub.owner.log(&Default::default()).await.unwrap().entries;
    assert!(log.chunks(2).all(|turn| matches!(turn[1].change, work::Change::Released(_))), "{log:?}");
}

#[tokio::test]
async fn the_claim_is_renewed_across_a_crash() {
    let mut hub = Hub::with(SHORT_LEASES).await;
    let shell = Shell::of(&hub.owner);
    let holder = holding(&shell, "T --ttl 6s").await;
    hub.crash_and_resume().await;
    let epoch = claims(&hub).await[0].epoch;
    eventually(async || (claims(&hub).await[0].epoch > epoch).then_some(())).await;
    holder.end().await.output();
    assert!(claims(&hub).await.is_empty());
}

#[tokio::test]
async fn the_command_is_stopped_when_the_claim_is_lost() {
    let mut hub = Hub::with(SHORT_LEASES).await;
    let shell = Shell::of(&hub.owner);
    let mut holder = holding(&shell, "T --ttl 3s").await;
    let _open = holder.stdin.take();
    shell.text("release T").await;
    holder.end().await.failed(3, "released or taken over");

    let mut holder = holding(&shell, "T --ttl 2s").await;
    let _open = holder.stdin.take();
    hub.stop("KILL").await;
    holder.end().await.failed(3, "lost the claim");
}
