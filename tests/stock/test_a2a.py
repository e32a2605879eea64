"""The official Python A2A client."""

import json
import subprocess


def test_one_mind_sends_streams_gets_and_cancels_tasks_of_another(hub):
    caller_key, agent_key = (hub.call("POST", "/minds", {"name": name})["key"] for name in ["web", "shop/api"])
    caller = hub.start_as(caller_key, "a2a_caller.py", "shop/api")

    def agent(*arguments):
        return hub.spawn([hub.binary, *arguments], stdin=subprocess.PIPE, SYNAPSE_URL=hub.url, SYNAPSE_TOKEN=agent_key)

    def next_request():
        return str(json.loads(hub.finish(agent("poll", "--wait", "30s", "--json")))["id"])

    hub.finish(agent("reply", next_request(), "8876"))
    assert caller.stdout.readline() == "TASK_STATE_COMPLETED 8876\n"
    assert caller.stdout.readline() == "too late to cancel\n"

    stream = agent("stream", "--reply-to", next_request())
    for piece in ["It ", "works"]:
        print(piece, end="", file=stream.stdin, flush=True)
        assert caller.stdout.readline() == f"piece {piece}\n"
    hub.finish(stream)

    assert hub.finish(caller).splitlines() == [
        "TASK_STATE_COMPLETED It works",
        "TASK_STATE_SUBMITTED",
        "TASK_STATE_CANCELED",
    ]
