"""The official Python MCP client."""

import pytest


@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_an_agent_takes_a_message_asks_about_it_and_answers(hub, transport, mode, revision):
    key = hub.call("POST", "/minds", {"name": "api"})["key"]
    agent = hub.start_as(key, "mcp_agent.py", "http" if transport == "http" else hub.binary, mode)
    negotiated, *tools = agent.stdout.readline().split()
    assert negotiated == revision
    assert {"inbox", "send", "ask"} < set(tools)

    note = hub.call("POST", "/chat/send", {"content": "Deploy"})
    hub.call("POST", "/chat/send", {"content": "staging", "reply_to_id": int(agent.stdout.readline())})
    hub.finish(agent)

    said = [message["content"] for message in hub.call("GET", "/chat/history")["messages"]]
    assert said == ["Deploy", "Deploy: where?", "staging", "Deployed to staging"]
    assert hub.call("GET", f"/chat/messages/{note['id']}/deliveries")["deliveries"][0]["state"] == "acknowledged"
