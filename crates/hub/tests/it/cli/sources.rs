use super::*;

#[tokio::test]
async fn a_source_is_added_with_what_to_paste_and_then_tested() {
    let hub = Hub::start().await;
    let (shell, mind) = (Shell::of(&hub.owner), hub.mind("scout").await);
    let recipe = shell.text("source add code --kind github --profile scout --public-url https://hub.example/").await;
    let listed = shell.json("source list").await;
    assert!(recipe.contains(&format!(" https://hub.example{}\n", listed[0]["path"].as_str().unwrap())), "{recipe}");

    assert!(shell.text("source test code").await.contains("routed"));
    assert!(polled(&mind).await[0].contains("a test"));
    assert_eq!(
        shell.json("source add bot --kind telegram --allow -1005,7").await[0]["allow_senders"],
        json!(["-1005", "7"])
    );
    shell.text("source remove code").await;
    shell.run("source test code").await.failed(4, "no source named");
    shell.run("source add team --kind slack").await.failed(2, "Signing Secret");
}

#[tokio::test]
async fn a_schedule_is_listed_with_its_time() {
    let hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    shell.text("source add daily --kind schedule --text Report --time-zone Asia/Tokyo --cron '0 9 * * MON'").await;
    assert!(shell.text("source list").await.contains("0 9 * * MON (Asia/Tokyo)"));
}
