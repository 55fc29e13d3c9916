"""What things are worth to one seat, in points of lead at the end of the game."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import fsum
from typing import Final

from domain.games.solar import election, hubs, sections, tables
from domain.games.solar.bots.director.forecast import RATES, Forecast, Path, clamp
from domain.games.solar.bots.director.timing import PATIENCE, Timing
from domain.games.solar.pieces import Government, Profession
from domain.games.solar.state import Solar

# More than any gain, so that it alone decides whether to end the game.
DECISIVE: Final = 10_000.0
_CARD_COUNTS: Final[Mapping[Path, str]] = {"ufss": "funding", "military": "military", "hensler": "bases"}
# Ore beyond this many is worth only its 2 points.
_MOST_USEFUL_ORE: Final = 10


class Prices:
    def __init__(self, game: Solar, seat: int) -> None:
        self.game, self.seat, self.rules, self.own = game, seat, game.rules, game.corporations[seat]
        self.timing = Timing(game, seat)
        self.rounds = self.timing.rounds_left
        self.forecast = Forecast(game, seat, self.rounds)
        self.pool = Counter(self.own.pool)
        self.spare_workers = self.pool.total() - self.own.allowance
        self.tokens = {path: self._token(path) for path in RATES}
        self.on_hub = {hub: self._on_hub(hub) for hub in self.rules.hubs}
        self.best_hub = max(0.0, *self.on_hub.values())
        self.fund = self.tokens["ufss"] + self.best_hub if game.funding_tokens else 0.0
        # One worker's round of work.
        self.shift = 0.5 + 0.29 * self.best_hub + 0.05 * max(self.fund, 2 * self.tokens["military"])

    def card_points(self, counts: str) -> float:
        """What our influence cards pay for one more of something."""
        cards = (self.rules.influence[card] for card in self.own.influence)
        return fsum(card.points / card.per for card in cards if card.counts == counts)

    def _token(self, path: Path) -> float:
        scores = self.forecast.each_scores(path) * self.forecast.multiplier(path)
        return scores + self.card_points(_CARD_COUNTS[path])

    def _on_hub(self, hub: str) -> float:
        """One more Worker Value there."""
        card, forecast = self.rules.locations[hub], self.forecast
        if card.hub == "zone" or card.hub is None:
            return self._share(card.zone, {}) * (1 + forecast.odds.get("rebellion", 0))
        return forecast.edge(card.hub) * RATES[card.hub] * forecast.multiplier(card.hub)

    # Zones.

    def _share(self, zone: int, changes: Mapping[int, int]) -> float:
        """From 1 if we are sure to lead a zone, to -1 if the rival who matters is."""
        standing = [each[zone] + changes.get(seat, 0) for seat, each in enumerate(self.forecast.presence)]
        ours, rival = standing[self.seat], max(self.forecast.rivals, key=standing.__getitem__)
        gap = ours - standing[rival]
        lead = gap / (abs(gap) + 0.2 + 0.5 * min(self.rounds, 6))
        return lead if lead > 0 else lead * (0.5 + 0.5 * self.forecast.threat[rival])

    def presence(self, zone: int, more: int, whose: int | None = None, already: int = 0) -> float:
        """A change in someone's presence (ours by default), on top of one that is `already` counted."""
        seat = self.seat if whose is None else whose
        prize = self.forecast.prizes[zone][0] + 0.1 + 0.15 * self.rounds
        worth = prize * (self._share(zone, {seat: already + more}) - self._share(zone, {seat: already}))
        if seat == self.seat and more > 0 and not self.forecast.presence[seat][zone] + already:
            worth += self.card_points("zones")
        return worth * (1 + self.forecast.odds.get("rebellion", 0))

    # The election.

    @cached_property
    def ballot(self) -> tuple[float, Government]:
        """The best vote, and its worth."""
        margins = self.forecast.margins
        liked = sorted(margins, key=lambda government: -margins[government])[:2]
        worth, choice = max(((self.forecast.vote_worth(each), each) for each in liked), key=lambda v: v[0])
        return max(worth, 0.0), choice

    # Ore and credits.

    def _in_time(self, rank: int, chances: float) -> float:
        """How likely the `rank`th of a stock is to be used, with so many chances left. A glut is worth less."""
        return clamp(chances - rank + 1) / (0.9 + 0.1 * rank)

    @cached_property
    def _ore_gains(self) -> list[float]:
        """For each stock of ore from 0 up, what it will earn beyond its own points."""
        game, own = self.game, self.own
        workers = self.pool["engineer"] + self.pool["algorithm"]
        chances = (
            0.75 * self.rounds + (1 if self.funds_this_round else 0) - hubs.funds_freely(game, self.seat)
        )
        hires = min(game.employment["engineer"] + game.employment["algorithm"], max(0.0, self.rounds - 1))
        chances = min(chances, game.funding_tokens, workers + 0.7 * hires)
        base = 0.6 * self.tokens["hensler"]
        gains = [0.0]
        for rank in range(1, _MOST_USEFUL_ORE + 1):
            funding = self.fund * (0.7 if rank <= workers else 0.6) * self._in_time(rank, chances)
            building = base * self._in_time(rank, min(len(own.slots), 0.5 * self.rounds))
            gains.append(gains[-1] + max(0.0, max(funding, building) - 0.5 * tables.ORE_POINTS))
        return gains

    @cached_property
    def funds_this_round(self) -> bool:
        waiting = self.seat in self.game.pending and not {"engineer", "algorithm"}.isdisjoint(self.own.track)
        return (
            waiting
            or bool(self.own.workers_on("fund", None))
            or any(s.job == "fund" for s in self.game.steps)
        )

    def _wealth(self, ore: int, credits: int) -> float:
        gains = self._ore_gains
        held = gains[min(ore, _MOST_USEFUL_ORE)]
        # Credits buy ore, but each purchase takes a trade, and time.
        most = min(ore + min(credits / tables.ORE_PRICE, self.game.rio_ore), _MOST_USEFUL_ORE - 0.01)
        bought = gains[int(most)] + (most % 1) * (gains[int(most) + 1] - gains[int(most)]) - held
        points = ore * (tables.ORE_POINTS + self._ore_card) + credits / 2
        return points + held + max(0.0, bought) * 0.7 * clamp(0.2 + self.rounds / 2.5)

    @cached_property
    def _ore_card(self) -> float:
        return self.card_points("ore")

    @cached_property
    def _wealth_now(self) -> float:
        return self._wealth(self.own.ore, self.own.credits)

    def gain(self, ore: int = 0, credits: int = 0) -> float:
        """A change in our ore and credits."""
        credits = min(self.own.credits + credits, tables.MOST_CREDITS)
        return self._wealth(self.own.ore + ore, credits) - self._wealth_now

    # Workers.

    def worker(self, kind: Profession, more: int) -> float:
        """Sending a worker to a HUB in a later round. `more` is 1 for a new hire, and 0 for one that we have."""
        pool, chances = self.pool, 0.8 * self.rounds
        if kind == "algorithm":
            rank = pool["algorithm"] + more
            as_another = max(self._as_engineer(rank + pool["engineer"]), 0.7 * self.best_hub)
            labour = 0.1 * self.shift * min(self.rounds, 6)
            return (as_another + 0.55 * self.best_hub) * clamp(2 * chances - rank + 1) * clamp(
                chances
            ) + labour
        if kind == "engineer":
            return self._as_engineer(pool["engineer"] + pool["algorithm"] + more)
        if kind == "lobbyist":
            return 0.85 * (self.ballot[0] + self.best_hub) * self._in_time(pool[kind] + more, chances)
        rank = pool["general"] + pool["pilot"] + more
        return 0.75 * (self.tokens["military"] + self.best_hub) * self._in_time(rank, chances)

    def _as_engineer(self, rank: int) -> float:
        chances = min(0.8 * self.rounds, self.forecast.ore_to_come, self.game.funding_tokens)
        # Fund can be taken once a round. The more ore there is, the more a round without an engineer loses.
        plenty = clamp(self.forecast.ore_to_come / (0.8 * self.rounds + 0.1))
        ore = self.own.ore + hubs.funds_freely(self.game, self.seat)
        share = 0.3 + 0.35 * plenty if rank <= ore else 0.12 + 0.2 * plenty
        return self.fund * share * self._in_time(rank, chances)

    def hire(self, kind: Profession) -> float:
        """A new worker, leaving out `workforce`."""
        if not self.game.employment[kind]:
            return 0.0
        worth = self.worker(kind, 1) + (self.card_points("algorithms") if kind == "algorithm" else 0)
        if kind in tables.UNIONS and sections.TRADE_UNIONS in self.rules.sections:
            # Each hire brings its union nearer to casting its votes.
            fewest = self.game.employment[election.strongest_unions(self.game)[0]]
            if self.game.employment[kind] - fewest <= 2:
                worth += self.ballot[0] * (0.3 if tables.UNIONS[kind] == self.ballot[1] else -0.15)
        return worth + (self._ending() if self.timing.hires_last(kind) else 0)

    def workforce(self, more: int) -> float:
        """A change in the size of the pool. One smaller than the allowance leaves the track short."""
        low, high = sorted((self.spare_workers, self.spare_workers + more))
        steps = (
            1.0 - 0.2 * (spare + 1) if spare < 0 else 0.35 - 0.15 * min(spare, 3)
            for spare in range(low, high)
        )
        return fsum(steps) * 0.6 * self.shift * min(self.rounds, 3) * (1 if more > 0 else -1)

    # Outposts.

    def _ending(self) -> float:
        return DECISIVE if self.timing.ending_suits else -DECISIVE

    def building(self, outposts: int) -> float:
        """Outposts for the reserve. They also bring the end nearer, which is good only for a sure leader."""
        own, round_ = self.own, self.game.round
        if not (outposts := min(outposts, own.niven)):
            return 0.0
        if self.timing.builds_last(outposts):
            return self._ending()
        useful = clamp(3 - own.reserve, 0, outposts) * 0.4 * clamp(self.rounds)
        if self.game.ending:
            return useful
        if round_ > 8 and self.timing.ending_suits:
            return useful + outposts * self.shift * 0.35 * (round_ - 8)
        if round_ >= PATIENCE:
            # Get ready to end the game as soon as that suits us.
            return useful + outposts * self.shift * 0.5
        # Keep enough to go on using the Build card for its credits.
        return useful - outposts * self.shift * (0.05 if own.niven > 7 else 0.3)
