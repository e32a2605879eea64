"""A hub, a scripted model and an empty home folder for each test. Start the tests with `run`."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from urllib.request import Request, urlopen

import pytest

from model import PATIENCE_SECONDS, Model


class Desk:
    """A person with a hub, and a harness that is connected to it."""

    def __init__(self, harness, scratch, cleanup):
        self.harness, self.cleanup = harness, cleanup
        self.home, self.folder = scratch / "home", scratch / "work"
        self.home.mkdir()
        self.folder.mkdir()
        self.model = cleanup.enter_context(Model())
        cleanup.callback(self.model.shutdown)
        self.variables = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.variables |= harness.prepare(self.home, self.folder, self.model.url)

        serve = [os.environ["SYNAPSE_HUB"], "serve", "--listen", "127.0.0.1:0"]
        hub = self.spawn(serve, {"SYNAPSE_HUB_SETUP_CODE": "setup-code"}, stdout=subprocess.PIPE)
        self.url, self.token = hub.stdout.readline().split()[-1], ""
        account = {"name": "owner", "email": "owner@example.org", "password": "long enough", "code": "setup-code"}
        self.token = self.call("/register", account)["token"]
        self.connect()

    def spawn(self, command, variables=None, **streams):
        environment = self.variables | (variables or {})
        process = subprocess.Popen(
            command, env=environment, cwd=self.folder, stdin=subprocess.DEVNULL, text=True, **streams
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def connect(self, *options):
        command = [os.environ["SYNAPSE_HUB"], "connect", self.harness.name, *options]
        assert (
            self.spawn(
                command, {"SYNAPSE_URL": self.url, "SYNAPSE_TOKEN": self.token}, stdout=subprocess.DEVNULL
            ).wait()
            == 0
        )

    def call(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(self.url + path, data, {"Authorization": f"Bearer {self.token}"})) as response:
            return json.load(response)

    def send(self, content, **fields):
        return self.call("/chat/send", {"content": content, **fields})

    def seats(self):
        return self.call("/chat/status")["minds"][0]["seats"]

    def questions(self):
        return self.call("/chat/questions")["questions"]

    def run(self, prompt):
        """Starts the harness for one turn, without a terminal."""
        return self.spawn([*self.harness.scripted, prompt])

    def open_terminal(self, prompt):
        self.tmux("new-session", "-d", "-x", "160", "-y", "50", *self.harness.interactive, prompt)
        self.cleanup.callback(self.tmux, "kill-server")
        self.cleanup.callback(lambda: print(self.screen()))
        if self.harness.name == "codex":
            self.until(lambda: "2. Trust all" in self.screen())
            self.until(self.chooses_to_trust)
            self.tmux("send-keys", "Enter")

    def chooses_to_trust(self):
        """Codex drops a key that comes just as it has drawn its menu."""
        is_chosen = "› 2. Trust all" in self.screen()
        if not is_chosen:
            self.tmux("send-keys", "Down")
        return is_chosen

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def tmux(self, *arguments):
        command = ["tmux", "-S", self.home / "tmux", *arguments]
        return self.spawn(command, stdout=subprocess.PIPE).communicate()[0]

    def until(self, look):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := look()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return found


@pytest.fixture
def desk(harness, tmp_path):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "start these tests with tests/harnesses/run"
    with ExitStack() as cleanup:
        yield Desk(harness(), tmp_path, cleanup)
