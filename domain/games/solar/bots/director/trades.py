"""The best transaction in the trade row, and the worth of each job."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from math import fsum
from typing import Final

from domain.evolving import evolve
from domain.games.solar import commands as c
from domain.games.solar import hubs, tables
from domain.games.solar.bots.director.forecast import clamp
from domain.games.solar.bots.director.steps import Steps, about
from domain.games.solar.bots.hints import Idea, best
from domain.games.solar.components import Project
from domain.games.solar.offer_types import TradeOffer
from domain.games.solar.pieces import JobId, Space, profession_of
from domain.games.solar.trade_offers import trade_offers

# In what share of rounds a NED on each space would save a worker. Spaces for the scarcer workers rank higher.
_NED_USE: Final[Mapping[tuple[JobId, int], float]] = {
    ("hire_general", 0): 0.75,
    ("hire_general", 1): 0.55,
    ("trade", 0): 0.7,
    ("trade", 1): 0.45,
    ("hire_lobbyist", 0): 0.6,
    ("hire_lobbyist", 1): 0.5,
    ("hire_engineer", 0): 0.45,
    ("hire_engineer", 1): 0.5,
    ("hire_engineer", 2): 0.35,
}
REMOVALS: Final[tuple[JobId, ...]] = ("fund", "vote", "peacekeeping")


class Trades(Steps):
    @cached_property
    def trades(self) -> list[Idea]:
        """The best of each kind of transaction, best first."""
        ideas = (best(self._deals(offer)) for offer in trade_offers(self.game, self.seat))
        return sorted(ideas, key=lambda idea: -idea.worth)

    def _deals(self, offer: TradeOffer) -> Iterator[Idea]:
        example, credits = offer.example, offer.credits or 0
        match offer.card, offer.option:
            case "bank", "credit":
                yield Idea(self.gain(credits=credits), example, self.credit_use)
            case "bank", "draw":
                reason = "The worker may well fill a job that you can still take this round."
                yield Idea(self.gain(credits=credits) + self._draw(), example, reason)
            case "bank", "loan":
                reason = f"Each credit costs at most a point at the end. {self.credit_use}"
                for token in offer.tokens:
                    yield Idea(self.gain(credits=token) - token, evolve(example, token=token), reason)
            case "rio_astro", "buy":
                yield Idea(
                    self.gain(1, credits), example, f"It is worth more than its price: {self.ore_use}."
                )
            case "rio_astro", "sell":
                yield Idea(self.gain(-1, credits), example, "The credits are worth more to you than the ore.")
            case "hensler", "build":
                yield from self._bases(offer)
            case "hensler", "buy" if not self.own.slots and self.rounds > 1:
                worth = self.gain(credits=credits) + 0.3 * self.tokens["hensler"]
                yield Idea(worth, example, "Your board has no base left to build.")
            case "neds", "hire":
                for space in offer.spaces:
                    command = evolve(example, job=space.job, space=space.space)
                    yield Idea(
                        self.gain(credits=credits) + self._ned(space), command, self._ned_reason(space)
                    )
            case "neds", "move":
                for move in offer.moves:
                    to = max(move.to, key=self._ned)
                    worth = self.gain(credits=credits) + self._ned(to) - self._ned(move.from_)
                    yield Idea(worth, evolve(example, from_=move.from_, to=to), self._ned_reason(to))
            case "white_star", "lease":
                yield self._lease(offer)
            case "white_star", "sell" if offer.ship:
                card, here = self.rules.ships[offer.ship], self.own.ships[offer.ship]
                worth = self.gain(credits=credits) + self.presence(
                    self.rules.locations[here].zone, -card.presence
                )
                worth -= (
                    self.berth(here, card.range)
                    + self.card_points("ships")
                    + 0.4 * self.gain(credits=credits)
                )
                if not self.own.workers_on("move", offer.ship):
                    yield Idea(worth, example, "The credits are worth more to you than the ship.")
            case "wotherbys", "take":
                for project in map(self.rules.projects.__getitem__, offer.projects):
                    reason = f"It costs nothing, and helps you most. {project.text}"
                    yield Idea(self.project(project), evolve(example, project=project.id), reason)

    def _bases(self, offer: TradeOffer) -> Iterator[Idea]:
        bonuses = {
            slot: self.effect(tables.BASE_SLOTS[slot].effect, tables.BASE_SLOTS[slot].amount)
            for slot in offer.slots
        }
        slot = max(bonuses, key=bonuses.__getitem__)
        for site in offer.sites:
            points = self.tokens["hensler"] + self.rules.locations[site.location].zone
            reason = f"It should score {about(points)}, and adds {tables.BASE_PRESENCE} presence."
            yield Idea(
                self.base(site) + bonuses[slot], c.Trade("hensler", "build", site.location, slot), reason
            )

    def _draw(self) -> float:
        """An extra worker, for a removal job that is still empty."""
        own = self.own
        jobs = [job for job in REMOVALS if Space(job) not in own.board]
        if not hubs.can_fund(self.game, self.seat):
            jobs = [job for job in jobs if job != "fund"]
        bag, worths = Counter(own.bag or own.leave), []
        for worker, number in bag.items():
            uses = [
                self.removal(job, profession_of(worker)).worth for job in jobs if tables.fits(worker, job, 0)
            ]
            worths.append(number * max([0.0, *(use + self.workforce(-1) for use in uses)]))
        return fsum(worths) / bag.total()

    def _ned(self, space: Space) -> float:
        hires = tables.JOBS[space.job].hires
        rounds = self.rounds
        if hires and hires != "general":
            rounds = min(rounds, 2 * self.game.employment[hires] / self.rules.seats)
        return _NED_USE.get((space.job, space.space), 0.2) * rounds * self.shift

    def _ned_reason(self, space: Space) -> str:
        return f"It saves you a worker each time that you take {tables.JOBS[space.job].name}."

    def _lease(self, offer: TradeOffer) -> Idea:
        card = self.rules.ships[offer.ship or ""]
        gains = {zone: self.presence(zone, card.presence) for zone in self.rules.zones}
        richest = max(offer.locations, key=lambda each: gains[self.rules.locations[each].zone])
        worths = {
            location: gains[self.rules.locations[location].zone]
            + self.berth(location, card.range) / len(self.own.ships) / 2
            + self.gain(min(1, self.game.mines.get(location, 0)), -card.price)
            for location in offer.locations
            if location == richest or self.game.mines.get(location)
        }
        location = max(worths, key=worths.__getitem__)
        resale = -0.3 * self.gain(credits=-card.price) * clamp(self.rounds - 1)
        reason = f"It adds presence in zone {self.rules.locations[location].zone}."
        if self.game.mines.get(location):
            reason = f"It lands on ore, and {self.ore_use}."
        return Idea(
            worths[location] + resale + self.card_points("ships"),
            evolve(offer.example, location=location),
            reason,
        )

    def project(self, project: Project) -> float:
        match project.effect:
            case "bank_credit":
                rivalled = any(each.effect == "credits" for each in self.rules.projects.values())
                return self.gain(credits=project.amount) * self.rounds * (0.05 if rivalled else 0.5)
            case "range":
                return 0.05 * self.mined_ore * min(self.rounds, sum(self.game.mines.values()))
            case "remote_building":
                return 0.05 * self.tokens["hensler"] * min(self.rounds, len(self.own.slots))
            case "hub_move":
                return self.hub_move.worth
        return self.effect(project.effect, project.amount)

    def action(self, job: JobId, ship: str | None, again: bool = False) -> float:
        """A job's action or hiring bonus. `again` if another job of the round has the same one."""
        match tables.JOBS[job].action:
            case "move":
                return self.move(ship).worth * (0.6 if again else 1)
            case "trade":
                first, *others = (idea.worth for idea in self.trades)
                return max(self.gain(credits=1), 0.6 * first, *others) if again else first
            case "outpost":
                return max(0.0, self.outpost_cards[1 if again else 0].worth)
            case "assign":
                return (
                    self.spread(1).worth + 1.1 * self.shift * min(self.rounds, 4 + self.own.x_outposts)
                    if self.own.x_outposts
                    else 0.0
                )
        return 0.0 if self.game.employment["algorithm"] else self.hub_move.worth

    def job(self, job: JobId, ship: str | None, again: bool = False) -> float:
        """A job that removes no worker, leaving out `workforce`."""
        hires = tables.JOBS[job].hires
        return self.action(job, ship, again) + (self.hire(hires) if hires else 0.0)

    def growth(self, job: JobId) -> int:
        """How many spare workers a job adds. An X outpost raises the allowance, and so takes one away."""
        card = tables.JOBS[job]
        if card.removal:
            return -1
        hired = card.hires is not None and self.game.employment[card.hires] > 0
        return hired - (job == "hire_lobbyist" and self.own.x_outposts > 0)

    def brings_ore(self, job: JobId, ship: str | None) -> bool:
        match tables.JOBS[job].action:
            case "move":
                command = self.move(ship).command
                return isinstance(command, c.Move) and self.game.mines.get(command.to, 0) > 0
            case "trade":
                return self.own.credits >= tables.ORE_PRICE and self.game.rio_ore > 0
        return False
