"""India: fuel is bought one unit a turn under a price cap, and building too fast causes an outage."""

from typing import Final

from domain.evolving import evolve, frozen
from domain.games.grid import administration, supply
from domain.games.grid.building import DistrictBuilt
from domain.games.grid.commands import BuyFuel
from domain.games.grid.fuel import KINDS, Fuel, FuelOrder, Kind, Market
from domain.games.grid.hooks import Hooks
from domain.games.grid.rounds import RoundBegan
from domain.games.grid.state import Grid, GridEvent, GridTurn, MapState, without
from domain.games.grid.words import kind_word
from domain.ruleset import Refusal

# More new districts than this for each company, in one round, cause an outage.
SAFE_DISTRICTS: Final = 2
FINE: Final = 3


@frozen
class OutageBegan(GridEvent):
    tag = "outage_began"
    built: int
    """By all companies this round."""
    fine: int
    """For each district owned."""

    def apply(self, game: Grid) -> Grid:
        return game.with_special(outage=True)


@frozen
class LastIncomePaid(GridEvent):
    """An outage in the last round is followed by one more income, with nothing burnt."""

    tag = "last_income_paid"
    seat: int
    powered: int
    income: int
    fine: int

    def apply(self, game: Grid) -> Grid:
        return game.with_company(self.seat, money=game.companies[self.seat].money + self.income)


class India(Hooks):
    units_a_turn = 1
    must_power = True
    outages = True
    price_caps = (3, 5, None)

    def apply(self, game: Grid, event: GridEvent) -> Grid:
        game = event.apply(game)
        match event:
            case supply.FuelBought(seat, fuel):
                if any(fuel):
                    game = evolve(game, done=without(game.done, seat))
                return game.with_special(next_buyer=_buyer_after(game, seat))
            case DistrictBuilt():
                return game.with_special(built_this_round=game.special.built_this_round + 1)
            case RoundBegan():
                return game.with_special(built_this_round=0, outage=False)
        return game

    def shown(self, game: Grid) -> MapState:
        cap, safe = self.price_caps[game.stage - 1], SAFE_DISTRICTS * len(game.companies)
        return evolve(game.special, price_cap=cap, outage_above=safe)

    def unit_prices(self, game: Grid, seat: int, kind: Kind, market: Market | None) -> tuple[int, ...]:
        cap = self.price_caps[game.stage - 1]
        return tuple(price for price in supply.unit_prices(game, kind) if cap is None or price <= cap)

    def buy(self, game: Grid, seat: int, order: BuyFuel) -> supply.FuelBought:
        if sum(order.fuel) > 1:
            raise Refusal(
                "one_unit_a_turn", "Buy one unit now, and the next when your turn comes round again."
            )
        labels, cap = game.rules.labels, self.price_caps[game.stage - 1]
        for kind in KINDS:
            prices = supply.unit_prices(game, kind)
            if order.fuel[kind] and prices and cap is not None and prices[0] > cap:
                detail = f"The next {kind_word(kind, labels)} costs ${prices[0]}."
                raise Refusal(
                    "price_above_cap", f"{detail} In {labels.stage} {game.stage} nothing sells above ${cap}."
                )
        return super().buy(game, seat, order)

    def suggest(self, game: Grid, seat: int) -> BuyFuel:
        wanted = super().suggest(game, seat).fuel
        units = [Fuel.of(kind, 1) for kind in KINDS if wanted[kind]]
        return BuyFuel(FuelOrder(*units[0]) if units else FuelOrder())

    def after_building(self, turn: GridTurn) -> None:
        built = turn.state.special.built_this_round
        if built > SAFE_DISTRICTS * len(turn.state.order):
            turn.emit(OutageBegan(built, FINE))

    def income(self, game: Grid, seat: int, powered: int) -> int:
        fine = FINE * len(game.companies[seat].cities) if game.special.outage else 0
        return max(0, game.rules.income(powered) - fine)

    def before_ranking(self, turn: GridTurn) -> None:
        game = turn.state
        for seat in game.order if game.special.outage else ():
            powered = administration.score(game, seat)
            income = self.income(game, seat, powered)
            turn.emit(LastIncomePaid(seat, powered, income, game.rules.income(powered) - income))


def _buyer_after(game: Grid, seat: int) -> int | None:
    circle = game.order[::-1]
    start = circle.index(seat) + 1
    return next((other for other in circle[start:] + circle[:start] if other not in game.done), None)
