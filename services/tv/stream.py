"""The TV's stream: one game's frames after another's, with each game's chances."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from time import monotonic

import structlog

from domain.ruleset import Refusal, Rulesets
from projections.audience import ANYONE
from projections.game import LobbyGame
from services.games.chances import chances_in
from services.games.delay import delayed
from services.games.queries import GameQueries
from services.games.repository import GameRepository, OpenGame
from services.lobby.store import LobbyFilter, LobbyStore
from services.players.masking import Masking
from services.players.visitor import Visitor
from services.sharing.slices import Slices
from services.streaming.connections import KEEP_ALIVE_SECONDS, POLL_SECONDS, Batch, Connections, Frame
from services.streaming.fanout import Detail
from services.streaming.log_stream import LogStreams
from services.tv.channel import Channel
from turnbook.codec import encode
from turnbook.registry import is_plug_in

log = structlog.get_logger()


class Tv:
    def __init__(
        self,
        games: GameRepository,
        lobby: LobbyStore,
        streams: LogStreams[OpenGame],
        queries: GameQueries,
        connections: Connections,
        masking: Masking,
        rulesets: Rulesets,
        slices: Slices,
    ) -> None:
        self._games = games
        self._lobby = lobby
        self._streams = streams
        self._queries = queries
        self._connections = connections
        self._masking = masking
        self._rulesets = rulesets
        self._slices = slices
        self._channels: dict[str | None, Channel] = {}

    async def frames(self, address: str, ruleset: str | None, detail: Detail) -> AsyncGenerator[Batch]:
        # Ignore the request's token, so that a player's own secrets never appear on the TV.
        spectator, ended = Visitor(address=address), None
        with self._tuned_to(ruleset) as channel:
            while True:
                with self._connections.open(spectator, channel.changed) as stream:
                    quiet_since = monotonic()
                    while channel.game in (None, ended) and not stream.ended:
                        await channel.changed.next.wait()
                        if monotonic() - quiet_since >= KEEP_ALIVE_SECONDS:
                            quiet_since = monotonic()
                            yield Batch([])
                    if stream.ended:
                        return
                game = channel.game
                assert game is not None
                try:
                    async with aclosing(self._showing(delayed(game), spectator, detail)) as batches:
                        async for batch in batches:
                            if channel.game is not game:
                                break
                            yield batch
                except Refusal:
                    pass
                except Exception:
                    if not is_plug_in(game.table.ruleset):
                        raise
                    log.exception("plug_in_failed", ruleset=game.table.ruleset.id, game=game.id)
                    channel.pass_over(game)
                if game.table.over:
                    ended = game
                elif channel.game is game:
                    # Its stream was cut, as when the game is hidden. The channel notices that in a moment.
                    await asyncio.sleep(POLL_SECONDS)

    async def _showing(self, game: OpenGame, spectator: Visitor, detail: Detail) -> AsyncGenerator[Batch]:
        # All the viewers come here at once.
        await self._slices.turn()
        view = self._queries.now(game, ANYONE)
        version, chances_at = game.history.version, None
        batches = self._streams.open(game, spectator, None, version, "after", detail)
        assert batches is not None
        async with aclosing(batches):
            yield Batch(
                [Frame("featured", str(version), self._masking.encode(LobbyGame(view.summary, view.live)))]
            )
            async for batch in batches:
                # Clients stop at `end`, and the TV goes on.
                ends = batch.frames and batch.frames[-1].event == "end"
                yield Batch(batch.frames[:-1], batch.version) if ends else batch
                if batch.frames and batch.version != chances_at:
                    chances_at = batch.version
                    with suppress(Refusal):
                        yield Batch([Frame("chances", str(chances_at), encode(chances_in(game, chances_at)))])

    @contextmanager
    def _tuned_to(self, ruleset: str | None) -> Iterator[Channel]:
        if ruleset not in self._channels:
            only = LobbyFilter(ruleset=ruleset, among=list(self._rulesets))
            self._channels[ruleset] = Channel(self._games, self._lobby, only, self._slices)
        channel = self._channels[ruleset]
        channel.viewers += 1
        try:
            yield channel
        finally:
            channel.viewers -= 1
            if not channel.viewers:
                self._channels.pop(ruleset).close()
