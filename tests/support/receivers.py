"""Webhook receivers on loopback. Three of them keep to the limits that Discord, Slack and ntfy document."""

import json
import re
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.server import until


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes
    at: float
    status: int = 0

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """`answer` takes a `Received`, and gives a status, or a status with headers and a body."""

    def __init__(self, answer=lambda request: 204, tls=None):
        self.answer, self.requests = answer, []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                headers = {name.lower(): value for name, value in self.headers.items()}
                receiver.requests.append(request := Received(self.path, headers, body, time.monotonic()))
                given = receiver.answer(request)
                request.status, headers, body = given if isinstance(given, tuple) else (given, {}, b"")
                self.send_response(request.status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook/secret-path"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def accepted(self):
        return [each for each in self.requests if 200 <= each.status < 300]

    def await_accepted(self, count):
        until(lambda: len(self.accepted) >= count, what=f"{count} deliveries")
        return self.accepted

    def types(self):
        return [each.json["type"] for each in self.accepted]

    def await_type(self, event):
        return until(lambda: [each.json for each in self.accepted if each.json["type"] == event], what=event)[
            0
        ]


class _Service:
    def __init__(self):
        self._times = []

    def is_too_fast(self, request, count, seconds):
        if len([each for each in self._times if request.at - each < seconds]) >= count:
            return True
        self._times.append(request.at)
        return False


class Discord(_Service):
    def __call__(self, request):
        if self.is_too_fast(request, 5, 2):
            return 429, {}, b'{"retry_after": 0.75}'
        message = request.json
        well_formed = (
            "user-agent" in request.headers and request.headers["content-type"] == "application/json"
        )
        if not well_formed or not 0 < len(message["content"]) <= 2000:
            return 400
        return 200 if "wait=true" in request.path else 204


class Slack(_Service):
    def __call__(self, request):
        if self.is_too_fast(request, 1, 1):
            return 429, {"Retry-After": 1}, b""
        return 400 if re.search("[<>]|&(?!amp;|lt;|gt;)", request.json["text"]) else 200


class Ntfy(_Service):
    def __call__(self, request):
        if self.is_too_fast(request, 60, 300):
            return 429
        plain = request.headers["content-type"].startswith("text/plain") and request.body.decode()
        return 200 if plain and len(request.body) <= 4096 and request.headers["title"].isascii() else 400
