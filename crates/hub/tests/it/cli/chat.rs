use super::*;

#[tokio::test]
async fn a_person_and_a_mind_talk() {
    let hub = Hub::start().await;
    let (person, mind) = (Shell::of(&hub.owner), Shell::of(&hub.mind("deployer").await));
    let mut waiting = mind.start("poll --wait 10m --json");
    hub.hears_its_mind().await;
    let sent = person.json("send --to deployer Hold the release").await.remove(0);
    assert_eq!(waiting.json().await["content"], "Hold the release");
    waiting.end().await.output();
    assert_eq!(delivery(&hub.owner, MessageId(sent["id"].as_i64().unwrap())).await, DeliveryState::Acknowledged);

    mind.pipe("Held.\nWhat next?\n", &format!("reply {}", sent["id"])).await.output();
    let history = person.text("history").await;
    assert!(
        history.contains("owner → deployer\n  Hold the release\n") && history.ends_with("\n  Held.\n  What next?\n")
    );
    assert_eq!(column(&person.json("history relea").await, "id"), json!([sent["id"]]));
}

#[tokio::test]
async fn a_key_sends_once_a_file_goes_along_and_a_peek_takes_nothing() {
    let hub = Hub::start().await;
    let (person, mind) = (Shell::of(&hub.owner), Shell::of(&hub.mind("deployer").await));
    assert_eq!(person.text("send --key k once").await, person.text("send --key k once").await);
    std::fs::write(person.path("plan.txt"), "abc").unwrap();
    person.text("send --file plan.txt").await;
    assert!(mind.text("poll --peek").await.contains("plan.txt, 3 bytes"));
    assert_eq!(column(&mind.json("poll").await, "content"), json!(["once", ""]));
    assert_eq!(mind.text("poll").await, "");
}

#[tokio::test]
async fn each_kind_of_failure_has_its_exit_code() {
    let mut hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    shell.run("send --to nobody hi").await.failed(2, "nobody");
    shell.run("send --file missing.txt").await.failed(2, "missing.txt");
    shell.run("send --file .").await.failed(2, "directory");
    shell.run("history -n 501").await.failed(2, "1 to 500");
    shell.run("poll --wait soon").await.failed(2, "30s");
    shell.run("history --url nonsense").await.failed(2, "URL");
    shell.run("history --thread 99").await.failed(4, "99");
    shell.run("poll").await.failed(5, "forbidden");
    hub.stop("TERM").await;
    shell.run("send hi").await.failed(6, "connection");
}

#[tokio::test]
async fn control_characters_never_reach_the_terminal() {
    let hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    let text = "a\u{1b}[2J\r\u{7}\u{7f}\u{9b}\u{202e}z";
    let _guest = hub.joining("guest").roles([text]).connect().await.unwrap();
    hub.owner.send(text).await.unwrap();
    for line in ["history", "history --json", "who", "who --json"] {
        let printed = shell.text(line).await;
        assert!(printed.contains("[2J"), "{printed:?}");
        assert!(!printed.contains(|sign: char| sign != '\n' && sign.is_control() || sign == '\u{202e}'), "{printed:?}");
    }
    assert_eq!(shell.json("history").await[0]["content"], text);
}

#[tokio::test]
async fn a_closed_pipe_ends_a_command_quietly_and_acknowledges_nothing() {
    let hub = Hub::start().await;
    let mind = Shell::of(&hub.mind("deployer").await);
    for line in ["poll --wait 1m", "listen"] {
        let mut running = mind.start(line);
        running.stdout = None;
        if line == "listen" {
            running.says("Listening").await;
        }
        let sent = hub.owner.send(Draft::from("unseen").to("deployer")).await.unwrap();
        let ended = running.end().await;
        assert_eq!((ended.code, &*ended.stderr), (Some(141), ""));
        assert_ne!(delivery(&hub.owner, sent.id).await, DeliveryState::Acknowledged);
    }
}

#[tokio::test]
async fn who_works_beside_a_connected_mind() {
    let hub = Hub::start().await;
    let (builder, _) = (hub.mind("builder").await, hub.mind("sleeper").await);
    let _connected = hub.joining_as("builder", &builder).connect().await.unwrap();
    hub.owner.send(Draft::from("wake up").to("sleeper")).await.unwrap();
    let who = Shell::of(&builder).json("who").await;
    assert_eq!(column(&who, "name"), json!(["builder", "sleeper"]));
    assert_eq!(column(&who, "status"), json!(["online", "offline"]));
    assert_eq!(column(&who, "pending"), json!([0, 1]));
}

#[tokio::test]
async fn listen_misses_no_mail_across_a_crash() {
    let mut hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let shell = Shell::of(&mind);
    hub.owner.send(Draft::from("before").to("deployer")).await.unwrap();
    let mut listening = shell.start("listen --count 1 --json");
    listening.says("Listening as deployer").await;
    listening.signal("STOP").await;
    hub.crash_and_resume().await;
    hub.owner.send(Draft::from("meanwhile").to("deployer")).await.unwrap();
    listening.signal("CONT").await;
    assert_eq!(listening.json().await["payload"], "meanwhile");
    listening.end().await.output();

    assert!(shell.text("listen --sidecar --since 0 --count 1").await.ends_with("\n  before\n"));
    assert_eq!(polled(&mind).await, ["before"]);
}
