"""The best way to play each kind of step, with its worth and a reason."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import fsum

from domain.games.solar import commands as c
from domain.games.solar import hubs, outposts, ships, tables
from domain.games.solar.bots.hints import NOTHING, Idea, best
from domain.games.solar.bots.manager.outlook import Outlook
from domain.games.solar.offer_types import TradeOffer
from domain.games.solar.pieces import PARTIES, JobId, Party, Worker
from domain.games.solar.trade_offers import trade_offers
from domain.games.solar.words import listing

_RAISES = {
    "ufss": "every funding token",
    "hensler": "every base",
    "military": "every military token, by half as much",
}
_NED_JOBS = ("hire_algorithm", "hire_lobbyist", "trade", "outpost")


class Actions(Outlook):
    def moves(self, only: str | None) -> Iterator[Idea]:
        for ship, here in self.own.ships.items():
            if only not in (None, ship):
                continue
            weight, zone, staying = (
                self.rules.ships[ship].presence,
                self.rules.locations[here].zone,
                self.berth(here),
            )
            crossing = {
                other: (self.shift(other, weight) + self.shift(zone, -weight)) * (1 - 0.8 * self.time)
                for other in self.rules.zones
                if other != zone
            }
            for to in ships.destinations(self.game, self.seat, ship):
                card, ore, berth = self.rules.locations[to], self.game.mines.get(to, 0) > 0, self.berth(to)
                if ore:
                    why = "has ore, which scores 2 points or pays for a base or a funding token"
                elif berth > 1:
                    why = "is a site where you can afford a base"
                else:
                    why = f"puts your ship's presence in zone {card.zone}, where it serves you best"
                worth = ore * self.ore + berth - staying + crossing.get(card.zone, 0)
                yield Idea(worth, c.Move(ship, to), f"{card.name} {why}.")

    def spread(self, most: int) -> tuple[float, tuple[int, ...]]:
        """Outposts one by one, each to the zone where it counts most."""
        worth, zones = 0.0, list[int]()
        for _ in range(most):
            gain, zone = max(
                (self.shift(zone, 1, already=zones.count(zone)), zone) for zone in self.rules.zones
            )
            worth += gain
            zones.append(zone)
        return worth, tuple(zones)

    def assigning(self, zones: tuple[int, ...]) -> str:
        where = listing(f"zone {zone}" for zone in dict.fromkeys(zones))
        return f"The most presence in a zone scores its HUB's value, and outposts help you most in {where}."

    @cached_property
    def outpost_card(self) -> Idea:
        return best(self._outpost_cards())

    def _outpost_cards(self) -> Iterator[Idea]:
        face, zones, number = outposts.face_of(self.game, "build"), self.rules.zones, min(2, self.own.reserve)
        reason = f"{face.text}: outposts in reserve can be assigned later, and credits pay for bases."
        yield Idea(self.outposts(face.builds) + face.credits * self.credit, c.Outpost("build"), reason)
        same = outposts.face_of(self.game, "assign").assigns == "same_zone"
        for chosen in [(zone,) * number for zone in zones] if same else combinations(zones, number):
            worth = fsum(self.shift(zone, chosen.count(zone)) for zone in dict.fromkeys(chosen))
            yield Idea(worth, c.Outpost("assign", chosen), self.assigning(chosen))
        if not outposts.face_of(self.game, "move").moves:
            reason = "This shifts a HUB worker in your favour, and then draws you one more worker."
            yield Idea(self.hub_move.worth + 0.9, c.Outpost("move"), reason)
            return
        for owner, other in enumerate(self.game.corporations):
            for zone in dict.fromkeys(other.outposts):
                number = min(2, other.outposts.count(zone))
                gains = [(self.shift(to, number, owner), to) for to in zones if to != zone]
                for gain, to in sorted(gains)[-1:]:
                    whose = (
                        "your outposts count for more"
                        if owner == self.seat
                        else "a rival's outposts hurt you less"
                    )
                    moves = (c.OutpostMove(owner, zone, to),) * number
                    reason = f"In zone {to}, {whose} than in zone {zone}."
                    yield Idea(
                        gain + self.shift(zone, -number, owner), c.Outpost("move", moves=moves), reason
                    )

    @cached_property
    def hub_move(self) -> Idea:
        worths = {hub: self.on_hub(hub) for hub in self.rules.hubs}
        to = max(worths, key=worths.__getitem__)
        return best(
            Idea(
                (worths[to] - worths[hub]) * (2 if worker == "algorithm" else 1),
                c.HubMove(hub, to, worker),
                f"{self._feeding(to)} On {self.rules.locations[hub].name} it does less for you.",
            )
            for hub, there in self.game.hubs.items()
            for worker in sorted(set(there))
            if hub != to
        )

    def _feeding(self, hub: str) -> str:
        card = self.rules.locations[hub]
        raises = _RAISES.get(card.hub or "", f"the lead in zone {card.zone}")
        return f"A worker on {card.name} raises the worth of {raises}."

    @cached_property
    def favourite(self) -> Party:
        return max(PARTIES, key=lambda party: (self.stake(party), party == self.likely_party))

    def removal(self, job: JobId, worker: Worker) -> Idea:
        weight, party, free = 2 if worker == "algorithm" else 1, None, False
        if job == "fund":
            if not hubs.can_fund(self.game, self.seat):
                return NOTHING
            free = hubs.funds_freely(self.game, self.seat)
            token = (self.values["ufss"] + 2 * self.time) * self.factor("funding") - self.ore * (not free)
            also = "You gain a funding token, which scores the value of the UFSS HUB."
        elif job == "peacekeeping":
            token = (self.values["military"] // 2 + self.time / 2) * self.factor("military")
            also = "You gain a military token, which scores half the value of the Military HUB."
        else:
            party = self.favourite
            cast = sum(len(self.game.corporations[rival].ballots) for rival in self.rivals)
            doubt = cast >= len(self.own.ballots) and (cast > 0 or party != self.likely_party)
            token = max(0.0, self.stake(party)) * (0.3 if doubt else 0.03)
            also = "That party's doubling would help you most."

        def worth(hub: str) -> float:
            bonus = self.rules.bonuses.get(self.game.bonuses.get(hub, ""))
            return weight * self.on_hub(hub, job) + (self.effect(bonus.effect, bonus.amount) if bonus else 0)

        hub = max(self.rules.hubs, key=worth)
        missed = weight * self.time * (2.2 if len(self.own.pool) <= self.own.allowance else 0.9)
        return Idea(
            token + worth(hub) - missed, c.RemoveWorker(hub, party, free=free), f"{self._feeding(hub)} {also}"
        )

    @cached_property
    def trade(self) -> Idea:
        return best(idea for offer in trade_offers(self.game, self.seat) for idea in self._deals(offer))

    def _deals(self, offer: TradeOffer) -> Iterator[Idea]:
        cash, own, example = (offer.credits or 0) * self.credit, self.own, offer.example
        match offer.card, offer.option:
            case "bank", "credit":
                yield Idea(cash + 0.01, example, "Credits pay for bases, and every two score a point.")
            case "bank", "loan" if own.credits < 2 and own.ore and self.time > 0.7 and not own.loans:
                yield Idea(
                    0.9, example, "A loan costs no interest, and you need credits now to build a base."
                )
            case "rio_astro", "buy":
                yield Idea(
                    cash + self.ore, example, "Ore scores 2 points, or pays for a base or a funding token."
                )
            case "rio_astro", "sell" if own.credits < 2 and own.ore > 1:
                yield Idea(
                    cash - self.ore + 1.2 * self.time,
                    example,
                    "You have ore to spare, and bases take credits.",
                )
            case "hensler", "build":
                slot = next(
                    each for each in ((3, 0, 2, 1) if own.credits < 4 else (0, 2, 3, 1)) if each in own.slots
                )
                for site in offer.sites:
                    card = self.rules.locations[site.location]
                    reason = (
                        f"A base on {card.name} scores {card.zone} plus the value of the Hensler HUB, adds 2 "
                        f"presence, and uncovers {tables.BASE_SLOTS[slot].text}."
                    )
                    yield Idea(self.base(site), c.Trade("hensler", "build", site.location, slot), reason)
            case "hensler", "buy" if not own.slots:
                yield Idea(cash + 3.5 * self.time, example, "Your board has no base left to build.")
            case "neds", "hire":
                for space in offer.spaces:
                    if space.job in _NED_JOBS:
                        worth = cash + 0.42 * self.rounds_left - 0.1 * _NED_JOBS.index(space.job)
                        reason = f"A NED on {tables.JOBS[space.job].name} saves a worker each time."
                        yield Idea(worth, c.Trade("neds", "hire", job=space.job, space=space.space), reason)
            case "white_star", "lease" if offer.ship:
                weight = self.rules.ships[offer.ship].presence
                gains = {zone: self.shift(zone, weight) for zone in self.rules.zones}
                for location in offer.locations:
                    card, ore = self.rules.locations[location], self.game.mines.get(location, 0) > 0
                    reason = f"Another ship adds presence in zone {card.zone}{', and lands on ore' * ore}."
                    command = c.Trade("white_star", "lease", location, ship=offer.ship)
                    yield Idea(cash + gains[card.zone] + ore * self.ore, command, reason)
            case "wotherbys", "take":
                for project in map(self.rules.projects.__getitem__, offer.projects):
                    worth = self.time if project.permanent else self.effect(project.effect, project.amount)
                    command = c.Trade("wotherbys", "take", project=project.id)
                    yield Idea(worth, command, f"{project.name} costs nothing. {project.text}")

    def job(self, job: JobId, ship: str | None, worker: Worker) -> float:
        """What taking a job is worth now. `worker` matters only to a job that removes it."""
        card = tables.JOBS[job]
        if card.removal:
            return self.removal(job, worker).worth
        worth = self.hire(card.hires) if card.hires else 0.0
        if card.action == "move":
            return worth + best(self.moves(ship)).worth
        if card.action == "assign":
            return worth + (self.spread(1)[0] + 0.4 * self.rounds_left if self.own.x_outposts else 0)
        if card.action is None:
            return worth if self.game.employment["algorithm"] else self.hub_move.worth
        return worth + (self.trade if card.action == "trade" else self.outpost_card).worth
