"""A real Alertmanager, set up with nothing but what `synapse-hub source add` prints."""

import json
import os
import socket
import time
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from conftest import PATIENCE_SECONDS

ROUTE = "route: {receiver: synapse, group_by: [alertname], group_wait: 0s, group_interval: 1s}\n"


def until(ask):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (answer := ask()):
        assert time.monotonic() < deadline, "what the test waits for did not happen"
        time.sleep(0.05)
    return answer


def start_alertmanager(hub, receivers):
    """Returns its address. It is on loopback, with clustering off."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (hub.home / "alertmanager.yml").write_text(ROUTE + receivers)
    options = [f"--web.listen-address={address}", "--cluster.listen-address=", "--storage.path=alerts"]
    hub.spawn(["/usr/bin/prometheus-alertmanager", "--config.file=alertmanager.yml", *options])
    return address


def post(address, alert):
    request = Request(f"http://{address}/api/v2/alerts", json.dumps([alert]).encode())
    request.add_header("Content-Type", "application/json")
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS):
            return True
    except OSError:
        return False


def test_an_alert_fires_and_resolves_in_one_session(hub):
    command = [Path(os.environ["SYNAPSE_HUB"]).resolve(), "source", "add", "alerts", "--kind", "alertmanager"]
    recipe = hub.finish(hub.spawn(command, SYNAPSE_URL=hub.url, SYNAPSE_TOKEN=hub.login))
    address = start_alertmanager(hub, recipe[recipe.index("receivers:") :])

    def routed():
        return hub.call("GET", "/events?status=routed")["events"]

    alert = {"labels": {"alertname": "DiskFull", "host": "db1"}, "annotations": {"summary": "No space is left"}}
    until(lambda: post(address, alert))
    until(routed)
    assert post(address, alert | {"endsAt": datetime.now(UTC).isoformat()})
    until(lambda: len(routed()) == 2)

    (session,) = hub.call("GET", "/sessions")["sessions"]
    transcript = hub.call("GET", f"/chat/history?thread_id={session['id']}")["messages"]
    assert [message["content"] for message in transcript] == [
        f"[{status}] DiskFull: No space is left\nhost=db1" for status in ("FIRING", "RESOLVED")
    ]
