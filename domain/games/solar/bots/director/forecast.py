"""The final scores that one seat expects, after some more rounds."""

from collections.abc import Mapping
from functools import cached_property
from math import fsum
from typing import Final, Literal

from domain.evolving import frozen
from domain.games.solar import hubs, scoring, sections, tables
from domain.games.solar.bots.director.election import Bloc, Poll, governments
from domain.games.solar.pieces import Government, is_permanent
from domain.games.solar.state import Solar

# A way to score, named after the HUB that gives it its value.
Path = Literal["ufss", "military", "hensler"]
Amounts = dict[Path, float]

DOUBLED_BY: Final[Mapping[Path, Government]] = {
    "ufss": "united_federalists",
    "military": "workers_union",
    "hensler": "brave_new_dawn",
}
# What one Worker Value on the path's HUB adds to each token or base.
RATES: Final[Mapping[Path, float]] = {"ufss": 1.0, "military": 0.5, "hensler": 1.0}
_OUR_VOTES_A_ROUND: Final = 0.4


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


@frozen
class Plan:
    """The path whose HUB gets our workers, and what we end with if it does."""

    path: Path
    held: Amounts
    values: Amounts


class Forecast:
    def __init__(self, game: Solar, seat: int, rounds: float) -> None:
        """`rounds` are those still to come after this one."""
        self.game, self.seat, self.rounds, self.own = game, seat, rounds, game.corporations[seat]
        seats = range(game.rules.seats)
        self.rivals = [each for each in seats if each != seat]
        self.presence = [scoring.presence(game, each) for each in seats]
        self.prizes = {zone: scoring.prizes(game, zone) for zone in game.rules.zones}
        self.held = [self._at_its_pace(each) for each in seats]
        self.values: Amounts = {path: float(game.hub_value(path)) for path in RATES}
        self._add_rivals_workers()
        plan = max(map(self._plan, RATES), key=self._promise)
        self.path, self.held[seat], self.values = plan.path, plan.held, plan.values
        self.totals = self._totals()
        # The nearer a rival is to winning, the more its points count against ours.
        size = {rival: 10 + max(0.0, *(row[rival] for row in self.totals.values())) for rival in self.rivals}
        whole = fsum(each * each for each in size.values())
        self.threat = {rival: each * each / whole for rival, each in size.items()}
        self.margins = {
            government: row[seat] - fsum(row[rival] * share for rival, share in self.threat.items())
            for government, row in self.totals.items()
        }
        self.poll = Poll(game, seat, [self._bloc(rival) for rival in self.rivals], rounds)

    def _at_its_pace(self, seat: int) -> Amounts:
        """A seat's tokens and bases at the end, if it goes on as it has so far."""
        own, rounds = self.game.corporations[seat], self.rounds
        ahead = rounds / (self.game.round + 2)
        # A token takes both an ore and an engineer, so the scarcer of the two sets the pace.
        ready = min(own.ore, own.pool.count("engineer") + own.pool.count("algorithm") / 2 + 0.3)
        funding = min((own.funding + ready + 0.4) * ahead * 0.7 + ready * 0.6, 0.8 * rounds)
        return {
            "ufss": own.funding + min(funding, self.game.funding_tokens / 2),
            "military": own.military + (own.military + 0.5) * ahead,
            "hensler": len(own.bases) + min((len(own.bases) + 0.2) * ahead, len(own.slots)),
        }

    def _add_rivals_workers(self) -> None:
        """Each rival sends most of its workers to the HUB that favours it."""
        for rival in self.rivals:
            own = self.game.corporations[rival]
            sent = (own.funding + own.military + len(own.ballots) + 2) * self.rounds / (self.game.round + 2)
            others = self.held[:rival] + self.held[rival + 1 :]
            edges = {
                path: rate * (self.held[rival][path] - 0.6 * max(each[path] for each in others))
                for path, rate in RATES.items()
            }
            self.values[max(edges, key=edges.__getitem__)] += 0.7 * sent

    @cached_property
    def ore_to_come(self) -> float:
        """What we hold, and what we can expect to mine and buy."""
        game, own, rules = self.game, self.own, self.game.rules
        easy_credits = bool(game.loans) or sections.WOTHERBYS in rules.sections
        mined = min(1.2 * sum(game.mines.values()) / rules.seats, 0.6 * self.rounds)
        bought = min(own.credits / 3, self.rounds) + self.rounds * (0.5 if easy_credits else 0.25)
        return own.ore + hubs.funds_freely(game, self.seat) + mined + bought

    def _plan(self, path: Path) -> Plan:
        game, own, rounds = self.game, self.own, self.rounds
        hired = sum(not is_permanent(worker) for worker in own.pool)
        for_hire = sum(game.employment.values()) / game.rules.seats
        removals = clamp(min(1.3 * rounds - 0.5 * own.x_outposts, for_hire) + 0.6 * hired, 0, 2.4 * rounds)
        engineers = fsum(
            own.pool.count(kind) + game.employment[kind] / 2 for kind in ("engineer", "algorithm")
        )
        ore = self.ore_to_come
        bases = min(len(own.slots), ore, 0.25 * rounds) if path == "hensler" else 0
        funding = min(ore - bases, 0.7 * rounds, engineers, 0.6 * game.funding_tokens)
        held: Amounts = {
            "ufss": own.funding + funding * (1 if path == "ufss" else 0.6),
            "military": own.military + min(0.75 * rounds, removals * (0.55 if path == "military" else 0.3)),
            "hensler": len(own.bases) + bases,
        }
        return Plan(path, held, {**self.values, path: self.values[path] + 1.1 * removals})

    def _promise(self, plan: Plan) -> float:
        """Our lead under a plan, with a fair chance that the election goes its way."""
        leads = []
        for path, rate in RATES.items():
            edge = plan.held[path] - max(self.held[rival][path] for rival in self.rivals)
            leads.append(edge * rate * plan.values[path] * (1.6 if path == plan.path else 1.15))
        return fsum(leads)

    def _totals(self) -> dict[Government, list[float]]:
        """Each seat's final score under each government."""
        game = self.game
        zones = [
            scoring.places([each[zone] for each in self.presence], *prizes)
            for zone, prizes in self.prizes.items()
        ]
        totals: dict[Government, list[float]] = {government: [] for government in governments(game)}
        for seat, own in enumerate(game.corporations):
            held, credits = self.held[seat], scoring.credits_left(own)
            sites = sum(game.rules.locations[each].zone for each in own.bases)
            presence = sum(points[seat] for points in zones)
            doubled: dict[Government, float] = {
                "united_federalists": held["ufss"] * self.values["ufss"],
                "workers_union": held["military"] * self.each_scores("military"),
                "brave_new_dawn": held["hensler"] * self.values["hensler"] + sites,
                "rebellion": presence + max(credits, 0) / 2,
            }
            plain = fsum(doubled.values()) + own.ore * tables.ORE_POINTS + min(credits, 0)
            plain += tables.PRESTIGE_POINTS if own.power == "prestige" else 0
            if game.rules.influence and not own.influence:
                plain += 8 if own.power == "two_agendas" else 4
            cards = [game.rules.influence[card] for card in own.influence]
            plain += sum(scoring.card_points(game, seat, card, None) for card in cards if not card.government)
            for government, row in totals.items():
                promised = sum(card.points // card.per for card in cards if card.government == government)
                row.append(plain + doubled[government] + promised)
        return totals

    def each_scores(self, path: Path) -> float:
        """What one token or base will score, before the election and a base's zone."""
        value = self.values[path] * RATES[path]
        return value if self.rounds else value // 1

    def _bloc(self, rival: int) -> Bloc:
        own = self.game.corporations[rival]
        # Its ballots cannot be seen, so assume that it backs what gains it the most on the others.
        gains = {
            government: row[rival] - max(row[:rival] + row[rival + 1 :]) - (government == "rebellion")
            for government, row in self.totals.items()
        }
        cast = len(own.ballots)
        to_come = (cast + 0.3) * self.rounds / (self.game.round + 1) + (own.power == "extra_vote")
        if not self.rounds and ("vote", None) in own.full_jobs:
            to_come += 1
        return Bloc(cast + to_come, sorted(gains, key=lambda government: -gains[government]))

    @cached_property
    def _our_votes(self) -> dict[Government, float]:
        favourite = max(self.margins, key=self.margins.__getitem__)
        extra = self.own.power == "extra_vote" and self.game.phase != "last_call" and favourite != "rebellion"
        return {favourite: _OUR_VOTES_A_ROUND * self.rounds + extra}

    @cached_property
    def odds(self) -> dict[Government, float]:
        return self.poll.odds(self._our_votes)

    def multiplier(self, path: Path) -> float:
        return 1 + self.odds[DOUBLED_BY[path]]

    def vote_worth(self, government: Government) -> float:
        """What one more vote for it adds to our expected lead."""
        after = self.poll.odds({**self._our_votes, government: self._our_votes.get(government, 0) + 1})
        return fsum((after[each] - self.odds[each]) * margin for each, margin in self.margins.items())

    def edge(self, path: Path) -> float:
        """How many more of the path's tokens or bases we will hold than our rivals."""
        theirs = fsum(self.held[rival][path] * share for rival, share in self.threat.items())
        return self.held[self.seat][path] - theirs

    def chance_of_winning(self, by: float = 0.0) -> float:
        """The chance of beating every rival by more than so many points."""
        return fsum(
            self.odds[government]
            for government, row in self.totals.items()
            if row[self.seat] > by + max(row[rival] for rival in self.rivals)
        )
