use super::*;
use std::{fs, os::unix::fs::PermissionsExt};

#[tokio::test]
async fn login_saves_a_private_credential_that_goes_to_its_own_hub_alone() {
    let (hub, other_hub) = tokio::join!(Hub::start(), Hub::start());
    let mut shell = Shell::new();
    let file = shell.path("keys/synapse.toml");
    shell.variables.push(("SYNAPSE_CREDENTIALS", file.display().to_string()));
    shell.run("history").await.failed(5, "synapse-hub login");

    let login = format!("login Owner@example.org --url {}", hub.url);
    shell.pipe("a wrong guess\n", &login).await.failed(5, "password");
    assert!(!file.exists());
    assert!(shell.pipe(&format!("{PASSWORD}\r\n"), &login).await.output().contains("as owner"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    shell.text("send hello").await;
    shell.text(&format!("history --url ws://{}/", hub.address())).await;
    shell.run(&format!("history --url {}", other_hub.url)).await.failed(5, "the saved credential is for");

    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    shell.run("history").await.failed(5, "chmod 600");
    shell.text("logout").await;
    shell.run("history").await.failed(5, "not signed in");
}

#[tokio::test]
async fn a_minds_key_is_made_saved_replaced_and_removed() {
    let hub = Hub::start().await;
    let (owner, mind) = (Shell::of(&hub.owner), Shell::new());
    let key = owner.text("mind add web/builder").await;
    owner.run("mind add WEB/builder").await.failed(3, "name_taken");
    mind.pipe(&key, &format!("login --with-token --url {}", hub.url)).await.output();
    mind.text("poll").await;
    mind.run("mind list").await.failed(5, "forbidden");

    assert_ne!(owner.text("mind key Web/Builder").await, key);
    mind.run("poll").await.failed(5, "unauthenticated");
    assert!(owner.text("mind list").await.contains("web/builder  owner"));
    owner.text("mind remove web/builder").await;
    assert!(owner.json("mind list").await.is_empty());
    owner.run("mind remove web/builder").await.failed(4, "no mind");
}
