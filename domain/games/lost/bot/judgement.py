"""What battles and cards are worth, in points of damage. It reads the content, and knows no card by name."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import comb, fsum

from domain.evolving import frozen
from domain.games.lost import any_time, dice, meters
from domain.games.lost import effects as fx
from domain.games.lost.cards import Artifact, Enemy, Homelink, Overlord, Recruit, SituationCard, Tool
from domain.games.lost.state import Game
from domain.games.lost.tables import AGE_STEP, DIE, FLEE_YEARS, TOOL_SLOTS

DEATH = 25.0
PROGRESS = 8.0


@frozen
class Forecast:
    """Of fighting to the end."""

    survival: float
    damage: float
    years: float


def reserves(game: Game) -> int:
    """The battle damage that would end the game, after every shield, recruit and repair."""
    recruit = game.recruit_card
    aboard = game.recruit.health if game.recruit else 0
    repair = (recruit.repair or 0) if recruit and game.recruit and not game.recruit.activated else 0
    return game.hull + game.shield + aboard + repair


def forecast(game: Game, enemy: Enemy) -> Forecast:
    fight = game.battle if game.battle and game.battle.enemy == enemy.id else None
    hits, misses = (fight.hits, fight.misses) if fight else (0, 0)
    if enemy.wins_needed:
        last = dice.faces(game, enemy, enemy.wins_needed - 1)[0]
        hit = dice.plain_odds(enemy.large).hit / DIE
        wins, losses = enemy.wins_needed - hits, enemy.wins_needed - misses
        rolls = wins + losses - 1
        defeat = fsum(comb(rolls, n) * hit**n * (1 - hit) ** (rolls - n) for n in range(wins))
        fatal = last.taken >= reserves(game) or last.years >= game.years_left
        return Forecast(1 - defeat * fatal, defeat * last.taken, defeat * last.years)
    faces, health = dice.faces(game, enemy), (fight and fight.health) or enemy.health or 1
    # The last blow is usually bigger than it need be, which the half point allows for.
    length = (health + 0.5) * DIE / sum(face.dealt for face in faces)
    damage = length * sum(face.taken for face in faces) / DIE
    years = length * sum(face.years for face in faces) / DIE
    survival = _survival(tuple((face.dealt, face.taken) for face in faces), health, reserves(game))
    if years:
        decades = tuple((face.dealt, face.years // AGE_STEP) for face in faces)
        most = max(face.years for face in faces) * ((enemy.leaves_after or 1000) - misses)
        survival *= 1 if most < game.years_left else _survival(decades, health, game.years_left // AGE_STEP)
    return Forecast(survival, damage, years)


@lru_cache(maxsize=4096)
def _survival(faces: tuple[tuple[int, int], ...], health: int, reserve: int) -> float:
    """The chance to deal `health` before taking `reserve`."""
    blows = Counter(face for face in faces if any(face))
    total = blows.total()
    table = [[0.0] + [1.0] * reserve]
    for left in range(1, health + 1):
        table.append(row := [0.0])
        for spare in range(1, reserve + 1):
            ways = (
                n * table[max(0, left - dealt)][max(0, spare - taken)] for (dealt, taken), n in blows.items()
            )
            row.append(fsum(ways) / total)
    return table[health][reserve]


def cost_of_years(game: Game, years: float) -> float:
    """Years are cheap while there are many left."""
    if years >= game.years_left:
        return DEATH
    return years / AGE_STEP * (0.8 + 30 / (game.years_left - years + AGE_STEP))


def guards_artifact(game: Game, enemy: Enemy) -> bool:
    return isinstance(enemy, Overlord) and all(each.colour != enemy.colour for each in game.artifact_cards)


def worth_of_fighting(game: Game, enemy: Enemy) -> float:
    odds = forecast(game, enemy)
    prize = PROGRESS if guards_artifact(game, enemy) else 0
    years = cost_of_years(game, min(odds.years, game.years_left - 1))
    mending = sum(max(each.after_battle.ship or 0, 1) for each in game.artifact_cards if each.after_battle)
    return (prize + mending) * odds.survival - odds.damage - years - DEATH * (1 - odds.survival)


def worth_of_tool(tool: Tool, health: int | None) -> float:
    return (health or 0) + 3.5 * (tool.bonus or 0) + 6 * bool(tool.repairs_from) + 3 * tool.finds_recruit


def worth_of_healing(game: Game, choice: meters.HealChoice) -> float:
    if choice.target == "pilot":
        return choice.max / AGE_STEP * (0.2 + 25 / game.years_left)
    return choice.max * (1.0 if choice.target == "ship" else 0.8)


def worth(game: Game, card_id: str) -> float:
    """What resolving the card now would gain, or lose."""
    match card := game.cards[card_id]:
        case Homelink():
            return PROGRESS + _worth_of_effects(game, card.effects)
        case Enemy():
            if any_time.could_destroy(game, card):
                return max(-1.5, worth_of_fighting(game, card))
            fleeing = -cost_of_years(game, FLEE_YEARS) if card.can_flee else -2 * DEATH
            return max(worth_of_fighting(game, card), fleeing)
        case SituationCard():
            won = dice.plain_odds(card.large).hit / DIE if card.large else 0
            rolled = won * _worth_of_effects(game, card.win) + (1 - won) * _worth_of_effects(game, card.lose)
            return _worth_of_effects(game, card.effects) + rolled
        case Recruit():
            return 0 if game.recruit else card.health + 2
        case Tool():
            held = [worth_of_tool(game.card(each.card, Tool), each.health) for each in game.tools]
            return max(0, worth_of_tool(card, card.health) - (min(held) if len(held) >= TOOL_SLOTS else 0))
    return 0


def _worth_of_effects(game: Game, effects: Sequence[fx.Effect]) -> float:
    total = 0.0
    for effect in effects:
        match effect:
            case fx.Damage(points):
                total -= DEATH if points >= game.hull + game.shield + any_time.repair(game) else points
            case fx.Age(years):
                total -= cost_of_years(game, years)
            case fx.Healing():
                choices = meters.heal_choices(game, effect)
                total += max((worth_of_healing(game, choice) for choice in choices), default=0)
            case fx.FindHomelink():
                total += PROGRESS / 2
            case fx.ShuffleGraveyard():
                total -= len(game.graveyard) / 2
            case fx.LoseTool():
                total -= 3 * bool(game.tools)
    return total


def unseen(game: Game) -> Counter[str]:
    """The cards that lie face down somewhere: all of them, less those in sight."""
    cards = Counter({card.id: card.copies for card in game.content.cards if not isinstance(card, Artifact)})
    aboard = [each.card for each in (*game.tools, game.recruit) if each]
    return cards - Counter((*game.graveyard, *game.removed, *game.resolving, *game.homelinks, *aboard))
