# Generated from _async/client.py by clients/python/generate_sync.py. Do not edit.
"""The public client class."""

from pathlib import Path
from typing import Final, Self

import httpx

from turnbook_client._network import proxy_for
from turnbook_client._sync.accounts import SyncAccountRoutes
from turnbook_client._sync.bots import SyncBotLoops
from turnbook_client._sync.campaigns import SyncCampaignRoutes
from turnbook_client._sync.community import SyncCommunityRoutes
from turnbook_client._sync.watching import SyncWatchingRoutes

# Each stream and long poll holds a connection, so httpx's cap of 100 would stall the 101st game.
_LIMITS: Final = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class Client(SyncBotLoops, SyncCampaignRoutes, SyncAccountRoutes, SyncCommunityRoutes, SyncWatchingRoutes):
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
        http: httpx.Client | None = None,
        receipt_dir: str | Path | None = None,
    ) -> None:
        super().__init__(url, token, timeout, retry_seconds, silence_seconds, receipt_dir)
        self._http = http or httpx.Client(
            transport=httpx.HTTPTransport(limits=_LIMITS, proxy=proxy_for(self.url))
        )
        self._owns_http = http is None

    def close(self) -> None:
        """Closes the connections, unless you passed your own `http` client."""
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
