use super::*;

#[tokio::test]
async fn a_task_goes_from_the_board_to_its_receipt() {
    let hub = Hub::start().await;
    let (person, mind) = (Shell::of(&hub.owner), Shell::of(&hub.mind("builder").await));
    person.text("task add web/login Build the login page --owner builder").await;
    person.text("task add web/ship Ship it --after web/login").await;
    person.run("task add web/ship Something else").await.failed(3, "--replace");
    assert_eq!(column(&mind.json("task list --ready").await, "task_id"), json!(["web/login"]));

    mind.text("claim web/login --path src/login --ttl 10m").await;
    person.run("claim styles --path src").await.failed(3, "builder");
    person.run("release web/login").await.failed(3, "builder");
    mind.text("task progress web/login Working").await;
    mind.text("task checkpoint web/login the form is done").await;
    mind.pipe("needs a design\n", "task note web/login --kind blocked").await.output();
    assert!(person.text("task list").await.contains("web/login  open    yes    builder  Build the login page"));
    assert_eq!(column(&person.json("task claims").await, "status"), json!(["working"]));

    mind.run("release web/login --epoch 99").await.failed(3, "stale");
    mind.text("release web/login --evidence 'tests pass'").await;
    person.run("task update web/login --status done --if-version 7").await.failed(3, "version");
    person.text("task update web/login --status done").await;
    assert_eq!(column(&mind.json("task list --ready").await, "task_id"), json!(["web/ship"]));
    let shown = person.text("task show web/login").await;
    assert!(shown.contains("needs a design") && shown.contains("evidence: tests pass"), "{shown}");
    person.run("task show nothing").await.failed(4, "nothing");
    person.run("task show ..").await.failed(2, "id");
}

#[tokio::test]
async fn a_claim_is_waited_for_and_handed_off() {
    let hub = Hub::start().await;
    let builder = hub.mind("builder").await;
    let (person, mind) = (Shell::of(&hub.owner), Shell::of(&builder));
    mind.text("claim T").await;
    let mut waiting = person.start("claim T --wait 1m");
    waiting.says("Waiting").await;
    mind.text("release T").await;
    assert!(waiting.end().await.output().starts_with("owner holds T"));
    let _online = hub.joining_as("builder", &builder).connect().await.unwrap();
    assert!(person.text("task handoff T builder").await.starts_with("builder holds T"));
}

#[tokio::test]
async fn the_log_is_followed_across_a_crash_with_no_gap_or_repeat() {
    let mut hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    shell.text("claim T").await;
    let mut following = shell.start("log --follow");
    let first = following.json().await;
    hub.crash_and_resume().await;
    shell.text("release T").await;
    let entries = [first, following.json().await];
    assert_eq!(column(&entries, "seq"), json!([1, 2]));
    assert_eq!(column(&entries, "kind"), json!(["claimed", "released"]));
    assert_eq!(shell.json("log --since 1").await, entries[1..]);
}
