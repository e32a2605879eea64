//! Several windows on one Mind Key.

use crate::support::*;
use synapse_client::accounts::{SeatDetails, SeatState};
use synapse_client::chat::Side;

async fn window(mind: &Client, id: &str) -> (String, Client) {
    (mind.take_seat(id, &SeatDetails::default()).await.unwrap().name, mind.in_window(id))
}

#[tokio::test]
async fn each_window_has_its_own_name_and_inbox() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let ((first_name, first), (second_name, second)) = (window(&api, "a").await, window(&api, "b").await);
    assert_eq!([first_name, second_name], ["api/1", "api/2"]);

    for draft in [Draft::from("one").to("api/1"), Draft::from("both").to("api"), Draft::from("all")] {
        hub.owner.send(draft).await.unwrap();
    }
    assert_eq!(polled(&second).await, ["both", "all"]);
    assert_eq!(polled(&first).await, ["one", "both", "all"]);
    assert_eq!(hub.owner.unread_by(Side::Agent).await.unwrap(), 0);

    let asked = second.reply("Which branch?").await.unwrap();
    assert_eq!(asked.sender, "api/2");
    hub.owner.send(Draft::from("main").replying_to(asked.id)).await.unwrap();
    assert_eq!(polled(&first).await, NOTHING);
    assert_eq!(polled(&second).await, ["main"]);
    assert_eq!(hub.owner.minds().await.unwrap().len(), 1);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn the_history_with_a_mind_takes_in_its_seats() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let ((_, first), (_, second)) = (window(&api, "a").await, window(&api, "b").await);
    hub.owner.send(Draft::from("to both").to("api")).await.unwrap();
    hub.owner.send(Draft::from("to one").to("api/1")).await.unwrap();
    first.reply("from one").await.unwrap();
    second.reply("from two").await.unwrap();
    hub.mind("other").await.reply("from another").await.unwrap();
    api.leave_seat("b").await.unwrap();

    assert_eq!(history(&hub.owner, "with=API").await, ["to both", "to one", "from one", "from two"]);
    assert_eq!(history(&hub.owner, "with=api&q=from").await, ["from one", "from two"]);
    assert_eq!(history(&hub.owner, "with=api/1").await, ["to one", "from one"]);
}

#[tokio::test]
async fn mail_waits_for_the_next_seat_and_comes_to_no_later_one() {
    let mut hub = Hub::start().await;
    let api = hub.mind("api").await;
    hub.owner.send(Draft::from("early").to("api")).await.unwrap();
    hub.owner.send("to all").await.unwrap();

    let (_, first) = window(&api, "a").await;
    hub.crash_and_resume().await;
    assert_eq!(polled(&first).await, ["early", "to all"]);
    assert_eq!(polled(&window(&api, "b").await.1).await, NOTHING);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn a_closed_seats_unread_mail_goes_to_the_others_and_to_the_next() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let ((_, first), (_, second)) = (window(&api, "a").await, window(&api, "b").await);
    let unread = hub.owner.send(Draft::from("unread").to("api/2")).await.unwrap();
    hub.owner.send("to all").await.unwrap();
    api.leave_seat("b").await.unwrap();
    hub.owner.send(Draft::from("late").to("api/2")).await.unwrap();

    assert_eq!(refusal(second.poll().await).code, "seat_closed");
    assert_eq!(polled(&first).await, ["unread", "to all", "late"]);
    first.reply(Draft::from("Done").replying_to(unread.id)).await.unwrap();
    first.mark_read(&ReadRequest::default()).await.unwrap();

    hub.owner.send(Draft::from("last").to("api/1")).await.unwrap();
    api.leave_seat("a").await.unwrap();
    hub.site.succeeds("admin check").await;
    let (name, next) = window(&api, "c").await;
    assert_eq!((&*name, next.unread().await.unwrap()), ("api/1", 1));
    assert_eq!(polled(&next).await, ["last"]);
    assert_eq!(window(&api, "b").await.0, "api/2");
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn a_request_in_a_session_is_for_one_window_to_answer() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let ((_, first), (_, second)) = (window(&api, "a").await, window(&api, "b").await);
    hub.request(&hub.owner, "POST /sessions").json(&json!({"profile": "api", "content": "Look"})).expect(201).await;

    let request = second.poll().await.unwrap().remove(0);
    assert_eq!(polled(&first).await, NOTHING);
    assert_eq!(second.reply(Draft::from("Seen").replying_to(request.id)).await.unwrap().thread_id, request.thread_id);
    assert_eq!(api.unread().await.unwrap(), 0);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn a_request_that_a_closed_seat_did_not_acknowledge_comes_again_to_one_other() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let (first, second, third) = (window(&api, "a").await.1, window(&api, "b").await.1, window(&api, "c").await.1);
    hub.request(&hub.owner, "POST /sessions").json(&json!({"profile": "api", "content": "Look"})).expect(201).await;
    assert_eq!(polled(&first).await, ["Look"]);
    assert_eq!(polled(&second).await, NOTHING);
    api.leave_seat("a").await.unwrap();

    let again = second.poll().await.unwrap();
    assert!(texts(&again) == ["Look"] && again[0].redelivered, "{again:?}");
    assert_eq!(polled(&third).await, NOTHING);
    assert_eq!(polled(&window(&api, "d").await.1).await, NOTHING);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn what_closed_seats_took_waits_for_the_next_unless_one_acknowledged_it() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let ((_, first), (_, second)) = (window(&api, "a").await, window(&api, "b").await);
    let settled = hub.owner.send("settled").await.unwrap();
    hub.owner.send("open").await.unwrap();
    assert_eq!(polled(&second).await, ["settled", "open"]);
    second.acknowledge([settled.id]).await.unwrap();
    hub.owner.send(Draft::from("own").to("api/1")).await.unwrap();
    assert_eq!(polled(&first).await, ["settled", "open", "own"]);

    api.leave_seat("a").await.unwrap();
    assert_eq!(polled(&second).await, ["own"]);
    api.leave_seat("b").await.unwrap();
    assert_eq!(polled(&window(&api, "c").await.1).await, ["open"]);
    assert_eq!(polled(&window(&api, "d").await.1).await, NOTHING);
    hub.site.succeeds("admin check").await;
}

#[tokio::test]
async fn status_shows_each_seat_and_a_new_key_closes_them() {
    let hub = Hub::start().await;
    let api = hub.mind("api").await;
    let opened =
        SeatDetails { folder: Some("/src/api".into()), state: Some(SeatState::Working), ..SeatDetails::default() };
    api.take_seat("a", &opened).await.unwrap();
    api.take_seat("a", &SeatDetails { state: Some(SeatState::NeedsYou), ..SeatDetails::default() }).await.unwrap();
    let seats = hub.owner.status().await.unwrap().minds.remove(0).seats;
    assert_eq!(seats[0].details, SeatDetails { state: Some(SeatState::NeedsYou), ..opened });

    assert_eq!(refusal(hub.mind("other").await.in_window("a").poll().await).code, "seat_closed");
    hub.owner.replace_mind_key(&hub.owner.minds().await.unwrap()[0].id).await.unwrap();
    assert!(hub.owner.status().await.unwrap().minds[0].seats.is_empty());
}
