"""Age and damage: taking them, deflecting damage, and healing."""

from domain.evolving import evolve, frozen
from domain.games.lost import crew
from domain.games.lost.agenda import DamageDue
from domain.games.lost.commands import Target
from domain.games.lost.effects import Healing
from domain.games.lost.state import Game, LostEvent, LostTurn
from domain.games.lost.tables import AGE_STEP


@frozen
class PilotAged(LostEvent):
    tag = "pilot_aged"
    cause: str
    """The card that did it, the enemy fled from, or the recruit jettisoned."""
    years: int
    age: int
    """Afterwards, and never past the skull."""

    def apply(self, game: Game) -> Game:
        return evolve(game, age=self.age)


@frozen
class DamageDealt(LostEvent):
    """Both sides of an exchange, at the same moment."""

    tag = "damage_dealt"
    cause: str
    enemy: int
    ship: int
    shield: int
    recruit: int
    damage: int
    """The ship's meter afterwards, never past the skull."""

    def apply(self, game: Game) -> Game:
        tools, left = [], self.shield
        for tool in game.tools:
            taken = min(left, tool.health or 0)
            left -= taken
            tools.append(tool if tool.health is None else evolve(tool, health=tool.health - taken))
        recruit, battle = game.recruit, game.battle
        if recruit and self.recruit:
            recruit = evolve(recruit, health=recruit.health - self.recruit)
        if battle and battle.health and self.enemy:
            battle = evolve(battle, health=max(0, battle.health - self.enemy))
        return evolve(game, damage=self.damage, tools=tuple(tools), recruit=recruit, battle=battle)


@frozen
class Healed(LostEvent):
    tag = "healed"
    cause: str
    target: Target
    amount: int
    """Years for the pilot, otherwise points."""

    def apply(self, game: Game) -> Game:
        if self.target == "pilot":
            return evolve(game, age=game.age - self.amount)
        if self.target == "ship":
            return evolve(game, damage=game.damage - self.amount)
        assert game.recruit is not None
        return evolve(game, recruit=evolve(game.recruit, health=game.recruit.health + self.amount))


@frozen
class HealChoice:
    target: Target
    max: int
    """Any amount from 0 to this is allowed, in steps of `step`."""
    step: int


def age(turn: LostTurn, cause: str, years: int) -> None:
    turn.emit(PilotAged(cause, years, turn.state.age + min(years, turn.state.years_left)))


def repairable(game: Game, up_to: int | None) -> int:
    return min(up_to or 0, game.damage - game.content.ship.start)


def heal_choices(game: Game, healing: Healing) -> tuple[HealChoice, ...]:
    card = game.recruit_card
    wounds = card.health - game.recruit.health if card and game.recruit else 0
    choices = (
        HealChoice("pilot", min(healing.pilot or 0, game.age - game.content.pilot.start), AGE_STEP),
        HealChoice("ship", repairable(game, healing.ship), 1),
        HealChoice("recruit", min(healing.recruit or 0, wounds), 1),
    )
    return tuple(choice for choice in choices if choice.max)


def heal(turn: LostTurn, cause: str, healing: Healing, target: Target, amount: int | None) -> None:
    most = next(choice.max for choice in heal_choices(turn.state, healing) if choice.target == target)
    turn.emit(Healed(cause, target, most if amount is None else amount))


def deflectable(game: Game, due: DamageDue) -> tuple[int, int]:
    """The most that shields and the recruit can each take. The recruit takes only battle damage."""
    recruit = game.recruit.health if game.recruit and due.in_battle else 0
    return min(due.points, game.shield), min(due.points, recruit)


def take_damage(turn: LostTurn, due: DamageDue, shield: int = 0, recruit: int = 0) -> None:
    game, ship = turn.state, due.points - shield - recruit
    turn.emit(DamageDealt(due.card, due.dealt, ship, shield, recruit, game.damage + min(ship, game.hull)))
    crew.clear_destroyed(turn)
