"""Logging a desktop or terminal app in through the player's browser."""

import queue
import threading
import webbrowser
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from turnbook_client._errors import LoginFailed
from turnbook_client._sync.client import Client
from turnbook_client.types import AccessToken, AppScope


def log_in(
    client: Client,
    client_id: str,
    scope: AppScope = "read",
    *,
    open_url: Callable[[str], object] = webbrowser.open,
    timeout: float = 300,
) -> AccessToken:
    """Opens the consent page, and waits on a loopback port for the answer. The client then uses the new token.

    Raises `LoginFailed` if the player refuses, or does not answer in `timeout` seconds.
    """
    answers: queue.SimpleQueue[str] = queue.SimpleQueue()

    class Callback(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            answered = pending.is_answered_by(self.path)
            self.send_response(200 if answered else 404)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            if answered:
                self.wfile.write(b"You can close this tab, and go back to the app.")
                answers.put(self.path)

        def log_message(self, format: str, *args: object) -> None:
            """The request's address holds the code, so it is not printed."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Callback) as server:
        pending = client.authorize(client_id, f"http://127.0.0.1:{server.server_port}/", scope)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            open_url(pending.url)
            return client.finish_login(pending, answers.get(timeout=timeout))
        except queue.Empty:
            raise LoginFailed(f"Nobody answered in the browser within {timeout:g} seconds.") from None
        finally:
            server.shutdown()
