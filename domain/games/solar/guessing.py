"""Filling in what a view leaves out: other seats' ballots and influence cards."""

from typing import Final, get_args

from domain.chance import Chance
from domain.games.solar import sections
from domain.games.solar.content import SolarContent
from domain.games.solar.pieces import Party
from domain.games.solar.state import Solar
from domain.games.solar.view import SolarView, imagine

_STREAM: Final = "guess"


def guess(view: SolarView, content: SolarContent, chance: Chance) -> Solar:
    """A game that has this view. A bag needs no guess, since each draw from it is chance's."""
    game = imagine(view, content)
    known = {card for own in game.corporations for card in own.dealt}
    deck = chance.shuffled(_STREAM, (card for card in game.rules.influence if card not in known))
    is_dealt = sections.INFLUENCE in game.rules.sections and game.phase not in ("setup", "powers")
    for seat, own in enumerate(game.corporations):
        ballots = tuple(ballot or chance.pick(_STREAM, get_args(Party)) for ballot in own.ballots)
        game = game.with_corporation(seat, ballots=ballots)
        if is_dealt and not own.dealt:
            dealt, choosing = (deck.pop(), deck.pop()), game.phase == "influence" and seat in game.pending
            kept = dealt if own.power == "two_agendas" else () if choosing else dealt[:1]
            game = game.with_corporation(seat, dealt=dealt, influence=kept)
    return game
