"""The public client class."""

from pathlib import Path
from typing import Final, Self

import httpx

from turnbook_client._async.accounts import AsyncAccountRoutes
from turnbook_client._async.bots import AsyncBotLoops
from turnbook_client._async.campaigns import AsyncCampaignRoutes
from turnbook_client._async.community import AsyncCommunityRoutes
from turnbook_client._async.watching import AsyncWatchingRoutes
from turnbook_client._network import proxy_for

# Each stream and long poll holds a connection, so httpx's cap of 100 would stall the 101st game.
_LIMITS: Final = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class AsyncClient(
    AsyncBotLoops, AsyncCampaignRoutes, AsyncAccountRoutes, AsyncCommunityRoutes, AsyncWatchingRoutes
):
    """A client for one Turnbook server. It acts as the player who owns `token`, or anonymously without one.

    `Client` blocks, and threads may share it. `AsyncClient` has the same methods for asyncio: await each
    call, and use `async for` on lists and streams.

    `timeout` limits each try of a request, whole. Retries may begin for `retry_seconds` after the first
    failure. A stream reconnects after `silence_seconds` with no data; the server sends some at least every
    15 seconds. `http` is your own httpx client, for proxies or certificates, and you close it yourself.

    `receipts` has, by game id, the newest signed receipt that this client has seen. A game that has ended
    comes with its last one. With `receipt_dir`, each is also saved there, as `GAME.VERSION.jws`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        timeout: float = 30,
        retry_seconds: float = 60,
        silence_seconds: float = 35,
        http: httpx.AsyncClient | None = None,
        receipt_dir: str | Path | None = None,
    ) -> None:
        super().__init__(url, token, timeout, retry_seconds, silence_seconds, receipt_dir)
        self._http = http or httpx.AsyncClient(
            transport=httpx.AsyncHTTPTransport(limits=_LIMITS, proxy=proxy_for(self.url))
        )
        self._owns_http = http is None

    async def aclose(self) -> None:
        """Closes the connections, unless you passed your own `http` client."""
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
