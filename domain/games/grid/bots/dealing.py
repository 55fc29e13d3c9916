"""The plant deck in imagined play: dealing one that fits what has been seen, and drawing from it."""

from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.position import BIDDING, STAGE3_CARD, Position
from domain.games.grid.plants import HIGHEST_LOW_PLANT
from domain.games.grid.special.china import IN_ORDER_TO, WITH_STAGE3_TO


class Unseen:
    """All that the table knows of the deck."""

    def __init__(self, plants: list[int], buried: list[int], size: int, top_low: bool | None) -> None:
        self.plants, self.buried, self.size, self.top_low = plants, buried, size, top_low

    def deal(self, position: Position, dice: Dice) -> list[int]:
        plants, rules = self.plants[:], position.setting.rules
        if rules.hooks.stage3_card == "anywhere":
            return self._in_rising_order(position, dice)
        if rules.hooks.stage3_card == "none":
            return self._without_card(dice)
        if position.stage == 3 or position.stage3_waiting or position.stage3_due:
            # What is left was buried as the market's highest, unlike the plants removed at setup.
            ranked = sorted([(plant + dice.below(16), plant) for plant in plants], reverse=True)
            plants = [plant for _, plant in ranked[: self.size]]
            dice.shuffle(plants)
            return plants
        dice.shuffle(plants)
        if not rules.edition.fixed_opening:
            low = [plant for plant in plants if plant <= HIGHEST_LOW_PLANT]
            low = low[rules.edition.removed[position.setting.seats][0] :]
            plants = low + [plant for plant in plants if plant > HIGHEST_LOW_PLANT]
        plants = plants[: max(0, self.size - len(self.buried) - 1)]
        dice.shuffle(plants)
        for index, plant in enumerate(plants):
            if (plant <= HIGHEST_LOW_PLANT) == self.top_low:
                plants.append(plants.pop(index))
                break
        return [*self.buried[::-1], STAGE3_CARD, *plants]

    def _in_rising_order(self, position: Position, dice: Dice) -> list[int]:
        last = [plant for plant in self.plants if plant > WITH_STAGE3_TO]
        middle = [plant for plant in self.plants if IN_ORDER_TO < plant <= WITH_STAGE3_TO]
        middle += [STAGE3_CARD] if position.stage < 3 else []
        dice.shuffle(last)
        dice.shuffle(middle)
        return [
            *last,
            *middle,
            *sorted((plant for plant in self.plants if plant <= IN_ORDER_TO), reverse=True),
        ]

    def _without_card(self, dice: Dice) -> list[int]:
        """The plants removed unseen are low ones. Those put aside are counted among the buried."""
        plants = sorted(self.plants, reverse=True)[: self.size]
        dice.shuffle(plants)
        return [*self.buried[::-1], *plants]


def remove(position: Position, plant: int) -> None:
    position.market.remove(plant)
    if position.rebate == plant:
        position.rebate = 0


def discard_lowest(position: Position) -> None:
    if position.market:
        remove(position, position.market[0])


def draw(position: Position, dice: Dice) -> None:
    while position.deck:
        card = position.deck.pop()
        if card == STAGE3_CARD:
            dice.shuffle(position.deck)
            if position.phase == BIDDING:
                position.stage3_waiting = True
            else:
                position.stage3_due = True
                discard_lowest(position)
            return
        if position.setting.outgrown_leave and card <= max(position.districts):
            continue
        if card < position.rebate:
            position.rebate = 0
            continue
        position.market.append(card)
        position.market.sort()
        return


def replace_lowest(position: Position, dice: Dice) -> None:
    discard_lowest(position)
    draw(position, dice)


def begin_stage3_if_drawn(position: Position) -> None:
    if position.stage3_waiting:
        discard_lowest(position)
    if position.stage3_waiting or position.stage3_due:
        position.stage3_waiting = position.stage3_due = False
        position.enter_stage(3)
