//! `ask`, `pause` and `resume`.

use super::*;

pub async fn open_question(person: &Client) -> Message {
    eventually(async || person.questions(Paging::default()).await.unwrap().questions.pop()).await
}

#[tokio::test]
async fn ask_prints_the_answer_and_leaves_nothing_unread() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let shell = Shell::of(&mind);
    let asking = shell.start("ask -o Yes -o No 'Ship it?'");
    let question = open_question(&hub.owner).await;
    hub.owner.send(Draft::from("yes").replying_to(question.id)).await.unwrap();
    assert_eq!(asking.end().await.output(), "Yes\n");
    assert_eq!(polled(&mind).await, NOTHING);

    shell.run("ask --expires 0.05 Anyone?").await.failed(1, "is expired");
}

#[tokio::test]
async fn a_paused_agent_gets_its_mail_when_it_is_resumed() {
    let hub = Hub::start().await;
    let (mind, shell) = (hub.mind("deployer").await, Shell::of(&hub.owner));
    shell.text("pause deployer").await;
    hub.owner.send("Later").await.unwrap();
    assert_eq!(polled(&mind).await, NOTHING);
    assert!(shell.text("who").await.contains("paused"));
    shell.text("resume deployer").await;
    assert_eq!(polled(&mind).await, ["Later"]);
    shell.run("pause nobody").await.failed(4, "nobody");
}
