"""Games in which a sound bot makes one gross mistake. The rules settle what counts as one, never the judge."""

from domain.chance import Chance
from domain.games.grid.administration import score
from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction
from domain.games.grid.fuel import FuelOrder
from domain.games.grid.storage import most_powered
from domain.table.founding import chance_seed_of
from tests.benchmarks.analysis.games import history_at, played_on
from turnbook.analysis import Piece, assemble, pieces_of, study

KINDS = ("an all-in bid", "no fuel", "no building in the last round")
# What makes each a blunder: dollars above the price, districts left dark, and districts that would have scored.
LEAST_OVERBID = 20
LEAST_DARK = 3
LEAST_UNBUILT = 2


def _blunder(kind, position, last_round):
    """What to play in place of this position's move, if it is one for this kind of blunder."""
    before, after, seat = position.before.table.state, position.table.state, position.entry.seat
    money = before.companies[seat].money
    match kind, position.entry.command:
        case "an all-in bid", Bid(amount) if money >= amount + LEAST_OVERBID:
            return Bid(money)
        case "an all-in bid", OpenAuction(plant, bid) if money >= bid + LEAST_OVERBID and after.auction:
            return None if before.rules.variant.fast_bid else OpenAuction(plant, money)
        case "no fuel", BuyFuel():
            plants, owned = before.plants_of(seat), len(before.companies[seat].cities)
            fed, unfed = (most_powered(plants, game.companies[seat].fuel, owned) for game in (after, before))
            return BuyFuel(FuelOrder()) if fed - unfed >= max(LEAST_DARK, fed / 2) else None
        case "no building in the last round", Build() if before.round == last_round:
            return Build(()) if score(after, seat) - score(before, seat) >= LEAST_UNBUILT else None
    return None


def planted(kind, end, bots):
    """The history of that game with one move replaced, and the move's version. None if none suits."""
    last_round = end.table.state.round
    moves = [each for each in end.line() if each.table.decision and bots[each.entry.seat] != "rookie"]
    chance = Chance(bytes.fromhex(chance_seed_of(end.table.setup.seed)))
    for position in chance.shuffled("blunder", moves):
        if blunder := _blunder(kind, position, last_round):
            spoilt = played_on(position.before.play(position.entry.seat, blunder), bots)
            if kind != KINDS[2] or spoilt.table.state.round == last_round:
                return history_at(spoilt), position.entry.version
    return None


def analysis_of_seats(history, seats):
    """Only these seats' moments. Each decision is judged alone, so a whole analysis has the same ones."""
    judged = [version for piece in pieces_of(history) for version in piece.judged]
    own = tuple(version for version in judged if history.entry(version).seat in seats)
    return assemble(history, [study(history, Piece((), own))])


def rank_of(history, version):
    """The move's place among its seat's moments, from 1. None if it is not among them."""
    moments = analysis_of_seats(history, [history.entry(version).seat]).moments
    versions = [moment.version for moment in sorted(moments, key=lambda moment: -moment.loss)]
    return versions.index(version) + 1 if version in versions else None
