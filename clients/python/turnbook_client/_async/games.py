"""The routes of games. Each method is named after its operationId."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any, Literal

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._wire import key_or_new, path_to, without_none
from turnbook_client.types import (
    Advice,
    Audit,
    Entry,
    Frame,
    Game,
    GameRef,
    Json,
    LobbyGame,
    OnTimeout,
    Played,
    ProposalType,
    Record,
    SeatChoice,
    Status,
    UndoMode,
    Visibility,
)


class AsyncGameRoutes(AsyncTransport):
    async def create_game(
        self,
        ruleset: str,
        seats: Sequence[Mapping[str, Any]],
        *,
        options: Mapping[str, Any] | None = None,
        visibility: Visibility | None = None,
        undo: UndoMode | None = None,
        rated: bool | None = None,
        turn_seconds: int | None = None,
        pace_ms: int | None = None,
        seed: str | None = None,
        tags: Sequence[str] | None = None,
        title: str | None = None,
        bank_seconds: int | None = None,
        night: Mapping[str, str] | None = None,
        on_timeout: OnTimeout | None = None,
        advice: bool | None = None,
        watch_delay_seconds: int | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Creates a game that you host.

        Each seat is `{"kind": "me"}`, `{"kind": "bot", "bot": ID}` or `{"kind": "open"}`. A `night` is
        `{"from": "22:00", "to": "07:00"}`, in UTC.
        """
        return await self._post(
            "/v1/games",
            idempotency_key,
            ruleset=ruleset,
            seats=seats,
            options=options,
            visibility=visibility,
            undo=undo,
            rated=rated,
            turn_seconds=turn_seconds,
            pace_ms=pace_ms,
            seed=seed,
            tags=tags,
            title=title,
            bank_seconds=bank_seconds,
            night=night,
            on_timeout=on_timeout,
            advice=advice,
            watch_delay_seconds=watch_delay_seconds,
        )

    def list_games(
        self,
        *,
        status: Status | None = None,
        ruleset: str | None = None,
        player: str | None = None,
        host: str | None = None,
        my_turn: bool | None = None,
        tag: str | None = None,
        sort: Literal["newest", "watchers", "interest"] | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[LobbyGame, None]:
        """The games in the lobby that match every filter. `player` and `host` take an id or "me"."""
        query = without_none(
            status=status, ruleset=ruleset, player=player, host=host, my_turn=my_turn, tag=tag
        )
        return self._paginate("/v1/games", query | without_none(sort=sort, limit=page_size))

    async def get_game(
        self,
        game: GameRef,
        *,
        seat: SeatChoice = None,
        at: int | None = None,
        after: int | None = None,
        wait: int | None = None,
        reveal: bool | None = None,
        watch: str | None = None,
    ) -> Game:
        """The game as it is now, or as it was `at` a version.

        With `after` and `wait`, it waits up to `wait` seconds for a version later than `after`.
        """
        return await self._get(
            path_to("games", game), seat=seat, at=at, after=after, wait=wait, reveal=reveal, watch=watch
        )

    async def get_game_content(self, game: GameRef, *, watch: str | None = None) -> Json:
        """The game's map, cards, tables and labels. They never change once it has started."""
        return await self._get(path_to("games", game, "/content"), watch=watch)

    def list_entries(
        self,
        game: GameRef,
        *,
        after: int | None = None,
        states: bool | None = None,
        seat: SeatChoice = None,
        wait: int | None = None,
        reveal: bool | None = None,
        watch: str | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[Entry, None]:
        """The entries of the game's log after version `after`, without what is hidden from you."""
        query = without_none(
            after=after, states=states, seat=seat, wait=wait, reveal=reveal, watch=watch, limit=page_size
        )
        return self._paginate(path_to("games", game, "/entries"), query, "after")

    def stream_game(
        self,
        game: GameRef,
        *,
        after: int | None = None,
        states: bool | None = None,
        seat: SeatChoice = None,
        watch: str | None = None,
        frames: Literal["all", "entries"] | None = None,
        chat: bool | None = None,
    ) -> AsyncGenerator[Frame, None]:
        """Follows a game from version `after`, or from now, until it ends.

        Yields an `entry` frame for each entry, once and in order, `game` frames with the newest view,
        and finally `end`. A lost connection is resumed, which with `chat` may repeat a line.
        """
        query = without_none(after=after, states=states, seat=seat, watch=watch, frames=frames, chat=chat)
        return self._stream(path_to("games", game, "/stream"), query)

    async def join_game(
        self,
        game: GameRef,
        *,
        invite: str | None = None,
        seat: int | None = None,
        name: str | None = None,
        colour: str | None = None,
        idempotency_key: str | None = None,
    ) -> Played:
        """Takes an open seat. A public game or a seat kept for you needs no invite."""
        return await self._post(
            path_to("games", game, "/join"),
            idempotency_key,
            invite=invite,
            seat=seat,
            name=name,
            colour=colour,
        )

    async def resign(
        self, game: GameRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> Played:
        """Gives up your seat. Before the start it opens again; after it, a bot takes over and ranks last."""
        return await self._post(path_to("games", game, "/resign"), idempotency_key, seat=seat)

    async def abandon_game(self, game: GameRef, *, idempotency_key: str | None = None) -> Played:
        """Ends a game with no result.

        Only the host may: before the start, or as the only human player, or if they hold no seat.
        """
        return await self._post(path_to("games", game, "/abandon"), idempotency_key)

    async def decline_seat(
        self, game: GameRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> Played:
        """Turns down a seat that is kept for you. It becomes the host's to fill."""
        return await self._post(path_to("games", game, "/decline"), idempotency_key, seat=seat)

    async def remove_seat(self, game: GameRef, seat: int, *, idempotency_key: str | None = None) -> Played:
        """Frees a seat that is taken, kept or declined. Only the host may, before the start."""
        return await self._post(path_to("games", game, "/remove"), idempotency_key, seat=seat)

    async def fill_seat(
        self, game: GameRef, seat: int, bot: str, *, idempotency_key: str | None = None
    ) -> Played:
        """Gives an open seat to a bot. Only the host may."""
        return await self._post(path_to("games", game, "/fill"), idempotency_key, seat=seat, bot=bot)

    async def change_keys(self, game: GameRef, *, idempotency_key: str | None = None) -> Game:
        """Makes a new invite and watch key, and stops the old ones from working. Only the host may."""
        return await self._post(path_to("games", game, "/keys"), idempotency_key)

    async def propose(
        self,
        game: GameRef,
        type: ProposalType,
        *,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> Played:
        """Proposes to `pause`, to `abandon`, or to `replace` the idle `seat` with a bot.

        It is carried out at once if there is nobody to ask. Otherwise it becomes the game's `proposal`.
        """
        return await self._post(path_to("games", game, "/proposals"), idempotency_key, type=type, seat=seat)

    async def answer_proposal(
        self, game: GameRef, request_id: int, *, accept: bool, idempotency_key: str | None = None
    ) -> Played:
        """Accepts or declines the game's `proposal`, given its id, or withdraws your own."""
        return await self._post(
            path_to("games", game, "/proposals/answer"), idempotency_key, id=request_id, accept=accept
        )

    async def resume_game(self, game: GameRef, *, idempotency_key: str | None = None) -> Played:
        """Ends a pause. Any player may."""
        return await self._post(path_to("games", game, "/resume"), idempotency_key)

    async def return_to_seat(
        self, game: GameRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> Played:
        """Takes back a seat that was lost to the clock or replaced, in an unrated game."""
        return await self._post(path_to("games", game, "/return"), idempotency_key, seat=seat)

    async def claim_win(self, game: GameRef, *, idempotency_key: str | None = None) -> Played:
        """Wins now, when every other seat has resigned."""
        return await self._post(path_to("games", game, "/claim"), idempotency_key)

    async def set_pace(self, game: GameRef, pace_ms: int) -> Game:
        """Sets how many milliseconds bots wait before each move. Only the host may."""
        return await self._send(
            "PUT", path_to("games", game, "/pace"), body={"pace_ms": pace_ms}, idempotent=True
        )

    async def send_command(
        self,
        game: GameRef,
        command: Mapping[str, Any],
        *,
        seat: int | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> Played:
        """Makes a move.

        Pass the `game["you"]["prompt"]` that you decided on, and a late command is refused instead of
        answering a later decision.
        """
        return await self._post(
            path_to("games", game, "/commands"), idempotency_key, command=command, seat=seat, prompt=prompt
        )

    async def preview_command(
        self,
        game: GameRef,
        command: Mapping[str, Any],
        *,
        seat: int | None = None,
        prompt: str | None = None,
        at: int | None = None,
        watch: str | None = None,
    ) -> Json:
        """Returns what a command would cost, now or `at` a version of a finished game, or raises its refusal."""
        body = without_none(command=command, seat=seat, prompt=prompt)
        return await self._send(
            "POST", path_to("games", game, "/preview"), {"at": at, "watch": watch}, body, idempotent=True
        )

    async def get_advice(
        self,
        game: GameRef,
        *,
        seat: int | None = None,
        bot: str | None = None,
        at: int | None = None,
        watch: str | None = None,
    ) -> Advice:
        """The move that one of the server's bots would make in your seat, or in a finished game `at` any version."""
        return await self._get(path_to("games", game, "/advice"), seat=seat, bot=bot, at=at, watch=watch)

    async def undo(
        self,
        game: GameRef,
        *,
        seat: int | None = None,
        to: int | None = None,
        ask: bool | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> Played:
        """Takes the game back to version `to`, by default to just before your last move.

        With `ask`, an undo that needs the other players' consent becomes a request to them, and `to` may
        be a version that was undone, which brings that position back.
        """
        return await self._post(
            path_to("games", game, "/undo"), idempotency_key, seat=seat, to=to, ask=ask, prompt=prompt
        )

    async def answer_undo(
        self,
        game: GameRef,
        request_id: int,
        *,
        accept: bool,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> Played:
        """Accepts or declines the game's `undo_request`."""
        return await self._post(
            path_to("games", game, "/undo/answer"), idempotency_key, id=request_id, accept=accept, seat=seat
        )

    async def give_standing_order(
        self,
        game: GameRef,
        order: Mapping[str, Any],
        *,
        seat: int | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Leaves a private instruction, such as a bidding limit, that the server plays for you.

        With a `prompt`, the order is refused if that decision has passed. Without one, it applies to
        whatever is under way when it first arrives.
        """
        body = without_none(order=order, seat=seat, prompt=prompt)
        key = key_or_new(idempotency_key)
        return await self._send("PUT", path_to("games", game, "/standing-order"), body=body, key=key)

    async def withdraw_standing_order(
        self, game: GameRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> Game:
        """Withdraws your standing order, if you have one."""
        key = key_or_new(idempotency_key)
        return await self._send("DELETE", path_to("games", game, "/standing-order"), {"seat": seat}, key=key)

    async def get_record(self, game: GameRef, *, watch: str | None = None) -> Record:
        """The game's full record, secrets included.

        The game must be finished, unless all its human seats are yours: then the record serves as a save.
        """
        return await self._get(path_to("games", game, "/record"), watch=watch)

    async def audit_game(
        self, game: GameRef, *, receipt: str | None = None, watch: str | None = None
    ) -> Audit:
        """Has the server verify the game's record, and any `receipt`: a `VERSION:HASH` seen during play."""
        return await self._get(path_to("games", game, "/audit"), receipt=receipt, watch=watch)

    async def get_stats(self, game: GameRef, *, watch: str | None = None) -> dict[str, list[Json]]:
        """Each seat's figures round by round, as tables by name."""
        return await self._get(path_to("games", game, "/stats"), watch=watch)

    async def get_stats_csv(
        self, game: GameRef, *, table: str | None = None, watch: str | None = None
    ) -> str:
        """One table of `get_stats` as CSV, by default the first. The text begins with a byte order mark."""
        query = without_none(format="csv", table=table, watch=watch)
        return await self._send("GET", path_to("games", game, "/stats"), query, allow_text=True)

    async def import_record(
        self,
        record: Mapping[str, Any] | bytes,
        *,
        pace_ms: int | None = None,
        visibility: Literal["unlisted", "private"] | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Loads a record, parsed or as its file's bytes, as a new game in which you hold the human seats."""
        key = key_or_new(idempotency_key)
        return await self._send(
            "POST", "/v1/games/import", {"pace_ms": pace_ms, "visibility": visibility}, record, key=key
        )

    async def fork_game(
        self,
        game: GameRef,
        seats: Sequence[Mapping[str, Any]],
        *,
        at: int | None = None,
        undo: UndoMode | None = None,
        turn_seconds: int | None = None,
        pace_ms: int | None = None,
        visibility: Literal["unlisted", "private"] | None = None,
        title: str | None = None,
        bank_seconds: int | None = None,
        night: Mapping[str, str] | None = None,
        on_timeout: OnTimeout | None = None,
        advice: bool | None = None,
        watch_delay_seconds: int | None = None,
        watch: str | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Creates a new game that continues from version `at` of a game whose record you may read."""
        body = without_none(
            seats=seats,
            at=at,
            undo=undo,
            turn_seconds=turn_seconds,
            pace_ms=pace_ms,
            visibility=visibility,
            title=title,
            bank_seconds=bank_seconds,
            night=night,
            on_timeout=on_timeout,
            advice=advice,
            watch_delay_seconds=watch_delay_seconds,
        )
        key = key_or_new(idempotency_key)
        return await self._send("POST", path_to("games", game, "/fork"), {"watch": watch}, body, key=key)

    def list_records(
        self,
        *,
        ruleset: str | None = None,
        status: Status | None = None,
        player: str | None = None,
        host: str | None = None,
        my_turn: bool | None = None,
        tag: str | None = None,
        sort: Literal["newest", "watchers"] | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[Record, None]:
        """The records of the finished games that `list_games` gives for these filters, less imports and forks."""
        query = without_none(
            status=status, ruleset=ruleset, player=player, host=host, my_turn=my_turn, tag=tag
        )
        return self._paginate("/v1/records", query | without_none(sort=sort, limit=page_size))
