"""A profile's tools on a real MCP server, called by a scripted model."""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from conftest import PATIENCE_SECONDS, PROGRAMS

SERVER = [sys.executable, str(PROGRAMS / "tool_server.py")]


class Model(BaseHTTPRequestHandler):
    """Calls the tool that the request's last line asks for, and then answers with the names of its tools."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        names, last = sorted(tool["function"]["name"] for tool in request["tools"]), request["messages"][-1]
        if last["role"] == "tool":
            delta = {"content": " ".join(names)}
        else:
            wanted, arguments = json.loads(last["content"].splitlines()[-1])
            name = next((name for name in names if name.startswith(wanted)), wanted)
            call = {"name": name, "arguments": json.dumps(arguments)}
            delta = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": call}]}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\ndata: [DONE]\n\n".encode())


def equip(hub, table, tools=("shop",), **variables):
    """Restarts the hub with the model, and with `table` as `[tools.shop]`."""
    model = hub.cleanup.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Model))
    Thread(target=model.serve_forever, daemon=True).start()
    hub.cleanup.callback(model.shutdown)
    settings = hub.home / "hub.toml"
    model_table = f"base_url = 'http://127.0.0.1:{model.server_port}/v1'\nmodel = 'scripted'"
    settings.write_text(f"[models.default]\n{model_table}\n[tools.shop]\n{table}")
    hub.variables = {"SYNAPSE_HUB_CONFIG": str(settings), **variables}
    hub.crash_and_resume()
    hub.call("PUT", "/profiles/assistant", {"model": "default", "prompt": "", "tools": tools})


def over_stdio(hub, more="", **options):
    equip(hub, f"command = {json.dumps(SERVER)}\n{more}", **options)


def over_http(hub, token="right"):
    process = hub.spawn([*SERVER, "0", "right"])
    port = process.stdout.readline().strip()
    equip(hub, f"url = 'http://127.0.0.1:{port}/mcp'\ntoken_env = 'SHOP_TOKEN'", SHOP_TOKEN=token)
    return process, port


def run(hub, tool, **arguments):
    """The run in which the model is to call this tool, once it has ended."""
    session = hub.call("POST", "/sessions", {"content": json.dumps([tool, arguments])})["id"]
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (last := hub.call("GET", f"/sessions/{session}/runs")["runs"][0])["ended_at"]:
        assert time.monotonic() < deadline, last
        time.sleep(0.02)
    return last


def result(hub, tool, **arguments):
    ended = run(hub, tool, **arguments)
    assert ended["status"] == "done", ended
    return ended["tool_calls"][0]["result"]


@pytest.mark.parametrize("connect", [over_stdio, over_http])
def test_results_and_errors_reach_the_model(hub, connect):
    connect(hub)
    assert result(hub, "shop__add", a=2, b=40) == "42"
    assert result(hub, "shop__stock_level_") == "12 left"
    refusal = result(hub, "shop__refuse")
    assert refusal.startswith("Error: ")
    assert "the order is closed" in refusal
    assert result(hub, "shop__add", a="two").startswith("Error: ")


def test_a_profile_that_lists_one_tool_gets_no_other(hub):
    over_stdio(hub, tools=["shop.add"])
    ended = run(hub, "shop__refuse")
    assert ended["tool_calls"][0]["result"] == "Error: you have no tool of that name"
    assert hub.call("GET", f"/chat/history?thread_id={ended['session_id']}")["messages"][-1]["content"] == "shop__add"


def test_a_command_gets_only_the_variables_that_are_passed(hub):
    over_stdio(hub, "pass_env = ['PASSED']", PASSED="yes", WITHHELD="yes")
    assert [result(hub, "shop__variable", name=name) for name in ["PASSED", "WITHHELD"]] == ["yes", "unset"]


def test_a_command_that_dies_is_started_again(hub):
    over_stdio(hub)
    assert "broke off" in result(hub, "shop__die")
    assert result(hub, "shop__add", a=1, b=1) == "2"


def test_a_server_that_has_restarted_is_dialled_again(hub):
    process, port = over_http(hub)
    assert result(hub, "shop__add", a=1, b=1) == "2"
    process.kill()
    process.wait()
    hub.spawn([*SERVER, port, "right"]).stdout.readline()
    assert result(hub, "shop__add", a=1, b=2) == "3"


def test_a_server_that_cannot_be_used_fails_the_run_with_its_cause(hub):
    over_http(hub, token="wrong")
    assert "refused the hub" in run(hub, "shop__add")["error"]
    equip(hub, "command = ['./no-such-program']")
    assert "cannot be started" in run(hub, "shop__add")["error"]
