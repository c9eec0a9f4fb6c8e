"""A server on the loopback interface that speaks the three model APIs and plays a script."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Turn:
    """Text, or `tool` as a name and its arguments, or else a fault."""

    text: str = ""
    tool: tuple | None = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    raw: str | None = None
    delay: float = 0
    stop: str = "done"
    namespace: str | None = None


class Loopback(ThreadingHTTPServer):
    """`script` is a list of turns, whose last one repeats, or a function from a request's body to a turn."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = script
        self.bodies, self.headers = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that timed out has hung up, as intended."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        api = APIS.get(self.path.partition("?")[0].rpartition("/")[2])
        if api is None:
            return self.send_error(404)
        script = self.server.script
        turn = script(body) if callable(script) else script[min(len(self.server.bodies), len(script) - 1)]
        self.server.bodies.append(body)
        self.server.headers.append(self.headers)
        time.sleep(turn.delay)
        whole, events = api(turn, body["model"])
        kind, content = "application/json", json.dumps(whole)
        if turn.status != 200:
            content = json.dumps({"type": "error", "error": {"type": "api_error", "message": turn.text}})
        elif turn.raw is not None:
            kind, content = "text/html", turn.raw
        elif body.get("stream"):
            kind = "text/event-stream"
            content = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self.send_response(turn.status)
        for name, value in {"content-type": kind, "content-length": len(content), **turn.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        return self.wfile.write(content.encode())

    def log_message(self, *arguments):
        pass


def chat(turn, model):
    message = {"role": "assistant", "content": turn.text or None}
    if turn.tool:
        function = {"name": turn.tool[0], "arguments": json.dumps(turn.tool[1])}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    finish = {"done": "stop", "cut_off": "length", "refused": "content_filter"}[turn.stop]
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    usage["prompt_tokens_details"] = {"cached_tokens": 400}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return {"id": "1", "object": "chat.completion", "model": model, "choices": [choice], "usage": usage}, []


def responses(turn, model):
    part = {"type": "output_text", "text": turn.text, "annotations": []}
    if turn.stop == "refused":
        part = {"type": "refusal", "refusal": turn.text}
    item = {"id": "item_1", "type": "message", "role": "assistant", "content": [part]}
    if turn.tool:
        item = {"id": "item_1", "type": "function_call", "call_id": "call_1", "name": turn.tool[0]}
        item |= {"arguments": json.dumps(turn.tool[1]), "namespace": turn.namespace}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    usage["input_tokens_details"] = {"cached_tokens": 400}
    status = "incomplete" if turn.stop == "cut_off" else "completed"
    whole = {"id": "1", "model": model, "status": status, "output": [item], "usage": usage}
    return whole, [
        {"type": "response.created", "response": {"id": "1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": whole},
    ]


def messages(turn, model):
    block, delta = {"type": "text", "text": turn.text}, {"type": "text_delta", "text": turn.text}
    opening = {"type": "text", "text": ""}
    stop = {"done": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[turn.stop]
    if turn.tool:
        opening = {
            "type": "tool_use",
            "id": f"toolu_{time.monotonic_ns()}",
            "name": turn.tool[0],
            "input": {},
        }
        block, stop = opening | {"input": turn.tool[1]}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.tool[1])}
    usage = {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 100}
    head = {"id": f"msg_{time.monotonic_ns()}", "type": "message", "role": "assistant", "model": model}
    return head | {"content": [block], "stop_reason": stop, "usage": usage}, [
        {"type": "message_start", "message": head | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


APIS = {"completions": chat, "responses": responses, "messages": messages}
