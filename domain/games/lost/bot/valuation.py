"""The chance of getting home from a position between turns, estimated in integers.

The log-odds of winning are a sum of products: a gauge of the meters, a trait of the kit, and their weight.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import accumulate
from operator import mul
from typing import Final, NamedTuple

from domain.games.lost import effects as fx
from domain.games.lost.bot.position import Kit, Model, Position
from domain.games.lost.cards import SYMBOLS, Homelink
from domain.games.lost.state import Game
from domain.games.lost.tables import AGE_STEP, DIE, LAST_TURN, MOST_ROLLS, TOOL_SLOTS

Weights = Mapping[str, Mapping[str, int]]

CERTAIN: Final = 1 << 30
# A score this much higher doubles the odds.
DOUBLING: Final = 1 << 20
_STEPS: Final = 1024
# CERTAIN * 2 ** (step / _STEPS), for each step of one doubling.
_ODDS: Final = tuple(accumulate(range(1, _STEPS), lambda odds, _: odds * 1074468888 >> 30, initial=CERTAIN))
_MOST_SCORE: Final = 20 * DOUBLING
# The planner takes every face-down card to be as near as any other, but one that it pushes waits for a
# shuffle. So each missing artifact and homelink costs this much beyond the fitted weights.
_DELAY: Final = DOUBLING // 6
# From this turn on, gaining an artifact or a homelink counts for ever more, so that waiting ends before the cap.
_PATIENCE: Final = 60
_HASTE: Final = DOUBLING // 50


class Gauges(NamedTuple):
    """Each is capped near the stand-ins' range, where the weights were fitted."""

    base: int
    reserve: int
    frailty: int
    decades: int
    old_age: int
    frail_and_old: int
    exposure: int
    shield: int
    recruit_health: int
    repair_ready: int
    destroy_ready: int
    repair_to_find: int
    youth_to_find: int


class _KitFacts(NamedTuple):
    traits: dict[str, int]
    slopes: tuple[int, ...]
    repair: int
    repair_to_find: int
    youth_to_find: int


@cache
def shipped_weights() -> Weights:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text("utf-8"))


def chance_of(score: int) -> int:
    bounded = max(-_MOST_SCORE, min(_MOST_SCORE, score)) + _MOST_SCORE
    doublings, step = divmod(bounded * _STEPS // DOUBLING, _STEPS)
    odds = _ODDS[step] << doublings
    return CERTAIN * odds // (odds + (CERTAIN << _MOST_SCORE // DOUBLING))


def missing(held: Kit | Game) -> int:
    """How many artifacts and homelinks are still needed."""
    return 2 * len(SYMBOLS) - len(held.artifacts) - len(held.homelinks)


class Valuation:
    def __init__(self, model: Model, weights: Weights) -> None:
        self.model = model
        self._weights = weights
        elapsed = max(model.game.turn, model.game.rolls * LAST_TURN // MOST_ROLLS)
        self._haste = max(0, elapsed - _PATIENCE) * _HASTE
        self._missing_now = missing(model.game)
        self._homelinks = [card for card in model.game.content.cards if isinstance(card, Homelink)]
        self._kits: dict[Kit, _KitFacts] = {}
        self._worths: dict[Position, int] = {}
        self._next_point: dict[tuple[Position, bool], Position] = {}

    def worth(self, at: Position) -> int:
        """From 0 for a lost game to CERTAIN for a won one."""
        worth = self._worths.get(at)
        if worth is None:
            if at.hull <= 0 or at.decades <= 0:
                worth = 0
            elif left := missing(at.kit):
                facts = self._facts(at.kit)
                score = sum(map(mul, self._gauges(at, facts), facts.slopes)) - left * _DELAY
                worth = chance_of(score + (self._missing_now - left) * self._haste)
            else:
                worth = CERTAIN
            self._worths[at] = worth
        return worth

    def hurt(self, at: Position, points: int, *, in_battle: bool) -> Position:
        """After this damage, with each point put where it costs least."""
        for _ in range(points):
            after = self._next_point.get((at, in_battle))
            if after is None:
                ways = [self.model.struck(at, 1, 0, 0)]
                if at.shield:
                    ways.append(self.model.struck(at, 0, 1, 0))
                if at.health and in_battle:
                    ways.append(self.model.struck(at, 0, 0, 1))
                after = self._next_point[at, in_battle] = max(ways, key=self.worth)
            at = after
            if at.hull <= 0:
                break
        return at

    def terms(self, at: Position) -> list[int]:
        """What each weight is multiplied by, in the weights' order. The tuner fits to these."""
        facts = self._facts(at.kit)
        gauges = self._gauges(at, facts)._asdict()
        return [gauges[gauge] * facts.traits[trait] for gauge, row in self._weights.items() for trait in row]

    def _gauges(self, at: Position, facts: _KitFacts) -> Gauges:
        hull, decades, shield, health, ready, _ = at
        repair = facts.repair if ready else 0
        # A recruit takes no damage outside battles.
        cover = hull + shield + repair
        frailty, old_age = 240 // (cover + health + 2), 120 // (decades + 1)
        return Gauges(
            100,
            10 * min(cover + health, 25),
            frailty,
            10 * min(decades, 10),
            old_age,
            frailty * old_age // 20,
            30 * (4 - cover) if cover < 4 else 0,
            10 * min(shield, 10),
            10 * min(health, 8),
            10 * min(repair, 8),
            100 if ready and not repair else 0,
            10 * min(facts.repair_to_find, self.model.full_hull - hull),
            10 * min(facts.youth_to_find, self.model.full_decades - decades),
        )

    def _facts(self, kit: Kit) -> _KitFacts:
        facts = self._kits.get(kit)
        if facts is None:
            to_find = [
                each for link in self._homelinks if link.id not in kit.homelinks for each in link.effects
            ]
            heals = [effect for effect in to_find if isinstance(effect, fx.Healing)]
            traits, recruit = self._traits(kit, to_find), self.model.recruit(kit)
            rows = (self._weights[gauge].items() for gauge in Gauges._fields)
            facts = self._kits[kit] = _KitFacts(
                traits,
                tuple(sum([weight * traits[trait] for trait, weight in row]) for row in rows),
                (recruit.repair or 0) if recruit else 0,
                min(8, sum(heal.ship or 0 for heal in heals)),
                min(8, sum(heal.pilot or 0 for heal in heals) // AGE_STEP),
            )
        return facts

    def _traits(self, kit: Kit, to_find: list[fx.Effect]) -> dict[str, int]:
        """In tenths: 10 stands for "yes" or for one."""
        recruit, tools, artifacts = self.model.recruit(kit), self.model.tools(kit), self.model.artifacts(kit)
        overlords, homelinks = len(SYMBOLS) - len(artifacts), len(SYMBOLS) - len(kit.homelinks)
        bonus = 10 * (sum(tool.bonus or 0 for tool in tools) + sum(each.bonus or 0 for each in artifacts))
        if recruit and recruit.bonus:
            bonus += 10 * recruit.bonus * (DIE + 1 - (recruit.bonus_from or 1)) // DIE
        bonus, foes = min(bonus, 60), min(kit.foes, 100)
        drones = 10 * any(tool.repairs_from for tool in tools)
        healer = 10 * any(artifact.after_battle for artifact in artifacts)
        mechanic = 10 * bool(recruit and recruit.repair_before_battle)
        heals = [effect for effect in to_find if isinstance(effect, fx.Healing)]
        return {
            "always": 10,
            "overlords": 10 * overlords,
            "no_overlord": 10 * (overlords == 0),
            "one_overlord": 10 * (overlords == 1),
            "homelinks": 10 * homelinks,
            "last_card": 10 * (overlords + homelinks == 1),
            "bonus": bonus,
            "bonus_by_overlords": bonus * overlords // 2,
            "artifact_bonus": 10 * any(artifact.bonus for artifact in artifacts),
            "drones": drones,
            "drones_by_overlords": drones * overlords // 2,
            "healer": healer,
            "healer_by_overlords": healer * overlords // 2,
            "phase_shift": 10 * any(artifact.phase_shift for artifact in artifacts),
            "recruit": 10 * bool(recruit),
            "mechanic": mechanic,
            "free_slot": 10 * (len(tools) < TOOL_SLOTS),
            "beacon": 10 * bool(kit.spare and any(tool.finds_recruit for tool in tools)),
            "recruit_to_find": 10 * bool(kit.spare and not recruit),
            "revival_to_find": 10 * bool(kit.fallen and not recruit and fx.ReviveRecruit() in to_find),
            "fetch_to_find": 10 * (fx.FetchLostCard() in to_find),
            "repair_to_find": 10 * any(heal.ship for heal in heals),
            "youth_to_find": 10 * any(heal.pilot for heal in heals),
            "foes": foes,
            "foes_with_healer": foes * healer // 10,
            "hazards": 10 * min(kit.hazards, 10),
        }
