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
from domain.games.grid.bots.position import BIDDING, BUILD, OVER, Position
from domain.games.grid.bots.resuming import playout_from
from domain.games.grid.bots.traits import Traits, characters
from domain.games.grid.commands import Bid, BuyFuel, PlaceConsortium
from domain.games.grid.content import GridContent
from domain.games.grid.state import Grid
from domain.games.grid.view import GridView
from domain.ruleset import Command, Situation

# With this few rounds left a trial plays to the count. Before that it stops after the next round.
_ENDGAME: Final = 1.0
_LONGEST_ENDGAME: Final = 5
# The share of a seat's prospects that is for winning. The rest is for its lead over each rival, so that a seat that
# can hardly win still has better and worse moves, and a close race does not turn every slip into a blunder.
_FOR_WINNING: Final = 0.05
# Up to about this many districts, each one of a lead counts as much as the last.
_WIDE_LEAD: Final = 10.0
# Real players find cheaper cities than imagined ones, or waste money. So each trial moves a company's money by up to
# this many dollars, and a rival's by this share too. Without it a move could win every trial by the same dollar.
_LEEWAY: Final = 5
_RIVALS_LEEWAY: Final = 0.2
# The heats that choose one alternative: the trials so far, and how many alternatives go on.
_HEATS: Final = ((3, 3), (6, 2), (10, 1))
# The numbers of trials after which the final may be settled.
_FINAL: Final = (6, 16, 24, 40, 64)
_NEGLIGIBLE: Final = 0.004
# Imagined games are not real ones. A lead of this size is as likely to be their quirk as a true gain: so much for each
# round left, and more for a choice of plant.
_DOUBT_A_ROUND: Final = 0.006
_DOUBT_OF_PLANTS: Final = 0.05
# Where instinct would have played the same move, real games bear out about this share of the lead.
_KEPT_AGAINST_INSTINCT: Final = 0.5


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
    advised = think(_instinct(), situation).command
    others = alternatives(mind, situation.offers, played, advised)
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
        if lead + error / 2 < _NEGLIGIBLE or (trials > _FINAL[0] and error < max(lead / 5, _NEGLIGIBLE)):
            break
    if lead < max(_NEGLIGIBLE, 2 * error):
        return None
    instinct = choice_of(mind, advised)
    instinctive = instinct is not None and instinct.effect == played.effect
    if not (loss := round(1000 * _believed(mind, lead, instinctive))):
        return None
    return Mistake(loss, better.command, lessons.lesson(mind, played, ours, better, theirs))


def _believed(mind: Mind, lead: float, instinctive: bool) -> float:
    """The part of an imagined lead that a real game would keep."""
    doubt = _DOUBT_A_ROUND * mind.outlook.left + (_DOUBT_OF_PLANTS if mind.position.phase == BIDDING else 0)
    trust = lead * lead / (lead * lead + doubt * doubt)
    return lead * trust * (_KEPT_AGAINST_INSTINCT if instinctive else 1)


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
    leeway = _leeway(mind, dice)
    choice.play(playout)
    _vary_money(playout.position, leeway)
    position = playout.play() if mind.outlook.left <= _ENDGAME else playout.play(2)
    finishes = finishes_of(position)
    if position.phase == OVER:
        strengths = [powered + money / (money + 60) for powered, money, _ in finishes]
        wins = (finishes[seat] == max(finishes)) / finishes.count(max(finishes))
    else:
        # The network's strengths are on about the same scale as districts at the count.
        strengths = [network().strength(row) for row in features(position, playout.outlook)]
        wins = shares(strengths)[seat]
    return Sequel(
        prospects=prospects_of(seat, wins, strengths),
        over=position.phase == OVER,
        wins=wins,
        powered=finishes[seat][0],
        rivals_powered=sum(finish[0] for other, finish in enumerate(finishes) if other != seat),
        districts=position.districts[seat],
        capacity=position.fleets[seat].capacity,
        money=position.money[seat],
    )


def prospects_of(seat: int, wins: float, strengths: list[float]) -> float:
    """From 0 to 1. `strengths` are by seat, in districts."""
    leads = [strengths[seat] - strength for other, strength in enumerate(strengths) if other != seat]
    ahead = fsum(lead / sqrt(lead * lead + _WIDE_LEAD * _WIDE_LEAD) for lead in leads) / len(leads)
    return _FOR_WINNING * wins + (1 - _FOR_WINNING) * (1 + ahead) / 2


def _leeway(mind: Mind, dice: Dice) -> list[int]:
    return [
        round(dice.spread() * (_LEEWAY + (0 if seat == mind.seat else _RIVALS_LEEWAY * money)))
        for seat, money in enumerate(mind.position.money)
    ]


def _vary_money(position: Position, leeway: list[int]) -> None:
    for seat, change in enumerate(leeway):
        # Whoever has built may have made the last move of its game, and then its money is exact.
        if position.phase != BUILD or seat not in position.done:
            position.money[seat] = max(0, position.money[seat] + change)
