"""Solus: Lost as numbers. docs/training.md lists the actions and the observation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, get_args

from domain.encoding import Choices, Draft, WithEncoding, following, one_hot, padded
from domain.games.lost import agenda
from domain.games.lost import commands as said
from domain.games.lost.cards import SYMBOLS
from domain.games.lost.content import LostContent
from domain.games.lost.offers import commands_of
from domain.games.lost.tables import DRIFT_CARDS, TOOL_SLOTS
from domain.games.lost.view import LostView
from domain.ruleset import Command, Offer

_ACTIONS: Final = (
    *("confirm", "decline", "accept", "less", "flip 0", "flip 1"),
    *("resolve", "push", "engage", "flee", "phase_shift", "roll", "purge"),
    *("pilot", "ship", "shield", "recruit", "drift", "retrofit", "destabilizer"),
    *("activate", "use_tool", "deck", "lost"),
)
_TASKS: Final = tuple(task.tag for task in get_args(agenda.Task))


class LostEncoding(WithEncoding[LostView, LostContent]):
    def actions(self, content: LostContent) -> Sequence[str]:
        return (*_ACTIONS, *(f"card {card.id}" for card in content.cards))

    def legal_actions(
        self, view: LostView, offers: Sequence[Offer], content: LostContent, seat: int, draft: Draft
    ) -> Choices:
        return following((each for offer in offers for each in _spelt(commands_of(offer))), draft)

    def observe(
        self, view: LostView, content: LostContent, seat: int, draft: Draft
    ) -> Mapping[str, Sequence[int]]:
        ids = [card.id for card in content.cards]

        def counted(cards: Iterable[str | None]) -> list[int]:
            counts = Counter(cards)
            return [counts[id] for id in ids]

        task, battle, recruit = view.agenda[0] if view.agenda else None, view.battle, view.recruit
        fight = (
            [
                *(1, battle.engaged, battle.health or 0, battle.hits, battle.misses),
                *(battle.phase_shift == "won", battle.phase_shift == "lost"),
            ]
            if battle
            else [0] * 7
        )
        return {
            "meters": [
                view.age,
                content.pilot.skull - view.age,
                view.damage,
                content.ship.skull - view.damage,
            ],
            "piles": [view.turn, view.deck_size, view.lost_size, *(slot.filled for slot in view.slots)],
            "decision": one_hot(task.tag if task else None, _TASKS),
            "damage_due": [task.points, task.dealt] if isinstance(task, agenda.DamageDue) else [0, 0],
            "battle": fight,
            "enemy": counted([battle.enemy] if battle else ()),
            "in_question": counted(getattr(task, "cards", None) or [getattr(task, "card", None)]),
            "resolving": counted(view.resolving),
            "slots": [number for slot in view.slots for number in counted([slot.card])],
            "deck_known": padded([counted([card]) for card in view.deck_known], DRIFT_CARDS, len(ids)),
            "held": counted(
                [*(each.card for each in (recruit, *view.tools) if each), *view.artifacts, *view.homelinks]
            ),
            "recruit": [recruit.health, recruit.activated] if recruit else [0, 0],
            "shields": padded([[tool.health or 0] for tool in view.tools], TOOL_SLOTS, 1),
            "activated": [colour in view.activated for colour in SYMBOLS],
            "graveyard": counted(view.graveyard),
            "removed": counted(view.removed),
        }


def _spelt(commands: Sequence[Command]) -> Iterator[tuple[Draft, Command]]:
    """An amount begins at its most, and each "less" lowers it by a step."""
    larger = Counter[Draft]()
    for command in reversed(commands):
        actions = _actions(command)
        if isinstance(command, said.Heal | said.Activate) or "destabilizer" in actions:
            yield (*actions, *["less"] * larger[actions], "confirm"), command
            larger[actions] += 1
        else:
            yield actions, command


def _actions(command: Command) -> Draft:
    match command:
        case said.Flip(slot):
            return (f"flip {slot}",)
        case said.AssignDamage(shield, recruit):
            return (*["shield"] * shield, *["recruit"] * recruit, "confirm")
        case said.Drones("none") | said.AfterBattle("done") | said.Pick(None):
            return ("decline",)
        case said.Drones(target) | said.Heal(target):
            return (target,)
        case said.AfterBattle(ability, meter):
            return (ability, meter) if meter else (ability,)
        case said.Reorder(cards):
            return tuple(f"card {card}" for card in cards)
        case said.Pick(card) | said.TakeTool(True, card):
            return (f"card {card}",)
        case said.TakeRecruit(accept) | said.TakeTool(accept):
            return ("accept" if accept else "decline",)
        case said.UseTool(tool, source):
            return "use_tool", f"card {tool}", source
    return (command.tag,)
