"""The trade action: which transaction a command means, and those of Rio Astro, the Bank and Wotherby's."""

from collections.abc import Callable, Mapping
from typing import Final

import attrs

from domain.evolving import evolve, frozen
from domain.games.solar import bases, neds, sections, shipyard, tables, workers
from domain.games.solar.commands import Trade
from domain.games.solar.pieces import TradeCard, TradeOption, less
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, require_means
from domain.games.solar.words import Words, count, listing
from domain.ruleset import Refusal


@frozen
class OreTraded(SolarEvent):
    tag = "ore_traded"
    seat: int
    ore: int
    """1 when bought, -1 when sold."""
    credits: int
    """The change in the seat's."""

    def apply(self, game: Solar) -> Solar:
        return game.paid(self.seat, -self.credits, -self.ore).past("trade")

    def tell(self, words: Words) -> str:
        deal = "buys" if self.ore > 0 else "sells"
        return f"{words[self.seat]} {deal} 1 ore for {count(abs(self.credits), 'credit')}."


@frozen
class BankVisited(SolarEvent):
    tag = "bank_visited"
    seat: int
    credits: int
    """The change in the seat's: less than zero when it pays for a draw."""

    def apply(self, game: Solar) -> Solar:
        return game.paid(self.seat, -self.credits).past("trade")

    def tell(self, words: Words) -> str:
        if self.credits < 0:
            return f"{words[self.seat]} pays the Bank {count(-self.credits, 'credit')} to draw a worker."
        return f"{words[self.seat]} collects {count(self.credits, 'credit')} from the Bank."


@frozen
class LoanTaken(SolarEvent):
    tag = "loan_taken"
    seat: int
    token: int
    credits: int
    """What the seat had room for."""

    def apply(self, game: Solar) -> Solar:
        owing = game.with_corporation(self.seat, loans=(*game.corporations[self.seat].loans, self.token))
        return evolve(owing.paid(self.seat, -self.credits), loans=less(game.loans, self.token)).past("trade")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} takes a loan of {count(self.token, 'credit')}."


@frozen
class ProjectTaken(SolarEvent):
    tag = "project_taken"
    seat: int
    project: str

    def apply(self, game: Solar) -> Solar:
        held = (*game.corporations[self.seat].projects, self.project)
        return game.with_corporation(self.seat, projects=held).past("trade")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} takes the project {words.rules.projects[self.project].name}."


def bank_credit(game: Solar, seat: int) -> int:
    return game.room_for(seat, 1 + game.project_bonus(seat, "bank_credit"))


def project_deck(game: Solar) -> list[str]:
    """Sorted: a seat looks through all of it, so no rule reads its order."""
    return sorted(game.rules.projects.keys() - {each for own in game.corporations for each in own.projects})


def _buy_ore(turn: SolarTurn, seat: int) -> None:
    if not turn.state.rio_ore:
        raise Refusal("sold_out", "Rio Astro has no ore to sell.")
    require_means(turn.state, seat, "Ore", tables.ORE_PRICE)
    turn.emit(OreTraded(seat, 1, -tables.ORE_PRICE))


def _sell_ore(turn: SolarTurn, seat: int) -> None:
    require_means(turn.state, seat, "A sale", ore=1)
    turn.emit(OreTraded(seat, -1, turn.state.room_for(seat, tables.ORE_PRICE)))


def _collect(turn: SolarTurn, seat: int) -> None:
    turn.emit(BankVisited(seat, bank_credit(turn.state, seat)))


def _buy_draw(turn: SolarTurn, seat: int) -> None:
    if not workers.can_draw(turn.state.corporations[seat]):
        raise Refusal("nobody_to_draw", "Your bag and your city leave are both empty.")
    require_means(turn.state, seat, "A draw", tables.DRAW_PRICE)
    turn.emit(BankVisited(seat, -tables.DRAW_PRICE))
    workers.draw_extra(turn, seat, "bank")


def _take_loan(turn: SolarTurn, seat: int, token: int) -> None:
    game = turn.state
    if token not in game.loans:
        raise Refusal("sold_out", f"The Bank has no loan of {token}. It has {listing(game.loans) or 'none'}.")
    turn.emit(LoanTaken(seat, token, game.room_for(seat, token)))


def _take_project(turn: SolarTurn, seat: int, project: str) -> None:
    if project not in project_deck(turn.state):
        raise Refusal("sold_out", f'The deck holds no project "{project}".')
    turn.emit(ProjectTaken(seat, project))


# Each transaction, with the command's fields that it is passed.
_DEALS: Final[Mapping[tuple[TradeCard, TradeOption], tuple[Callable[..., None], tuple[str, ...]]]] = {
    ("hensler", "build"): (bases.build, ("location", "slot")),
    ("hensler", "buy"): (bases.buy, ("slot",)),
    ("rio_astro", "buy"): (_buy_ore, ()),
    ("rio_astro", "sell"): (_sell_ore, ()),
    ("bank", "credit"): (_collect, ()),
    ("bank", "draw"): (_buy_draw, ()),
    ("bank", "loan"): (_take_loan, ("token",)),
    ("neds", "hire"): (neds.hire, ("job", "space")),
    ("neds", "move"): (neds.move, ("from_", "to")),
    ("white_star", "lease"): (shipyard.lease, ("ship", "location")),
    ("white_star", "sell"): (shipyard.sell, ("ship",)),
    ("wotherbys", "take"): (_take_project, ("project",)),
}


def trade(turn: SolarTurn, seat: int, command: Trade) -> None:
    rules = turn.state.rules
    if command.card not in rules.trade_row:
        raise Refusal("section_not_in_play", f"The trade row holds {listing(rules.trade_row)}.")
    options = [
        option
        for card, option in _DEALS
        if card == command.card and (option != "loan" or sections.LOANS in rules.sections)
    ]
    if command.option not in options:
        raise Refusal(
            "unknown_option", f"{tables.TRADE_NAMES[command.card]} offers {listing(options, 'or')}."
        )
    deal, needed = _DEALS[command.card, command.option]
    given = {name: value for name, value in attrs.asdict(command, recurse=False).items() if value is not None}
    if given.keys() != {"card", "option", *needed}:
        takes = listing(f"`{name.rstrip('_')}`" for name in ("card", "option", *needed))
        raise Refusal("wrong_fields", f"This transaction takes {takes}, and nothing else.")
    deal(turn, seat, *(given[name] for name in needed))
