"""What both clients share because it does no I/O: building requests, parsing responses, and timing retries."""

import json
import logging
import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from time import monotonic
from typing import Any, Final
from urllib.parse import quote, urlencode
from uuid import uuid4

import httpx

from turnbook_client._errors import ApiError, TurnbookError, Unreachable
from turnbook_client._network import BasicIfAsked
from turnbook_client._receipts import ReceiptKeeper
from turnbook_client.types import GameRef, Json

log = logging.getLogger("turnbook_client")
_LONGEST_PAUSE: Final = 5.0
# For each notice that a new connection may repeat, the field that tells it from the next of its kind.
_IDENTITIES: Final = {
    "invited": "seat",
    "started": "version",
    "turn": "prompt",
    "deadline_near": "prompt",
    "timed_out": "version",
    "undo_request": "id",
    "proposal": "id",
}
# A separate generator, so that retries do not disturb a bot that seeds the global one.
_jitter = random.Random()


def id_of(game: GameRef) -> str:
    return game if isinstance(game, str) else str(game["id"])


def path_to(collection: str, item: GameRef, suffix: str = "") -> str:
    """The path of one item. Its id is escaped, dots included, so that it cannot reach another route."""
    name = quote(id_of(item), safe="").replace(".", "%2E")
    if not name:
        raise ValueError("An id cannot be empty.")
    return f"/v1/{collection}/{name}{suffix}"


def without_none(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def key_or_new(idempotency_key: str | None) -> str:
    return idempotency_key or str(uuid4())


def honours_keys(path: str) -> bool:
    """Whether a write there is safe to repeat with its key. Other routes ignore one, and would act twice."""
    return re.match("/v1/(games|campaigns|tournaments|webhooks)([/?]|$)", path) is not None


class Form(dict[str, str]):
    """A body that is sent as a form, as OAuth's routes want it."""


class Backoff:
    """Growing pauses between retries, for up to `seconds` after the first failure."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._deadline: float | None = None
        self._pause = 0.05

    def pause_after(self, failure: TurnbookError) -> float:
        """Returns the seconds to wait before the next try, or raises the failure if there is no time for one."""
        time = monotonic()
        if self._deadline is None:
            self._deadline = time + self._seconds
        remaining = self._deadline - time
        retry_after = (failure.retry_after or 0) if isinstance(failure, ApiError) else 0
        if remaining <= 0 or retry_after > self._seconds:
            raise failure
        log.info("Trying again for up to %.0f s: %s", remaining, failure)
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
        return retry_after + min(self._pause * _jitter.uniform(0.5, 1), remaining)


class EventReader:
    """Parses the server-sent events of one connection. An incomplete frame is never yielded."""

    def __init__(self, last_id: str | None) -> None:
        self.last_id = last_id
        self._partial_line = b""
        self._lines: list[str] = []

    def feed(self, chunk: bytes) -> Iterator[Json]:
        """Yields the frames that this chunk completes."""
        # Split as bytes: a name may hold U+2028, at which str.splitlines would break.
        *lines, self._partial_line = (self._partial_line + chunk).split(b"\n")
        for line in lines:
            if text := line.removesuffix(b"\r").decode():
                self._lines.append(text)
                continue
            fields = [
                (name, value.removeprefix(" ")) for name, _, value in (s.partition(":") for s in self._lines)
            ]
            self._lines, named = [], dict(fields)
            self.last_id = named.get("id", self.last_id)
            if data := "\n".join(value for name, value in fields if name == "data"):
                yield {"event": named.get("event", "message"), "id": self.last_id, "data": json.loads(data)}


class NoticeFilter:
    """Drops repeated notices. The server begins each connection with every open turn and question."""

    def __init__(self) -> None:
        # By game, then by event and seat: what identified the last such notice.
        self._seen: dict[str, dict[tuple[str, int], object]] = {}

    def is_new(self, frame: Json) -> bool:
        event, notice = frame["event"], frame["data"]
        if event == "finished":
            self._seen.pop(notice["game"], None)
        if event not in _IDENTITIES:
            return True
        seen = self._seen.setdefault(notice["game"], {})
        identity = notice[_IDENTITIES[event]]
        if seen.get((event, notice.get("seat"))) == identity:
            return False
        seen[event, notice.get("seat")] = identity
        return True


class BaseClient:
    """A client's settings, and the requests and results that follow from them."""

    _http: httpx.Client | httpx.AsyncClient

    def __init__(
        self,
        url: str,
        token: str | None,
        timeout: float,
        retry_seconds: float,
        silence_seconds: float,
        receipt_dir: str | Path | None = None,
    ) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        url = re.sub("(?<=//)[^/?#]*@", "", url, count=1)
        if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
            raise ValueError(
                f"{url.rpartition('@')[2]!r} is no server's address, such as http://127.0.0.1:8000."
            )
        if token and not re.fullmatch("[!-~]+", token := token.strip()):
            raise ValueError("That is no token: a token is printable ASCII with no spaces.")
        self.url = url.rstrip("/")
        self._auth: Any = (
            BasicIfAsked(address.username, address.password) if address.userinfo else httpx.USE_CLIENT_DEFAULT
        )
        self.token = token
        self.timeout = timeout
        self.retry_seconds = retry_seconds
        self.silence_seconds = silence_seconds
        self._receipt_keeper = ReceiptKeeper(receipt_dir)
        self.receipts = self._receipt_keeper.by_game

    def _build_request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None,
        headers: Json,
        timeout: float,
        body: Any = None,
    ) -> httpx.Request:
        if not path.startswith("/"):
            raise ValueError(f"A path begins with a slash, and {path!r} does not.")
        headers = without_none(**headers)
        if self.token:
            headers = {"Authorization": f"Bearer {self.token}", **headers}
        if isinstance(body, Form):
            headers, body = (
                {"Content-Type": "application/x-www-form-urlencoded", **headers},
                urlencode(body).encode(),
            )
        elif body is not None:
            headers = {"Content-Type": "application/json", **headers}
            body = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":")).encode()
        url = httpx.URL(self.url + path).copy_merge_params(without_none(**(query or {})))
        return self._http.build_request(method, url, headers=headers, content=body, timeout=timeout)

    def _parse_body(self, response: httpx.Response, allow_text: bool) -> Any:
        if allow_text and not re.search("[/+]json", response.headers.get("content-type", "")):
            return response.text or None
        try:
            answer = response.json() if response.content else None
        except ValueError:
            raise Unreachable(f"{self.url} does not answer in JSON. Is it a Turnbook server?") from None
        self._receipt_keeper.note(answer)
        return answer

    def _unreachable(self, error: httpx.RequestError) -> Unreachable:
        failure = Unreachable(f"No answer from {self.url}: {str(error) or type(error).__name__}")
        failure.__cause__ = error
        return failure
