"""Simulated players, who replay one recorded game after another and check every answer."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from time import perf_counter
from typing import Any, Final

import msgspec
from attrs import define

from api.cli.bench.recordings import SEATS, Recording, recordings
from api.cli.bench.rounds import together
from api.cli.bench.wire import Connection, LoadError, Site

TAG: Final = "bench"
# Below the default limit of sign-ups a minute. If more seats are needed, tables share players.
_MOST_PLAYERS: Final = 256


class _Entry(msgspec.Struct):
    version: int


class _Game(msgspec.Struct):
    version: int
    hash: str
    status: str
    state: msgspec.Raw


class _Played(msgspec.Struct):
    entry: _Entry
    game: _Game


class _PlayedBriefly(msgspec.Struct):
    version: int
    hash: str
    status: str


_PLAYED: Final = msgspec.json.Decoder(_Played)
_PLAYED_BRIEFLY: Final = msgspec.json.Decoder(_PlayedBriefly)


@define
class Receipt:
    """The last version and hash that the server acknowledged for a game."""

    id: str
    version: int
    hash: str
    finished: bool = False


class Table:
    def __init__(
        self, site: Site, tokens: Sequence[str], games: Iterator[Recording], visibility: str = "unlisted"
    ) -> None:
        self.connection = Connection(site)
        self.tokens = tokens
        self.receipts: list[Receipt] = []
        self.minimal = False
        """Whether to send `Prefer: return=minimal`."""
        self.reply_bytes = 0
        self.position = 0
        """How many of the recording's moves are played."""
        self._games = games
        self._visibility = visibility
        self._requests: list[tuple[int, bytes]] = []

    @property
    def game(self) -> Receipt:
        return self.receipts[-1]

    @property
    def moves_left(self) -> int:
        return len(self._requests) - self.position

    async def prepare(self) -> None:
        """Starts the next game, if the last is over."""
        if self.moves_left:
            return
        self.recording = recording = next(self._games)
        request = {
            "ruleset": recording.ruleset,
            "seed": recording.seed,
            "seats": [{"kind": "me"}, *[{"kind": "open"}] * (SEATS - 1)],
            "visibility": self._visibility,
            "tags": [TAG],
        }
        game = await self.connection.post("/v1/games", request, self.tokens[0], secrets.token_hex(16))
        path, invite = f"/v1/games/{game['id']}", {"invite": game["invite"]}
        for token in self.tokens[1:]:
            game = (await self.connection.post(f"{path}/join", invite, token, "join"))["game"]
        self.receipts.append(Receipt(game["id"], game["version"], game["hash"]))
        self._heads = [self.connection.site.head("POST", f"{path}/commands", each) for each in self.tokens]
        self._requests, self.position = recording.requests, 0

    async def step(self) -> float:
        """Plays the next move, and gives the seconds that its answer took."""
        if not self.moves_left:
            await self.prepare()
        self.position += 1
        return await self.command(*self._requests[self.position - 1])

    async def command(self, seat: int, rest: bytes) -> float:
        began, prefer = perf_counter(), b"Prefer: return=minimal\r\n" if self.minimal else b""
        reply = await self.connection.send(
            b"%b%bIdempotency-Key: move-%d\r\n%b" % (self._heads[seat], prefer, self.game.version, rest)
        )
        seconds = perf_counter() - began
        self._check(reply)
        return seconds

    def _check(self, reply: bytes) -> None:
        game = self.game
        try:
            now: _Game | _PlayedBriefly
            if self.minimal:
                now = _PLAYED_BRIEFLY.decode(reply)
                added = now.version
            else:
                played = _PLAYED.decode(reply)
                now, added = played.game, played.entry.version
        except msgspec.DecodeError as error:
            raise LoadError(f"A command's answer in game {game.id} cannot be read: {error}") from None
        expected = game.version + 1, game.version + 1, "playing" if self.moves_left else "finished"
        if (added, now.version, now.status) != expected:
            raise LoadError(
                f"Game {game.id} should be {expected[2]} at version {expected[0]}, and is {now.status} at "
                f"{now.version}. Is the server of another release than this command?"
            )
        game.version, game.hash, game.finished = now.version, now.hash, not self.moves_left
        self.reply_bytes += len(reply)

    async def read_back(self) -> None:
        """Checks that the server kept every acknowledged entry. A hash covers all earlier entries, so one is enough."""
        for game in self.receipts:
            kept = await self.connection.get(f"/v1/games/{game.id}?at={game.version}", self.tokens[0])
            if kept["hash"] != game.hash:
                raise LoadError(
                    f"Version {game.version} of game {game.id} is not the one that was acknowledged."
                )


def players_for(tables: int) -> int:
    return min(tables * SEATS, _MOST_PLAYERS)


async def sign_up(site: Site, count: int, signup_key: str | None = None) -> list[str]:
    key: dict[str, Any] = {"signup_key": signup_key} if signup_key else {}
    with Connection(site) as connection:
        return [
            (await connection.post("/v1/players", {"name": f"Bench {number + 1}", **key}))["token"]
            for number in range(count)
        ]


@asynccontextmanager
async def seated(
    site: Site, count: int, signup_key: str | None = None, visibility: str = "unlisted"
) -> AsyncIterator[list[Table]]:
    """That many tables, each with its first game started."""
    tokens, games = cycle(await sign_up(site, players_for(count), signup_key)), cycle(recordings())
    tables = [Table(site, [next(tokens) for _ in range(SEATS)], games, visibility) for _ in range(count)]
    try:
        await together(table.prepare() for table in tables)
        yield tables
    finally:
        for table in tables:
            table.connection.close()
        # Lets the transports finish closing before the loop does.
        await asyncio.sleep(0)
