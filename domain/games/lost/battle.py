"""Battles: from meeting an enemy to the abilities that follow its end."""

from typing import Literal

from domain.evolving import evolve, frozen
from domain.games.lost import crew, dice, meters, piles, quest
from domain.games.lost.agenda import ApplyEffect, BattleAbilities, DamageDue, DronesDue, Fight
from domain.games.lost.cards import Artifact, Overlord, Tool
from domain.games.lost.commands import Ability, AfterBattle, DroneTarget
from domain.games.lost.meters import HealChoice
from domain.games.lost.state import Battle, Game, LastRoll, LostEvent, LostTurn, PowerUp, Result
from domain.games.lost.tables import DRONE_REPAIR, FLEE_YEARS

BattleResult = Literal["won", "lost", "withdrew", "fled"]


@frozen
class EnemyMet(LostEvent):
    tag = "enemy_met"
    enemy: str

    def apply(self, game: Game) -> Game:
        return evolve(game, battle=Battle(self.enemy))


@frozen
class PhaseShiftRolled(LostEvent):
    tag = "phase_shift_rolled"
    reveals = True
    card: str
    die: int
    needed: int
    won: bool

    def apply(self, game: Game) -> Game:
        return evolve(
            game,
            battle=evolve(game.fight, phase_shift="won" if self.won else "lost"),
            last_roll=LastRoll("phase_shift", self.card, self.die, (), self.die, self.needed),
            rolls=game.rolls + 1,
        )


@frozen
class Engaged(LostEvent):
    tag = "engaged"
    enemy: str
    health: int | None

    def apply(self, game: Game) -> Game:
        return evolve(game, battle=evolve(game.fight, engaged=True, health=self.health))


@frozen
class BattleRolled(LostEvent):
    """The damage follows in `damage_dealt`, once any deflection is chosen."""

    tag = "battle_rolled"
    reveals = True
    enemy: str
    die: int
    power_ups: tuple[PowerUp, ...]
    total: int
    needed: int
    result: Result
    low_roll: bool
    """Whether the die set off the enemy's ability."""

    def apply(self, game: Game) -> Game:
        fight = game.fight
        hits, misses = fight.hits + (self.result == "hit"), fight.misses + (self.result == "miss")
        return evolve(
            game,
            battle=evolve(fight, hits=hits, misses=misses),
            last_roll=LastRoll("battle", self.enemy, self.die, self.power_ups, self.total, self.needed),
            rolls=game.rolls + 1,
        )


@frozen
class Purged(LostEvent):
    tag = "purged"
    enemy: str

    def apply(self, game: Game) -> Game:
        return evolve(game, battle=evolve(game.fight, finished_by="purge"))


@frozen
class BattleEnded(LostEvent):
    tag = "battle_ended"
    enemy: str
    result: BattleResult
    """`withdrew` is an enemy that leaves by itself."""

    def apply(self, game: Game) -> Game:
        return evolve(game, battle=None)


def phase_shifter(game: Game) -> tuple[str, int] | None:
    """The artifact that may be rolled for now, and the roll that it needs."""
    if game.fight.engaged or game.fight.phase_shift != "unrolled" or not game.enemy.can_flee:
        return None
    shifters = [(card.id, card.phase_shift) for card in game.artifact_cards if card.phase_shift]
    return min(shifters, key=lambda shifter: shifter[1], default=None)


def phase_shift(turn: LostTurn) -> None:
    shifter = phase_shifter(turn.state)
    assert shifter is not None
    (card, needed), die = shifter, dice.roll(turn)
    turn.emit(PhaseShiftRolled(card, die, needed, die >= needed))
    turn.next(Fight())


def repair_on_engaging(game: Game) -> int:
    recruit = game.recruit_card
    return meters.repairable(game, recruit.repair_before_battle) if recruit else 0


def engage(turn: LostTurn) -> None:
    game = turn.state
    turn.emit(Engaged(game.enemy.id, game.enemy.health))
    if game.recruit and (repair := repair_on_engaging(game)):
        turn.emit(meters.Healed(game.recruit.card, "ship", repair))
    turn.next(Fight())


def years_to_flee(game: Game) -> int:
    return 0 if game.fight.phase_shift == "won" and not game.fight.engaged else FLEE_YEARS


def flee(turn: LostTurn) -> None:
    enemy, years = turn.state.enemy.id, years_to_flee(turn.state)
    turn.emit(BattleEnded(enemy, "fled"))
    turn.emit(piles.CardDiscarded(enemy, "lost", "fled"))
    if years:
        meters.age(turn, enemy, years)


def roll(turn: LostTurn) -> None:
    game, enemy, die = turn.state, turn.state.enemy, dice.roll(turn)
    power_ups = dice.power_ups(game, enemy, die)
    face, harms = dice.exchange(enemy, die, sum(each.bonus for each in power_ups), game.fight.misses)
    turn.emit(BattleRolled(enemy.id, die, power_ups, face.total, enemy.large, face.result, face.low_roll))
    blows = [DamageDue(enemy.id, face.taken, face.dealt, True)] if face.taken or face.dealt else []
    drones = [tool for tool in game.tool_cards if tool.repairs_from and face.total >= tool.repairs_from]
    turn.next(
        *(ApplyEffect(enemy.id, harm) for harm in harms),
        *blows,
        *(DronesDue(tool.id) for tool in drones),
        Fight(),
    )


def purge(turn: LostTurn) -> None:
    enemy = turn.state.enemy
    assert enemy.purge is not None
    turn.emit(Purged(enemy.id))
    turn.next(DamageDue(enemy.id, enemy.purge, 0, True), Fight())


def drone_targets(game: Game, task: DronesDue) -> tuple[DroneTarget, ...]:
    """What the player chooses from; or one target, if there is no reason to ask."""
    if all(tool.card != task.card for tool in game.tools):
        return ("none",)
    ship: tuple[DroneTarget, ...] = ("ship",) if meters.repairable(game, DRONE_REPAIR) else ()
    if crew.damaged_shield(game) is not None:
        return (*ship, "shield", "none")
    # This repair would switch Crisis Retrofit off, which the player may not want.
    if game.damage == game.content.ship.retrofit_at:
        return (*ship, "none")
    return ship or ("none",)


def send_drones(turn: LostTurn, task: DronesDue, target: DroneTarget) -> None:
    if target == "ship":
        turn.emit(meters.Healed(task.card, "ship", DRONE_REPAIR))
    elif target == "shield" and (position := crew.damaged_shield(turn.state)) is not None:
        turn.emit(crew.ShieldRepaired(task.card, turn.state.tools[position].card, position, DRONE_REPAIR))


def decided(game: Game) -> BattleResult | None:
    fight, enemy = game.fight, game.enemy
    if fight.finished_by or fight.health == 0 or fight.hits == enemy.wins_needed:
        return "won"
    if fight.misses == enemy.wins_needed:
        return "lost"
    return "withdrew" if fight.misses == enemy.leaves_after else None


def end(turn: LostTurn, result: BattleResult) -> None:
    enemy = turn.state.enemy
    turn.emit(BattleEnded(enemy.id, result))
    turn.next(BattleAbilities(()))
    if result == "withdrew":
        piles.shuffle(turn, "enemy", [enemy.id])
    elif result == "lost":
        turn.emit(piles.CardDiscarded(enemy.id, "lost", "escaped"))
    else:
        turn.emit(piles.CardDiscarded(enemy.id, enemy.pile, "beaten"))
        if isinstance(enemy, Overlord):
            quest.gain_artifact(turn, enemy.colour)


def _destabilizer(game: Game) -> Artifact | None:
    return next((artifact for artifact in game.artifact_cards if artifact.after_battle), None)


def destabilizer_choices(game: Game) -> tuple[HealChoice, ...]:
    artifact = _destabilizer(game)
    return meters.heal_choices(game, artifact.after_battle) if artifact and artifact.after_battle else ()


def abilities(game: Game, task: BattleAbilities) -> tuple[Ability, ...]:
    """Only the sizes of face-down piles count here: what they hold must not show in an offer."""
    usable: dict[Ability, bool] = {
        "drift": game.age >= game.content.pilot.drift_at and bool(game.deck),
        "retrofit": game.damage >= game.content.ship.retrofit_at and bool(game.lost),
        "destabilizer": bool(destabilizer_choices(game)),
    }
    return tuple(ability for ability, now in usable.items() if now and ability not in task.used)


def use_ability(turn: LostTurn, task: BattleAbilities, command: AfterBattle) -> None:
    if command.ability == "done":
        turn.emit(piles.Declined("after_battle"))
        return
    turn.next(BattleAbilities((*task.used, command.ability)))
    if command.ability == "drift":
        piles.drift(turn)
    elif command.ability == "retrofit":
        piles.search(turn, "lost", Tool, optional=True)
    else:
        artifact = _destabilizer(turn.state)
        assert artifact is not None
        assert artifact.after_battle is not None
        assert command.meter is not None
        meters.heal(turn, artifact.id, artifact.after_battle, command.meter, command.amount)
