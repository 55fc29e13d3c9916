"""A battle solved over every face of the die, with the best of rolling, fleeing and the other ways out."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from domain.games.lost import dice
from domain.games.lost import effects as fx
from domain.games.lost.bot.position import Kit, Position
from domain.games.lost.bot.valuation import Valuation
from domain.games.lost.cards import Encounter, Enemy
from domain.games.lost.tables import DIE, DRONE_REPAIR, FLEE_YEARS


class Blow(NamedTuple):
    dealt: int
    taken: int
    years: int
    repairs: int
    loses_tool: bool
    # Only set where the enemy counts misses.
    missed: bool


@lru_cache(maxsize=1024)
def _blows(
    enemy: Enemy, bonuses: tuple[tuple[int, int], ...], drones: tuple[int, ...], misses: int
) -> tuple[tuple[Blow, int], ...]:
    """Each different result of a roll, and how many faces give it. A bonus comes with its least die."""
    blows: Counter[Blow] = Counter()
    for die in range(1, DIE + 1):
        bonus = sum(points for points, least in bonuses if die >= least) if enemy.health else 0
        face, harms = dice.exchange(enemy, die, bonus, misses)
        dealt, taken = face.dealt if enemy.health else int(face.result == "hit"), face.taken
        repairs = DRONE_REPAIR * sum(face.total >= least for least in drones)
        # A miss never leaves the ship better off here, or the search could go round in circles.
        if not dealt:
            taken, repairs = max(0, taken - repairs), 0
        missed = face.result == "miss" and bool(enemy.wins_needed or enemy.leaves_after)
        blows[Blow(dealt, taken, face.years, repairs, fx.LoseTool() in harms, missed)] += 1
    return tuple(blows.items())


class _Node:
    """One position in the battle. `worths` has its worth for each amount of health that the enemy has left."""

    __slots__ = ("at", "misses", "rolls", "way_out", "worths")

    def __init__(self, at: Position, misses: int, worths: list[int | None]) -> None:
        self.at = at
        self.misses = misses
        self.worths = worths
        self.way_out = 0
        # For each result of a roll: how many faces give it, the damage dealt, and where it leads.
        self.rolls: list[tuple[int, int, _Node]] = []


class BattlePlan:
    """`after` values a position once the battle is over. Without `ways_out` it is fought to the end.

    A step solves one state. Past `most_steps`, the rest of the battle is estimated from average rolls.
    """

    def __init__(
        self,
        valuation: Valuation,
        enemy: Enemy,
        after: Callable[[Position], int],
        most_steps: int,
        *,
        ways_out: bool = True,
    ) -> None:
        self._valuation, self._model = valuation, valuation.model
        self._enemy, self._after, self._ways_out = enemy, after, ways_out
        # An enemy without a health box is beaten by a number of hits, which stands for its health here.
        self.full_health = enemy.health or enemy.wins_needed or 0
        self._nodes: dict[tuple[Position, int], _Node] = {}
        self._blows: dict[tuple[Kit, int], tuple[tuple[Blow, int], ...]] = {}
        self._spoils: dict[Kit, Kit] = {}
        self._most_steps = most_steps
        self.steps = 0

    def meeting(self, at: Position) -> int:
        """With the enemy just revealed."""
        stay = max(self.engaging(at), self.fleeing(at))
        needs = [card.phase_shift for card in self._model.artifacts(at.kit) if card.phase_shift]
        if needs and self._enemy.can_flee:
            gain = max(0, self._valuation.worth(at) - stay)
            return stay + gain * dice.plain_odds(min(needs)).hit // DIE
        return stay

    def engaging(self, at: Position) -> int:
        recruit = self._model.recruit(at.kit)
        if recruit and recruit.repair_before_battle:
            at = self._model.healed(at, "ship", recruit.repair_before_battle)
        return self.fighting(at, self.full_health, 0)

    def fighting(self, at: Position, health: int, misses: int) -> int:
        """Between rolls, with every way out still open."""
        return self._solve(self._node(at, misses), max(0, health))

    def rolling(self, at: Position, health: int, misses: int) -> int:
        return self._roll(self._node(at, misses), health)

    def fleeing(self, at: Position, years: int = FLEE_YEARS) -> int:
        return self._valuation.worth(self._model.aged(at, years)) if self._enemy.can_flee else 0

    def purging(self, at: Position) -> int:
        purge = self._enemy.purge
        return self.winning(self._valuation.hurt(at, purge, in_battle=True)) if purge else 0

    def destroying(self, at: Position) -> int:
        if at.ready and isinstance(self._enemy, Encounter):
            recruit = self._model.recruit(at.kit)
            if recruit and recruit.activated == "destroy":
                return self.winning(at._replace(ready=False))
        return 0

    def winning(self, at: Position) -> int:
        if at.hull <= 0 or at.decades <= 0:
            return 0
        if at.kit not in self._spoils:
            self._spoils[at.kit] = self._model.after_beating(at.kit, self._enemy)
        return self._after(Position(*at[:-1], self._spoils[at.kit]))

    def _node(self, at: Position, misses: int) -> _Node:
        node = self._nodes.get((at, misses))
        if node is None:
            worth = None
            if at.hull <= 0 or at.decades <= 0:
                worth = 0
            elif misses in (self._enemy.wins_needed, self._enemy.leaves_after):
                worth = self._after(at)
            node = self._nodes[at, misses] = _Node(at, misses, [worth] * (self.full_health + 1))
        return node

    def _solve(self, node: _Node, health: int) -> int:
        worth = node.worths[health]
        if worth is None:
            self.steps += 1
            if not health:
                worth = self.winning(node.at)
            elif self.steps > self._most_steps:
                worth = self._estimate(node, health)
            else:
                worth = max(self._roll(node, health), node.way_out)
            node.worths[health] = worth
        return worth

    def _roll(self, node: _Node, health: int) -> int:
        total = faces = 0
        for count, dealt, after in node.rolls or self._expand(node):
            left = health - dealt if health > dealt else 0
            worth = after.worths[left]
            total += count * (self._solve(after, left) if worth is None else worth)
            faces += count
        return total // faces

    def _expand(self, node: _Node) -> list[tuple[int, int, _Node]]:
        at, model = node.at, self._model
        node.way_out = self._way_out(at)
        for blow, count in self._blows_at(node):
            after = model.aged(at, blow.years) if blow.years else at
            if blow.loses_tool:
                after = model.without_newest_tool(after)
            if blow.taken:
                after = self._valuation.hurt(after, blow.taken, in_battle=True)
            if blow.repairs and after.hull > 0:
                after = self._mended(after, blow.repairs)
            reached = (
                node if after is at and not blow.missed else self._node(after, node.misses + blow.missed)
            )
            # A roll that changes nothing is simply rolled again.
            if blow.dealt or reached is not node:
                node.rolls.append((count, blow.dealt, reached))
        return node.rolls

    def _way_out(self, at: Position) -> int:
        return max(self.fleeing(at), self.purging(at), self.destroying(at)) if self._ways_out else 0

    def _mended(self, at: Position, points: int) -> Position:
        ship = self._model.healed(at, "ship", points)
        return self._model.shield_mended(at, points) if ship == at and at.shield else ship

    def _blows_at(self, node: _Node) -> tuple[tuple[Blow, int], ...]:
        kit, misses = node.at.kit, node.misses
        blows = self._blows.get((kit, misses))
        if blows is None:
            tools, recruit = self._model.tools(kit), self._model.recruit(kit)
            bonus = sum(tool.bonus or 0 for tool in tools)
            bonuses = [(bonus + sum(artifact.bonus or 0 for artifact in self._model.artifacts(kit)), 1)]
            if recruit and recruit.bonus:
                bonuses.append((recruit.bonus, recruit.bonus_from or 1))
            drones = tuple(tool.repairs_from for tool in tools if tool.repairs_from)
            blows = self._blows[kit, misses] = _blows(self._enemy, tuple(bonuses), drones, misses)
        return blows

    def _estimate(self, node: _Node, health: int) -> int:
        blows = self._blows_at(node)
        dealt = sum(count * blow.dealt for blow, count in blows)
        taken = sum(count * (blow.taken - blow.repairs) for blow, count in blows) * health // dealt
        years = sum(count * blow.years for blow, count in blows) * health // dealt
        after = self._valuation.hurt(self._model.aged(node.at, years), taken, in_battle=True)
        return max(self.winning(after), self._way_out(node.at))
