"""The seats of a game with no server: their names, and what each is shown."""

from collections.abc import Sequence
from typing import Any

from domain.evolving import evolve
from domain.table.founding import GameCreated
from domain.table.seating import COLOURS
from projections.audience import Audience
from projections.game import Live, game_view
from turnbook.codec import dump
from turnbook.log.chain import commitment_of
from turnbook.log.position import Position


def with_names(first: Position, names: Sequence[str]) -> Position:
    """A game's first position, with seats that can be told apart in a replay."""
    created = first.entry.events[0]
    assert isinstance(created, GameCreated)
    seats = tuple(
        evolve(seat, name=name, colour=COLOURS[seat.seat % len(COLOURS)])
        for seat, name in zip(created.seats, names, strict=True)
    )
    return Position.create(first.table.ruleset, evolve(created, seats=seats))


def seen_by(position: Position, seat: int | None) -> dict[str, Any]:
    """The JSON of `GET /v1/games/{id}` for that seat, whoever holds it, or for a spectator."""
    audience, commitment = Audience(seat=seat, any_seat=True), commitment_of(position.key)
    seen: dict[str, Any] = dump(
        game_view(position.step(), position.table, audience, commitment, live=Live((), 0, 0))
    )
    if seen["you"]:
        seen["you"]["seats"] = [seat]
    return seen
