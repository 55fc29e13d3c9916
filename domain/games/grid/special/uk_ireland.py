"""UK & Ireland: two islands with no link between them."""

from collections.abc import Iterator, Sequence
from typing import Final

from domain.games.grid import building
from domain.games.grid.administration import Ending
from domain.games.grid.board import NO_ROUTE
from domain.games.grid.building import Connection
from domain.games.grid.commands import Build
from domain.games.grid.hooks import Hooks
from domain.games.grid.rounds import StageBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn
from domain.ruleset import Command, Refusal

CROSSING_FEE: Final = 20


class UkIreland(Hooks):
    has_leaps = True

    def open_cities(self, game: Grid, seat: int) -> dict[str, int]:
        return building.connected_cities(game, seat)

    def connect(self, game: Grid, seat: int, network: Sequence[str], city: str, jump: bool) -> Connection:
        connection = super().connect(game, seat, network, city, jump)
        if connection.cost < NO_ROUTE:
            return connection
        if city in game.occupants:
            detail = f"Your first city on the other island must be empty, and {game.rules.city_names[city]} is not."
            raise Refusal("crossing_to_occupied_city", detail)
        return Connection((city,), CROSSING_FEE, "crossing")

    def stage2_is_due(self, game: Grid) -> bool:
        return super().stage2_is_due(game) or len(game.occupants) == len(game.board.cities)

    def remove_stage3_card(self, turn: GridTurn) -> None:
        super().remove_stage3_card(turn)
        if turn.state.phase == "build" and turn.state.stage == 1:
            turn.emit(StageBegan(2))

    def reconsider(
        self, turn: GridTurn, seat: int, command: Command, refusal: Refusal
    ) -> Iterator[GridEvent]:
        """One city of a build can draw the Stage 3 card, and so open a space for the next."""
        if not (isinstance(command, Build) and refusal.code == "city_full" and turn.state.stage == 1):
            raise refusal
        cost = 0
        for city in command.cities:
            try:
                (district,) = building.price_districts(turn.state, seat, [city])
            except Refusal:
                # Any other refusal would show that the card is near the top of the deck.
                raise refusal from None
            cost += district.cost
            yield district
        yield building.BuildEnded(seat, len(command.cities), cost)

    def ending(self, game: Grid) -> Ending | None:
        # A company can be shut out of an island for good, and the target can pass out of everyone's reach.
        stuck = game.stage == 3 and not any(self.open_cities(game, seat) for seat in game.order)
        return super().ending(game) or ("nowhere_to_build" if stuck else None)
