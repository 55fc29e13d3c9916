"""What a command is sure to do: it is played on an imagined game, up to the first card or die."""

from domain.chance import Chance
from domain.evolving import frozen
from domain.games.lost import flow
from domain.games.lost.dice import Odds
from domain.games.lost.offer_types import EngageOffer, PhaseShiftOffer, ResolveOffer, RollOffer
from domain.games.lost.offers import offers
from domain.games.lost.state import Ending, Game, LostTurn
from domain.ruleset import Command, Event


@frozen
class LostPreview:
    """The table once the command has done all that is certain."""

    age: int
    damage: int
    shield: int
    """The health left on all shields."""
    recruit_health: int | None
    ending: Ending | None
    """Set if the command is sure to end the game."""
    reveals: bool
    """Whether it goes on to a flip, roll, shuffle, search or look, after which an undo is not safe."""
    odds: Odds | None
    """Of the roll that it makes or leads to."""


class _Uncertain(Exception):
    pass


class _CertainTurn(LostTurn):
    def emit(self, event: Event) -> None:
        if event.reveals:
            raise _Uncertain
        super().emit(event)


def preview(game: Game, command: Command) -> LostPreview:
    turn, reveals = _CertainTurn(game, Chance(b"")), False
    try:
        flow.play(turn, command)
    except _Uncertain:
        reveals = True
    offered, after = next(each for each in offers(game) if each.tag == command.tag), turn.state
    odds = (
        offered.odds
        if isinstance(offered, ResolveOffer | EngageOffer | PhaseShiftOffer | RollOffer)
        else None
    )
    health = after.recruit.health if after.recruit else None
    return LostPreview(after.age, after.damage, after.shield, health, after.ending, reveals, odds)
