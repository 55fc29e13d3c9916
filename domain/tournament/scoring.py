"""Points, tie-breaks and standings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

from domain.evolving import frozen
from domain.ruleset import Placing
from domain.shapes import PlayerName
from domain.tournament.events import Departure, Pairing, TournamentGameEnded
from domain.tournament.tournament import Round, Tournament

# It divides evenly among the places, shared ones too, of any table of up to seven.
WIN: Final = 120
TIEBREAKS: Final = ("buchholz", "sonneborn_berger", "wins", "score")


@frozen
class Scored:
    """One entrant's result in one game."""

    place: int | None
    """None in an abandoned game."""
    score: int
    points: int


@frozen
class TournamentStanding:
    rank: int
    """From 1. Entrants who are equal in points and in every tie-break share one."""
    entrant: int
    name: PlayerName
    player: str | None
    bot: str | None
    points: int
    """120 for a first place or a bye, falling evenly to 0 for a last place."""
    tiebreak: tuple[int, ...]
    """In the order of the tournament's `tiebreaks`; more is better."""
    games: int
    byes: int
    left: Departure | None
    """Why they are no longer being seated."""


def scores_of(round: Round) -> dict[int, Scored]:
    """By entrant, for the games that count so far. A solo game is ranked against the round's others, once all end."""
    ended = [(table, round.results[table.game]) for table in round.tables if table.game in round.results]
    if any(len(table.entrants) > 1 for table in round.tables):
        return {entrant: scored for game in ended for entrant, scored in _ranked([game], False).items()}
    return {} if round.uncounted else _ranked(ended, True)


def _ranked(games: Sequence[tuple[Pairing, TournamentGameEnded]], solo: bool) -> dict[int, Scored]:
    placings = {
        table.entrants[placing.seat]: placing
        for table, ended in games
        for placing in (ended.outcome.ranking if ended.outcome else ())
    }
    scoreless = {entrant for _, ended in games for entrant in (*ended.absent, *ended.forfeited)}
    order_of = _solo_order if solo else _table_order
    keys = {entrant: order_of(placing, entrant in scoreless) for entrant, placing in placings.items()}
    order, sharing = sorted(keys.values()), Counter(keys.values())
    scores = {entrant: Scored(None, 0, 0) for table, _ in games for entrant in table.entrants}
    for entrant, key in keys.items():
        place = 1 + bisect_left(order, key)
        points = 0 if entrant in scoreless else points_for(place, sharing[key], len(order))
        scores[entrant] = Scored(place, placings[entrant].score, points)
    return scores


def _table_order(placing: Placing, scoreless: bool) -> tuple[int, ...]:
    """An entrant who scores nothing may not have resigned, as a bot cannot. Nobody who played on is behind them."""
    return scoreless or placing.resigned, placing.place


def _solo_order(placing: Placing, scoreless: bool) -> tuple[int, ...]:
    if scoreless or placing.resigned:
        return (1,)
    return (0, not placing.won, -placing.score, *(-each for each in placing.tiebreak))


def points_for(place: int, sharing: int, among: int) -> int:
    """Those who share a place get the mean of the places that they cover, rounded down."""
    return WIN * (2 * (among - place) - (sharing - 1)) // (2 * (among - 1)) if among > 1 else WIN


def standings_of(tournament: Tournament) -> tuple[TournamentStanding, ...]:
    """Everyone who is taking part or has done so, best first."""
    rounds = [(round, scores_of(round)) for round in tournament.rounds if round.stage != "paired"]
    byes = Counter(entrant for round, _ in rounds for entrant in round.byes)
    games = Counter(entrant for _, scores in rounds for entrant in scores)
    points = Counter({entrant: WIN * count for entrant, count in byes.items()})
    for _, scores in rounds:
        points.update({entrant: scored.points for entrant, scored in scores.items()})
    tiebreaks = _tiebreaks(rounds, points)
    seated = {entrant for round, _ in rounds for table in round.tables for entrant in table.entrants}
    shown = {*tournament.active, *seated, *byes}
    keys = {each: (-points[each], *(-figures[each] for figures in tiebreaks)) for each in shown}
    order = sorted(keys.values())
    return tuple(
        TournamentStanding(
            rank=1 + bisect_left(order, keys[each]),
            entrant=each,
            name=tournament.entrants[each].name,
            player=tournament.entrants[each].player,
            bot=tournament.entrants[each].bot,
            points=points[each],
            tiebreak=tuple(figures[each] for figures in tiebreaks),
            games=games[each],
            byes=byes[each],
            left=tournament.left.get(each),
        )
        for each in sorted(shown, key=lambda each: (keys[each], each))
    )


def _tiebreaks(
    rounds: Sequence[tuple[Round, Mapping[int, Scored]]], points: Mapping[int, int]
) -> list[Counter[int]]:
    """The figures that `TIEBREAKS` names. Each game adds a mean over its opponents, so table sizes compare."""
    buchholz, sonneborn_berger, wins, score = figures = [Counter[int]() for _ in TIEBREAKS]
    for round, scores in rounds:
        for table in round.tables:
            places = {
                each: place for each in table.entrants if each in scores and (place := scores[each].place)
            }
            for entrant, place in places.items():
                wins[entrant] += place == 1 and scores[entrant].points > 0
                score[entrant] += scores[entrant].score
                if others := [each for each in places if each != entrant]:
                    halves = sum(
                        points[each] * ((place <= places[each]) + (place < places[each])) for each in others
                    )
                    buchholz[entrant] += sum(points[each] for each in others) // len(others)
                    sonneborn_berger[entrant] += halves // (2 * len(others))
    return figures
