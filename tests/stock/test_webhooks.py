"""The `standardwebhooks` package verifies what the hub sends."""

import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from conftest import PATIENCE_SECONDS


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.put((body, dict(self.headers)))
        self.send_response(self.server.statuses.pop(0))
        self.end_headers()


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.statuses = queue.Queue(), [503, 204]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_webhook_and_its_retry_verify_and_a_changed_body_does_not(hub, receiver):
    hub.variables["SYNAPSE_HUB_ALLOW_PRIVATE_URLS"] = "true"
    hub.crash_and_resume()
    made = hub.call("POST", "/webhooks", {"url": f"http://127.0.0.1:{receiver.server_port}/hook"})
    message = hub.call("POST", "/chat/send", {"content": 'Grüße, "世界" 🙂\n'})
    verifier = Webhook(made["secret"])

    for _ in range(2):
        body, headers = receiver.received.get(timeout=PATIENCE_SECONDS)
        news = verifier.verify(body, headers)
        assert (news["type"], news["data"]) == ("message.created", message)
    with pytest.raises(WebhookVerificationError):
        verifier.verify(body.replace(b"created", b"deleted"), headers)
