import pytest

from harnesses import Claude, Codex, Gemini
from model import PATIENCE_SECONDS, Call

every_harness = pytest.mark.parametrize("harness", [Claude, Codex, Gemini])


@every_harness
def test_a_message_sent_mid_turn_is_in_the_next_request_once(desk):
    agent = desk.run("Tidy up")
    request = desk.model.next()
    desk.send("Leave the cellar alone")
    request.answer(desk.harness.harmless_call())

    request = desk.model.next()
    assert request.text.count("Leave the cellar alone") == 1
    request.answer(desk.harness.harmless_call())

    request = desk.model.next()
    assert request.text.count("Leave the cellar alone") == 1
    desk.send("And the attic too")
    request.answer("Done")

    request = desk.model.next()
    assert request.text.count("And the attic too") == 1
    request.answer("Done again")
    assert agent.wait(PATIENCE_SECONDS) == 0
    desk.until(lambda: not desk.seats())


@every_harness
def test_an_answer_through_mcp_comes_from_the_seat_of_the_hooks(desk):
    agent = desk.run("Tidy up")
    desk.model.next().answer(desk.harness.synapse_call("send", {"content": "Tidied"}))
    desk.model.next().answer("Done")
    assert agent.wait(PATIENCE_SECONDS) == 0
    [message] = desk.call("/chat/history")["messages"]
    assert (message["sender"], message["content"]) == (f"{desk.harness.name}/1", "Tidied")


@pytest.mark.parametrize("harness", [Claude])
def test_a_scripted_run_takes_waiting_mail_unless_its_hooks_are_off(desk):
    desk.send("Leave the cellar alone")
    for options, count in [(["--settings", '{"disableAllHooks": true}'], 0), ([], 1)]:
        agent = desk.spawn([*desk.harness.scripted, *options, "Tidy up"])
        request = desk.model.next()
        assert request.text.count("Leave the cellar alone") == count
        request.answer("Done")
        assert agent.wait(PATIENCE_SECONDS) == 0


@pytest.mark.parametrize("harness", [Claude, Codex])
def test_a_message_wakes_an_idle_window(desk):
    desk.open_terminal("Tidy up")
    desk.model.next().answer("Done")
    for text in ["Now the garden", "Now the roof"]:
        desk.until(lambda: [seat for seat in desk.seats() if seat["state"] == "idle" and seat["wakeable"]])
        desk.send(text)
        request = desk.model.next()
        assert request.text.count(text) == 1
        request.answer("Done")


@pytest.mark.parametrize("harness", [Claude, Codex])
def test_a_person_denies_and_allows_from_afar(desk):
    desk.connect("--approvals", "5m")
    desk.open_terminal("Tidy up")
    for answer in ["deny", "allow"]:
        desk.model.next().answer(desk.harness.guarded_call(f"touch {answer}"))
        [question] = desk.until(desk.questions)
        assert f"touch {answer}" in question["content"]
        desk.send(answer, reply_to_id=question["id"])
    assert "owner denied this" in desk.model.next().text
    assert [path.name for path in desk.folder.iterdir()] == ["allow"]


@pytest.mark.parametrize("harness", [Claude, Codex])
def test_the_terminal_can_approve_without_waiting_for_the_hub(desk):
    desk.open_terminal("Tidy up")
    desk.model.next().answer(desk.harness.guarded_call("touch approved"))
    desk.until(lambda: desk.seats()[0]["state"] == "needs_you" and "1. Yes" in desk.screen())
    desk.tmux("send-keys", "Enter")
    desk.model.next()
    assert (desk.folder / "approved").exists()
    assert not desk.questions()


@pytest.mark.parametrize("harness", [Claude, Gemini])
def test_a_message_passes_over_a_subagent(desk):
    desk.run("Tidy up")
    desk.model.next().answer(desk.harness.subagent_call("Look around"))
    request = desk.model.next()
    assert "Tidy up" not in request.text
    desk.send("Leave the cellar alone")
    request.answer(desk.harness.harmless_call())

    request = desk.model.next()
    assert "Leave the cellar alone" not in request.text
    request.answer(Call("complete_task", {"result": {"response": "Seen"}}) if desk.harness.name == "gemini" else "Seen")

    request = desk.model.next()
    assert "Tidy up" in request.text
    assert request.text.count("Leave the cellar alone") == 1


@pytest.mark.parametrize("harness", [Claude])
def test_a_message_at_the_end_of_every_answer_is_never_dropped(desk):
    desk.open_terminal("Tidy up")
    request = desk.model.next()
    for number in range(12):
        desk.send(f"Room {number}.")
        request.answer("Done")
        request = desk.model.next()
        assert request.text.count(f"Room {number}.") == 1


@pytest.mark.parametrize("harness", [Claude, Codex])
def test_closing_the_terminal_closes_the_seat(desk):
    desk.open_terminal("Tidy up")
    desk.model.next().answer("Done")
    desk.until(lambda: desk.seats()[0]["state"] == "idle")
    desk.tmux("kill-server")
    desk.until(lambda: not desk.seats())
