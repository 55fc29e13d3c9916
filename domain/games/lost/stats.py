"""A voyage in figures: turn by turn, battle by battle and roll by roll."""

from collections.abc import Sequence

from domain.evolving import evolve, frozen
from domain.games.lost.battle import BattleEnded, BattleRolled, EnemyMet, PhaseShiftRolled
from domain.games.lost.meters import DamageDealt
from domain.games.lost.resolving import CardFlipped, SituationRolled
from domain.games.lost.view import LostView
from domain.ruleset import Event


@frozen
class TurnRow:
    """The table at the last decision point of a turn. Turn 0 is the setup."""

    turn: int
    seat: int
    card: str | None
    """The decision card that was resolved."""
    pushed: bool
    age: int
    damage: int
    artifacts: int
    homelinks: int
    activated: int
    deck_size: int
    lost_size: int


@frozen
class BattleRow:
    turn: int
    enemy: str
    result: str | None
    """As in `battle_ended`; null if the battle goes on, or the game ended in it."""
    rolls: int
    dealt: int
    taken: int
    """By the ship, shields and recruit together."""


@frozen
class RollRow:
    turn: int
    purpose: str
    card: str
    die: int
    total: int
    needed: int


@frozen
class LostStats:
    turns: tuple[TurnRow, ...]
    battles: tuple[BattleRow, ...]
    rolls: tuple[RollRow, ...]


def stats(steps: Sequence[tuple[Sequence[Event], LostView]]) -> LostStats:
    turns: dict[int, TurnRow] = {}
    battles: list[BattleRow] = []
    rolls: list[RollRow] = []
    turn, card, pushed, fighting = 0, None, False, False
    for events, view in steps:
        for event in events:
            match event:
                case CardFlipped():
                    # A lone decision card is flipped unasked, in the step that ends the turn before.
                    if event.turn > turn and event is not events[0]:
                        turns[turn] = _row(turn, card, pushed, view)
                    turn, card, pushed = event.turn, event.card, event.pushed
                case EnemyMet(enemy):
                    battles.append(BattleRow(turn, enemy, None, 0, 0, 0))
                    fighting = True
                case BattleRolled():
                    battles[-1] = evolve(battles[-1], rolls=battles[-1].rolls + 1)
                    rolls.append(RollRow(turn, "battle", event.enemy, event.die, event.total, event.needed))
                case SituationRolled() | PhaseShiftRolled():
                    purpose = "situation" if isinstance(event, SituationRolled) else "phase_shift"
                    rolls.append(RollRow(turn, purpose, event.card, event.die, event.die, event.needed))
                case DamageDealt() if fighting:
                    row, taken = battles[-1], event.ship + event.shield + event.recruit
                    battles[-1] = evolve(row, dealt=row.dealt + event.enemy, taken=row.taken + taken)
                case BattleEnded(_, result):
                    battles[-1], fighting = evolve(battles[-1], result=result), False
        turns[turn] = _row(turn, card, pushed, view)
    return LostStats(tuple(turns.values()), tuple(battles), tuple(rolls))


def _row(turn: int, card: str | None, pushed: bool, view: LostView) -> TurnRow:
    held = len(view.artifacts), len(view.homelinks), len(view.activated)
    return TurnRow(turn, 0, card, pushed, view.age, view.damage, *held, view.deck_size, view.lost_size)
