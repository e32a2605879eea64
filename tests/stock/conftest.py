"""A real hub for each test, and a way to run the stock `synapse-channel` clients against it.

cargo build && pip install -r tests/stock/requirements.txt
SYNAPSE_HUB=target/debug/synapse-hub pytest tests/stock
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

SETUP_CODE = "stock-setup-code"
PATIENCE_SECONDS = 30


class Hub:
    """A running hub with one person, who has made a bus token."""

    def __init__(self, url, home):
        self.url = url
        self.home = home
        self.login = ""
        account = {"name": "owner", "email": "owner@example.org", "password": "long enough", "code": SETUP_CODE}
        self.login = self.call("POST", "/register", account)["token"]
        self.bus_token = self.call("POST", "/bus-tokens")["token"]

    def call(self, method, path, body=None):
        """One request to the HTTP API, as the person."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.login}"} if self.login else {}
        request = Request(self.url + path, data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def run(self, program, *arguments):
        """Runs `python` or `synapse` to its end. The clients keep keys and cursors in HOME, so it is a scratch one."""
        environment = {
            "HOME": str(self.home),
            "SYNAPSE_URI": self.url.replace("http", "ws", 1),
            "SYNAPSE_TOKEN": self.bus_token,
        }
        command = [Path(sys.executable).with_name(program), *arguments]
        return subprocess.run(
            command, env=environment, cwd=self.home, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )


@pytest.fixture
def hub(tmp_path):
    binary = Path(os.environ["SYNAPSE_HUB"]).resolve()
    command = [binary, "serve", "--data", tmp_path / "data", "--listen", "127.0.0.1:0"]
    home = tmp_path / "home"
    home.mkdir()
    environment = {"HOME": str(home), "SYNAPSE_HUB_SETUP_CODE": SETUP_CODE}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            announcement = process.stdout.readline()
            assert announcement.startswith("Listening on "), "the hub did not start"
            yield Hub(announcement.split()[-1], home)
        finally:
            process.kill()
