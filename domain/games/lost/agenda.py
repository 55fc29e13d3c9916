"""What is left of a turn. Cards fetch cards and abilities interrupt decisions, so it is kept as a stack."""

from typing import Literal

from domain.evolving import frozen
from domain.games.lost.commands import Ability
from domain.games.lost.effects import Effect
from domain.shapes import Tagged

Searched = Literal["deck", "lost", "graveyard"]


@frozen
class ChooseCard(Tagged):
    """A turn begins with a flip."""

    tag = "choose_card"


@frozen
class ResolveOrPush(Tagged):
    tag = "resolve_or_push"
    card: str


@frozen
class ResolveCard(Tagged):
    tag = "resolve_card"
    card: str


@frozen
class ApplyEffect(Tagged):
    tag = "apply_effect"
    card: str
    """Whose text it is."""
    effect: Effect


@frozen
class RollSituation(Tagged):
    tag = "roll_situation"
    card: str


@frozen
class DiscardSituation(Tagged):
    tag = "discard_situation"
    card: str


@frozen
class Fight(Tagged):
    """The battle goes on until it is decided."""

    tag = "fight"


@frozen
class DamageDue(Tagged):
    tag = "damage_due"
    card: str
    points: int
    dealt: int
    """What the enemy takes at the same moment."""
    in_battle: bool


@frozen
class DronesDue(Tagged):
    tag = "drones_due"
    card: str


@frozen
class Banish(Tagged):
    """A new artifact removes cards from the deck."""

    tag = "banish"
    card: str


@frozen
class BattleAbilities(Tagged):
    tag = "battle_abilities"
    used: tuple[Ability, ...]


@frozen
class OrderCards(Tagged):
    tag = "order_cards"
    cards: tuple[str, ...]


@frozen
class PickCard(Tagged):
    tag = "pick_card"
    pile: Searched
    cards: tuple[str, ...]
    optional: bool


@frozen
class BoardRecruit(Tagged):
    tag = "board_recruit"
    card: str


@frozen
class FitTool(Tagged):
    tag = "fit_tool"
    card: str


@frozen
class Refill(Tagged):
    """The turn ends."""

    tag = "refill"


Task = (
    ChooseCard
    | ResolveOrPush
    | ResolveCard
    | ApplyEffect
    | RollSituation
    | DiscardSituation
    | Fight
    | DamageDue
    | DronesDue
    | Banish
    | BattleAbilities
    | OrderCards
    | PickCard
    | BoardRecruit
    | FitTool
    | Refill
)
