"""The stock Python client."""


def test_a_claim_and_its_epoch_outlive_a_crash_and_can_then_be_handed_off(hub):
    hub.run("claim.py", "take")
    hub.crash_and_resume()

    assert hub.run("claim.py", "pass_on").splitlines() == ["SCOPE_CONFLICT", "ann", "working: half done", "degraded"]
    assert hub.call("GET", "/claims")["claims"] == []


def test_mail_from_before_a_crash_is_replayed_and_its_sender_gets_a_second_receipt(hub):
    hub.cli("send --name ann --target bob 'while you were out'", status=1)
    hub.crash_and_resume()

    assert hub.run("read_mail.py").splitlines() == ["while you were out", "delivered to ['bob']"]
