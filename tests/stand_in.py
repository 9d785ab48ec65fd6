"""An OpenAI-compatible server on loopback, and stand-in models to answer on it."""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from random import Random

import edits

HANG_UP, STALL = object(), object()


def says(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    body = {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5}}
    return 200, json.dumps(body), {}


def fails(status, message="failed", **headers):
    # A millisecond's Retry-After keeps the client's back-off out of the tests' time.
    return status, json.dumps({"error": {"message": message}}), headers or {"retry-after-ms": "1"}


def echo(body):
    return says(body["messages"][-1]["content"])


def theme_fields(body):
    """A sound answer to any request of `synth themes`, in made-up words drawn from its seed."""
    rng = Random(body["seed"])

    def word():
        return "".join(rng.choice("bgklmpt") + rng.choice("aiou") for _ in range(3)) + "k"

    def good():
        one = word()
        spans = {"per_container": [4, 12], "price": [2, 6], "grams": [100, 400]}
        return {"one": one, "many": f"{one}s", "container": ["box", "boxes"], **spans}

    settings = [f"The {word()} market was busy."]
    keys = body["response_format"]["json_schema"]["schema"]["properties"]
    answers = {
        "settings": settings,
        "member": "trader",
        "attributes": [f"own a {word()}" for _ in range(8)],
        "money": "earn",
        "get": ["make", "made", "making"],
        "part": ["sell", "sold"],
        "recipients": ["cousin", "cousins"],
        "most": 240,
        "goods": [good(), good()],
    }
    return {key: answers[key] for key in keys}


def theme_writer(body):
    return says(json.dumps(theme_fields(body)))


def asked_lines(body):
    if "response_format" in body:
        return body["response_format"]["json_schema"]["schema"]["required"]
    return re.findall(r"(?m)^\d+\. (.*)", body["messages"][-1]["content"])


def line_by_line(body, reword):
    if "response_format" in body:
        return json.dumps({line: reword(line) for line in asked_lines(body)})
    return "\n".join(f"{n}. {reword(line)}" for n, line in enumerate(asked_lines(body), start=1))


def faithful(body):
    rng = Random(body["seed"])
    return line_by_line(body, lambda line: edits.harmless(line, rng))


def paraphraser(body):
    """Faithful on 85% of lines."""
    rng = Random(f"{body['seed']} {body['messages'][-1]}")

    def reword(line):
        text = edits.harmless(line, rng)
        slips = [f"{text} {rng.choice(edits.CORRECTIONS)}", f"It is not so that {text}", "Sure!"]
        return rng.choice(slips) if rng.random() < 0.15 else text

    return says(line_by_line(body, reword))


class StandIn(ThreadingHTTPServer):
    """`respond` maps a request's body to (status, text, headers), `HANG_UP` or `STALL`."""

    request_queue_size = 256
    _numbers = count()

    def __init__(self, respond, keeps_bodies=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        # A port may come round again, and the cache would then answer for the earlier server.
        self.url = f"http://127.0.0.1:{self.server_port}/{next(self._numbers)}/v1"
        self.bodies, self.keys = [] if keeps_bodies else deque(maxlen=0), set()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(sent := self.rfile.read(size)) < size:
            return  # The client gave up, or was killed.
        body = json.loads(sent)
        self.server.bodies.append(body)
        self.server.keys.add(self.headers["Authorization"])
        answer = self.server.respond(body)
        if answer is STALL:
            self.server.closing.wait()
        elif answer is not HANG_UP:
            status, text, headers = answer
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(text.encode())))
                self.end_headers()
                self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
