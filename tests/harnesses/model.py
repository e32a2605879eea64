"""A model server that a test answers by hand, in the dialects of Anthropic, OpenAI and Google."""

import json
import queue
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE_SECONDS = 90


@dataclass
class Call:
    tool: str
    arguments: dict
    namespace: str | None = None


@dataclass
class Request:
    """What the harness sent. It waits until `answer` is called, with text or a `Call`."""

    text: str
    answers: queue.Queue = field(default_factory=queue.Queue)

    def answer(self, answer):
        self.answers.put(answer)


def anthropic(answer):
    if isinstance(answer, Call):
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": answer.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(answer):
    if isinstance(answer, Call):
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "name": answer.tool}
        item |= {"namespace": answer.namespace, "arguments": json.dumps(answer.arguments)}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def google(answer):
    is_call = isinstance(answer, Call)
    part = {"functionCall": {"name": answer.tool, "args": answer.arguments}} if is_call else {"text": answer}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


DIALECTS = {"/v1/messages": anthropic, "/v1/responses": openai, ":streamGenerateContent": google}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        dialect = next((dialect for ending, dialect in DIALECTS.items() if path.endswith(ending)), None)
        if dialect is None:
            return self.send_error(404)
        answer = "Untitled"
        # A request without tools is no step of the agent: it asks for a title, say.
        if json.loads(text).get("tools"):
            request = Request(text)
            self.server.requests.put(request)
            answer = request.answers.get()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in dialect(answer):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = queue.Queue()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next(self):
        return self.requests.get(timeout=PATIENCE_SECONDS)
