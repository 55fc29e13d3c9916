"""What a decision cost. The move and its alternatives meet the same imagined decks and rivals, so luck cancels."""

from functools import cache
from math import fsum, sqrt
from typing import Final

from domain.capabilities import Mistake
from domain.games.grid.bots import lessons
from domain.games.grid.bots.alternatives import Choice, alternatives, choice_of
from domain.games.grid.bots.brain import think
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.features import features
from domain.games.grid.bots.judgement import finishes_of, network, shares
from domain.games.grid.bots.lessons import Sequel
from domain.games.grid.bots.mind import RIVALS, Mind
from domain.games.grid.bots.position import OVER
from domain.games.grid.bots.resuming import playout_from
from domain.games.grid.bots.traits import Traits, characters
from domain.games.grid.commands import Bid, BuyFuel, PlaceConsortium
from domain.games.grid.content import GridContent
from domain.games.grid.state import Grid
from domain.games.grid.view import GridView
from domain.ruleset import Command, Situation

# With this few rounds left a trial plays to the count. Before that it stops after the next round.
_ENDGAME: Final = 1.6
_LONGEST_ENDGAME: Final = 5
# The share of a seat's prospects that is for winning. The rest is for its lead over each rival, so that a seat that
# can hardly win still has better and worse moves.
_FOR_WINNING: Final = 1 / 3
# A lead of this many districts earns 85% of what a lead can.
_WIDE_LEAD: Final = 4.0
# The heats that choose one alternative: the trials so far, and how many alternatives go on.
_HEATS: Final = ((2, 3), (4, 2), (8, 1))
# The numbers of trials after which the final may be settled.
_FINAL: Final = (6, 12, 20, 32)
_NEGLIGIBLE: Final = 0.005


def series(game: Grid, command: Command) -> str | None:
    """A seat's last raise in an auction is its highest, and its last purchase of a round settles its fuel."""
    if isinstance(command, Bid) and game.auction:
        return f"raises {game.round}/{game.auction.plant}"
    return f"fuel {game.round}" if isinstance(command, BuyFuel) else None


def judge(situation: Situation[GridView, GridContent], command: Command) -> Mistake | None:
    if isinstance(command, PlaceConsortium):
        return None
    seed = situation.chance.below("judge", 2**31)
    mind = Mind(_instinct(), situation.view, situation.content, situation.seat, seed)
    if (played := choice_of(mind, command)) is None:
        return None
    others = alternatives(mind, situation.offers, played, think(_instinct(), situation).command)
    if (better := _challenger(mind, played, others)) is None:
        return None
    # The winner of the heats was partly lucky in them, so its lead is measured on new trials.
    ours: list[Sequel] = []
    theirs: list[Sequel] = []
    for trials in _FINAL:
        while len(ours) < trials:
            seed = mind.dice.fork()
            ours.append(_trial(mind, played, seed))
            theirs.append(_trial(mind, better, seed))
        lead, error = _lead(theirs, ours)
        if lead + error / 2 < _NEGLIGIBLE or (trials > _FINAL[0] and error < max(lead / 6, _NEGLIGIBLE / 2)):
            break
    if lead < max(_NEGLIGIBLE, 2 * error):
        return None
    return Mistake(round(1000 * lead), better.command, lessons.lesson(mind, played, ours, better, theirs))


@cache
def _instinct() -> Traits:
    """Mastermind without its own search."""
    mastermind = characters()["mastermind"]
    return Traits(mastermind.curves, routes=mastermind.routes // 4)


def _challenger(mind: Mind, played: Choice, others: list[Choice]) -> Choice | None:
    """The alternative that does best against the move played, if any looks better."""
    ours: list[Sequel] = []
    running: list[tuple[Choice, list[Sequel]]] = [(choice, []) for choice in others]
    for trials, places in _HEATS:
        while running and len(ours) < trials:
            seed = mind.dice.fork()
            ours.append(_trial(mind, played, seed))
            for choice, theirs in running:
                theirs.append(_trial(mind, choice, seed))
        # Until the last heat, an alternative gets the benefit of the doubt.
        doubt = 0 if places == 1 else 1
        leads = [(_lead(theirs, ours), choice, theirs) for choice, theirs in running]
        leads.sort(key=lambda each: -each[0][0])
        running = [
            (choice, theirs) for (lead, error), choice, theirs in leads if lead + doubt * error > _NEGLIGIBLE
        ][:places]
    return running[0][0] if running else None


def _lead(first: list[Sequel], second: list[Sequel]) -> tuple[float, float]:
    """The mean by which the first's prospects are higher, and its standard error."""
    gaps = [one.prospects - other.prospects for one, other in zip(first, second, strict=True)]
    mean = fsum(gaps) / len(gaps)
    return mean, sqrt(fsum((gap - mean) * (gap - mean) for gap in gaps) / (len(gaps) - 1) / len(gaps))


def _trial(mind: Mind, choice: Choice, seed: int) -> Sequel:
    seat, dice = mind.seat, Dice(seed)
    cast = [characters()[RIVALS[dice.below(len(RIVALS))]] for _ in mind.position.order]
    cast[seat] = mind.traits
    playout = playout_from(mind, cast, dice)
    playout.most_rounds = min(playout.most_rounds, _LONGEST_ENDGAME)
    choice.play(playout)
    position = playout.play() if mind.outlook.left <= _ENDGAME else playout.play(2)
    finishes = finishes_of(position)
    if position.phase == OVER:
        strengths = [powered + money / (money + 60) for powered, money, _ in finishes]
        wins = (finishes[seat] == max(finishes)) / finishes.count(max(finishes))
    else:
        # The network's strengths are on about the same scale as districts at the count.
        strengths = [network().strength(row) for row in features(position, playout.outlook)]
        wins = shares(strengths)[seat]
    leads = [strengths[seat] - strength for other, strength in enumerate(strengths) if other != seat]
    ahead = fsum(lead / sqrt(lead * lead + _WIDE_LEAD * _WIDE_LEAD) for lead in leads) / len(leads)
    return Sequel(
        prospects=_FOR_WINNING * wins + (1 - _FOR_WINNING) * (1 + ahead) / 2,
        over=position.phase == OVER,
        wins=wins,
        powered=finishes[seat][0],
        districts=position.districts[seat],
        capacity=position.fleets[seat].capacity,
        money=position.money[seat],
    )
