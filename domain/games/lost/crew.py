"""The recruit and the tools: coming aboard and leaving."""

from typing import Literal

from domain.evolving import evolve, frozen
from domain.games.lost.cards import Recruit, Tool
from domain.games.lost.state import Aboard, Fitted, Game, LostEvent, LostTurn

ToolFate = Literal["swapped", "used", "destroyed", "taken"]


@frozen
class RecruitBoarded(LostEvent):
    tag = "recruit_boarded"
    card: str
    health: int

    def apply(self, game: Game) -> Game:
        return evolve(game, recruit=Aboard(self.card, self.health, False), resolving=game.resolving[:-1])


@frozen
class RecruitLost(LostEvent):
    """The recruit goes to the graveyard."""

    tag = "recruit_lost"
    card: str
    reason: Literal["killed", "jettisoned"]

    def apply(self, game: Game) -> Game:
        return evolve(game, recruit=None, graveyard=(*game.graveyard, self.card))


@frozen
class RecruitActivated(LostEvent):
    tag = "recruit_activated"
    card: str
    destroys: str | None
    """The enemy, if that is the ability."""

    def apply(self, game: Game) -> Game:
        assert game.recruit is not None
        battle = evolve(game.fight, finished_by="recruit") if self.destroys else game.battle
        return evolve(game, recruit=evolve(game.recruit, activated=True), battle=battle)


@frozen
class ToolFitted(LostEvent):
    tag = "tool_fitted"
    card: str
    health: int | None

    def apply(self, game: Game) -> Game:
        return evolve(
            game, tools=(*game.tools, Fitted(self.card, self.health)), resolving=game.resolving[:-1]
        )


@frozen
class ToolLost(LostEvent):
    """A tool goes to the lost stack."""

    tag = "tool_lost"
    card: str
    position: int
    """Among the tools, oldest first."""
    reason: ToolFate

    def apply(self, game: Game) -> Game:
        tools = game.tools[: self.position] + game.tools[self.position + 1 :]
        return evolve(game, tools=tools, lost=(*game.lost, self.card))


@frozen
class ShieldRepaired(LostEvent):
    tag = "shield_repaired"
    cause: str
    card: str
    position: int
    amount: int

    def apply(self, game: Game) -> Game:
        tools = list(game.tools)
        tools[self.position] = Fitted(self.card, (tools[self.position].health or 0) + self.amount)
        return evolve(game, tools=tuple(tools))


def board(turn: LostTurn, card: str) -> None:
    turn.emit(RecruitBoarded(card, turn.state.card(card, Recruit).health))


def fit(turn: LostTurn, card: str) -> None:
    turn.emit(ToolFitted(card, turn.state.card(card, Tool).health))


def give_up(turn: LostTurn, card: str, reason: ToolFate) -> None:
    turn.emit(ToolLost(card, [tool.card for tool in turn.state.tools].index(card), reason))


def lose_newest_tool(turn: LostTurn) -> None:
    if tools := turn.state.tools:
        turn.emit(ToolLost(tools[-1].card, len(tools) - 1, "taken"))


def clear_destroyed(turn: LostTurn) -> None:
    for position, tool in reversed(list(enumerate(turn.state.tools))):
        if tool.health == 0:
            turn.emit(ToolLost(tool.card, position, "destroyed"))
    if (recruit := turn.state.recruit) and recruit.health == 0:
        turn.emit(RecruitLost(recruit.card, "killed"))


def damaged_shield(game: Game) -> int | None:
    """The position of the oldest shield that is below its printed health."""
    pairs = enumerate(zip(game.tools, game.tool_cards, strict=True))
    return next((position for position, (tool, card) in pairs if tool.health != card.health), None)
