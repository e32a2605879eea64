//! When a run starts, and what an event does that finds one under way.

use super::*;
use futures_util::future::join_all;
use std::time::Duration;

async fn runs(hub: &Hub, event: &Event) -> Vec<Run> {
    hub.owner.runs(event.session_id.unwrap(), Paging::default()).await.unwrap().runs
}

#[tokio::test]
async fn a_running_session_is_never_joined_and_its_successor_knows_its_history() {
    let (hub, hook, model) = desk().await;
    let first = hook.post(saying("7", "first")).await;
    let busy = model.call().await;
    let second = hook.post(saying("7", "second")).await;
    let successor = hub.owner.session(second.session_id.unwrap()).await.unwrap();
    assert!(second.session_id != first.session_id && successor.continues_id == first.session_id);

    let call = model.call().await;
    assert!(call.asked.last().contains("\nfirst\n</event>") && call.asked.last().ends_with("\nsecond\n</event>"));
    call.answer("two");
    busy.answer("one");
    assert_eq!(answered(&hub, &first).await, ["first", "one"]);
    assert_eq!(answered(&hub, &second).await, ["second", "two"]);
    assert_eq!(hook.post(saying("7", "third")).await.session_id, second.session_id);
    assert_eq!(model.call().await.asked.turns()[1], ("assistant", "one".into()));
}

#[tokio::test]
async fn queued_events_delay_no_other_and_get_one_next_run() {
    let (hub, hook, model) = desk().await;
    hub.owner.change_settings(&query("on_busy=queue")).await.unwrap();
    let first = hook.post(saying("7", "first")).await;
    let busy = model.call().await;
    for text in ["second", "third"] {
        assert_eq!(hook.post(saying("7", text)).await.session_id, first.session_id);
    }
    let other = hook.post(saying("8", "unrelated")).await;
    model.call().await.answer("aside");
    assert_eq!(answered(&hub, &other).await, ["unrelated", "aside"]);

    busy.answer("one");
    let next = model.call().await;
    assert!(
        next.asked.turns()[1].1 == "one" && ["second", "third"].iter().all(|text| next.asked.last().contains(text))
    );
    next.answer("both");
    assert_eq!(answered(&hub, &first).await, ["first", "second", "third", "one", "both"]);
    assert_eq!(runs(&hub, &first).await.len(), 2);
}

#[tokio::test]
async fn ten_simultaneous_first_events_make_one_session_while_its_run_has_not_started() {
    let (hub, hook, model) = desk_with(Api::OpenAi, "[limits]\nruns_at_once = 1").await;
    hook.post(saying("other", "takes the only place")).await;
    let in_the_way = model.call().await;
    let events = join_all((0..10).map(|number| hook.post(saying("7", &format!("number {number}"))))).await;
    assert!(events.iter().all(|event| event.session_id == events[0].session_id));

    in_the_way.answer("done");
    let call = model.call().await;
    assert_eq!(call.asked.last().matches("</event>").count(), 10);
    call.answer("all ten");
    assert_eq!((answered(&hub, &events[0]).await.len(), runs(&hub, &events[0]).await.len()), (11, 1));
}

#[tokio::test]
async fn a_debounce_gathers_events_but_a_steady_trickle_does_not_hold_a_run_for_ever() {
    let (hub, _, model) = desk().await;
    let hook = Hook::with(&hub, json!({"name": "chat", "debounce_seconds": 10})).await;
    let first = hook.post(saying("7", "typing")).await;
    let trickle = async {
        let mut turns = tokio::time::interval(Duration::from_secs(1));
        loop {
            turns.tick().await;
            hook.post(saying("7", "still typing")).await;
        }
    };
    let call = tokio::select! { call = model.call() => call, never = trickle => never };

    let run = runs(&hub, &first).await.pop().unwrap();
    assert!(run.started_at.unwrap().since(run.created_at) >= LONGEST_DEBOUNCE);
    assert!(call.asked.last().contains("still typing"));
}

#[tokio::test]
async fn sources_take_turns_at_the_model() {
    let (hub, noisy, model) = desk_with(Api::OpenAi, "[limits]\nruns_at_once = 1").await;
    let quiet = Hook::new(&hub, "quiet", None).await;
    for (hook, text) in [(&noisy, "n1"), (&noisy, "n2"), (&noisy, "n3"), (&noisy, "n4"), (&quiet, "q1"), (&quiet, "q2")]
    {
        hook.post(json!({"text": text})).await;
    }
    for text in ["n1", "q1", "n2", "q2", "n3", "n4"] {
        let call = model.call().await;
        assert!(call.asked.last().ends_with(&format!("\n{text}\n</event>")), "not {text}: {}", call.asked.last());
        call.answer("next");
    }
}

#[tokio::test]
async fn a_spent_budget_holds_runs_back_and_says_so_once_until_it_is_raised() {
    let (hub, hook, model) = desk().await;
    hub.owner.change_settings(&query(&format!("daily_token_budget={INPUT_TOKENS}"))).await.unwrap();
    let first = hook.post(saying("1", "first")).await;
    model.call().await.answer("one");
    answered(&hub, &first).await;
    let waiting = hook.post(saying("2", "second")).await;
    eventually(async || history(&hub.owner, "").await.pop()).await;
    hook.post(saying("2", "third")).await;
    assert_eq!((runs(&hub, &waiting).await[0].status, model.asked().len()), (RunStatus::Queued, 1));

    hub.owner.change_settings(&query("daily_token_budget=100000")).await.unwrap();
    model.call().await.answer("both");
    assert_eq!(answered(&hub, &waiting).await, ["second", "third", "both"]);
    let [notice] = &hub.owner.history(&query("")).await.unwrap().messages[..] else { panic!("not one notice") };
    assert!(notice.role == Role::System && notice.content.contains("daily_token_budget"));
}
