# Generated from _async/transport.py by clients/python/generate_sync.py. Do not edit.
"""Requests that are retried, lists that are read page by page, and streams that reconnect."""

import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from typing import Any, Final

import httpx

from turnbook_client._errors import TurnbookError, Unreachable, error_of
from turnbook_client._network import send_within
from turnbook_client._wire import Backoff, BaseClient, EventReader, key_or_new, without_none
from turnbook_client.types import Json

# After these errors the server has seen nothing, so any request is safe to retry.
_NEVER_SENT: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class SyncTransport(BaseClient):
    _http: httpx.Client

    def _send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        *,
        key: str | None = None,
        idempotent: bool | None = None,
        allow_text: bool = False,
    ) -> Any:
        """Sends a request and returns the parsed response. Every retry has the same idempotency `key`."""
        if idempotent is None:
            idempotent = key is not None or method in ("GET", "HEAD")
        timeout = self.timeout + int((query or {}).get("wait") or 0)
        request = self._build_request(method, path, query, {"Idempotency-Key": key}, timeout, body)
        backoff = Backoff(self.retry_seconds)
        while True:
            failure: TurnbookError
            try:
                response = send_within(self._http, request, timeout, self._auth)
            except httpx.RequestError as error:
                failure = self._unreachable(error)
                may_retry = idempotent or isinstance(error, _NEVER_SENT)
            else:
                if response.is_success:
                    return self._parse_body(response, allow_text)
                failure = error_of(response)
                may_retry = failure.status == 429 or (idempotent and failure.status >= 500)
            if not may_retry:
                raise failure
            time.sleep(backoff.pause_after(failure))

    def _get(self, path: str, /, **query: Any) -> Any:
        return self._send("GET", path, query)

    def _post(self, path: str, idempotency_key: str | None, /, **body: Any) -> Any:
        """Posts the fields that are not None, under the caller's idempotency key or a new one."""
        return self._send("POST", path, body=without_none(**body), key=key_or_new(idempotency_key))

    def _paginate(self, path: str, query: Json, cursor: str = "cursor") -> Generator[Any, None]:
        """Yields the items of every page. `cursor` names the query parameter that takes a page's `next`."""
        while True:
            page = self._send("GET", path, query)
            yield from page["items"]
            if page.get("next") is None:
                return
            query = {**query, cursor: page["next"]}

    def _stream(
        self,
        path: str,
        query: Json,
        last_id: str | None = None,
        keep: Callable[[Json], bool] | None = None,
    ) -> Generator[Any, None]:
        """Yields the frames that `keep` accepts, up to `end`. A lost connection resumes from the last id."""
        backoff = Backoff(self.retry_seconds)
        while True:
            headers = {"Accept": "text/event-stream", "Last-Event-ID": last_id}
            request = self._build_request("GET", path, query, headers, self.silence_seconds)
            reader = EventReader(last_id)
            failure: TurnbookError = Unreachable(f"{self.url} closed the stream.")
            try:
                with closing(self._http.send(request, auth=self._auth, stream=True)) as response:
                    if response.status_code == 204:
                        return
                    if response.is_success:
                        self._require_event_stream(response)
                        for chunk in response.iter_bytes():
                            backoff.reset()
                            for frame in filter(keep, reader.feed(chunk)):
                                self._receipt_keeper.note(frame["data"])
                                yield frame
                                if frame["event"] == "end":
                                    return
                    else:
                        response.read()
                        failure = error_of(response)
                        if failure.status < 500 and failure.status != 429:
                            raise failure
            except httpx.RequestError as error:
                failure = self._unreachable(error)
            last_id = reader.last_id
            time.sleep(backoff.pause_after(failure))

    def _chunks(self, path: str, query: Mapping[str, Any] | None) -> Generator[bytes, None]:
        """Yields an answer as it arrives. It is asked for again only until its first byte has come."""
        request = self._build_request("GET", path, query, {}, self.timeout)
        backoff, begun = Backoff(self.retry_seconds), False
        while True:
            failure: TurnbookError
            try:
                with closing(self._http.send(request, auth=self._auth, stream=True)) as response:
                    if response.is_success:
                        for chunk in response.iter_bytes():
                            begun = True
                            yield chunk
                        return
                    response.read()
                    failure = error_of(response)
                    if failure.status < 500 and failure.status != 429:
                        raise failure
            except httpx.RequestError as error:
                failure = self._unreachable(error)
            if begun:
                raise failure
            time.sleep(backoff.pause_after(failure))

    def _require_event_stream(self, response: httpx.Response) -> None:
        if not response.headers.get("content-type", "").startswith("text/event-stream"):
            raise Unreachable(f"{self.url} does not answer with a stream. Is it a Turnbook server?")
