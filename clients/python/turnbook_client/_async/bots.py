"""The loops in which a bot function plays games."""

from collections.abc import Callable, Collection
from contextlib import aclosing
from copy import deepcopy
from typing import Final

from turnbook_client._async.games import AsyncGameRoutes
from turnbook_client._async.players import AsyncPlayerRoutes
from turnbook_client._async.tournaments import AsyncTournamentRoutes
from turnbook_client._callbacks import acall_bot, acall_handler
from turnbook_client._errors import ApiError, Unreachable
from turnbook_client.types import (
    Bot,
    FinishedNotice,
    Game,
    GameRef,
    Json,
    ProposalType,
    Tournament,
    TournamentRef,
)

_LONG_POLL_SECONDS: Final = 20
_CONTENT_CACHE_SIZE: Final = 64
# A bot does not give up a game unless it is told to.
_USUALLY_ACCEPTED: Final[tuple[ProposalType, ...]] = ("pause", "replace")


class AsyncBotLoops(AsyncPlayerRoutes, AsyncGameRoutes, AsyncTournamentRoutes):
    async def play_game(
        self,
        game: GameRef,
        bot: Bot,
        *,
        seat: int | None = None,
        accept_undo: bool = True,
        accept_proposals: Collection[ProposalType] = _USUALLY_ACCEPTED,
    ) -> Game:
        """Plays your seats, or just `seat`, with `bot(game, content)`, and returns the game once it is over.

        A command that the rules refuse raises `ApiError`. One that arrives after the game has moved on is
        dropped. `AsyncClient` awaits an async bot, and runs any other in a thread. A proposal is accepted
        if its type is in `accept_proposals`, and declined otherwise.
        """
        current = await self.get_game(game, seat=seat)
        if not current["you"] and current["status"] in ("waiting", "playing"):
            raise ValueError("You hold no seat in this game. Join it first.")
        return await self._play_to_end(current, bot, seat, accept_undo, accept_proposals)

    async def _play_to_end(
        self,
        current: Game,
        bot: Bot,
        seat: int | None,
        accept_undo: bool,
        accept_proposals: Collection[ProposalType],
    ) -> Game:
        """If the seat has been lost, this only waits."""
        game, content_cache = current["id"], dict[str, Json]()
        while current["status"] in ("waiting", "playing"):
            you, request = current["you"], current["undo_request"]
            asked = (
                [each for each in you["seats"] if each in request["waiting_on"]] if you and request else []
            )
            # An earlier release's server sends no `proposal`.
            proposal = current.get("proposal")
            if you and proposal and set(you["seats"]) & set(proposal["waiting_on"]):
                accept = proposal["type"] in accept_proposals
                await self._answer_proposal(current["id"], proposal["id"], you["seat"], accept)
            elif request and asked:
                await self._answer_undo_request(current["id"], request["id"], asked[0], accept_undo)
            else:
                after_move = await self._play_move(current, bot, content_cache)
                # The response may be the view of another of your seats, so with `seat` it is read again.
                if after_move and seat is None:
                    current = after_move
                    continue
            current = await self.get_game(game, seat=seat, after=current["version"], wait=_LONG_POLL_SECONDS)
        return current

    async def play_games(
        self,
        bot: Bot,
        *,
        count: int | None = None,
        accept_undo: bool = True,
        accept_proposals: Collection[ProposalType] = _USUALLY_ACCEPTED,
        on_error: Callable[[str, Exception], object] | None = None,
    ) -> list[FinishedNotice]:
        """Plays every game that waits for you, a move at a time: for ever, or until `count` games have ended.

        A refused command, or an exception from the bot, is raised. If you pass `on_error(game_id, error)`,
        it is called instead: that decision stays open, and the other games go on.
        """
        content_cache: dict[str, Json] = {}
        finished: list[FinishedNotice] = []
        async with aclosing(self.stream_notices()) as notices:
            while count is None or len(finished) < count:
                frame = await anext(notices, None)
                if frame is None:
                    raise Unreachable(f"{self.url} ended the stream of notices.")
                try:
                    if frame["event"] == "turn":
                        game = await self.get_game(frame["data"]["game"], seat=frame["data"]["seat"])
                        await self._play_move(game, bot, content_cache)
                    elif frame["event"] == "undo_request":
                        notice = frame["data"]
                        await self._answer_undo_request(
                            notice["game"], notice["id"], notice["seat"], accept_undo
                        )
                    elif frame["event"] == "proposal":
                        proposal = frame["data"]
                        accept = proposal["type"] in accept_proposals
                        await self._answer_proposal(
                            proposal["game"], proposal["id"], proposal["seat"], accept
                        )
                    elif frame["event"] == "finished" and count is not None:
                        finished.append(frame["data"])
                except Exception as error:
                    if on_error is None:
                        raise
                    await acall_handler(on_error, frame["data"]["game"], error)
        return finished

    async def play_tournament(self, tournament: TournamentRef, bot: Bot) -> Tournament:
        """Plays each of your games in a tournament that you have joined, and returns it once it is over."""
        played: set[str] = set()
        while True:
            current = await self.get_tournament(tournament)
            if (you := current["you"]) is None:
                raise ValueError("You have not entered this tournament. Join it first.")
            # Newest first, since a clock runs there. A game that ended without us is read for its receipt.
            for game in (game for round in reversed(current["rounds"]) for game in round["games"]):
                if game["id"] not in played and any(
                    seat["entrant"] == you["entrant"] for seat in game["seats"]
                ):
                    played.add(game["id"])
                    await self._play_to_end(
                        await self.get_game(game["id"]), bot, None, True, _USUALLY_ACCEPTED
                    )
            if current["status"] in ("finished", "abandoned"):
                return current
            await self._await_round(current)

    async def _await_round(self, known: Tournament) -> None:
        """Returns once a later round has started, or the tournament is over."""
        # Only entries: in a large field, sending each entrant the standings after every game would swamp the server.
        stream = self.stream_tournament(known["id"], after=known["version"], frames="entries")
        async with aclosing(stream) as frames:
            async for frame in frames:
                if frame["event"] == "entry" and frame["data"]["events"][0]["type"] == "round_started":
                    return

    async def _play_move(self, game: Game, bot: Bot, content_cache: dict[str, Json]) -> Game | None:
        """Returns the game after the bot's move, or None if it was not the bot's turn or the move came too late."""
        you = game["you"]
        if not you or you["seat"] not in game["waiting_on"] or game["seats"][you["seat"]]["bot"]:
            return None
        content = await self._cached_content(game["id"], content_cache)
        # The bot gets a copy, so it is free to change it.
        command = await acall_bot(bot, deepcopy(game), content)
        if not isinstance(command, dict):
            raise TypeError(f"A bot returns its command as a dict, not as {type(command).__name__}.")
        try:
            played = await self.send_command(game["id"], command, seat=you["seat"], prompt=you["prompt"])
        except ApiError as error:
            if not await self._came_too_late(error, game["id"], you["seat"]):
                raise
            return None
        return played["game"]

    async def _cached_content(self, game_id: str, cache: dict[str, Json]) -> Json:
        # Each use moves a game to the end of the dict, so the first is the least recently used.
        content = cache.pop(game_id) if game_id in cache else await self.get_game_content(game_id)
        cache[game_id] = content
        if len(cache) > _CONTENT_CACHE_SIZE:
            del cache[next(iter(cache))]
        return content

    async def _answer_undo_request(self, game_id: str, request_id: int, seat: int, accept: bool) -> None:
        try:
            await self.answer_undo(game_id, request_id, accept=accept, seat=seat)
        except ApiError as error:
            if not await self._came_too_late(error, game_id, seat):
                raise

    async def _answer_proposal(self, game_id: str, proposal_id: int, seat: int, accept: bool) -> None:
        try:
            await self.answer_proposal(game_id, proposal_id, accept=accept)
        except ApiError as error:
            if not await self._came_too_late(error, game_id, seat):
                raise

    async def _came_too_late(self, error: ApiError, game_id: str, seat: int) -> bool:
        """Whether the refusal only means that the game moved on, or the seat resigned, before we answered."""
        if error.code in ("stale_prompt", "game_over", "game_paused", "no_undo_request", "no_proposal"):
            return True
        if error.status not in (403, 409):
            return False
        game = await self.get_game(game_id)
        return game["seats"][seat]["resigned"]
