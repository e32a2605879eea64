"""A real hub for each test, and a way to run other projects' clients against it.

apt-get install prometheus-alertmanager
cargo build && pip install -r tests/stock/requirements.txt
SYNAPSE_HUB=target/debug/synapse-hub pytest tests/stock
"""

import json
import os
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

PROGRAMS = Path(__file__).parent / "programs"
SETUP_CODE = "stock-setup-code"
PATIENCE_SECONDS = 30


class Hub:
    """A running hub with one person, who has made a bus token. `cleanup` ends the processes that it starts."""

    def __init__(self, folder, cleanup, register=True):
        self.cleanup = cleanup
        self.binary = Path(os.environ["SYNAPSE_HUB"]).resolve()
        self.data = folder / "data"
        # The clients keep keys and cursors in HOME, so it is a scratch one.
        self.home = folder / "home"
        self.home.mkdir()
        # More of the hub's environment, from its next start.
        self.variables = {}
        self.serve("127.0.0.1:0")
        self.login = ""
        if register:
            self.register()

    def register(self):
        account = {"name": "owner", "email": "owner@example.org", "password": "long enough", "code": SETUP_CODE}
        self.login = self.call("POST", "/register", account)["token"]
        self.bus_token = self.call("POST", "/bus-tokens")["token"]

    def spawn(self, command, stdin=None, **variables):
        environment = {"HOME": str(self.home), **variables}
        process = subprocess.Popen(
            command, env=environment, cwd=self.home, stdin=stdin, stdout=subprocess.PIPE, text=True
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def serve(self, address):
        command = [self.binary, "serve", "--data", self.data, "--listen", address]
        self.process = self.spawn(command, SYNAPSE_HUB_SETUP_CODE=SETUP_CODE, **self.variables)
        announcement = self.process.stdout.readline()
        assert announcement.startswith("Listening on "), "the hub did not start"
        self.url = announcement.split()[-1]

    def crash_and_resume(self):
        """Kills the hub with SIGKILL, and starts it again at the same address."""
        self.process.kill()
        self.process.wait()
        self.serve(self.url.removeprefix("http://"))

    def call(self, method, path, body=None):
        """One request to the HTTP API, as the person."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.login}"} if self.login else {}
        request = Request(self.url + path, data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)

    def start(self, program, *arguments):
        """Starts `python` or `synapse` as a guest."""
        command = [Path(sys.executable).with_name(program), *arguments]
        uri = self.url.replace("http", "ws", 1)
        return self.spawn(command, SYNAPSE_URI=uri, SYNAPSE_TOKEN=self.bus_token, PYTHONUNBUFFERED="1")

    def start_as(self, token, program, *arguments):
        """Starts one of `programs/` as a mind or a person."""
        return self.spawn([sys.executable, PROGRAMS / program, *arguments], SYNAPSE_URL=self.url, SYNAPSE_TOKEN=token)

    def start_cli(self, line):
        """Starts the stock CLI. It is always told this hub's address, since its default may be another hub's."""
        options, separator, command = line.partition(" -- ")
        uri = self.url.replace("http", "ws", 1)
        return self.start("synapse", *shlex.split(f"{options} --uri {uri}{separator}{command}"))

    def finish(self, process, status=0):
        """Waits for a client to end with this status, and returns what it printed."""
        printed, _ = process.communicate(timeout=PATIENCE_SECONDS)
        assert process.returncode == status, printed
        return printed

    def cli(self, line, status=0):
        return self.finish(self.start_cli(line), status)

    def run(self, program, *arguments):
        """Runs one of `programs/`."""
        return self.finish(self.start("python", PROGRAMS / program, *arguments))

    def await_cli(self, line, wanted):
        """Repeats a command until it prints this."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wanted not in (printed := self.cli(line)):
            assert time.monotonic() < deadline, printed


@pytest.fixture
def hub(tmp_path):
    with ExitStack() as cleanup:
        yield Hub(tmp_path, cleanup)
