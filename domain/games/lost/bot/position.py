"""The few facts of a game that `navigator` plans with, and how cards change them."""

from collections import Counter
from typing import NamedTuple

from domain.games.lost import effects as fx
from domain.games.lost.bot.judgement import unseen
from domain.games.lost.cards import Artifact, Enemy, Overlord, Printed, Recruit, SituationCard, Tool
from domain.games.lost.commands import Target
from domain.games.lost.state import Game, without
from domain.games.lost.tables import AGE_STEP, JETTISON_YEARS


class Kit(NamedTuple):
    """What seldom changes during a battle."""

    recruit: str | None
    tools: tuple[str, ...]
    artifacts: tuple[str, ...]
    homelinks: tuple[str, ...]
    # The recruits that lie face down, and those in the graveyard.
    spare: tuple[str, ...]
    fallen: tuple[str, ...]
    # What can still turn up: the health of enemies that guard nothing, and the number of harmful situations.
    foes: int
    hazards: int


class Position(NamedTuple):
    # Both count down to the skull.
    hull: int
    decades: int
    shield: int
    # The recruit's health, and whether its activated ability is unspent.
    health: int
    ready: bool
    kit: Kit


def strength(card: Printed) -> int:
    return (card.health or 2 * (card.wins_needed or 0)) if isinstance(card, Enemy) else 0


def is_hazard(card: Printed) -> bool:
    harmful = fx.Damage | fx.Age | fx.LoseTool | fx.ShuffleGraveyard
    return isinstance(card, SituationCard) and any(
        isinstance(effect, harmful) for effect in (*card.effects, *card.win, *card.lose)
    )


class Model:
    """One game's content, as changes to a position. Nothing here chooses or rolls."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.full_hull = game.content.ship.skull - game.content.ship.start
        self.full_decades = (game.content.pilot.skull - game.content.pilot.start) // AGE_STEP
        self.face_down = unseen(game)
        artifacts = (card for card in game.content.cards if isinstance(card, Artifact))
        self._artifacts = {artifact.colour: artifact for artifact in artifacts}

    def now(self) -> Position:
        game, recruit = self.game, self.game.recruit
        in_play = self.face_down + Counter(game.resolving)
        cards = [game.cards[card] for card in in_play.elements()]
        kit = Kit(
            recruit=recruit.card if recruit else None,
            tools=tuple(tool.card for tool in game.tools),
            artifacts=game.artifacts,
            homelinks=game.homelinks,
            spare=tuple(card.id for card in cards if isinstance(card, Recruit)),
            fallen=tuple(card for card in game.graveyard if isinstance(game.cards[card], Recruit)),
            foes=sum(strength(card) for card in cards if not self.prize(card, game.artifacts)),
            hazards=sum(map(is_hazard, cards)),
        )
        health, ready = (recruit.health, not recruit.activated) if recruit else (0, False)
        return Position(game.hull, game.years_left // AGE_STEP, game.shield, health, ready, kit)

    def prize(self, card: Printed, held: tuple[str, ...]) -> Artifact | None:
        """The artifact that beating this card would win."""
        artifact = self._artifacts[card.colour] if isinstance(card, Overlord) else None
        return artifact if artifact and artifact.id not in held else None

    def recruit(self, kit: Kit) -> Recruit | None:
        return self.game.card(kit.recruit, Recruit) if kit.recruit else None

    def tools(self, kit: Kit) -> list[Tool]:
        return [self.game.card(tool, Tool) for tool in kit.tools]

    def artifacts(self, kit: Kit) -> list[Artifact]:
        return [self.game.card(artifact, Artifact) for artifact in kit.artifacts]

    def healed(self, at: Position, target: Target, amount: int) -> Position:
        if target == "ship":
            return Position(min(self.full_hull, at.hull + amount), *at[1:])
        if target == "pilot":
            return at._replace(decades=min(self.full_decades, at.decades + amount // AGE_STEP))
        recruit = self.recruit(at.kit)
        return at._replace(health=min(recruit.health, at.health + amount)) if recruit else at

    def healings(self, at: Position, healing: fx.Healing) -> list[Position]:
        amounts: dict[Target, int | None] = {
            "ship": healing.ship,
            "pilot": healing.pilot,
            "recruit": healing.recruit,
        }
        return [self.healed(at, target, amount) for target, amount in amounts.items() if amount]

    def shield_mended(self, at: Position, amount: int) -> Position:
        most = sum(tool.health or 0 for tool in self.tools(at.kit))
        return at._replace(shield=min(most, at.shield + amount))

    def repaired_by_recruit(self, at: Position) -> Position:
        """After the activated repair, if there is one to use."""
        recruit = self.recruit(at.kit)
        if recruit and recruit.repair and at.ready:
            return self.healed(at, "ship", recruit.repair)._replace(ready=False)
        return at

    def struck(self, at: Position, ship: int, shield: int, recruit: int) -> Position:
        """After damage that is shared in this way. A repair is kept for the last moment."""
        dies = 0 < at.health <= recruit
        if dies or ship >= at.hull:
            at = self.repaired_by_recruit(at)
        kit = at.kit
        if dies and kit.recruit:
            kit = kit._replace(recruit=None, fallen=(*kit.fallen, kit.recruit))
        if 0 < at.shield <= shield:
            kit = kit._replace(tools=tuple(tool.id for tool in self.tools(kit) if not tool.health))
        ready = at.ready and not dies
        return Position(at.hull - ship, at.decades, at.shield - shield, at.health - recruit, ready, kit)

    def aged(self, at: Position, years: int) -> Position:
        return Position(at.hull, at.decades - years // AGE_STEP, *at[2:])

    def without_tool(self, at: Position, tool: str) -> Position:
        return self.shield_mended(at._replace(kit=at.kit._replace(tools=without(at.kit.tools, tool))), 0)

    def without_newest_tool(self, at: Position) -> Position:
        return self.shield_mended(at._replace(kit=at.kit._replace(tools=at.kit.tools[:-1])), 0)

    def with_tool(self, at: Position, tool: Tool) -> Position:
        kit = at.kit._replace(tools=(*at.kit.tools, tool.id))
        return at._replace(shield=at.shield + (tool.health or 0), kit=kit)

    def with_recruit(self, at: Position, recruit: Recruit) -> Position:
        spare, fallen = at.kit.spare, at.kit.fallen
        if recruit.id in spare:
            spare = without(spare, recruit.id)
        elif recruit.id in fallen:
            fallen = without(fallen, recruit.id)
        if at.kit.recruit:
            fallen = (*fallen, at.kit.recruit)
            at = self.aged(self.repaired_by_recruit(at), JETTISON_YEARS)
        kit = at.kit._replace(recruit=recruit.id, spare=spare, fallen=fallen)
        return at._replace(health=recruit.health, ready=True, kit=kit)

    def after_beating(self, kit: Kit, enemy: Enemy) -> Kit:
        returns = strength(enemy) if enemy.pile == "lost" else 0
        artifact = self.prize(enemy, kit.artifacts)
        if artifact is None:
            return kit._replace(foes=kit.foes - strength(enemy) + returns)
        banished = [self.game.cards[card] for card in self.face_down.elements() if card in artifact.banishes]
        return kit._replace(
            artifacts=(*kit.artifacts, artifact.id),
            foes=kit.foes + returns - sum(map(strength, banished)),
            hazards=kit.hazards - sum(map(is_hazard, banished)),
        )

    def graveyard_returned(self, at: Position) -> Position:
        kit, cards = at.kit, [self.game.cards[card] for card in self.game.graveyard]
        kit = kit._replace(
            spare=kit.spare + kit.fallen,
            fallen=(),
            foes=kit.foes + sum(map(strength, cards)),
            hazards=kit.hazards + sum(map(is_hazard, cards)),
        )
        return at._replace(kit=kit)
