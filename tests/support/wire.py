"""HTTP by hand, to send what no client library would."""

import json
import select
import socket
from contextlib import suppress
from http.client import HTTPResponse

# Far more than any answer needs, and far less than reading or parsing all that is refused would take.
PATIENCE = 15


def head(method, target, **headers):
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in ({"Host": "x"} | headers).items()]
    return f"{method} {target} HTTP/1.1\r\n{''.join(lines)}\r\n".encode()


class Wire(socket.socket):
    def __init__(self, server, source="127.0.0.1", data=b""):
        super().__init__()
        self.settimeout(PATIENCE)
        self.bind((source, 0))
        self.connect(("127.0.0.1", int(server.settings["port"])))
        self.sendall(data)

    def answer(self):
        response = HTTPResponse(self)
        response.begin()
        return response

    def refusal(self):
        """The status and the code. One that asks for a retry must say when."""
        response = self.answer()
        assert response.status not in (429, 503) or int(response.headers["retry-after"]) > 0
        return response.status, json.loads(response.read())["code"]

    def has_news(self, seconds=0):
        """Whether an answer has begun, or the server has hung up."""
        # Not select(), which refuses a descriptor above 1023.
        poll = select.poll()
        poll.register(self, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def pour(self, piece, most):
        """Sends the piece again and again until the server reacts, and gives how many bytes that took."""
        sent = 0
        with suppress(ConnectionError):
            while sent < most and not self.has_news():
                self.sendall(piece)
                sent += len(piece)
        return sent

    def is_closed(self):
        """Waits for that, and skips whatever comes first."""
        with suppress(ConnectionError):
            while self.recv(1 << 20):
                pass
        return True
