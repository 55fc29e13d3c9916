"""Reaching the server: through which proxy, with which credentials, and for how long at most."""

import asyncio
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from contextvars import copy_context
from ipaddress import ip_address, ip_network
from time import monotonic
from typing import Any, Final
from urllib.request import getproxies, proxy_bypass

import httpx

# Lets httpx's own timeouts come first, since they say whether the request was sent.
_SLACK_SECONDS: Final = 0.1


def proxy_for(url: str) -> str | None:
    """The proxy that the environment names for this address. There is none for this machine, or under NO_PROXY."""
    address, proxies = httpx.URL(url), getproxies()
    host, exempt = address.host, [each.strip() for each in proxies.get("no", "").split(",")]
    if f".{host}".rstrip(".").endswith(".localhost") or {"*", host, f"{address.scheme}://{host}"} & set(
        exempt
    ):
        return None
    # httpx and urllib know neither loopback nor networks such as 10.0.0.0/8.
    for network in ("127.0.0.0/8", "::1", "0.0.0.0", "::", *exempt):
        with suppress(ValueError):
            if ip_address(host) in ip_network(network, strict=False):
                return None
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class BasicIfAsked(httpx.BasicAuth):
    """For `user:password@` in the URL. They go only to a proxy that asks for them, and never replace a token."""

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        response = yield request
        asked = response.headers.get("www-authenticate", "").lower().startswith("basic")
        if response.status_code == 401 and asked and "authorization" not in request.headers:
            yield from super().auth_flow(request)


async def asend_within(
    http: httpx.AsyncClient, request: httpx.Request, seconds: float, auth: Any
) -> httpx.Response:
    """httpx's timeouts start again with every byte that arrives. This one covers the whole exchange."""
    try:
        async with asyncio.timeout(seconds + _SLACK_SECONDS):
            return await http.send(request, auth=auth)
    except TimeoutError:
        raise _too_slow(seconds) from None


def send_within(http: httpx.Client, request: httpx.Request, seconds: float, auth: Any) -> httpx.Response:
    """Like `asend_within`. A blocked look-up or read cannot be interrupted, so it is left behind in a thread."""
    result: Future[httpx.Response] = Future()
    limit = min(seconds + _SLACK_SECONDS, threading.TIMEOUT_MAX)
    deadline = monotonic() + limit

    def exchange() -> None:
        try:
            with closing(http.send(request, auth=auth, stream=True)) as response:
                response.stream = _UntilDeadline(response.stream, deadline)
                response.read()
            result.set_result(response)
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=copy_context().run, args=(exchange,), daemon=True).start()
    try:
        return result.result(limit)
    except TimeoutError:
        raise _too_slow(seconds) from None


class _UntilDeadline(httpx.SyncByteStream):
    """Ends the thread of an exchange that nobody waits for any more."""

    def __init__(self, stream: Any, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if monotonic() > self._deadline:
                raise TimeoutError
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _too_slow(seconds: float) -> httpx.TimeoutException:
    return httpx.TimeoutException(f"it did not come whole within {seconds:g} s")
