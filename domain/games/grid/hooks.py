"""The points at which a map can change the rules. Each method here is the standard rule.

A module in special/ overrides a few of them, and a map file names that module.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from domain.chance import Chance
from domain.games.grid import administration, building, decks, market, supply
from domain.games.grid.building import Connection
from domain.games.grid.commands import BuyFuel
from domain.games.grid.editions import FOR_SALE, MOST_DISTRICTS
from domain.games.grid.fuel import Kind, Market
from domain.games.grid.state import Grid, GridEvent, GridTurn, MapState
from domain.games.grid.variant import Rules
from domain.ruleset import Command, Refusal


class Hooks:
    stage3_card: Literal["last", "anywhere", "none"] = "last"
    """Where the Stage 3 card starts in the deck."""
    held_plants: tuple[int, ...] = ()
    """Set aside before the deal."""
    mines: tuple[int, ...] = ()
    mine_prices: tuple[int, ...] = ()
    """The mine market's slots, cheapest first."""
    plants_for_sale = FOR_SALE
    """Before Stage 3."""
    next_renewable_for_sale = False
    """Whether the plant after those is for sale too if it is renewable."""
    orders_after_bidding = False
    """Whether the turn order is redone after each Bidding, and not at the start of a round."""
    districts_start_stage2 = True
    has_leaps = False
    """Whether `connect` can reach a city without links."""
    units_a_turn: int | None = None
    """The most fuel that one command can buy."""
    storage_price = 0
    """Of coal from a storage that sells beside the market. 0 if there is none."""
    must_power = False
    """Whether a company must power all the districts that it can."""
    outages = False
    """Whether building too much in one round cuts its income."""
    surcharges: tuple[int, ...] = (0, 0, 0)
    """By Stage, added to the price of each unit of fuel."""
    price_caps: tuple[int | None, ...] = (None, None, None)
    """By Stage, the highest price at which fuel is for sale."""

    # The map's own state.

    def blank(self, game: Grid) -> Grid:
        """Gives `game.special` its first values."""
        return game

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        """Folds any event. A map keeps its own state up to date here."""
        return event.apply(game)

    def shown(self, game: Grid) -> MapState:
        """The map's state for a view, with any figures that follow from it."""
        return game.special

    # Set-up.

    def deal(self, rules: Rules, chance: Chance) -> decks.Deal:
        return decks.deal(rules, chance)

    def set_up(self, turn: GridTurn) -> None:
        """Follows the deal."""

    def fault_in_blocked(self, rules: Rules, blocked: Sequence[str] | None) -> str | None:
        """Why a host cannot arrange for these cities to be blocked."""
        return f"{rules.map.name} has no blocked cities." if blocked else None

    # The plant market.

    def sells_whole_market(self, game: Grid) -> bool:
        """Before Stage 3, when every map does."""
        return False

    def for_sale(self, game: Grid) -> tuple[int, ...]:
        plants = game.market.plants
        return plants if game.stage == 3 or self.sells_whole_market(game) else plants[: self.plants_for_sale]

    def draw(self, turn: GridTurn) -> None:
        market.draw_card(turn, self.draw_stage3_card)

    def draw_stage3_card(self, turn: GridTurn) -> None:
        market.take_stage3_card(turn)
        if turn.state.market.stage3 == "due":
            self.remove_stage3_card(turn)

    def remove_stage3_card(self, turn: GridTurn) -> None:
        market.discard_lowest(turn, "stage3")

    def refresh(self, turn: GridTurn) -> None:
        market.refresh(turn)

    # Bidding.

    def replace_sold(self, turn: GridTurn) -> None:
        self.draw(turn)

    def after_pass(self, turn: GridTurn) -> None:
        """A seat has left Bidding without buying."""

    def nobody_bought(self, turn: GridTurn) -> None:
        """Only in a game without the rebate token."""
        market.replace_lowest(turn, "nobody_bought")

    def after_bidding(self, turn: GridTurn) -> None:
        """Unsold plants have left, and a waiting Stage 3 card has not."""

    # Supply.

    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        """The price of each unit that the seat can have, in the order that they sell."""
        return supply.unit_prices(game, kind)

    def buy(self, game: Grid, seat: int, order: BuyFuel) -> supply.FuelBought:
        return supply.priced(game, seat, order.fuel)

    def suggest(self, game: Grid, seat: int) -> BuyFuel:
        return supply.suggest(game, seat)

    def restock(self, turn: GridTurn) -> None:
        game = turn.state
        turn.emit(supply.FuelRestocked(supply.restock(game, game.rules.fuel, game.fuel_market)))

    # Build.

    def connect(self, game: Grid, seat: int, network: Sequence[str], city: str, jump: bool) -> Connection:
        """How the network reaches a city that has a space. Raises `Refusal` if it may not."""
        return Connection(*game.board.route(network, city))

    def open_cities(self, game: Grid, seat: int) -> dict[str, int]:
        """A map that overrides `connect` must return `building.connected_cities` here."""
        return building.open_cities(game, seat)

    def most_districts(self, game: Grid) -> int:
        """How many a company may own this round."""
        return MOST_DISTRICTS

    def reconsider(
        self, turn: GridTurn, seat: int, command: Command, refusal: Refusal
    ) -> Iterable[GridEvent]:
        """The events of a command that is legal only because of a card that it draws."""
        raise refusal

    def after_building(self, turn: GridTurn) -> None:
        """Everyone has built, and the game may be about to end."""

    # Stages, income and the end.

    def stage2_is_due(self, game: Grid) -> bool:
        return game.most_districts >= game.rules.stage2_at

    def open_stage2(self, turn: GridTurn) -> None:
        """What Stage 2 does to the plant market."""
        market.replace_lowest(turn, "stage2")

    def before_powering(self, turn: GridTurn) -> None:
        """Stage 2 has begun, if it was due."""

    def income(self, game: Grid, seat: int, powered: int) -> int:
        return game.rules.income(powered)

    def ending(self, game: Grid) -> administration.Ending | None:
        return administration.ending(game)

    def before_ranking(self, turn: GridTurn) -> None:
        """Any last payments."""
