"""What things are worth to one seat, in points, as far as it can tell."""

from collections import Counter
from decimal import Context, Decimal
from functools import cached_property, lru_cache
from math import fsum

from domain.games.solar import bases, scoring, tables
from domain.games.solar.bases import Site
from domain.games.solar.pieces import PARTIES, Party, Profession
from domain.games.solar.state import Solar

_HIRES: dict[Profession, float] = {
    "algorithm": 4.6,
    "engineer": 2.8,
    "pilot": 1.8,
    "general": 1.4,
    "lobbyist": 1.0,
}
# How much a point to the best-placed rival hurts, against one of our own.
_ENVY = 0.7


@lru_cache(maxsize=4096)
def _tanh(x: float) -> float:
    # `math.tanh` depends on the platform's C library, and `decimal` rounds the same everywhere.
    power = float(Context(prec=20).exp(Decimal(2 * x)))
    return (power - 1) / (power + 1)


class Outlook:
    def __init__(self, game: Solar, seat: int) -> None:
        self.game, self.seat, self.rules, self.own = game, seat, game.rules, game.corporations[seat]
        self.rivals = [each for each in range(game.rules.seats) if each != seat]
        self.presence = [scoring.presence(game, each) for each in range(game.rules.seats)]
        self.values = {kind: game.hub_value(kind) for kind in ("hensler", "ufss", "military")}
        self._prizes = {zone: scoring.prizes(game, zone)[0] for zone in game.rules.zones}
        pace = (
            (own.niven, (tables.NIVEN_OUTPOSTS - own.niven + 2) / (game.round + 2))
            for own in game.corporations
        )
        self.rounds_left = 0.0 if game.ending else min(10.0, *(left / rate for left, rate in pace))
        # From 1 with five rounds or more to go, down to 0 in the last.
        self.time = min(self.rounds_left, 5) / 5
        self.credit = 0.5 + (0.35 * self.time if self.own.credits < 4 else 0)
        self.ore = tables.ORE_POINTS + (1.0 if self.own.ore < 3 else 0.3) * self.time

    @cached_property
    def likely_party(self) -> Party:
        ours = Counter(party for party in PARTIES for ballot in self.own.ballots if ballot == party)
        return ours.most_common(1)[0][0] if ours else self.game.party

    def factor(self, points: str) -> float:
        """How much the election is expected to multiply that kind of points."""
        return 1.75 if tables.PARTY_CARDS[self.likely_party].doubles == points else 1.1

    def stake(self, party: Party) -> float:
        """What that party's win would add to our lead."""
        sheets, doubled = self._sheets, tables.PARTY_CARDS[party].doubles
        cards = (self.rules.influence[card] for card in self.own.influence)
        promised = sum(card.points for card in cards if card.government == party)
        points: list[int] = [getattr(sheet, doubled) for sheet in sheets]
        return points[self.seat] + promised - max(points[rival] for rival in self.rivals)

    @cached_property
    def _sheets(self) -> tuple[object, ...]:
        return scoring.scores(self.game, None, ())

    def _hold(self, zone: int, seat: int, changes: dict[int, int]) -> float:
        """The chance that a seat leads a zone at the end."""
        standing = [each[zone] + changes.get(number, 0) for number, each in enumerate(self.presence)]
        ours = standing.pop(seat)
        return 0.5 + 0.5 * _tanh((ours - max(standing) + 0.4) / (0.6 + 3 * self.time)) if ours > 0 else 0.0

    def shift(self, zone: int, presence: int, seat: int | None = None, already: int = 0) -> float:
        """The worth of a change in someone's presence (ours, by default), after `already` of the same."""
        whose, prize = self.seat if seat is None else seat, self._prizes[zone] + 0.3 + 1.5 * self.time
        after, before = ({whose: already + presence}, {whose: already})
        return 1.4 * prize * (self._hold(zone, self.seat, after) - self._hold(zone, self.seat, before))

    def on_hub(self, hub: str, earning: str | None = None) -> float:
        """The worth of one more Worker Value there, counting a token that we are `earning` now."""
        card, own = self.rules.locations[hub], self.own
        if card.hub == "zone":
            held = [self._hold(card.zone, seat, {}) for seat in range(self.rules.seats)]
        elif card.hub == "hensler":
            held = [len(each.bases) * self.factor("bases") for each in self.game.corporations]
            held[self.seat] += 0.8 * self.time
        elif card.hub == "ufss":
            held = [each.funding * self.factor("funding") for each in self.game.corporations]
            coming = (earning == "fund") + min(own.ore + 1, 3) * self.time * 0.7
            held[self.seat] += coming * self.factor("funding")
        else:
            held = [each.military * self.factor("military") / 2 for each in self.game.corporations]
            held[self.seat] += ((earning == "peacekeeping") + self.time) * self.factor("military") / 2
        return held[self.seat] - _ENVY * max(held[rival] for rival in self.rivals)

    def base(self, site: Site) -> float:
        zone = self.rules.locations[site.location].zone
        points = (self.values["hensler"] + zone + self.time) * self.factor("bases")
        bonus = 1.5 + self.shift(zone, tables.BASE_PRESENCE)
        return points + bonus - site.credits * self.credit - site.ore * self.ore

    def berth(self, location: str) -> float:
        """The worth of having a ship there, for the ore near it and the base that it could build."""
        site, own = bases.site_at(self.game, self.seat, location), self.own
        ready = site and own.slots and site.ore <= own.ore and site.credits <= own.credits
        distances = self.rules.distances(location)
        near = any(ore and 0 < distances.get(mine, 99) <= 3 for mine, ore in self.game.mines.items())
        return (0.55 * max(0.0, self.base(site)) if site and ready else 0.0) + near * self.time

    def hire(self, worker: Profession) -> float:
        glut = max(0, len(self.own.pool) - self.own.allowance - 2)
        return _HIRES[worker] * self.time / (1 + 0.3 * glut) if self.game.employment[worker] else 0.0

    def outposts(self, number: int) -> float:
        """In reserve. Long games put a premium on them, since building the last is what ends one."""
        idle = self.own.reserve
        useful = fsum(
            0.75 * self.time if idle + each < 3 else 0.1 for each in range(min(number, self.own.niven))
        )
        return useful + number * 0.35 * max(0, self.game.round - 9)

    def effect(self, effect: str, amount: int) -> float:
        """A rough figure for a bonus that is still some way off."""
        rough = {"credits": self.credit * amount, "ore": self.ore * amount, "build": self.outposts(amount)}
        return rough.get(effect, 0.6 * min(amount, self.own.reserve) if effect == "assign" else 1.2)
