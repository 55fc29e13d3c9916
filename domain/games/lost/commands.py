"""What the player can say."""

from typing import Annotated, Final, Literal

from domain.evolving import frozen
from domain.games.lost.cards import CardId
from domain.games.lost.tables import DRIFT_CARDS
from domain.ruleset import Command
from domain.shapes import Between

Amount = Annotated[int, Between(0, 1000)]
Target = Literal["pilot", "ship", "recruit"]
DroneTarget = Literal["ship", "shield", "none"]
Ability = Literal["drift", "retrofit", "destabilizer", "done"]
Source = Literal["deck", "lost"]


@frozen
class Flip(Command):
    """Turns over one of the two decision cards."""

    tag = "flip"
    slot: Annotated[int, Between(0, 1)]


@frozen
class Resolve(Command):
    """Accepts the flipped card. A situation with a roll is rolled at once."""

    tag = "resolve"


@frozen
class Push(Command):
    """Sends the flipped card to the lost stack, and resolves the other decision card."""

    tag = "push"


@frozen
class Engage(Command):
    tag = "engage"


@frozen
class Flee(Command):
    tag = "flee"


@frozen
class PhaseShift(Command):
    """Rolls for a free flight, once before each battle."""

    tag = "phase_shift"


@frozen
class RollDie(Command):
    """Fights one exchange."""

    tag = "roll"


@frozen
class Purge(Command):
    """Takes the damage on the enemy's card to win at once."""

    tag = "purge"


@frozen
class AssignDamage(Command):
    """Deflects points of the damage due. The rest hits the ship."""

    tag = "assign_damage"
    shield: Amount = 0
    recruit: Amount = 0


@frozen
class Drones(Command):
    tag = "drones"
    target: DroneTarget


@frozen
class AfterBattle(Command):
    """Uses one after-battle ability, or with `done` gives up the rest."""

    tag = "after_battle"
    ability: Ability
    meter: Target | None = None
    """For `destabilizer` only, which needs it."""
    amount: Amount | None = None
    """For `destabilizer` only. By default the most."""


@frozen
class Reorder(Command):
    tag = "reorder"
    cards: Annotated[tuple[CardId, ...], Between(1, DRIFT_CARDS)]
    """Top first."""


@frozen
class Pick(Command):
    """Takes a card that a search found. Without one it takes nothing, where the search allows that."""

    tag = "pick"
    card: CardId | None = None


@frozen
class Heal(Command):
    tag = "heal"
    target: Target
    amount: Amount | None = None
    """Years for the pilot, otherwise points. By default the most."""


@frozen
class TakeRecruit(Command):
    tag = "take_recruit"
    accept: bool


@frozen
class TakeTool(Command):
    tag = "take_tool"
    accept: bool
    replace: CardId | None = None
    """The tool to give up. Needed to accept; of two alike, the older goes."""


@frozen
class Activate(Command):
    """Uses the recruit's activated ability, at any time."""

    tag = "activate"
    amount: Amount | None = None
    """For a repair only. By default the most."""


@frozen
class UseTool(Command):
    """Spends a one-time tool, at any time, even if its search finds nothing."""

    tag = "use_tool"
    tool: CardId
    source: Source


COMMANDS: Final = (
    *(Flip, Resolve, Push, Engage, Flee, PhaseShift, RollDie, Purge, AssignDamage, Drones),
    *(AfterBattle, Reorder, Pick, Heal, TakeRecruit, TakeTool, Activate, UseTool),
)
