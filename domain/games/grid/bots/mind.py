"""What the brain has in hand for one decision."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Final, TypeVar

from domain.games.grid.bots import reasons
from domain.games.grid.bots.dealing import Unseen
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import position_of
from domain.games.grid.bots.search import Move, Search
from domain.games.grid.bots.traits import Traits, characters
from domain.games.grid.content import GridContent
from domain.games.grid.view import GridView, imagine

T = TypeVar("T")
# How rivals are imagined to play. Nobody knows who they are, so a plan must hold against several styles.
RIVALS: Final = ("steady", "steady", "steady", "steady", "expander", "industrialist")


class Mind:
    def __init__(self, traits: Traits, view: GridView, content: GridContent, seat: int, seed: int) -> None:
        self.traits, self.view, self.seat, self.dice = traits, view, seat, Dice(seed)
        self.game = imagine(view, content)
        self.position = position_of(self.game)
        self.outlook = Outlook(self.position)
        self.weights = traits.at(self.outlook.left)

    def mood(self) -> float:
        return self.traits.whim * self.dice.spread()

    def search(self) -> Search:
        rivals = [characters()[name] for name in RIVALS]
        return Search(self.position, self.unseen, self.seat, self.traits, rivals, self.dice)

    def choose(
        self, options: Sequence[T], move: Callable[[T], Move], name: Callable[[T], str]
    ) -> tuple[T, str]:
        """The first option is instinct's. If a search overrules it, a sentence says by how much."""
        if len(options) == 1:
            return options[0], ""
        verdict = self.search().best([move(option) for option in options])
        remark = reasons.overruled(name(options[0]), *verdict.against(0)) if verdict.best else ""
        return options[verdict.best], remark

    @cached_property
    def unseen(self) -> Unseen:
        view, market = self.view, self.view.plant_market
        seen = {
            *market.current,
            *market.future,
            *market.buried,
            *market.discarded,
            *view.special.pile,
            *view.special.held_plants,
        }
        seen.update(
            *(company.plants for company in view.companies), view.consortium.plants if view.consortium else ()
        )
        plants = [plant for plant in self.game.rules.plants if plant not in seen]
        if self.game.rules.hooks.stage3_card == "none":
            return Unseen(
                plants, [*market.buried, *view.special.pile], market.deck_size - len(market.buried), None
            )
        return Unseen(plants, list(market.buried), market.deck_size, market.top_card_low)
