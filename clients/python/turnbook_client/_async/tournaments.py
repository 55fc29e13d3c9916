"""The routes of tournaments, receipts and exports. Each method is named after its operationId."""

import json
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import IO, Any, Literal

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._wire import path_to, without_none
from turnbook_client.types import (
    GameRef,
    Json,
    KeySet,
    OnTimeout,
    SignedReceipt,
    Status,
    Tournament,
    TournamentEntry,
    TournamentPlayed,
    TournamentRecord,
    TournamentRef,
    TournamentStreamFrame,
    TournamentSummary,
    UndoMode,
    Visibility,
)


class AsyncTournamentRoutes(AsyncTransport):
    async def create_tournament(
        self,
        name: str,
        ruleset: str,
        *,
        format: Literal["round_robin", "swiss"],
        table_seats: int,
        turn_seconds: int,
        options: Mapping[str, Any] | None = None,
        rounds: int | None = None,
        deals: Literal["fresh", "duplicate"] | None = None,
        max_absences: int | None = None,
        visibility: Visibility | None = None,
        rated: bool | None = None,
        undo: UndoMode | None = None,
        advice: bool | None = None,
        seed: str | None = None,
        pace_ms: int | None = None,
        title: str | None = None,
        tags: Sequence[str] | None = None,
        bank_seconds: int | None = None,
        night: Mapping[str, str] | None = None,
        on_timeout: OnTimeout | None = None,
        watch_delay_seconds: int | None = None,
        idempotency_key: str | None = None,
    ) -> Tournament:
        """Creates a tournament that you host. The settings from `visibility` on are those of its games."""
        return await self._post(
            "/v1/tournaments",
            idempotency_key,
            name=name,
            ruleset=ruleset,
            format=format,
            table_seats=table_seats,
            turn_seconds=turn_seconds,
            options=options,
            rounds=rounds,
            deals=deals,
            max_absences=max_absences,
            visibility=visibility,
            rated=rated,
            undo=undo,
            advice=advice,
            seed=seed,
            pace_ms=pace_ms,
            title=title,
            tags=tags,
            bank_seconds=bank_seconds,
            night=night,
            on_timeout=on_timeout,
            watch_delay_seconds=watch_delay_seconds,
        )

    def list_tournaments(
        self,
        *,
        status: Status | None = None,
        ruleset: str | None = None,
        player: str | None = None,
        host: str | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[TournamentSummary, None]:
        """The tournaments that match every filter, newest first. `player` and `host` take an id or "me"."""
        query = without_none(status=status, ruleset=ruleset, player=player, host=host, limit=page_size)
        return self._paginate("/v1/tournaments", query)

    async def get_tournament(
        self, tournament: TournamentRef, *, at: int | None = None, watch: str | None = None
    ) -> Tournament:
        """The tournament with its rounds and standings, as it is now or as it was `at` a version."""
        return await self._get(path_to("tournaments", tournament), at=at, watch=watch)

    def list_tournament_entries(
        self,
        tournament: TournamentRef,
        *,
        after: int | None = None,
        watch: str | None = None,
        page_size: int | None = None,
    ) -> AsyncGenerator[TournamentEntry, None]:
        """The entries of the tournament's log after version `after`."""
        query = without_none(after=after, watch=watch, limit=page_size)
        return self._paginate(path_to("tournaments", tournament, "/entries"), query, "after")

    def stream_tournament(
        self,
        tournament: TournamentRef,
        *,
        after: int | None = None,
        watch: str | None = None,
        frames: Literal["all", "entries"] | None = None,
    ) -> AsyncGenerator[TournamentStreamFrame, None]:
        """Follows a tournament from version `after`, or from now, until it ends.

        Yields an `entry` frame for each entry, once and in order, `tournament` frames with the newest view,
        and finally `end`. A lost connection is resumed.
        """
        query = without_none(after=after, watch=watch, frames=frames)
        return self._stream(path_to("tournaments", tournament, "/stream"), query)

    async def join_tournament(
        self,
        tournament: TournamentRef,
        *,
        invite: str | None = None,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> TournamentPlayed:
        """Enters a tournament, or comes back to it. A public one needs no invite."""
        return await self._post(
            path_to("tournaments", tournament, "/join"), idempotency_key, invite=invite, name=name
        )

    async def withdraw_from_tournament(
        self, tournament: TournamentRef, *, idempotency_key: str | None = None
    ) -> TournamentPlayed:
        """Leaves the rounds to come. A game that you are playing goes on."""
        return await self._post(path_to("tournaments", tournament, "/withdraw"), idempotency_key)

    async def add_entrant(
        self,
        tournament: TournamentRef,
        bot: str,
        *,
        name: str | None = None,
        idempotency_key: str | None = None,
    ) -> TournamentPlayed:
        """Enters one of the server's bots. Only the host may."""
        return await self._post(
            path_to("tournaments", tournament, "/entrants"), idempotency_key, bot=bot, name=name
        )

    async def start_tournament(
        self, tournament: TournamentRef, *, idempotency_key: str | None = None
    ) -> TournamentPlayed:
        """Seats the first round. The tournament then runs by itself. Only the host may."""
        return await self._post(path_to("tournaments", tournament, "/start"), idempotency_key)

    async def forfeit_entrant(
        self,
        tournament: TournamentRef,
        player: str | None = None,
        *,
        entrant: int | None = None,
        idempotency_key: str | None = None,
    ) -> TournamentPlayed:
        """Takes a player, or the entrant with that number, out for good. Only the host may."""
        path = path_to("tournaments", tournament, "/forfeit")
        return await self._post(path, idempotency_key, player=player, entrant=entrant)

    async def abandon_tournament(
        self, tournament: TournamentRef, *, idempotency_key: str | None = None
    ) -> TournamentPlayed:
        """Calls the tournament off, and abandons its running games. Only the host may."""
        return await self._post(path_to("tournaments", tournament, "/abandon"), idempotency_key)

    async def change_tournament_keys(
        self, tournament: TournamentRef, *, idempotency_key: str | None = None
    ) -> Tournament:
        """Makes a new invite and watch key, for the tournament and its games. Only the host may."""
        return await self._post(path_to("tournaments", tournament, "/keys"), idempotency_key)

    async def get_tournament_record(
        self, tournament: TournamentRef, *, watch: str | None = None
    ) -> TournamentRecord:
        """An ended tournament and all its games, secrets included. For a large one, `download` it to a file."""
        return await self._get(path_to("tournaments", tournament, "/record"), watch=watch)

    async def get_receipt(
        self, game: GameRef, *, at: int | None = None, watch: str | None = None
    ) -> SignedReceipt:
        """The server's signature on the game's history, up to now or to version `at`. Any `receipt_dir` gets it."""
        return await self._get(path_to("games", game, "/receipt"), at=at, watch=watch)

    async def get_signing_keys(self) -> KeySet:
        """The public keys of the server's receipts, retired ones too."""
        return await self._get("/.well-known/jwks.json")

    async def export_table(
        self,
        table: str,
        *,
        ruleset: str | None = None,
        status: Status | None = None,
        player: str | None = None,
        host: str | None = None,
        my_turn: bool | None = None,
        tag: str | None = None,
    ) -> AsyncGenerator[Json, None]:
        """The rows of `results`, `moves` or a stats table, for the games that `list_records` gives."""
        query = without_none(
            ruleset=ruleset, status=status, player=player, host=host, my_turn=my_turn, tag=tag
        )
        rest = b""
        async with aclosing(self._chunks(path_to("exports", table), query)) as chunks:
            async for chunk in chunks:
                *lines, rest = (rest + chunk).split(b"\n")
                for line in lines:
                    yield json.loads(line)

    async def download(self, path: str, file: IO[bytes], *, query: Mapping[str, Any] | None = None) -> None:
        """Writes any GET's answer to a file as it arrives. If the answer is cut off, this raises `Unreachable`."""
        async with aclosing(self._chunks(path, query)) as chunks:
            async for chunk in chunks:
                file.write(chunk)
