"""What the player may do now, with all that a client needs to ask it."""

from typing import Final

from domain.evolving import frozen
from domain.games.lost import commands as said
from domain.games.lost.agenda import Searched
from domain.games.lost.dice import Odds
from domain.games.lost.meters import HealChoice
from domain.ruleset import Offer


@frozen
class FlipOffer(Offer):
    tag = "flip"
    text: str
    example: said.Flip
    slots: tuple[int, ...]


@frozen
class ResolveOffer(Offer):
    tag = "resolve"
    text: str
    example: said.Resolve
    card: str
    odds: Odds | None
    """Of each roll against this card, if it has any."""


@frozen
class PushOffer(Offer):
    tag = "push"
    text: str
    example: said.Push
    card: str
    """The card given up."""
    slot: int
    """The slot that is flipped instead."""


@frozen
class EngageOffer(Offer):
    tag = "engage"
    text: str
    example: said.Engage
    enemy: str
    odds: Odds
    repair: int
    """What the recruit repairs first."""


@frozen
class FleeOffer(Offer):
    tag = "flee"
    text: str
    example: said.Flee
    years: int
    fatal: bool
    """Whether those years would lose the game."""


@frozen
class PhaseShiftOffer(Offer):
    tag = "phase_shift"
    text: str
    example: said.PhaseShift
    needed: int
    odds: Odds


@frozen
class RollOffer(Offer):
    tag = "roll"
    text: str
    example: said.RollDie
    odds: Odds


@frozen
class PurgeOffer(Offer):
    tag = "purge"
    text: str
    example: said.Purge
    damage: int


@frozen
class AssignDamageOffer(Offer):
    """`shield` and `recruit` may each be 0 up to their maximum, and together at most `points`."""

    tag = "assign_damage"
    text: str
    example: said.AssignDamage
    points: int
    max_shield: int
    max_recruit: int
    least_to_survive: int
    """Deflecting fewer points than this loses the game."""


@frozen
class DronesOffer(Offer):
    tag = "drones"
    text: str
    example: said.Drones
    targets: tuple[said.DroneTarget, ...]


@frozen
class AfterBattleOffer(Offer):
    tag = "after_battle"
    text: str
    example: said.AfterBattle
    abilities: tuple[said.Ability, ...]
    meters: tuple[HealChoice, ...]
    """What `destabilizer` can heal."""


@frozen
class ReorderOffer(Offer):
    tag = "reorder"
    text: str
    example: said.Reorder
    cards: tuple[str, ...]


@frozen
class PickOffer(Offer):
    tag = "pick"
    text: str
    example: said.Pick
    pile: Searched
    cards: tuple[str, ...]
    optional: bool


@frozen
class HealOffer(Offer):
    tag = "heal"
    text: str
    example: said.Heal
    card: str
    choices: tuple[HealChoice, ...]


@frozen
class TakeRecruitOffer(Offer):
    tag = "take_recruit"
    text: str
    example: said.TakeRecruit
    card: str
    replaces: str | None
    years: int
    """What accepting costs."""
    fatal: bool


@frozen
class TakeToolOffer(Offer):
    tag = "take_tool"
    text: str
    example: said.TakeTool
    card: str
    replaceable: tuple[str, ...]


@frozen
class ActivateOffer(Offer):
    """Optional: the open decision resumes afterwards."""

    tag = "activate"
    text: str
    example: said.Activate
    card: str
    max: int | None
    """For a repair: `amount` is 0 up to this."""
    destroys: str | None


@frozen
class UseToolOffer(Offer):
    """Optional: the open decision resumes afterwards."""

    tag = "use_tool"
    text: str
    example: said.UseTool
    tool: str
    sources: tuple[said.Source, ...]


OFFERS: Final = (
    *(FlipOffer, ResolveOffer, PushOffer, EngageOffer, FleeOffer, PhaseShiftOffer, RollOffer, PurgeOffer),
    *(AssignDamageOffer, DronesOffer, AfterBattleOffer, ReorderOffer, PickOffer, HealOffer),
    *(TakeRecruitOffer, TakeToolOffer, ActivateOffer, UseToolOffer),
)
