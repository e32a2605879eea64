"""The stock `synapse` command."""

import json
import sys
from threading import Timer

from conftest import PATIENCE_SECONDS


def read_until(listener, last):
    """Ends a client that never stops by itself, once it has printed this line."""
    watchdog, lines = Timer(PATIENCE_SECONDS, listener.kill), []
    watchdog.start()
    while last not in lines and (line := listener.stdout.readline()):
        lines.append(line.strip())
    watchdog.cancel()
    listener.kill()
    return lines


def test_send_wakes_wait_and_who_shows_the_waiter_before_and_after_a_crash(hub):
    for text in ["before", "after"]:
        waiter = hub.start_cli("wait --name web/builder --wake-jitter 0")
        hub.await_cli("who", "web/builder-rx")
        hub.cli(f"send --name planner --target web/builder {text}")

        assert f"planner: {text}" in hub.finish(waiter)
        hub.crash_and_resume()
    assert [message["content"] for message in hub.call("GET", "/chat/history")["messages"]] == ["before", "after"]


def test_listen_prints_chats_from_both_doors_and_not_the_mail_of_others(hub):
    listener = hub.start_cli("listen --name reader")
    hub.await_cli("who", "reader")
    hub.cli("send --name planner --target all public")
    hub.cli("send --target other private", status=1)
    hub.call("POST", "/chat/send", {"content": "from a person", "target": "reader"})

    chats = [line for line in read_until(listener, "owner: from a person") if not line.startswith("[")]
    assert chats[-2:] == ["planner: public", "owner: from a person"]


def test_a_dead_letter_outlives_a_crash_and_goes_when_its_name_connects(hub):
    hub.cli("send --name planner --target absent hello", status=1)
    hub.crash_and_resume()

    assert all(word in hub.cli("dead-letters") for word in ["absent", "planner"])
    hub.cli("who --name absent")
    assert "absent" not in hub.cli("dead-letters")


def test_task_fills_the_board_and_a_repeat_after_a_crash_changes_nothing(hub):
    hub.cli("task declare build --title 'Build it'")
    hub.cli("task declare ship --title 'Ship it' --depends-on build")
    hub.cli("task declare build --title Cycle --depends-on ship", status=1)
    hub.cli("task update build --status done")
    hub.cli("task progress ship 'nearly there' --idem-key once")
    hub.crash_and_resume()

    hub.cli("task progress ship 'nearly there' --idem-key once")
    board = hub.cli("board")
    assert all(text in board for text in ["[done] build", "Ship it", "Ready: ship"])
    assert board.count("nearly there") == 1


def test_lock_runs_a_command_and_passes_on_its_status(hub):
    assert "inside" in hub.cli("lock deploy -- /bin/sh -c 'echo inside; exit 7'", status=7)
    assert [entry["kind"] for entry in hub.call("GET", "/log")["entries"]] == ["claimed", "released"]


def test_lock_keeps_a_rival_out_across_a_crash_and_releases_afterwards(hub):
    hold = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)"
    holder = hub.start_cli(f'lock edit --name ann --paths src -- {sys.executable} -c "{hold}"')
    hub.await_cli("state", "owner=ann")
    hub.crash_and_resume()

    rival = "lock other --name bob --paths src/api --wait-timeout 0 -- /bin/echo entered"
    assert "entered" not in hub.cli(rival, status=1)
    (hub.home / "go").touch()
    hub.finish(holder)
    assert "entered" in hub.cli(rival)


def test_release_ends_a_claim_from_before_a_crash_with_a_receipt(hub):
    hub.run("claim.py", "take")
    hub.crash_and_resume()

    assert "half done" in hub.cli("state")
    hub.cli("release build --name bob", status=1)
    printed = hub.cli("release build --name ann --evidence 'tests pass é🙂' --freshness-seconds 5 --receipt-json")
    assert json.loads(printed)["evidence"] == ["tests pass é🙂"]
    assert hub.call("GET", "/tasks/build")["receipts"][0]["epistemic_status"] == "unverified"
    assert "build" not in hub.cli("state")


def test_a_channel_keeps_its_members_and_its_messages_across_a_crash(hub):
    hub.cli("channel create ops --name ann")
    hub.cli("channel join ops --name bob", status=1)
    hub.cli("channel invite ops --name ann --invitee bob")
    hub.cli("channel join ops --name bob")
    listener = hub.start_cli("listen --name bob")
    hub.await_cli("who", "bob")
    hub.cli("send --name ann --channel ops secret")
    assert "ann: secret" in read_until(listener, "ann: secret")
    hub.crash_and_resume()

    assert "ops" in hub.cli("channel list --name bob")
    assert "secret" in hub.cli("channel history ops --name bob")
    hub.cli("channel leave ops --name bob")
    assert "secret" not in hub.cli("channel history ops --name bob", status=1)
