"""The grid games for tests: stated positions, given/when/then, and a player that reads only offers."""

import re
from functools import reduce

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.grid.atlas import maps_of
from domain.games.grid.board import board_of
from domain.games.grid.fuel import Fuel
from domain.games.grid.state import Company, Consortium, PlantMarket
from domain.ruleset import SPECTATOR, Refusal, Viewer
from tests.support.offline import NAMES
from tests.support.rulesets import RULESETS
from turnbook.codec import dump, load

ANA, BEN, CHO, DEV, ELI, FAY = range(6)
EVERY_EDITION = pytest.mark.parametrize("edition", ["solus", "original", "recharged"])
FUELS = ("coal", "oil", "biomass", "uranium")
SOLUS_WORDS = re.compile("stage|district|biomass|rebate|compan|consortium|administration", re.IGNORECASE)
POWER_GRID_WORDS = re.compile(r"\bstep\b|garbage|discount|bureaucracy", re.IGNORECASE)


def ruleset_of(edition):
    return RULESETS["solus-grid" if edition == "solus" else "power-grid"]


def blank(edition="solus", seats=3, **options):
    """The state before any event, from options as JSON. Links cost what the map prints unless asked."""
    ruleset = ruleset_of(edition)
    own = {"random_costs": False} if edition == "solus" else {"edition": edition}
    settled = ruleset.settle(load(own | options, ruleset.shapes.options), seats, ruleset.version)
    return ruleset.blank(settled, seats, ruleset.version)


def new_game(edition="solus", seats=3, seed=0, **options):
    game, ruleset = blank(edition, seats, **options), ruleset_of(edition)
    events = list(ruleset.setup(game, Chance(str(seed).encode())))
    return Scene(reduce(ruleset.evolve, events, game), events)


def has(money=50, plants=(), cities=(), **fuel):
    """A company. A number of `cities` stands for that many from the top of the map's list."""
    return Company(money, tuple(plants), Fuel(**fuel), cities)


def consortium_has(plants=(), cities=(), markers=10, done=False, **fuel):
    return Consortium(markers, tuple(plants), Fuel(**fuel), tuple(cities), done)


def position(
    phase="bidding",
    edition="solus",
    *,
    seats=3,
    market=(13, 14, 15, 16, 17, 18, 19, 20),
    deck=(30, 31, 32, 33, 34, "stage3"),
    rebate=None,
    stage3=None,
    options=None,
    **changes,
):
    """Round 2 in seat order, on the whole map unless `options` name a zone.

    `ana=has(...)` states a company, `special` the map's own state, and any other keyword a field of
    the state. Fuel that is nowhere else is in the supply.
    """
    game = blank(edition, seats, **(options or {}))
    if not game.board.cities:
        game = evolve(game, board=board_of(tuple(game.rules.city_names), game.board.links, game.rules.fees))
    companies = [changes.pop(name.lower(), has()) for name in NAMES[:seats]]
    companies = tuple(
        evolve(each, cities=game.board.cities[: each.cities] if type(each.cities) is int else (*each.cities,))
        for each in companies
    )
    defaults = {"round": 2, "order": tuple(range(seats)), "consortium": game.consortium and consortium_has()}
    game = game.with_special(**changes.pop("special", {}))
    plants = PlantMarket(tuple(market), tuple(deck), rebate, stage3)
    game = evolve(game, phase=phase, companies=companies, market=plants, **defaults | changes)
    supply = game.rules.fuel_total - game.fuel_market - off_market(game)
    for occupant, holder in [("consortium", game.consortium), *enumerate(companies)]:
        if holder:
            supply -= holder.fuel
            for city in holder.cities:
                game = game.with_occupant(city, occupant)
    assert min(supply) >= 0, "the position holds more fuel than the game has"
    return evolve(game, supply=supply)


def off_market(game):
    """The fuel in a map's second market and in its storage."""
    return (game.special.north_market or Fuel()) + Fuel(game.special.coal_storage or 0)


def closing(phase, edition="solus", *, seats=3, **changes):
    """A position in which only Ana has yet to take her turn in the phase."""
    return position(phase, edition, seats=seats, done=tuple(range(1, seats)), **changes)


def on(board, phase="bidding", edition="original", *, options=None, **changes):
    """A scene at a position on that map."""
    return given(position(phase, edition, options={"map": board, **(options or {})}, **changes))


def last_on(board, phase, edition="original", *, seats=3, **changes):
    """As `on`, when only Ana has yet to take her turn in the phase."""
    return on(board, phase, edition, seats=seats, done=tuple(range(1, seats)), **changes)


def city_in(board, region):
    return next(city.id for city in maps_of("original")[board].cities if city.region == region)


def given(game, *events):
    return Scene(reduce(ruleset_of(game.rules.edition.id).evolve, events, game))


def require_own_words(game, *texts):
    foreign = POWER_GRID_WORDS if game.rules.edition.id == "solus" else SOLUS_WORDS
    assert [text for text in texts if foreign.search(text)] == []


class Scene:
    """A game, and what its last command caused."""

    def __init__(self, game, events=(), refusal=None):
        self._game, self._events, self._refusal = game, list(events), refusal
        self.ruleset = ruleset_of(game.rules.edition.id)

    @property
    def game(self):
        assert self._refusal is None, f"refused: {self._refusal.code}: {self._refusal}"
        return self._game

    @property
    def events(self):
        return self._events if self.game else []

    @property
    def content(self):
        return self.ruleset.content(self.game)

    @property
    def waiting_on(self):
        return self.ruleset.waiting_on(self.game)

    @property
    def market(self):
        return self.view().plant_market

    def company(self, seat):
        return self.game.companies[seat]

    def view(self, seat=None):
        return self.ruleset.view(self.game, Viewer(seat))

    def offers(self, seat):
        return dump(list(self.ruleset.offers(self.game, seat)))

    def preview(self, seat, command):
        return self.ruleset.preview(self.view(seat), self.content, seat, command)

    def told(self, viewer=SPECTATOR):
        content, ruleset = self.content, self.ruleset
        return [ruleset.narrate(ruleset.redact(event, viewer), NAMES, content) for event in self.events]

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def when(self, seat, command):
        try:
            events = self.ruleset.decide(self.game, seat, command, Chance(b"scene"))
        except Refusal as refusal:
            require_own_words(self.game, refusal.detail)
            return Scene(self.game, refusal=refusal)
        return Scene(reduce(self.ruleset.evolve, events, self.game), events)

    def then(self, *events):
        assert self.events == list(events), self.events
        require_own_words(self.game, *self.told())
        return self

    def then_includes(self, *events):
        """These events in this order, among others."""
        rest = iter(self.events)
        assert all(event in rest for event in events), self.events
        require_own_words(self.game, *self.told())
        return self

    def then_no(self, *kinds):
        assert self.all(kinds) == [], self.events
        return self

    def then_waits_for(self, *seats):
        assert self.waiting_on == seats, self.waiting_on
        return self

    def then_refused(self, code, saying=""):
        assert self._refusal is not None, f"accepted: {self._events}"
        assert self._refusal.code == code, self._refusal
        assert saying in self._refusal.detail, self._refusal


def random_command(offers_json, rng):
    """A legal command as JSON, drawn from all that a seat's offers allow. `rng` is a `random.Random`.

    It leans towards low bids and towards building, so that a game ends by its target.
    """
    offer = rng.choice(offers_json)
    if offer["type"] != "pass" and offers_json[-1]["type"] == "pass" and rng.random() < 0.3:
        offer = offers_json[-1]
    return {"type": offer["type"], **_FIELDS[offer["type"]](offer, rng)}


def _amount(offer, rng):
    return rng.randint(
        offer["min"], min(offer["max"], offer["min"] + rng.choice([0, 2, 2, 5, 5, 5, 10, 999]))
    )


def _fuel(offer, rng):
    if rng.random() < 0.5:
        return {key: value for key, value in offer["example"].items() if key != "type"}
    fuel, money, shared = {}, offer["money"], offer["coal_and_oil_room"]
    command, listed, most = {"fuel": fuel}, offer["prices"], offer.get("most_units", 99)
    if "north_prices" in offer and rng.random() < 0.5:
        command["market"], listed = "north", offer["north_prices"]
    from_storage = "storage_prices" in offer and rng.random() < 0.3
    if from_storage:
        listed = listed | {"coal": offer["storage_prices"]}
    for kind in rng.sample(FUELS, len(FUELS)):
        prices = listed[kind][: shared if kind in ("coal", "oil") else None][:most]
        units = rng.choice([n for n in range(len(prices) + 1) if sum(prices[:n]) <= money])
        fuel[kind], money = units, money - sum(prices[:units])
        shared -= units * (kind in ("coal", "oil"))
        most -= units
    return command | ({"from_storage": fuel["coal"]} if from_storage else {})


def _cities(offer, rng):
    listed, money, cities = list(offer["cities"]), offer["money"], []
    if rng.random() < 0.25:
        rng.shuffle(listed)
    most = min(1 if offer["first_district"] else offer["max"], rng.choice([0, 1, 2, 3, 5, 21]))
    if "free_jumps" in offer and rng.random() < 0.2:
        jump = rng.choice(offer["free_jumps"])["city"]
        return {"cities": [jump], "free_jump": jump}
    for each in listed:
        if len(cities) < most and each["cost"] <= money:
            cities.append(each["city"])
            money -= each["cost"]
            if "leap" in each:
                break
    return {"cities": cities}


def _power(offer, rng):
    choice = offer["choices"][0] if rng.random() < 0.7 else rng.choice(offer["choices"])
    return {"plants": rng.sample(choice["plants"], len(choice["plants"]))} | _mix("fuel", choice, rng)


def _mix(key, source, rng):
    return {key: rng.choice(source[key])} if rng.random() < 0.7 else {}


_FIELDS = {
    "open_auction": lambda offer, rng: {"plant": offer["plant"], "bid": _amount(offer, rng)},
    "bid": lambda offer, rng: {"amount": _amount(offer, rng)},
    "sealed_bid": lambda offer, rng: {"amount": _amount(offer, rng)},
    "pass": lambda offer, rng: {},
    "scrap_plant": lambda offer, rng: {"plant": offer["plant"]} | _mix("keep_fuel", offer, rng),
    "buy_fuel": _fuel,
    "build": _cities,
    "power": _power,
    "place_consortium": lambda offer, rng: {"city": rng.choice(offer["cities"])},
}
