"""Posting to a webhook: only to a checked address, within a time limit, and following no redirect."""

import asyncio
import json
import ssl
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from ipaddress import ip_address
from typing import Any, Final
from urllib.parse import urlsplit

import httpcore
import httpx

from infra.outbound.addresses import (
    NOT_PUBLIC,
    Networks,
    Resolver,
    checked_addresses,
    look_up,
    may_reach,
    spelt_out,
)
from services.webhooks.store import NotSent, Post, Response

_MOST_READ: Final = 4096
_CONNECT_SECONDS: Final = 5
# Look-ups get threads of their own. A slow name must not hold up the connections to Postgres, or a password's hash.
_LOOK_UPS: Final = ThreadPoolExecutor(64, "look-up")
_USER_AGENT: Final = f"Turnbook/{version('turnbook')}"


class _CheckedNetwork(httpcore.AnyIOBackend):
    def __init__(self, allowed: Networks, resolve: Resolver) -> None:
        self._allowed = allowed
        self._resolve = resolve

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        loop = asyncio.get_running_loop()
        *others, last = await loop.run_in_executor(
            _LOOK_UPS, checked_addresses, host, self._resolve, self._allowed
        )
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await super().connect_tcp(address, port, _CONNECT_SECONDS)
        return await super().connect_tcp(last, port)


class HttpSender:
    def __init__(self, allowed: Networks, seconds: float, resolve: Resolver = look_up) -> None:
        self._allowed = allowed
        self._seconds = seconds
        self._network = _CheckedNetwork(allowed, resolve)

    def objection_to(self, url: str) -> str | None:
        try:
            address = httpx.URL(url)
            host = address.raw_host.decode()
            # Stricter than httpx about brackets, and used to show and extend the address.
            urlsplit(url)
        except (httpx.InvalidURL, ValueError):
            return "That is not a valid address."
        if not host or not 0 < (address.port or 80) < 65536 or address.port == 0:
            return "The address needs a host, and any port must be from 1 to 65535."
        if address.userinfo:
            return "An address cannot hold a user name or a password. Put any secret in its path or query."
        known = spelt_out(host)
        return (
            NOT_PUBLIC
            if known and not any(may_reach(ip_address(each), self._allowed) for each in known)
            else None
        )

    async def send(self, post: Post) -> Response:
        try:
            async with asyncio.timeout(self._seconds):
                return await self._exchange(post)
        except TimeoutError:
            raise NotSent(f"No answer came within {self._seconds} seconds.") from None
        except (httpcore.NetworkError, httpcore.ProtocolError, httpcore.TimeoutException, OSError) as error:
            raise NotSent(_cause_of(error)) from None

    async def _exchange(self, post: Post) -> Response:
        url = httpx.URL(post.url)
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        headers = [("Host", url.netloc.decode()), ("User-Agent", _USER_AGENT), *post.headers.items()]
        tls = await asyncio.to_thread(_certificates) if url.scheme == "https" else None
        async with (
            httpcore.AsyncHTTPConnection(target.origin, tls, network_backend=self._network) as connection,
            connection.stream("POST", target, headers=headers, content=post.body) as answer,
        ):
            body = b""
            if answer.status == 429:
                async for chunk in answer.aiter_stream():
                    if len(body := body + chunk) >= _MOST_READ:
                        break
            return Response(
                answer.status, _retry_after(httpx.Headers(answer.headers).get("retry-after"), body)
            )


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _retry_after(header: str | None, body: bytes) -> float | None:
    """Discord puts the seconds in its JSON. The header has seconds or a date."""
    with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return max(0.0, float(json.loads(body)["retry_after"]))
    with suppress(ValueError, TypeError):
        return max(0.0, float(header or ""))
    with suppress(ValueError, TypeError, OverflowError):
        return max(0.0, (parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds())
    return None


def _cause_of(error: Exception) -> str:
    """Our own words, since the error's could quote the address or the receiver's bytes."""
    if isinstance(error, ssl.SSLError) or any(isinstance(each, ssl.SSLError) for each in error.args):
        return "The TLS handshake failed. Check the receiver's certificate."
    if isinstance(error, httpcore.ConnectError):
        return "The connection was refused, or the host is out of reach."
    return "The connection ended without an HTTP answer."
