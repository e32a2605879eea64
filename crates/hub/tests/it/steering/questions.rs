use crate::support::*;
use std::time::Duration;
use synapse_client::chat::{Ask, QuestionStatus};

const LONG: Duration = Duration::from_secs(60);

fn may_i() -> Ask {
    Ask { content: "Deploy?".into(), options: Some(vec!["Yes".into(), "No".into()]), ..Ask::default() }
}

async fn open_ids(person: &Client) -> Vec<MessageId> {
    person.questions(Paging::default()).await.unwrap().questions.iter().map(|question| question.id).collect()
}

#[tokio::test]
async fn one_person_answers_with_one_of_the_options() {
    let mut hub = Hub::start().await;
    let (deployer, other) = (hub.mind("deployer").await, hub.mind("other").await);
    let asked = deployer.ask(&Ask { target: Some("all".into()), ..may_i() }).await.unwrap();
    assert_eq!(asked.metadata["options"], json!(["Yes", "No"]));
    hub.crash_and_resume().await;

    let answer = |text: &str| Draft::from(text).replying_to(asked.id);
    other.reply(answer("Yes")).await.unwrap();
    assert_eq!(refusal(hub.owner.send(answer("Maybe")).await).status, 400);
    assert_eq!(open_ids(&hub.owner).await, [asked.id]);
    assert_eq!(refusal(other.question(asked.id, LONG).await).status, 404);

    let (state, given) = tokio::join!(soon(deployer.question(asked.id, LONG)), hub.owner.send(answer(" no\n")));
    let (state, given) = (state.unwrap(), given.unwrap());
    assert_eq!((state.status, &*state.answer.unwrap().content), (QuestionStatus::Answered, "No"));
    assert_eq!(refusal(hub.owner.send(answer("Yes")).await).status, 409);
    assert_eq!(refusal(hub.owner.edit_message(given.id, "Yes").await).status, 409);
    assert_eq!(refusal(deployer.edit_message(asked.id, "Delete it all?").await).status, 409);
    assert_eq!(open_ids(&hub.owner).await, []);
}

#[tokio::test]
async fn an_expired_or_withdrawn_question_takes_no_answer() {
    let hub = Hub::start().await;
    let deployer = hub.mind("deployer").await;
    let brief = deployer.ask(&Ask { expires_in: Some(0.05), ..may_i() }).await.unwrap();
    let withdrawn = deployer.ask(&may_i()).await.unwrap();
    deployer.withdraw_question(withdrawn.id).await.unwrap();

    for (question, status) in [(brief, QuestionStatus::Expired), (withdrawn, QuestionStatus::Withdrawn)] {
        assert_eq!(soon(deployer.question(question.id, LONG)).await.unwrap().status, status);
        assert_eq!(refusal(hub.owner.send(Draft::from("Yes").replying_to(question.id)).await).status, 409);
    }
    assert_eq!(open_ids(&hub.owner).await, []);
}

#[tokio::test]
async fn a_question_without_options_takes_any_answer_which_also_comes_by_poll() {
    let hub = Hub::start().await;
    let deployer = hub.mind("deployer").await;
    let asked = deployer.ask(&Ask { options: None, ..may_i() }).await.unwrap();
    hub.owner.send(Draft::from("After lunch").replying_to(asked.id)).await.unwrap();
    assert_eq!(deployer.question(asked.id, LONG).await.unwrap().status, QuestionStatus::Answered);
    assert_eq!(polled(&deployer).await, ["After lunch"]);
}
