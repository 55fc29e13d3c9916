"""The routes of players, tokens, rulesets and the server itself. Each method is named after its operationId."""

from collections.abc import AsyncGenerator, Mapping
from typing import Any

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._wire import NoticeFilter, honours_keys, id_of, path_to, without_none
from turnbook_client.types import (
    GameRef,
    Health,
    Json,
    Liveness,
    NewPlayer,
    NewToken,
    NoticeFrame,
    Profile,
    Rating,
    RulesetDetails,
    RulesetSummary,
    Scope,
    Token,
)


class AsyncPlayerRoutes(AsyncTransport):
    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, Any] | None = None,
        json: Any = None,
        idempotency_key: str | None = None,
    ) -> Any:
        """Calls any route, and returns its JSON, its text, or None if it has no body.

        After a 5xx or a lost response, a write is retried only with an `idempotency_key`, on a route that takes one.
        """
        safe = method.upper() in ("GET", "HEAD") or (idempotency_key is not None and honours_keys(path))
        return await self._send(
            method.upper(), path, query, json, key=idempotency_key, idempotent=safe, allow_text=True
        )

    async def get_health(self) -> Health:
        """The server's status. It succeeds only when the server can take commands."""
        return await self._get("/health")

    async def get_liveness(self) -> Liveness:
        """Succeeds while the server's process answers, even if its database does not."""
        return await self._get("/health/live")

    async def get_metrics(self) -> str:
        """The server's metrics, in Prometheus's text format."""
        return await self._send("GET", "/metrics", allow_text=True)

    async def sign_up(self, name: str, *, signup_key: str | None = None) -> NewPlayer:
        """Creates a player, and uses its token from now on. Save the `token`: it is shown only once."""
        player: NewPlayer = await self._send(
            "POST", "/v1/players", body=without_none(name=name, signup_key=signup_key)
        )
        self.token = player["token"]
        return player

    async def get_me(self) -> Profile:
        """The player who owns this client's token, with their ratings."""
        return await self._get("/v1/players/me")

    async def get_player(self, player: str) -> Profile:
        """The player with this id, with their ratings."""
        return await self._get(path_to("players", player))

    async def create_token(
        self,
        scope: Scope,
        *,
        game: GameRef | None = None,
        name: str | None = None,
        expires_at: str | None = None,
    ) -> NewToken:
        """Creates another token for your player, limited to one `game` if given. Needs an owner token."""
        body = without_none(
            scope=scope, game=None if game is None else id_of(game), name=name, expires_at=expires_at
        )
        return await self._send("POST", "/v1/tokens", body=body)

    def list_tokens(self, *, revoked: bool | None = None) -> AsyncGenerator[Token, None]:
        """Your tokens, without their secrets, and with `revoked` those too. Needs an owner token."""
        return self._paginate("/v1/tokens", {"revoked": revoked})

    async def revoke_token(self, token_id: str) -> None:
        """Revokes a token and ends its streams. Needs an owner token."""
        return await self._send("DELETE", path_to("tokens", token_id))

    def stream_notices(self, *, last_event_id: str | None = None) -> AsyncGenerator[NoticeFrame, None]:
        """Yields each notice of all your games, such as `turn` and `finished`, once, without end.

        Pass the `id` of an earlier run's last frame to also get the games that have ended since then.
        """
        return self._stream("/v1/players/me/stream", {}, last_event_id, NoticeFilter().is_new)

    def list_rulesets(self) -> AsyncGenerator[RulesetSummary, None]:
        """The games that can be played on this server."""
        return self._paginate("/v1/rulesets", {})

    async def get_ruleset(self, ruleset: str) -> RulesetDetails:
        """A ruleset, with its bots and JSON Schemas of its options and commands."""
        return await self._get(path_to("rulesets", ruleset))

    async def get_rules(self, ruleset: str, *, spoilers: bool = True) -> str:
        """A ruleset's rules, in Markdown. Without `spoilers`, they leave out what a campaign has to unlock."""
        query = None if spoilers else {"spoilers": False}
        return await self._send("GET", path_to("rulesets", ruleset, "/rules"), query, allow_text=True)

    async def get_ruleset_content(self, ruleset: str) -> Json:
        """All of a ruleset's maps, cards, tables and labels."""
        return await self._get(path_to("rulesets", ruleset, "/content"))

    def get_leaderboard(self, ruleset: str, *, page_size: int | None = None) -> AsyncGenerator[Rating, None]:
        """Everyone who has finished a rated game, best first."""
        return self._paginate(path_to("rulesets", ruleset, "/leaderboard"), {"limit": page_size})
