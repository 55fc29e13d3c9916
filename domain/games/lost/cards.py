"""The cards and meters, in the shape that a content file gives them. A field left out means "none"."""

from typing import Annotated, Final, Literal, get_args

from domain.evolving import frozen
from domain.games.lost.effects import Effects, Fortunes, Harms, Healing, Points
from domain.shapes import Between, Matching, Name, Sparse, Tagged

CardId = Annotated[str, Between(1, 40), Matching("[a-z0-9-]+", "lower-case letters, digits and hyphens")]
Roll = Annotated[int, Between(1, 20)]
Bonus = Annotated[int, Between(1, 10)]
Tally = Annotated[int, Between(1, 10)]
AgeMark = Annotated[int, Between(0, 300)]
DamageMark = Annotated[int, Between(0, 50)]
FieldNames = Annotated[tuple[Annotated[str, Between(1, 40)], ...], Between(0, 20)]
Pile = Literal["graveyard", "lost"]
Symbol = Literal["pink", "blue", "yellow", "green"]
SYMBOLS: Final[tuple[Symbol, ...]] = get_args(Symbol)


@frozen(kw_only=True)
class Printed(Tagged, Sparse):
    id: CardId
    name: Name
    copies: Annotated[int, Between(1, 20)]
    stand_ins: FieldNames = ()
    """The fields whose values are ours, because the rulebook does not give them."""


@frozen
class LowRoll:
    """An ability that reads the bare die, so that no power-up avoids it."""

    at_most: Roll
    effects: Harms


@frozen(kw_only=True)
class Enemy(Printed):
    large: Roll
    """A total of this or more is a clean hit on the enemy."""
    small: Roll | None = None
    """A total of this or less is a clean hit on the ship. Without it, every total below `large` is."""
    health: Points | None = None
    pile: Pile
    """Where it goes once beaten."""
    can_flee: bool
    low_roll: LowRoll | None = None
    miss: Harms = ()
    """What its clean hit does, in place of the damage scale."""
    leaves_after: Tally | None = None
    """After this many misses it is shuffled into the deck."""
    purge: Points | None = None
    """The damage for which the player may win at once."""
    wins_needed: Tally | None = None
    """In place of `health`: this many hits win the battle, and as many misses lose it."""
    defeat: Harms = ()
    """What losing such a battle does."""


@frozen(kw_only=True)
class Encounter(Enemy):
    tag = "encounter"


@frozen(kw_only=True)
class Overlord(Enemy):
    tag = "overlord"
    colour: Symbol


@frozen(kw_only=True)
class SituationCard(Printed):
    tag = "situation"
    pile: Pile
    effects: Fortunes = ()
    """What happens with no roll, or before it."""
    large: Roll | None = None
    """The least roll that wins, if there is a roll."""
    win: Fortunes = ()
    lose: Fortunes = ()


@frozen(kw_only=True)
class Homelink(Printed):
    tag = "homelink"
    colour: Symbol
    effects: Effects = ()


@frozen(kw_only=True)
class Artifact(Printed):
    tag = "artifact"
    colour: Symbol
    banishes: Annotated[tuple[CardId, ...], Between(0, 10)] = ()
    """These cards leave the game whenever they are in the deck."""
    phase_shift: Roll | None = None
    """Before a battle, a roll of this or more makes fleeing free."""
    bonus: Bonus | None = None
    after_battle: Healing | None = None


@frozen(kw_only=True)
class Recruit(Printed):
    tag = "recruit"
    health: Points
    repair_before_battle: Points | None = None
    bonus: Bonus | None = None
    bonus_from: Roll | None = None
    """The least bare die that earns the bonus."""
    activated: Literal["repair", "destroy"]
    """Once per recruitment: repair the ship, or destroy an enemy other than an overlord."""
    repair: Points | None = None
    """The most that the activated repair mends."""


@frozen(kw_only=True)
class Tool(Printed):
    tag = "tool"
    health: Points | None = None
    """Makes it a shield."""
    bonus: Bonus | None = None
    repairs_from: Roll | None = None
    """A battle total of this or more repairs 1 on the ship or a shield."""
    finds_recruit: bool = False
    """Makes it a one-time tool that searches the deck or the lost stack for a recruit."""


Card = Encounter | Overlord | SituationCard | Homelink | Artifact | Recruit | Tool


@frozen
class Pilot(Sparse):
    name: Name
    start: AgeMark
    skull: AgeMark
    drift_at: AgeMark
    """The age from which Planar Drift can be used."""
    stand_ins: FieldNames = ()


@frozen
class Ship(Sparse):
    name: Name
    start: DamageMark
    skull: DamageMark
    retrofit_at: DamageMark
    """The damage from which Crisis Retrofit can be used."""
    stand_ins: FieldNames = ()


@frozen
class CardSet:
    """All that an owner of the printed game can replace."""

    name: Name
    pilot: Pilot
    ship: Ship
    cards: Annotated[tuple[Card, ...], Between(1, 120)]
