"""What each card, and the turn ahead, is worth. It reads the content, and knows no card by name."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from domain.games.lost import dice
from domain.games.lost import effects as fx
from domain.games.lost.bot.battles import BattlePlan
from domain.games.lost.bot.position import Model, Position, is_hazard
from domain.games.lost.bot.valuation import Valuation, Weights, missing
from domain.games.lost.cards import Enemy, Homelink, Recruit, SituationCard, Tool
from domain.games.lost.state import Game
from domain.games.lost.tables import DIE, TOOL_SLOTS

# The steps of one decision, which the content's enemies share equally.
MOST_STEPS: Final = 40_000


class Planner:
    """Made afresh for each decision. Every worth is a chance of winning, out of CERTAIN."""

    def __init__(self, game: Game, weights: Weights) -> None:
        self.game = game
        self.model = Model(game)
        self.valuation = Valuation(self.model, weights)
        self.worth = self.valuation.worth
        self.now = self.model.now()
        known = [*game.deck[: game.known], *(slot.card for slot in game.slots if slot and slot.known)]
        # The view does not say which of these are in the lost stack, so each is as likely to come next.
        self.unknown = self.model.face_down - Counter(known)
        self._steps = MOST_STEPS // sum(isinstance(card, Enemy) for card in game.content.cards)
        self._battles: dict[str, BattlePlan] = {}
        self._after_battle: dict[Position, int] = {}
        self._cards: dict[str, int] = {}

    def card(self, card: str) -> int:
        """Of resolving it now."""
        if card not in self._cards:
            self._cards[card] = self._resolved(self.now, card)
        return self._cards[card]

    def unknown_card(self, at_least: int = 0) -> int:
        """Of resolving a card not yet seen, or taking `at_least` instead where that is better."""
        total = sum(copies * max(at_least, self.card(card)) for card, copies in self.unknown.items())
        return total // self.unknown.total() if self.unknown else at_least

    def turn(self) -> int:
        """Of flipping one unknown card, with another to push to."""
        return self.unknown_card(at_least=self.unknown_card())

    def battle(self, enemy: Enemy) -> BattlePlan:
        if enemy.id not in self._battles:
            self._battles[enemy.id] = BattlePlan(self.valuation, enemy, self._battle_over, self._steps)
        return self._battles[enemy.id]

    def to_the_end(self, enemy: Enemy, measure: Callable[[Position], int]) -> int:
        """The average of `measure` after fighting by rolls alone. A lost game counts as 0."""
        plan, fight = (
            BattlePlan(self.valuation, enemy, measure, self._steps, ways_out=False),
            self.game.battle,
        )
        if fight and fight.engaged:
            return plan.fighting(self.now, self.health_left(), fight.misses)
        return plan.engaging(self.now)

    def health_left(self) -> int:
        """Of the enemy in the open battle, as a BattlePlan counts it."""
        enemy, fight = self.game.enemy, self.game.fight
        if enemy.wins_needed:
            return enemy.wins_needed - fight.hits
        return (fight.health if fight.engaged else enemy.health) or 0

    def fittings(self, at: Position, tool: Tool) -> list[Position]:
        """Each way to take the tool aboard."""
        if len(at.kit.tools) < TOOL_SLOTS:
            return [self.model.with_tool(at, tool)]
        return [self.model.with_tool(self.model.without_tool(at, old), tool) for old in at.kit.tools]

    def _resolved(self, at: Position, card_id: str) -> int:
        match card := self.game.cards[card_id]:
            case Enemy():
                return self.battle(card).meeting(at)
            case SituationCard():
                if card.pile == "graveyard" and is_hazard(card):
                    at = at._replace(kit=at.kit._replace(hazards=at.kit.hazards - 1))
                wins = dice.plain_odds(card.large).hit if card.large else DIE
                won = self._effects(at, card.effects + card.win)
                return (wins * won + (DIE - wins) * self._effects(at, card.effects + card.lose)) // DIE
            case Homelink():
                return self._effects(self._linked(at, card), card.effects)
            case Recruit():
                return max(self.worth(at), self.worth(self.model.with_recruit(at, card)))
            case Tool():
                if card.finds_recruit and at.kit.spare and not at.kit.recruit:
                    pile = max(len(self.game.deck), len(self.game.lost))
                    return self._search((self._resolved(at, each) for each in at.kit.spare), pile, at)
                return max(map(self.worth, (at, *self.fittings(at, card))))
        return self.worth(at)

    def _linked(self, at: Position, homelink: Homelink) -> Position:
        return at._replace(kit=at.kit._replace(homelinks=(*at.kit.homelinks, homelink.id)))

    def _effects(self, at: Position, effects: Sequence[fx.Effect]) -> int:
        """Of these effects in order. A search is valued as if it came last."""
        model = self.model
        searches = fx.FindHomelink | fx.ReviveRecruit | fx.FetchLostCard
        for effect in effects:
            if at.hull <= 0 or at.decades <= 0 or not missing(at.kit):
                return self.worth(at)
            match effect:
                case fx.Damage(points):
                    at = self.valuation.hurt(at, points, in_battle=False)
                case fx.Age(years):
                    at = model.aged(at, years)
                case fx.LoseTool():
                    at = model.without_newest_tool(at)
                case fx.Healing():
                    at = max(model.healings(at, effect), key=self.worth)
                case fx.ShuffleGraveyard():
                    at = model.graveyard_returned(at)
        if at.hull <= 0 or at.decades <= 0:
            return 0
        found = (self._searched(at, effect) for effect in effects if isinstance(effect, searches))
        return max(found, default=self.worth(at))

    def _searched(self, at: Position, effect: fx.Effect) -> int:
        if isinstance(effect, fx.ReviveRecruit):
            return max((self._resolved(at, card) for card in at.kit.fallen), default=self.worth(at))
        cards = [self.game.cards[card] for card in self.model.face_down]
        if isinstance(effect, fx.FindHomelink):
            # The found homelink's own searches are left out, so that searches do not nest.
            links = [card for card in cards if isinstance(card, Homelink) and card.id not in at.kit.homelinks]
            heals = ([each for each in link.effects if isinstance(each, fx.Healing)] for link in links)
            worths = map(self._effects, (self._linked(at, link) for link in links), heals)
            return self._search(worths, len(self.game.deck), at)
        gifts = [card.id for card in cards if isinstance(card, Tool | Recruit) or _only_heals(card)]
        return self._search((self._resolved(at, card) for card in gifts), len(self.game.lost), at)

    def _search(self, worths: Iterable[int], pile: int, at: Position) -> int:
        """Of taking the best of these cards that a pile of this size happens to hold."""
        worth, cards = self.worth(at), max(1, pile, self.model.face_down.total())
        for better in sorted(worths):
            worth += max(0, better - worth) * pile // cards
        return worth

    def _battle_over(self, at: Position) -> int:
        """With an artifact's healing still to use."""
        worth = self._after_battle.get(at)
        if worth is None:
            healed = at
            for artifact in self.model.artifacts(at.kit):
                if artifact.after_battle:
                    healed = max(self.model.healings(at, artifact.after_battle), key=self.worth)
            worth = self._after_battle[at] = self.worth(healed)
        return worth


def _only_heals(card: object) -> bool:
    if not isinstance(card, SituationCard) or card.large:
        return False
    return all(isinstance(effect, fx.Healing) for effect in card.effects)
