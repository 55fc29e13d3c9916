"""Requests that are retried, lists that are read page by page, and streams that reconnect."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from typing import Any, Final

import httpx

from turnbook_client._errors import TurnbookError, Unreachable, error_of
from turnbook_client._network import asend_within
from turnbook_client._wire import Backoff, BaseClient, EventReader, key_or_new, without_none
from turnbook_client.types import Json

# After these errors the server has seen nothing, so any request is safe to retry.
_NEVER_SENT: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class AsyncTransport(BaseClient):
    _http: httpx.AsyncClient

    async def _send(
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
                response = await asend_within(self._http, request, timeout, self._auth)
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
            await asyncio.sleep(backoff.pause_after(failure))

    async def _get(self, path: str, /, **query: Any) -> Any:
        return await self._send("GET", path, query)

    async def _post(self, path: str, idempotency_key: str | None, /, **body: Any) -> Any:
        """Posts the fields that are not None, under the caller's idempotency key or a new one."""
        return await self._send("POST", path, body=without_none(**body), key=key_or_new(idempotency_key))

    async def _paginate(self, path: str, query: Json, cursor: str = "cursor") -> AsyncGenerator[Any, None]:
        """Yields the items of every page. `cursor` names the query parameter that takes a page's `next`."""
        while True:
            page = await self._send("GET", path, query)
            for item in page["items"]:
                yield item
            if page.get("next") is None:
                return
            query = {**query, cursor: page["next"]}

    async def _stream(
        self,
        path: str,
        query: Json,
        last_id: str | None = None,
        keep: Callable[[Json], bool] | None = None,
    ) -> AsyncGenerator[Any, None]:
        """Yields the frames that `keep` accepts, up to `end`. A lost connection resumes from the last id."""
        backoff = Backoff(self.retry_seconds)
        while True:
            headers = {"Accept": "text/event-stream", "Last-Event-ID": last_id}
            request = self._build_request("GET", path, query, headers, self.silence_seconds)
            reader = EventReader(last_id)
            failure: TurnbookError = Unreachable(f"{self.url} closed the stream.")
            try:
                async with aclosing(await self._http.send(request, auth=self._auth, stream=True)) as response:
                    if response.status_code == 204:
                        return
                    if response.is_success:
                        self._require_event_stream(response)
                        async for chunk in response.aiter_bytes():
                            backoff.reset()
                            for frame in filter(keep, reader.feed(chunk)):
                                self._receipt_keeper.note(frame["data"])
                                yield frame
                                if frame["event"] == "end":
                                    return
                    else:
                        await response.aread()
                        failure = error_of(response)
                        if failure.status < 500 and failure.status != 429:
                            raise failure
            except httpx.RequestError as error:
                failure = self._unreachable(error)
            last_id = reader.last_id
            await asyncio.sleep(backoff.pause_after(failure))

    async def _chunks(self, path: str, query: Mapping[str, Any] | None) -> AsyncGenerator[bytes, None]:
        """Yields an answer as it arrives. It is asked for again only until its first byte has come."""
        request = self._build_request("GET", path, query, {}, self.timeout)
        backoff, begun = Backoff(self.retry_seconds), False
        while True:
            failure: TurnbookError
            try:
                async with aclosing(await self._http.send(request, auth=self._auth, stream=True)) as response:
                    if response.is_success:
                        async for chunk in response.aiter_bytes():
                            begun = True
                            yield chunk
                        return
                    await response.aread()
                    failure = error_of(response)
                    if failure.status < 500 and failure.status != 429:
                        raise failure
            except httpx.RequestError as error:
                failure = self._unreachable(error)
            if begun:
                raise failure
            await asyncio.sleep(backoff.pause_after(failure))

    def _require_event_stream(self, response: httpx.Response) -> None:
        if not response.headers.get("content-type", "").startswith("text/event-stream"):
            raise Unreachable(f"{self.url} does not answer with a stream. Is it a Turnbook server?")
