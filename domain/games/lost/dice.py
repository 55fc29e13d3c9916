"""What each face of the die would do in a battle."""

from functools import lru_cache

from domain.evolving import frozen
from domain.games.lost.cards import Artifact, Enemy, Tool
from domain.games.lost.effects import Age, Damage, Harm
from domain.games.lost.state import Game, LostTurn, PowerUp, Result
from domain.games.lost.tables import DAMAGE_SCALE, DIE


@frozen
class Face:
    """What one face of the die does."""

    die: int
    total: int
    """With power-ups, and at most 20."""
    result: Result
    dealt: int
    taken: int
    """Before any deflection."""
    years: int
    low_roll: bool
    """Whether it sets off the enemy's ability."""


@frozen
class Odds:
    """How many of the die's 20 faces give each result."""

    hit: int
    trade: int
    miss: int


def roll(turn: LostTurn) -> int:
    return turn.chance.below("die", DIE) + 1


def _bonuses(game: Game, enemy: Enemy) -> tuple[tuple[PowerUp, int], ...]:
    """Each power-up that works against this enemy, with the least die that earns it."""
    if enemy.health is None:
        return ()
    cards: list[Artifact | Tool] = [*game.artifact_cards, *game.tool_cards]
    bonuses = [(PowerUp(card.id, card.bonus), 1) for card in cards if card.bonus]
    if (recruit := game.recruit_card) and recruit.bonus:
        bonuses.append((PowerUp(recruit.id, recruit.bonus), recruit.bonus_from or 1))
    return tuple(bonuses)


def power_ups(game: Game, enemy: Enemy, die: int) -> tuple[PowerUp, ...]:
    return tuple(power_up for power_up, least in _bonuses(game, enemy) if die >= least)


def exchange(enemy: Enemy, die: int, bonus: int, misses: int) -> tuple[Face, list[Harm]]:
    """The face, and what it does besides damage, given the misses so far."""
    total = min(DIE, die + bonus)
    scale = DAMAGE_SCALE[total - 1] if enemy.health else 0
    low_roll = enemy.low_roll is not None and die <= enemy.low_roll.at_most
    harms = list(enemy.low_roll.effects) if enemy.low_roll and low_roll else []
    result: Result
    if total >= enemy.large:
        result, dealt, taken = "hit", scale, 0
    elif enemy.small is not None and total > enemy.small:
        result, dealt, taken = "trade", 1, 1
    else:
        result, dealt, taken = "miss", 0, 0 if enemy.miss else scale
        harms += enemy.miss
        if misses + 1 == enemy.wins_needed:
            harms += enemy.defeat
    # All of one exchange's damage falls due together, so that it is deflected in one decision.
    taken += sum(harm.points for harm in harms if isinstance(harm, Damage))
    years = sum(harm.years for harm in harms if isinstance(harm, Age))
    others: list[Harm] = [harm for harm in harms if not isinstance(harm, Damage)]
    return Face(die, total, result, dealt, taken, years, low_roll), others


def faces(game: Game, enemy: Enemy, misses: int = 0) -> tuple[Face, ...]:
    return _faces(enemy, _bonuses(game, enemy), misses if enemy.wins_needed else 0)


# Every view, offer and piece of advice in a battle asks for the same twenty.
@lru_cache(maxsize=1024)
def _faces(enemy: Enemy, bonuses: tuple[tuple[PowerUp, int], ...], misses: int) -> tuple[Face, ...]:
    return tuple(
        exchange(enemy, die, sum(each.bonus for each, least in bonuses if die >= least), misses)[0]
        for die in range(1, DIE + 1)
    )


def battle_odds(game: Game, enemy: Enemy) -> Odds:
    results = [face.result for face in faces(game, enemy)]
    return Odds(results.count("hit"), results.count("trade"), results.count("miss"))


def plain_odds(needed: int) -> Odds:
    return Odds(DIE + 1 - needed, 0, needed - 1)
