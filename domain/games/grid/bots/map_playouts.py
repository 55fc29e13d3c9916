"""Imagined play under a map's own rules. Rules that matter little over two rounds are left out."""

from collections.abc import Mapping
from typing import Final

from domain.games.grid.bots import dealing
from domain.games.grid.bots.playout import Playout
from domain.games.grid.bots.position import STAGE3_CARD
from domain.games.grid.bots.setting import BIOMASS, URANIUM, Setting
from domain.games.grid.map_types import Module
from domain.games.grid.special import australia, china, india


class _Australia(Playout):
    def end_round(self) -> None:
        position, setting = self.position, self.position.setting
        for seat in reversed(position.order):
            mines = position.fleets[seat].mines
            position.money[seat] += sum(mines) * position.mine_price(position.mine_market)
            position.mine_market = min(len(setting.hooks.mine_prices), position.mine_market + len(mines))
        position.mine_market = max(0, position.mine_market - australia.removal(setting.seats, position.stage))
        super().end_round()


class _BadenWuerttemberg(Playout):
    def nobody_bought(self) -> None:
        for _ in range(2):
            super().nobody_bought()


class _Benelux(Playout):
    def refresh(self) -> None:
        # With the rebate token, the lowest plant has usually left in Bidding.
        if self.position.stage < 3 and not self.position.setting.rebate:
            dealing.replace_lowest(self.position, self.dice)
        if not self.position.stage3_due:
            super().refresh()


class _China(Playout):
    def replace_sold(self) -> None:
        if self.position.stage == 3:
            super().replace_sold()

    def nobody_bought(self) -> None:
        pass

    def before_powering(self) -> None:
        position = self.position
        if position.stage == 3:
            return
        at_least, size = china.REFILL[position.setting.seats]
        for _ in range(max(at_least, size - len(position.market))):
            if not position.stage3_due:
                dealing.draw(position, self.dice)
        size = china.STAGE3_MARKET if position.stage3_due else size
        del position.market[:-size]
        for _ in range(size - len(position.market)):
            dealing.draw(position, self.dice)

    def refresh(self) -> None:
        if self.position.stage == 3:
            super().refresh()


class _Europe(Playout):
    def open_stage2(self) -> None:
        dealing.discard_lowest(self.position)


class _India(Playout):
    def build(self, seat: int, cities: list[int]) -> None:
        super().build(seat, cities)
        self.position.built += len(cities)

    def income(self, seat: int, powered: int) -> int:
        position = self.position
        outage = position.built > india.SAFE_DISTRICTS * position.setting.seats
        return max(
            0, super().income(seat, powered) - (india.FINE * position.districts[seat] if outage else 0)
        )

    def end_round(self) -> None:
        self.position.built = 0
        super().end_round()


class _Manhattan(Playout):
    def refresh(self) -> None:
        position = self.position
        position.all_for_sale = position.all_for_sale or not position.deck
        if position.all_for_sale:
            dealing.discard_lowest(position)
        else:
            super().refresh()


class _MiddleEast(Playout):
    def replace_sold(self) -> None:
        self._draw()

    def refresh(self) -> None:
        position = self.position
        if position.stage == 1 and position.market:
            position.deck.insert(0, position.market.pop())
            self._draw()
            return
        for _ in range(2 if position.stage == 2 else 1):
            super().refresh()

    def _draw(self) -> None:
        position = self.position
        if position.stage == 1 and position.deck[-1:] == [STAGE3_CARD]:
            position.deck.pop()
            self.dice.shuffle(position.deck)
            position.deck.insert(0, STAGE3_CARD)
            position.enter_stage(2)
            for _ in range(2):
                dealing.replace_lowest(position, self.dice)
        dealing.draw(position, self.dice)
        for plant in position.for_sale() if position.stage == 1 else ():
            if position.setting.burns[plant] in (BIOMASS, URANIUM):
                dealing.remove(position, plant)
                self._draw()
                return


class _Russia(Playout):
    passed_in_round = 0

    def pass_by(self, seat: int) -> None:
        super().pass_by(seat)
        if self.passed_in_round != self.position.round:
            self.passed_in_round = self.position.round
            dealing.replace_lowest(self.position, self.dice)

    def nobody_bought(self) -> None:
        pass


_PLAYOUTS: Final[Mapping[Module | None, type[Playout]]] = {
    "australia": _Australia,
    "baden-wuerttemberg": _BadenWuerttemberg,
    "benelux": _Benelux,
    "china": _China,
    "europe": _Europe,
    "india": _India,
    "manhattan": _Manhattan,
    "middle-east": _MiddleEast,
    "russia": _Russia,
}


def playout_for(setting: Setting) -> type[Playout]:
    return _PLAYOUTS.get(setting.rules.special.module, Playout)
