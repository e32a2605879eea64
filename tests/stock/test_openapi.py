"""Schemathesis makes requests from the hub's OpenAPI document, and holds the answers against it.

SYNAPSE_EXAMPLES is the number of random requests to each route, and SYNAPSE_SEED chooses them.
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# These take an address that the hub would call, and no made-up address may be called.
TAKES_AN_ADDRESS = "^/(webhooks|me/notifiers)$"


class Refuser(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    do_POST = do_GET


@pytest.fixture
def stand_in():
    """Takes the place of every outside service."""
    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("caller", ["person", "mind"])
def test_every_answer_is_as_documented(hub, stand_in, caller):
    hub.variables = {f"SYNAPSE_HUB_SERVICES__{name}_API": stand_in for name in ["TELEGRAM", "SLACK", "GITHUB"]}
    hub.crash_and_resume()
    key = hub.call("POST", "/minds", {"name": "api"})["key"]
    hub.call("POST", "/chat/send", {"content": "Hello"})
    (hub.home / "schemathesis.toml").write_text("[parameters]\nwait = 0\n")
    options = {
        "header": f"Authorization: Bearer {key if caller == 'mind' else hub.login}",
        "checks": CHECKS,
        "exclude-path-regex": TAKES_AN_ADDRESS,
        "phases": "coverage,fuzzing",
        "max-examples": os.environ.get("SYNAPSE_EXAMPLES", "10"),
        "seed": os.environ.get("SYNAPSE_SEED", "1"),
        "max-redirects": "0",
        "suppress-health-check": "all",
        "warnings": "off",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{hub.url}/openapi.json"]
    run = hub.spawn(command + [f"--{name}={value}" for name, value in options.items()])
    print(run.stdout.read())
    assert run.wait() == 0
