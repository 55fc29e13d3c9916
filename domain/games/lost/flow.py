"""One command: check it, carry it out, and go on by ourselves until the player has something to choose."""

from typing import assert_never

from domain.evolving import evolve, frozen
from domain.games.lost import agenda, any_time, battle, crew, meters, piles, quest, resolving
from domain.games.lost import commands as said
from domain.games.lost.agenda import Task
from domain.games.lost.cards import Artifact, SituationCard
from domain.games.lost.effects import Healing
from domain.games.lost.legality import require_legal
from domain.games.lost.state import Game, LostEvent, LostTurn
from domain.games.lost.tables import LAST_TURN, MOST_ROLLS, TOOL_SLOTS
from domain.ruleset import Command


@frozen
class DecisionOpened(LostEvent):
    """The game waits for something new. It ends an entry, and a log for people can leave it out."""

    tag = "decision_opened"
    agenda: tuple[Task, ...]
    """The decision, and then all that is left of the turn."""

    def apply(self, game: Game) -> Game:
        return evolve(game, agenda=self.agenda)


def start(turn: LostTurn) -> None:
    cards = [card for card in turn.state.content.cards if not isinstance(card, Artifact)]
    piles.shuffle(turn, "setup", [card.id for card in cards for _ in range(card.copies)])
    turn.next(agenda.Refill())
    _go_on(turn)


def play(turn: LostTurn, command: Command) -> None:
    require_legal(turn.state, command)
    match command:
        # These leave the open decision on the agenda, to be looked at afresh.
        case said.Activate(amount):
            any_time.activate(turn, amount)
        case said.UseTool(tool, source):
            any_time.use_tool(turn, tool, source)
        case _:
            _answer(turn, turn.agenda.pop(0), command)
    _go_on(turn)


def _answer(turn: LostTurn, task: Task, command: Command) -> None:
    match command, task:
        case said.Flip(slot), _:
            resolving.flip(turn, slot)
        case said.Resolve(), agenda.ResolveOrPush(card):
            resolving.accept(turn, card)
        case said.Push(), agenda.ResolveOrPush(card):
            resolving.push(turn, card)
        case said.Engage(), _:
            battle.engage(turn)
        case said.Flee(), _:
            battle.flee(turn)
        case said.PhaseShift(), _:
            battle.phase_shift(turn)
        case said.RollDie(), _:
            battle.roll(turn)
        case said.Purge(), _:
            battle.purge(turn)
        case said.AssignDamage(shield, recruit), agenda.DamageDue() as due:
            meters.take_damage(turn, due, shield, recruit)
        case said.Drones("none"), _:
            turn.emit(piles.Declined("drones"))
        case said.Drones(target), agenda.DronesDue() as drones:
            battle.send_drones(turn, drones, target)
        case said.AfterBattle() as choice, agenda.BattleAbilities() as window:
            battle.use_ability(turn, window, choice)
        case said.Reorder(cards), _:
            turn.emit(piles.DeckReordered(tuple(cards)))
        case said.Pick(picked), agenda.PickCard() as search:
            piles.pick(turn, search, picked)
        case said.Heal(healed, amount), agenda.ApplyEffect(card, Healing() as healing):
            meters.heal(turn, card, healing, healed, amount)
        case said.TakeRecruit(accept), agenda.BoardRecruit(card):
            resolving.take_recruit(turn, card, accept)
        case said.TakeTool(_, replace), agenda.FitTool(card):
            resolving.take_tool(turn, card, replace)
        case _:
            raise AssertionError(f"{command.tag} was allowed as an answer to {task.tag}")


def _go_on(turn: LostTurn) -> None:
    while True:
        game, task = turn.state, turn.agenda[0]
        if ending := quest.ending(game) or ("adrift" if _past_the_cap(game, task) else None):
            turn.emit(quest.GameEnded(ending, len(game.activated)))
            return
        if _has_choice(game, task):
            break
        _do(turn, turn.agenda.pop(0))
    if tuple(turn.agenda) != turn.state.agenda:
        turn.emit(DecisionOpened(tuple(turn.agenda)))


def _past_the_cap(game: Game, task: Task) -> bool:
    if isinstance(task, agenda.ChooseCard):
        return game.turn >= LAST_TURN or game.rolls >= MOST_ROLLS
    return isinstance(task, agenda.Fight) and game.rolls >= MOST_ROLLS and not battle.decided(game)


def _has_choice(game: Game, task: Task) -> bool:
    match task:
        case agenda.ChooseCard():
            return len(game.filled_slots) > 1 or any_time.usable(game)
        case agenda.ResolveOrPush():
            return bool(game.filled_slots) or any_time.usable(game)
        case agenda.Fight():
            can_purge = game.fight.engaged and game.enemy.purge is not None
            return not battle.decided(game) and (game.enemy.can_flee or can_purge or any_time.usable(game))
        case agenda.DamageDue():
            # An any-time ability gets its last chance before a fatal blow.
            rescue = task.points >= game.hull and bool(any_time.repair(game) or any_time.one_time_tools(game))
            return rescue or any(meters.deflectable(game, task))
        case agenda.DronesDue():
            return len(battle.drone_targets(game, task)) > 1
        case agenda.BattleAbilities():
            return bool(battle.abilities(game, task))
        case agenda.PickCard():
            return len(task.cards) + task.optional > 1
        case agenda.ApplyEffect(_, Healing() as healing):
            return bool(meters.heal_choices(game, healing))
        case agenda.FitTool():
            return len(game.tools) >= TOOL_SLOTS
    return isinstance(task, agenda.OrderCards | agenda.BoardRecruit)


def _do(turn: LostTurn, task: Task) -> None:
    """A task that leaves nothing to choose."""
    game = turn.state
    match task:
        case agenda.ChooseCard():
            resolving.flip(turn, game.filled_slots[0])
        case agenda.ResolveOrPush(card) | agenda.ResolveCard(card):
            resolving.resolve(turn, card)
        case agenda.ApplyEffect(card, effect):
            resolving.apply_effect(turn, card, effect)
        case agenda.RollSituation(card):
            resolving.roll_situation(turn, game.card(card, SituationCard))
        case agenda.DiscardSituation(card):
            turn.emit(piles.CardDiscarded(card, game.card(card, SituationCard).pile, "resolved"))
        case agenda.Fight():
            if result := battle.decided(game):
                battle.end(turn, result)
            else:
                (battle.roll if game.fight.engaged else battle.engage)(turn)
        case agenda.DamageDue():
            meters.take_damage(turn, task)
        case agenda.DronesDue():
            battle.send_drones(turn, task, battle.drone_targets(game, task)[0])
        case agenda.Banish(card):
            piles.banish(turn, game.card(card, Artifact))
        case agenda.PickCard():
            piles.pick(turn, task, task.cards[0] if task.cards else None)
        case agenda.FitTool(card):
            crew.fit(turn, card)
        case agenda.Refill():
            piles.refill(turn)
            turn.next(agenda.ChooseCard())
        case agenda.BattleAbilities() | agenda.OrderCards() | agenda.BoardRecruit():
            pass
        case _:
            assert_never(task)
