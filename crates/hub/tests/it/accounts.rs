use crate::support::*;
use synapse_client::accounts::NewAccount;

#[tokio::test]
async fn registering_takes_a_code_that_is_good_once() {
    let hub = Hub::start().await;
    let (used, revoked) = (hub.owner.invite().await.unwrap(), hub.owner.invite().await.unwrap());
    let colleague = hub.register("colleague", Some(&used.code)).await;
    assert_eq!(hub.owner.invitations().await.unwrap().iter().map(|open| open.id).collect::<Vec<_>>(), [revoked.id]);
    hub.owner.revoke_invitation(revoked.id).await.unwrap();

    for code in [None, Some("made-up"), Some(SETUP_CODE), Some(&*used.code), Some(&*revoked.code)] {
        assert_eq!(refusal(hub.stranger.register(&account("late", code)).await).status, 403, "{code:?}");
    }
    let people = colleague.people().await.unwrap();
    let people: Vec<_> = people.iter().map(|person| (&*person.name, person.owner)).collect();
    assert_eq!(people, [("owner", true), ("colleague", false)]);
}

#[tokio::test]
async fn a_refused_registration_does_not_use_up_its_invitation() {
    let hub = Hub::start().await;
    let good = account("colleague", Some(&hub.owner.invite().await.unwrap().code));
    for (account, status) in [
        (NewAccount { name: "OWNER".into(), ..good.clone() }, 409),
        (NewAccount { email: "Owner@Example.org".into(), ..good.clone() }, 409),
        (NewAccount { email: "no address".into(), ..good.clone() }, 400),
        (NewAccount { password: "short".into(), ..good.clone() }, 400),
    ] {
        assert_eq!(refusal(hub.stranger.register(&account).await).status, status);
    }
    let (first, second) = (good.clone(), NewAccount { code: good.code, ..account("rival", None) });
    let (first, second) = tokio::join!(hub.stranger.register(&first), hub.stranger.register(&second));
    assert_ne!(first.is_ok(), second.is_ok());
}

#[tokio::test]
async fn open_registration_makes_a_workspace_that_shares_nothing() {
    let hub = Hub::with("open_registration = true").await;
    assert_eq!(refusal(hub.stranger.register(&account("other", Some("made-up"))).await).status, 403);
    let other = hub.register("other", None).await;
    let ours = hub.owner.create_mind("deployer").await.unwrap();
    let theirs = other.with_token(other.create_mind("deployer").await.unwrap().key);
    let (their_guest, mut their_inbox) = hub.joining_as("deployer", &theirs).connect().await.unwrap();
    let _our_guest = hub.guest("visitor").await;
    let secret = hub.owner.send_files("secret", vec![Attachment::from_bytes("a.txt", "a")]).await.unwrap();

    assert!(other.me().await.unwrap().owner);
    assert_eq!(history(&other, "q=secret").await, NOTHING);
    assert_eq!(polled(&theirs).await, NOTHING);
    assert_eq!(their_guest.who().await.unwrap().online_agents, ["deployer"]);
    for problem in [
        refusal(other.history(&query(&format!("id={}", secret.id))).await),
        refusal(other.history(&query(&format!("thread_id={}", secret.thread_id))).await),
        refusal(other.send(Draft::from("hi").replying_to(secret.id)).await),
        refusal(other.download(secret.files[0].id).await),
        refusal(other.deliveries(secret.id).await),
        refusal(other.replace_mind_key(&ours.id).await),
        refusal(other.revoke_bus_token(hub.owner.bus_tokens().await.unwrap()[0].id).await),
    ] {
        assert_eq!(problem.status, 404, "{problem:?}");
    }
    other.send("their own").await.unwrap();
    assert_eq!(next_chat(&mut their_inbox).await.payload, "their own");
}

#[tokio::test]
async fn login_ignores_the_case_of_the_email_and_stops_guessing() {
    let hub = Hub::start().await;
    let login = hub.stranger.login("OWNER@example.org", PASSWORD).await.unwrap();
    assert_eq!(hub.stranger.with_token(login.token).me().await.unwrap().name, "owner");

    let unknown = refusal(hub.stranger.login("nobody@example.org", PASSWORD).await);
    let mut guesses = Vec::new();
    for _ in 0..30 {
        guesses.push(refusal(hub.stranger.login("owner@example.org", "a wrong guess").await));
    }
    assert_eq!((guesses[0].status, &guesses[0].detail), (401, &unknown.detail));
    assert!(guesses.iter().any(|guess| guess.status == 429));
}

#[tokio::test]
async fn a_new_password_ends_every_other_login() {
    let hub = Hub::start().await;
    let (socket, _inbox) = hub.joining_as("owner", &hub.owner).connect().await.unwrap();
    assert_eq!(refusal(hub.owner.change_password("a wrong guess", "a new password").await).status, 403);
    let renewed = hub.owner.with_token(hub.owner.change_password(PASSWORD, "a new password").await.unwrap().token);

    renewed.me().await.unwrap();
    assert_eq!(refusal(hub.owner.me().await).status, 401);
    assert_eq!(close_of(socket.closed().await), Close::AUTH_REVOKED);
    assert_eq!(refusal(hub.stranger.login("owner@example.org", PASSWORD).await).status, 401);
    hub.stranger.login("owner@example.org", "a new password").await.unwrap();
}

#[tokio::test]
async fn the_operator_can_reset_a_password_while_the_hub_serves() {
    let hub = Hub::start().await;
    assert!(!hub.site.run("admin reset-password nobody@example.org").await.status.success());
    let reset = hub.site.run("admin reset-password Owner@example.org").await;
    assert!(reset.status.success(), "{reset:?}");

    eventually(async || hub.owner.me().await.err()).await;
    let login = hub.stranger.login("owner@example.org", str::from_utf8(&reset.stdout).unwrap().trim()).await.unwrap();
    hub.stranger.with_token(login.token).me().await.unwrap();
}

#[tokio::test]
async fn each_kind_of_credential_opens_only_its_own_routes() {
    let hub = Hub::start().await;
    let (mind, colleague) = (hub.mind("deployer").await, hub.person("colleague").await);
    for problem in [
        refusal(mind.send("as a person").await),
        refusal(mind.create_mind("another").await),
        refusal(mind.create_bus_token().await),
        refusal(mind.change_settings(&SettingsPatch::default()).await),
        refusal(mind.sources().await),
        refusal(hub.owner.poll().await),
        refusal(hub.owner.reply("as a mind").await),
        refusal(colleague.invite().await),
        refusal(colleague.remove_person("owner").await),
    ] {
        assert_eq!(problem.status, 403, "{problem:?}");
    }
    assert_eq!(refusal(mind.with_token(&hub.bus_token).poll().await).status, 403);
}

#[tokio::test]
async fn people_and_minds_share_one_set_of_names_which_removal_does_not_free() {
    let hub = Hub::start().await;
    let mind = hub.owner.create_mind("web/Zoë").await.unwrap();
    hub.owner.remove_mind(&mind.id).await.unwrap();

    assert!(hub.owner.minds().await.unwrap().is_empty());
    assert_eq!(refusal(hub.owner.with_token(mind.key).poll().await).status, 401);
    for (name, status) in [("WEB/ZOË", 409), ("Owner", 409), ("all", 400), ("People", 400), ("", 400), ("a,b", 400)] {
        assert_eq!(refusal(hub.owner.create_mind(name).await).status, status, "{name}");
    }
}

#[tokio::test]
async fn a_new_key_ends_the_polls_and_sockets_of_the_old_one() {
    let hub = Hub::start().await;
    let issued = hub.owner.create_mind("deployer").await.unwrap();
    let old = hub.owner.with_token(&issued.key);
    let replacing = async {
        hub.hears_its_mind().await;
        let socket = hub.joining_as("deployer", &old).connect().await.unwrap().0;
        (socket, hub.owner.with_token(hub.owner.replace_mind_key(&issued.id).await.unwrap().key))
    };
    let (poll, (socket, new)) = tokio::join!(hub.request(&old, "GET /chat/poll?wait=300").problem(), replacing);

    assert_eq!(poll.status, 401);
    assert_eq!(close_of(socket.closed().await), Close::AUTH_REVOKED);
    assert_eq!(new.me().await.unwrap().name, "deployer");
}

#[tokio::test]
async fn keys_and_tokens_show_their_maker_and_their_last_use() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let shown = async || {
        let (key, token) =
            (hub.owner.minds().await.unwrap().remove(0), hub.owner.bus_tokens().await.unwrap().remove(0));
        assert_eq!([key.created_by, token.created_by], ["owner"; 2]);
        [key.last_used_at.is_some(), token.last_used_at.is_some()]
    };
    assert_eq!(shown().await, [false; 2]);
    mind.poll().await.unwrap();
    hub.guest("visitor").await;
    assert_eq!(shown().await, [true; 2]);
}

#[tokio::test]
async fn revoking_a_bus_token_closes_its_guests() {
    let hub = Hub::start().await;
    let (guest, _inbox) = hub.guest("visitor").await;
    hub.owner.revoke_bus_token(hub.owner.bus_tokens().await.unwrap()[0].id).await.unwrap();

    assert_eq!(close_of(guest.closed().await), Close::AUTH_REVOKED);
    assert_eq!(close_of(hub.joining("visitor").connect().await.unwrap_err()), Close::AUTH_DENIED);
}

#[tokio::test]
async fn a_removed_person_is_locked_out_and_their_keys_are_shown() {
    let hub = Hub::start().await;
    let colleague = hub.person("colleague").await;
    colleague.create_mind("theirs").await.unwrap();
    colleague.create_bus_token().await.unwrap();
    hub.mind("ours").await;
    let left = hub.owner.remove_person("colleague").await.unwrap();

    assert_eq!(left.minds.iter().map(|mind| &mind.name).collect::<Vec<_>>(), ["theirs"]);
    assert_eq!(left.bus_tokens.len(), 1);
    assert_eq!(refusal(colleague.me().await).status, 401);
    assert_eq!(refusal(hub.stranger.login("colleague@example.org", PASSWORD).await).status, 401);
    assert_eq!(refusal(hub.owner.remove_person("owner").await).status, 409);
}
