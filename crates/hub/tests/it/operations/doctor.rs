use crate::support::*;

/// The line about `subject`, and the one after it.
fn about<'a>(report: &'a str, subject: &str) -> (&'a str, &'a str) {
    let mut lines = report.lines().skip_while(|line| !line.contains(subject));
    (lines.next().unwrap_or_else(|| panic!("nothing about {subject} in {report}")), lines.next().unwrap_or_default())
}

#[tokio::test]
async fn a_sound_hub_has_no_fault_and_a_silent_mind_is_a_warning() {
    let model = Model::answering("Yes").await;
    let mut hub = Hub::with(&model.settings()).await;
    hub.site.variables.push(("SYNAPSE_HUB_LISTEN", hub.address().into()));
    hub.mind("deployer").await;
    hub.owner.send("anyone?").await.unwrap();

    let report = hub.site.succeeds("doctor").await;
    for subject in ["listen", "model default", "files", "database"] {
        assert!(about(&report, subject).0.starts_with("ok"), "{report}");
    }
    let (finding, remedy) = about(&report, "mind deployer");
    assert!(finding.starts_with("warning") && finding.contains("unread: 1") && remedy.contains("connect"), "{report}");
    assert_eq!((model.asked().len(), hub.site.path("data/files").read_dir().unwrap().count()), (1, 0));
}

#[tokio::test]
async fn each_fault_is_named_with_its_remedy() {
    let model = Model::answering("Yes").await;
    let settings = model.settings() + "api_key_env = 'NO_SUCH_KEY'\n[tools.search]\ncommand = ['./no-such-program']";
    let mut hub = Hub::with(&settings).await;
    hub.site.variables.push(("SYNAPSE_HUB_LISTEN", hub.address().into()));
    let mind = hub.owner.create_mind("support").await.unwrap();
    hub.owner.create_source(&query("name=shop&kind=generic&profile=support")).await.unwrap();
    hub.owner.remove_mind(&mind.id).await.unwrap();

    let report = hub.site.fails("doctor").await;
    for (subject, cause, mend) in [
        ("model default", "NO_SUCH_KEY", "[models.default]"),
        ("tools search", "cannot be started", "[tools.search]"),
        ("source shop", "support", "another profile"),
    ] {
        let (finding, remedy) = about(&report, subject);
        assert!(finding.starts_with("FAULT") && finding.contains(cause) && remedy.contains(mend), "{report}");
    }
}
