"""Who will win the election, as far as one seat can tell."""

from collections.abc import Mapping, Sequence
from typing import Final

from domain.evolving import frozen
from domain.games.solar import election, sections, tables
from domain.games.solar.pieces import PARTIES, Government
from domain.games.solar.state import Solar

Votes = Mapping[Government, float]

# How likely a rival is to vote for the party that suits it best, rather than for its second choice.
_LOYALTY: Final = 0.75


def governments(game: Solar) -> tuple[Government, ...]:
    return (*PARTIES, "rebellion") if sections.REBELLION in game.rules.sections else PARTIES


@frozen
class Bloc:
    """A rival's secret ballots, cast and still to come."""

    ballots: float
    choices: Sequence[Government]
    """What suits that rival, best first."""


class Poll:
    """The likely counts, each with its chance. In each, a rival gives all of its ballots to one party."""

    def __init__(self, game: Solar, seat: int, blocs: Sequence[Bloc], rounds: float) -> None:
        self._in_power, self._doubt = game.party, 0.15 + 0.25 * rounds
        known = dict.fromkeys(governments(game), 0.0)
        for ballot in (*game.corporations[seat].ballots, *game.open_votes):
            if ballot is not None:
                known["rebellion" if ballot == "spoiled" else ballot] += 1
        for union in election.strongest_unions(game):
            known[tables.UNIONS[union]] += tables.UNION_VOTES / (1 + 0.15 * rounds)
        self._counts = [(1.0, known)]
        for bloc in blocs:
            if bloc.ballots:
                self._counts = [
                    (chance * share, {**votes, party: votes[party] + bloc.ballots})
                    for chance, votes in self._counts
                    for party, share in zip(bloc.choices, (_LOYALTY, 1 - _LOYALTY), strict=False)
                ]

    def odds(self, ours: Votes) -> dict[Government, float]:
        """Each government's chance, if we add those votes."""
        odds = dict.fromkeys(self._counts[0][1], 0.0)
        for chance, count in self._counts:
            votes = {party: number + ours.get(party, 0) for party, number in count.items()}
            _, second, first = sorted([votes[party] for party in PARTIES])
            # A tie keeps the party in power, even if it is not among the tied.
            votes[self._in_power] = (first if first == second else votes[self._in_power]) + 0.5
            if "rebellion" in votes:
                votes["rebellion"] -= 0.4
            most, weights, total = max(votes.values()), [], 0.0
            for number in votes.values():
                gap = (most - number) / self._doubt
                weights.append(1 / ((1 + gap * gap) * (1 + gap * gap)))
                total += weights[-1]
            for party, weight in zip(votes, weights, strict=True):
                odds[party] += chance * weight / total
        return odds
