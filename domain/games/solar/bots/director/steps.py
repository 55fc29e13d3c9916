"""The best way to play each kind of step but a trade, with its worth and a reason."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import fsum

from domain.games.solar import bases, hubs, outposts, ships, tables
from domain.games.solar import commands as c
from domain.games.solar.bots.director.forecast import Path
from domain.games.solar.bots.director.prices import DECISIVE, Prices
from domain.games.solar.bots.hints import NOTHING, Idea, best
from domain.games.solar.gains import yield_of
from domain.games.solar.pieces import JobId, Profession
from domain.games.solar.words import count, party_name

ENDS_AHEAD = "This ends the game while you are ahead."


def about(points: float) -> str:
    return f"about {count(round(points), 'point')}"


class Steps(Prices):
    # Ships.

    @cached_property
    def mined_ore(self) -> float:
        # Ore that we mine is also ore that no rival gets.
        return 1.2 * self.gain(ore=1)

    @cached_property
    def ore_use(self) -> str:
        if self.gain(ore=1) < 2 * tables.ORE_POINTS:
            return f"ore scores {tables.ORE_POINTS} points"
        if self.tokens["hensler"] > self.fund:
            return f"ore pays for a base, which should score {about(self.tokens['hensler'])}"
        return f"ore pays for a funding token, which should score {about(self.tokens['ufss'])}"

    @cached_property
    def credit_use(self) -> str:
        if self.gain(ore=1) < 2 * tables.ORE_POINTS:
            return "Every 2 credits score a point."
        return f"Credits buy ore, and {self.ore_use}."

    def base(self, site: bases.Site) -> float:
        """A base there, less its price, and without its slot's bonus."""
        zone = self.rules.locations[site.location].zone
        points = self.tokens["hensler"] + zone * self.forecast.multiplier("hensler")
        return points + self.presence(zone, tables.BASE_PRESENCE) + self.gain(-site.ore, -site.credits)

    def _site(self, location: str) -> float:
        own, site = self.own, bases.site_at(self.game, self.seat, location)
        if not (site and own.slots and site.ore <= own.ore and site.credits <= own.credits):
            return 0.0
        return max(0.0, self.base(site) + self.shift) * (0.5 if self.rounds else 0.1)

    def _next_ore(self, location: str, reach: int) -> float:
        """Having a ship there, for the ore that it could fly to next."""
        distances = self.rules.distances(location)
        away = [distances[mine] for mine in self._mines if mine in distances and mine != location]
        if not away or self.rounds < 1:
            return 0.0
        moves = -(-min(away) // reach)
        return self.mined_ore * (0.45 / moves + 0.02 * min(3, sum(each <= reach for each in away)))

    @cached_property
    def _mines(self) -> list[str]:
        return [mine for mine, ore in self.game.mines.items() if ore]

    def berth(self, location: str, reach: int) -> float:
        """Having a ship of that range there."""
        return self._site(location) + self._next_ore(location, reach)

    @cached_property
    def moves(self) -> dict[str, Idea]:
        """By ship."""
        return {ship: self._move(ship, here) for ship, here in self.own.ships.items()}

    def _move(self, ship: str, here: str) -> Idea:
        rules, reach = self.rules, ships.range_of(self.game, self.seat, ship)
        weight, zone = rules.ships[ship].presence, rules.locations[here].zone
        crossing, worths = {zone: 0.0}, {}
        for to in ships.destinations(self.game, self.seat, ship):
            other = rules.locations[to].zone
            if other not in crossing:
                # Where a ship stands matters less, the more time it has to move again.
                crossing[other] = (self.presence(other, weight) + self.presence(zone, -weight)) / (
                    1 + self.rounds
                )
            worths[to] = (
                crossing[other] + self.berth(to, reach) + (self.mined_ore if to in self._mines else 0)
            )
        if not worths:
            return NOTHING
        to = max(worths, key=worths.__getitem__)
        if to in self._mines:
            # The next ore is no loss: wherever the ship stands, reaching it takes another move.
            return Idea(
                max(worths[to] - self.berth(here, reach), 0.8 * self.mined_ore),
                c.Move(ship, to),
                f"It has ore, and {self.ore_use}.",
            )
        if self._next_ore(to, reach) > self._next_ore(here, reach):
            reason = f"That brings a mine nearer, and {self.ore_use}."
        elif self._site(to) > self._site(here):
            reason = "You can afford a base there."
        else:
            reason = f"Its presence does more for you in zone {rules.locations[to].zone}."
        return best([Idea(worths[to] - self.berth(here, reach), c.Move(ship, to), reason)])

    def move(self, ship: str | None) -> Idea:
        return self.moves[ship] if ship else best(self.moves.values())

    # Outposts.

    def spread(self, most: int) -> Idea:
        """Outposts one by one, each to the zone where it counts most."""
        worth, zones = 0.0, list[int]()
        for _ in range(most):
            gains = {zone: self.presence(zone, 1, already=zones.count(zone)) for zone in self.rules.zones}
            zones.append(max(gains, key=gains.__getitem__))
            worth += gains[zones[-1]] + self.card_points("outposts")
        return Idea(worth, c.AssignOutposts(tuple(zones)), self._zone_prize(zones[0])) if zones else NOTHING

    def _zone_prize(self, zone: int) -> str:
        prize = count(self.forecast.prizes[zone][0], "point")
        return f"Presence counts most for you in zone {zone}, whose leader scores {prize} so far."

    @cached_property
    def outpost_cards(self) -> list[Idea]:
        """The best use of each card, best first."""
        ideas = [self._build_card(), best(self._assign_card()), best(self._move_card())]
        return sorted(ideas, key=lambda idea: -idea.worth)

    def _build_card(self) -> Idea:
        face = outposts.face_of(self.game, "build")
        worth = self.building(face.builds) + self.gain(credits=face.credits)
        reason = f"It gives {count(face.credits, 'credit')}. {self.credit_use}"
        return Idea(worth, c.Outpost("build"), ENDS_AHEAD if worth > DECISIVE / 2 else reason)

    def _assign_card(self) -> Iterator[Idea]:
        zones, number = self.rules.zones, min(2, self.own.reserve)
        if not number:
            return
        card = number * self.card_points("outposts")
        if outposts.face_of(self.game, "assign").assigns == "same_zone":
            worths = {(zone,) * number: self.presence(zone, number) for zone in zones}
        else:
            gains = {zone: self.presence(zone, 1) for zone in zones}
            worths = {
                two: fsum(gains[zone] for zone in two) for two in combinations(zones, min(number, len(zones)))
            }
        chosen = max(worths, key=worths.__getitem__)
        yield Idea(worths[chosen] + card, c.Outpost("assign", chosen), self._zone_prize(chosen[0]))

    def _move_card(self) -> Iterator[Idea]:
        if not outposts.face_of(self.game, "move").moves:
            reason = "It makes a HUB move in your favour, and then draws you one more worker."
            yield Idea(self.hub_move.worth + self.effect("draw", 1), c.Outpost("move"), reason)
            return
        prizes = self.forecast.prizes
        by_prize = sorted(prizes, key=prizes.__getitem__)
        for owner, other in enumerate(self.game.corporations):
            # Ours go to a rich zone, and a rival's to a poor one.
            targets = by_prize[-2:] if owner == self.seat else by_prize[:2]
            whose = (
                "Your outposts count for more" if owner == self.seat else "A rival's outposts hurt you less"
            )
            for zone in dict.fromkeys(other.outposts):
                number = min(2, other.outposts.count(zone))
                leaving = self.presence(zone, -number, owner)
                for to in targets:
                    if to != zone:
                        command = c.Outpost("move", moves=(c.OutpostMove(owner, zone, to),) * number)
                        yield Idea(leaving + self.presence(to, number, owner), command, f"{whose} there.")

    # HUBs.

    def _feeding(self, hub: str) -> str:
        card = self.rules.locations[hub]
        if card.hub == "zone" or card.hub is None:
            return f"A worker on {card.name} raises the prize of zone {card.zone}."
        things = {"ufss": "funding tokens", "military": "military tokens", "hensler": "bases"}[card.hub]
        ahead = ", where you should end ahead" if self.forecast.edge(card.hub) > 0 else ""
        return f"A worker on {card.name} raises the score of {things}{ahead}."

    @cached_property
    def hub_move(self) -> Idea:
        return best(self._hub_moves())

    def _hub_moves(self) -> Iterator[Idea]:
        to = max(self.on_hub, key=self.on_hub.__getitem__)
        for hub, there in self.game.hubs.items():
            if there and hub != to:
                worker = "algorithm" if "algorithm" in there else there[0]
                worth = (self.on_hub[to] - self.on_hub[hub]) * (2 if worker == "algorithm" else 1)
                yield Idea(worth, c.HubMove(hub, to, worker), self._feeding(to))
        if hubs.can_swap(self.game):
            richest = max(self.bonuses, key=self.bonuses.__getitem__)
            if richest != to:
                worth = (self.bonuses[richest] - self.bonuses[to]) * 0.3 * self.rounds
                reason = (
                    f"That puts the best bonus on {self.rules.locations[to].name}, where your workers go."
                )
                yield Idea(worth, c.HubMove(swap=(to, richest)), reason)

    def effect(self, effect: str, amount: int) -> float:
        """A bonus. Those that open a further choice get a rough figure, since a closer one would go in circles."""
        match effect:
            case "credits":
                return self.gain(credits=amount)
            case "ore":
                return self.gain(ore=yield_of(self.game, self.seat, "ore", amount))
            case "build":
                return self.building(amount)
            case "assign":
                return self.spread(min(amount, self.own.reserve)).worth
            case "move":
                return self.move(None).worth
            case "trade":
                buying = self.own.credits >= tables.ORE_PRICE and self.game.rio_ore
                return max(self.gain(credits=1), self.gain(1, -tables.ORE_PRICE) if buying else 0, self.shift)
        return 0.7 * self.shift

    @cached_property
    def bonuses(self) -> dict[str, float]:
        """By HUB. A bonus may be declined, so none is worth less than nothing."""
        cards = {hub: self.rules.bonuses[bonus] for hub, bonus in self.game.bonuses.items()}
        return {hub: max(0.0, self.effect(card.effect, card.amount)) for hub, card in cards.items()}

    def removal(self, job: JobId, worker: Profession) -> Idea:
        """Sending that worker to the best HUB, less its use in later rounds, and leaving out `workforce`."""
        weight, forecast = 2 if worker == "algorithm" else 1, self.forecast
        worths = {hub: weight * each + self.bonuses.get(hub, 0) for hub, each in self.on_hub.items()}
        ballot, free = None, False
        if job == "fund":
            if not self.game.funding_tokens:
                return NOTHING
            free = hubs.funds_freely(self.game, self.seat)
            # With no ore yet, it is priced as if another job had just brought some.
            ore = -self.gain(ore=-1) if self.own.ore else self.gain(ore=1)
            reward, gained = self.tokens["ufss"] - (0 if free else ore), self._token_gained("funding", "ufss")
            # In the last rounds the forecast does not yet count the token that this job brings.
            worths[self.rules.hub_of("ufss") or ""] += (
                weight * forecast.multiplier("ufss") / (1 + self.rounds)
            )
        elif job == "peacekeeping":
            reward, gained = self.tokens["military"], self._token_gained("military", "military")
            raised = weight * forecast.multiplier("military") / (2 + 2 * self.rounds)
            worths[self.rules.hub_of("military") or ""] += raised
        else:
            reward, ballot = self.ballot
            gained = f"A win for {party_name(ballot)} would help your final lead."
        hub = max(worths, key=worths.__getitem__)
        reason = self._feeding(hub)
        if self.bonuses.get(hub, 0) > abs(worths[hub]) / 2:
            reason = f'Its bonus is worth having: "{self.rules.bonuses[self.game.bonuses[hub]].name}".'
        party = None if ballot == "rebellion" else ballot
        command = c.RemoveWorker(hub, party, ballot == "rebellion", free)
        # Fund is the engineer's best use, and putting it off only loses this round's chance.
        later = self.worker(worker, 0) * (0.3 if job == "fund" else 1)
        return Idea(reward + worths[hub] - later, command, f"{reason} {gained}")

    def _token_gained(self, name: str, path: Path) -> str:
        worth = f", which should score {about(self.tokens[path])}" if self.tokens[path] >= 1 else ""
        return f"You also take a {name} token{worth}."
