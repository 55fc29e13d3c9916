"""A hint names its move in one sentence, and then gives the reason."""

from domain.games.lost import any_time, battle, meters
from domain.games.lost import commands as said
from domain.games.lost.agenda import ApplyEffect, BoardRecruit, DamageDue, FitTool, ResolveOrPush
from domain.games.lost.effects import Healing
from domain.games.lost.meters import HealChoice
from domain.games.lost.state import Game
from domain.games.lost.wording import PILES, listing
from domain.ruleset import Advice, Command


def hint(game: Game, command: Command, reason: str) -> Advice:
    return Advice(command, f"{move_in_words(game, command)}. {reason}")


def move_in_words(game: Game, command: Command) -> str:
    recruit = game.name(game.recruit.card) if game.recruit else ""
    match command, game.agenda[0]:
        case said.Flip(slot), _:
            return f"Flip the {('left', 'right')[slot]} card"
        case said.Resolve(), ResolveOrPush(card):
            return f"Resolve {game.name(card)}"
        case said.Push(), _:
            return "Push your luck"
        case said.Engage(), _:
            return f"Engage {game.enemy.name}"
        case said.RollDie(), _:
            return f"Roll against {game.enemy.name}"
        case said.Flee(), _:
            return f"Flee from {game.enemy.name}"
        case said.PhaseShift(), _:
            return "Roll to phase shift"
        case said.Purge(), _:
            return f"Purge {game.enemy.name}"
        case said.AssignDamage(shield, aboard), DamageDue(points=points):
            shares = ((shield, "the shield"), (aboard, recruit), (points - shield - aboard, "the ship"))
            return f"Put {listing([f'{share} damage on {who}' for share, who in shares if share])}"
        case said.Drones(target), _:
            return "Repair nothing" if target == "none" else f"Repair the {target}"
        case said.AfterBattle("destabilizer", meter, amount), _ if meter:
            return _healing(meter, amount, battle.destabilizer_choices(game), recruit)
        case said.AfterBattle(ability), _:
            return {"drift": "Use Planar Drift", "retrofit": "Use Crisis Retrofit", "done": "Move on"}[
                ability
            ]
        case said.Reorder(cards), _:
            return f"Put {game.name(cards[0])} on top" + "".join(f", then {game.name(c)}" for c in cards[1:])
        case said.Pick(picked), _:
            return f"Take {game.name(picked) if picked else 'nothing'}"
        case said.Heal(healed, amount), ApplyEffect(_, Healing() as healing):
            return _healing(healed, amount, meters.heal_choices(game, healing), recruit)
        case said.TakeRecruit(True), BoardRecruit(card):
            return f"Take {game.name(card)} aboard" + (f" in place of {recruit}" if recruit else "")
        case said.TakeTool(True, str(old)), FitTool(card):
            return f"Swap out {game.name(old)} for {game.name(card)}"
        case said.TakeRecruit() | said.TakeTool(), BoardRecruit(card) | FitTool(card):
            return f"Decline {game.name(card)}"
        case said.Activate(amount), _:
            if victim := any_time.victim(game):
                return f"Have {recruit} destroy {game.name(victim)}"
            return f"Have {recruit} repair {any_time.repair(game) if amount is None else amount} damage"
        case said.UseTool(tool, source), _:
            return f"Search {PILES[source]} with {game.name(tool)}"
    raise ValueError(f"{command.tag} does not answer {game.agenda[0].tag}")


def _healing(target: said.Target, amount: int | None, choices: tuple[HealChoice, ...], recruit: str) -> str:
    if amount is None:
        amount = next(choice.max for choice in choices if choice.target == target)
    if target == "pilot":
        return f"Take off {amount} years"
    return f"Repair {amount} damage" if target == "ship" else f"Heal {recruit} by {amount}"
