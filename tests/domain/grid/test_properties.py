"""What holds in every game: seeded random play on every ruleset, edition, map, deck and seat count."""

from collections import Counter
from functools import cache, reduce
from itertools import product, takewhile
from random import Random
from typing import NamedTuple

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.grid.administration import DistrictsPowered
from domain.games.grid.atlas import maps_of
from domain.games.grid.bidding import PlantSold
from domain.games.grid.building import DistrictBuilt
from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction, Pass, Power, ScrapPlant, SealedBid
from domain.games.grid.events import EVENTS
from domain.games.grid.fast_bid import BidSealed, SealedAnswer
from domain.games.grid.fuel import Fuel
from domain.games.grid.market import DeckShuffled
from domain.games.grid.setup import MarketDealt
from domain.games.grid.special.australia import UraniumSold
from domain.games.grid.special.india import LastIncomePaid
from domain.games.grid.special.manhattan import CitiesBlocked
from domain.games.grid.special.spain_portugal import HeldPlantsAdded
from domain.games.grid.state import Grid
from domain.games.grid.supply import FuelBought
from domain.ruleset import SPECTATOR, Command, Event, Refusal, Ruleset, Viewer
from tests.support.grid import (
    EVERY_EDITION,
    FUELS,
    Scene,
    new_game,
    off_market,
    random_command,
    require_own_words,
)
from tests.support.offline import COMMAND, NAMES
from turnbook.codec import dump, load

SEATS = range(2, 7)
POWER_GRID = ("original", "recharged")
EXPANSIONS = [board for board in maps_of("original") if board not in ("germany", "usa")]


def on_expansions(turns):
    """Each turn gives every map another edition, seat count and kind of auction. Ten turns give it all ten tables."""
    return [
        (
            POWER_GRID[(at + turn) % 2],
            SEATS[(at + turn) % 5],
            {"map": board, "fast_bid": (at + turn) % 3 == 0},
        )
        for turn in turns
        for at, board in enumerate(EXPANSIONS)
    ]


def named(variants):
    return {
        "-".join(map(str, (edition, seats, *options.values()))): (edition, seats, options)
        for edition, seats, options in variants
    }


USUAL = named(
    [
        ("solus", seats, {"map": board, "deck": deck, "random_costs": seats != 4})
        for board, deck, seats in product(maps_of("solus"), ["base", "hydro-geothermal"], SEATS)
    ]
    + [
        (edition, seats, {"map": board, "fast_bid": fast})
        for edition, board, fast, seats in product(POWER_GRID, ["germany", "usa"], [False, True], SEATS)
    ]
    + on_expansions([0])
)
LONG = named(on_expansions([1, 2, 3]))
GAMES = USUAL | LONG
every_game = pytest.mark.parametrize(
    "name", [*USUAL, *(pytest.param(name, marks=pytest.mark.long) for name in LONG)]
)


class Step(NamedTuple):
    before: Grid
    seat: int
    offers: list
    command: Command
    events: list
    after: Grid


class Played(NamedTuple):
    ruleset: Ruleset
    content: object
    opening: Scene
    steps: list[Step]

    def sample(self, count):
        """Some steps of every kind of decision."""
        kinds = {}
        for step in self.steps:
            kinds.setdefault(step.offers[0]["type"], []).append(step)
        return [step for steps in kinds.values() for step in Random(0).sample(steps, min(count, len(steps)))]


@cache
def played(name):
    edition, seats, options = GAMES[name]
    opening, rng, steps = new_game(edition, seats, name, **options), Random(name), []
    ruleset, game = opening.ruleset, opening.game
    while ruleset.outcome(game) is None:
        assert len(steps) < 20_000, "the game does not end"
        assert ruleset.waiting_on(game), "a running game waits for nobody"
        seat = rng.choice(ruleset.waiting_on(game))
        offers = dump(list(ruleset.offers(game, seat)))
        command = load(random_command(offers, rng), COMMAND, ruleset)
        events = decide(ruleset, game, seat, command)
        assert not isinstance(events, tuple), (events, offers, command)
        steps.append(Step(game, seat, offers, command, events, reduce(ruleset.evolve, events, game)))
        game = steps[-1].after
    return Played(ruleset, opening.content, opening, steps)


def answer(function, *arguments):
    """What it returns, or its refusal as (code, detail)."""
    try:
        return function(*arguments)
    except Refusal as refusal:
        return refusal.code, refusal.detail


def decide(ruleset, game, seat, command):
    return answer(ruleset.decide, game, seat, command, Chance(b"play"))


@every_game
def test_random_legal_play_ends_the_game_and_just_the_waited_seats_have_offers(name):
    ruleset, _, _, steps = played(name)
    for game, seat, *_ in steps:
        for other in set(game.order) - {seat}:
            assert bool(ruleset.offers(game, other)) == (other in ruleset.waiting_on(game))
    last = steps[-1].after
    assert (last.phase, ruleset.waiting_on(last)) == ("over", ())
    assert steps[-1].events[-1].reason != "last_round"
    assert sorted(placing.seat for placing in ruleset.outcome(last).ranking) == sorted(last.order)


@pytest.mark.parametrize(("edition", "seats"), [("solus", 2), ("original", 3), ("recharged", 6)])
def test_a_table_that_never_builds_ends_at_the_round_cap(edition, seats):
    scene = new_game(edition, seats)
    while scene.waiting_on:
        seat = scene.waiting_on[0]
        plain = scene.ruleset.plain_move(scene.ruleset.offers(scene.game, seat))
        scene = scene.when(seat, Build(()) if isinstance(plain, Build) else plain)
    assert (scene.game.round, scene.events[-1].reason) == (100, "last_round")


@EVERY_EDITION
@pytest.mark.parametrize("seats", [2, 6])
def test_a_game_arranged_with_nothing_but_the_stage_3_card_in_its_deck_can_be_finished(edition, seats):
    arranged = {"order": list(range(seats)), "market": [3, 4, 5, 6, 7, 8, 46, 50], "deck": ["stage3"]}
    scene, rng = new_game(edition, seats, arranged=arranged), Random(seats)
    while scene.waiting_on:
        seat = scene.waiting_on[0]
        scene = scene.when(seat, load(random_command(scene.offers(seat), rng), COMMAND, scene.ruleset))
    assert scene.view().phase == "over"


def market_sizes(game):
    """The sizes that the plant market may have while the deck lasts."""
    module, stage3 = game.rules.special.module, game.market.stage3
    if module == "china":
        return [4] if game.stage == 3 else range(7)
    if module == "middle-east" and game.special.stage2_card == "waiting":
        return range(8)
    full = {"europe": 9 if game.stage == 1 else 8, "russia": 6}.get(module, 8)
    last = 4 if module == "russia" else 6
    return [{"waiting": full - 1, "due": last, None: last if game.stage == 3 else full}[stage3]]


@every_game
def test_money_fuel_plants_and_spaces_are_conserved(name):
    _, _, opening, steps = played(name)
    money = [50] * len(opening.game.companies)
    deal, rules = opening.all(MarketDealt)[0], opening.game.rules
    dealt = sorted(card for card in (*deal.market, *deal.deck, *rules.hooks.held_plants) if card != "stage3")
    for before, *_, events, game in steps:
        for event in events:
            match event:
                case (
                    PlantSold(seat, price=paid) | FuelBought(seat, cost=paid) | DistrictBuilt(seat, cost=paid)
                ):
                    money[seat] -= paid
                case (
                    DistrictsPowered(seat, income=income)
                    | UraniumSold(seat, income=income)
                    | LastIncomePaid(seat, income=income)
                ):
                    money[seat] += income
        assert [company.money for company in game.companies] == money
        assert min(money) >= 0

        holders = [*game.companies, *filter(None, [game.consortium])]
        piles = [game.fuel_market, game.supply, off_market(game), *(holder.fuel for holder in holders)]
        assert [sum(units) for units in zip(*piles, strict=True)] == list(rules.fuel_total)
        assert rules.fuel.slots.covers(game.fuel_market)
        assert min(map(min, piles)) >= 0

        market = game.market
        places = [market.plants, market.deck, market.discarded, *(holder.plants for holder in holders)]
        places += [game.special.pile, game.special.held_plants]
        assert sorted(card for place in places for card in place if card != "stage3") == dealt
        assert list(market.plants) == sorted(market.plants)
        assert game.stage >= before.stage
        if market.deck and not game.scrapping:
            assert len(market.plants) in market_sizes(game)

        if game.occupants is not before.occupants:
            built = Counter(city for holder in holders for city in holder.cities)
            assert built == {city: len(set(occupants)) for city, occupants in game.occupants.items()}
            assert built.keys().isdisjoint(game.special.blocked)
            for city in rules.map.cities:
                assert built[city.id] <= max(
                    len(city.spaces[: city.open[game.stage - 1]]), 2 * bool(game.consortium)
                )


@every_game
def test_no_company_holds_more_plants_or_fuel_than_it_may(name):
    ruleset, content, _, steps = played(name)
    cards = {card.number: card for card in content.plants}
    for step in steps:
        if isinstance(step.command, BuyFuel | ScrapPlant):
            company = ruleset.view(step.after, SPECTATOR).companies[step.seat]
            assert sum(not cards[plant].mine for plant in company.plants) <= content.tables.plant_limit
            assert sum((stored.fuel for stored in company.stored), Fuel()) == company.fuel
            for stored in company.stored:
                card = cards[stored.plant]
                takes = ("coal", "oil") if card.fuel == "hybrid" else (card.fuel,)
                assert sum(stored.fuel) == sum(stored.fuel[kind] for kind in FUELS if kind in takes)
                assert sum(stored.fuel) <= (card.room or 2 * card.demand)


@every_game
def test_every_offers_example_is_accepted(name):
    game = played(name)
    for step in game.sample(25):
        for offer in step.offers:
            command = load(offer["example"], COMMAND, game.ruleset)
            assert isinstance(decide(game.ruleset, step.before, step.seat, command), list), offer
            require_own_words(step.before, offer["text"])


def wild_command(step, rng):
    """A legal command with one part disturbed, or now and then a command of any kind."""
    game, command = step.before, random_command(step.offers, rng)
    company, cities = (
        game.companies[step.seat],
        [*game.board.cities, *rng.sample([*game.rules.city_names], 3), "x"],
    )
    plant = rng.choice([*company.plants, *game.market.plants, 41])
    lot = step.offers[0].get("min", 1)
    amount = rng.choice([lot - 1, lot, lot + 1, plant - 1, plant, 1, 0, company.money, company.money + 1])
    fuel = dict(command.get("fuel") or command.get("keep_fuel") or {})
    for kind in rng.sample(FUELS, 2):
        fuel[kind] = max(0, fuel.get(kind, 0) + rng.choice([-1, 0, 1, 1, 2]))
    wild = {
        "open_auction": {"plant": plant, "bid": amount},
        "bid": {"amount": amount},
        "pass": {},
        "scrap_plant": {"plant": plant, "keep_fuel": fuel},
        "buy_fuel": {"fuel": fuel},
        "build": {"cities": command.get("cities", []) + rng.choices(cities, k=rng.choice([1, 1, 2]))},
        "power": {"plants": [*command.get("plants", [])[rng.randrange(2) :], plant], "fuel": fuel},
    }
    solus = game.rules.edition.id == "solus"
    wild |= (
        {"place_consortium": {"city": rng.choice(cities)}} if solus else {"sealed_bid": {"amount": amount}}
    )
    if command["type"] == "pass" or rng.random() < 0.2:
        kind = rng.choice(list(wild))
        return {"type": kind, **wild[kind]}
    if not solus and rng.random() < 0.3:
        wild["buy_fuel"] = {"market": rng.choice(["north", "south"]), "from_storage": rng.choice([1, 2])}
        if game.rules.special.coal_storage_price:
            del wild["buy_fuel"]["from_storage"]
        wild["build"] = {"free_jump": rng.choice(command.get("cities") or cities)}
    return command | dict([rng.choice(list(wild[command["type"]].items()))])


def tolls_from(network, content):
    """Relaxes every link until nothing changes: slow, and nothing like the engine's search."""
    city = {each.id: each for each in content.cities}
    links = [
        (a, b, link.cost + city[b].entry + (0 if a in network else city[a].transit))
        for link in content.links
        if link.in_zone
        for a, b in ((link.a, link.b), (link.b, link.a))
    ]
    tolls = dict.fromkeys(network, 0)
    while better := {
        b: tolls[a] + cost for a, b, cost in links if a in tolls and tolls[a] + cost < tolls.get(b, 9999)
    }:
        tolls |= better
    return tolls


def build_cost(command, step, content):
    """From the map's data alone. None if the rules forbid the build at any price."""
    game, cities = step.before, {city.id: city for city in content.cities if city.in_zone}
    network, cost, jump = list(game.companies[step.seat].cities), 0, command.get("free_jump")
    starts, cap = [id for id in cities if cities[id].start], content.map.rules.route_cap
    if jump and not (jump in command["cities"] and starts and step.seat not in game.special.jumps_used):
        return None
    for id in command["cities"]:
        city, taken = cities.get(id), len(game.occupants.get(id, ()))
        if (
            not city
            or id in (*network, *game.special.blocked)
            or taken >= len(city.spaces[: city.open[game.stage - 1]])
        ):
            return None
        toll = tolls_from(network, content).get(id)
        if not network:
            toll = None if id == jump or city.foreign or (starts and not city.start) else 0
        elif id == jump or (starts and game.round == 1):
            toll = 0 if city.start else None
        elif cap:
            toll = cap if toll is None else min(cap, toll)
        elif toll is None and not taken:
            toll = 20
        if toll is None:
            return None
        cost += city.spaces[taken] + toll
        network.append(id)
    return cost


def allows(offer, command, step, content):
    """The offers as the API documents them."""

    def among(key, mixes):
        return key not in command or dict.fromkeys(FUELS, 0) | command[key] in mixes

    match command["type"] if command["type"] == offer["type"] else None:
        case "open_auction":
            return command["plant"] == offer["plant"] and offer["min"] <= command["bid"] <= offer["max"]
        case "bid" | "sealed_bid":
            return offer["min"] <= command["amount"] <= offer["max"]
        case "pass":
            return True
        case "place_consortium":
            return command["city"] in offer["cities"]
        case "scrap_plant":
            return command["plant"] == offer["plant"] and among("keep_fuel", offer["keep_fuel"])
        case "buy_fuel":
            fuel, stored = Counter(command["fuel"]), command.get("from_storage", 0)
            prices = offer.get("north_prices") if command.get("market") == "north" else offer["prices"]
            storage = offer.get("storage_prices", [])[:stored]
            if ("market" in command and "north_prices" not in offer) or not len(storage) == stored <= fuel[
                "coal"
            ]:
                return False
            prices = prices | {"coal": (storage + prices["coal"])[: offer["room"]["coal"]]}
            return (
                fuel.total() <= offer.get("most_units", 99)
                and all(fuel[kind] <= len(prices[kind]) for kind in FUELS)
                and fuel["coal"] + fuel["oil"] <= offer["coal_and_oil_room"]
                and sum(sum(prices[kind][: fuel[kind]]) for kind in FUELS) <= offer["money"]
            )
        case "build":
            cities = command["cities"]
            cost, jump = build_cost(command, step, content), command.get("free_jump")
            if cost is None or cost > offer["money"] or len(cities) > offer["max"]:
                return False
            listed = offer.get("free_jumps", []) if [jump] == cities[:1] else offer["cities"]
            assert not cities or cities[0] in [each["city"] for each in listed]
            return True
        case "power":
            run = sorted(command["plants"])
            return any(
                choice["plants"] == run and among("fuel", choice["fuel"]) for choice in offer["choices"]
            )
    return False


@every_game
def test_a_command_is_accepted_exactly_when_an_offer_allows_it_and_its_preview_agrees(name):
    game, rng, verdicts = played(name), Random(name), set()
    ruleset, content = game.ruleset, game.content
    for step in game.sample(10):
        view = ruleset.view(step.before, Viewer(step.seat))
        for wild in (wild_command(step, rng) for _ in range(4)):
            command = load(wild, COMMAND, ruleset)
            result = decide(ruleset, step.before, step.seat, command)
            accepted = isinstance(result, list)
            assert accepted == any(allows(offer, wild, step, content) for offer in step.offers), (
                wild,
                result,
            )
            if not accepted:
                assert answer(ruleset.preview, view, content, step.seat, command) == result
                require_own_words(step.before, result[1])
            verdicts.add(accepted)
        for idle in set(step.before.order) - set(ruleset.waiting_on(step.before)):
            assert decide(ruleset, step.before, idle, step.command)[0] == "not_your_turn"
    assert verdicts == {True, False}


@every_game
def test_a_preview_is_what_then_happens(name):
    game = played(name)
    for step in game.sample(8):
        before, seat, _, command, events, after = step
        preview = game.ruleset.preview(game.ruleset.view(before, Viewer(seat)), game.content, seat, command)
        assert preview.fuel_after == after.companies[seat].fuel
        match command:
            case Bid(amount) | SealedBid(amount) | OpenAuction(_, amount) if not isinstance(
                events[0], PlantSold
            ):
                assert preview.cost == amount
            case Pass():
                assert preview.cost == 0
            case _:
                # Mines are paid once everyone has had a turn, and so is the last income.
                later = [
                    e.income for e in events if isinstance(e, UraniumSold | LastIncomePaid) and e.seat == seat
                ]
                assert preview.money_after + sum(later) == after.companies[seat].money
        if isinstance(command, Build):
            built = [event for event in events if isinstance(event, DistrictBuilt)]
            assert [(r.route, r.cost) for r in preview.routes] == [(e.route, e.cost) for e in built]
            assert preview.cost == build_cost(dump(command), step, game.content)
        if isinstance(command, Power):
            assert (preview.powered, preview.income) == (events[0].powered, events[0].income)


def with_other_secrets(game, viewer, rng):
    """The same game to that viewer: other unseen plants in the deck, and other sealed answers by rivals."""
    market, holders = game.market, [*game.companies, *filter(None, [game.consortium])]
    seen = {
        *market.plants,
        *market.discarded,
        *market.buried,
        *game.special.pile,
        *game.special.held_plants,
        *game.special.known_top,
        *(n for holder in holders for n in holder.plants),
    }
    unseen = [number for number in game.rules.plants if number not in seen]
    rng.shuffle(unseen)
    if market.deck and market.deck[0] in unseen and game.rules.edition.id != "original":
        top = next(number for number in unseen if (number <= 15) == (market.deck[0] <= 15))
        unseen = [*(number for number in unseen if number != top), top]
    game = game.with_market(
        deck=tuple(card if card in seen or card == "stage3" else unseen.pop() for card in market.deck)
    )
    if game.auction and game.auction.sealed:
        sealed = {
            seat: amount
            if seat == viewer
            else rng.choice([99, game.auction.bid, None][: 2 + (seat != game.auction.leader)])
            for seat, amount in game.auction.sealed.items()
        }
        game = evolve(game, auction=evolve(game.auction, sealed=sealed))
    return game


def as_seen(ruleset, result, viewer):
    """A refusal, or the redacted events up to the first that turns a secret face up."""
    if isinstance(result, tuple):
        return result
    return [ruleset.redact(event, viewer) for event in takewhile(lambda event: not event.reveals, result)]


@every_game
def test_nothing_that_a_viewer_gets_depends_on_the_deck_or_on_others_sealed_bids(name):
    game, rng, differed = played(name), Random(name), False
    ruleset = game.ruleset
    for step in game.sample(6):
        for seat in (step.seat, rng.choice(step.before.order), None):
            real, twin, viewer = step.before, with_other_secrets(step.before, seat, rng), Viewer(seat)
            differed |= real.market.deck != twin.market.deck
            # Previews and bots are given only the view and the content.
            assert ruleset.view(twin, viewer) == ruleset.view(real, viewer)
            if seat is not None:
                assert ruleset.offers(twin, seat) == ruleset.offers(real, seat)
                for command in (step.command, load(wild_command(step, rng), COMMAND, ruleset)):
                    one, other = (
                        as_seen(ruleset, decide(ruleset, each, seat, command), viewer)
                        for each in (real, twin)
                    )
                    assert one == other
    assert ruleset.content(twin) == game.content
    assert differed


def without_secrets(event):
    match event:
        case MarketDealt() | DeckShuffled():
            return evolve(event, deck=(3,))
        case BidSealed(seat):
            return evolve(event, answer=SealedAnswer(seat, 999))
    return event


@every_game
def test_every_event_is_stored_whole_redacted_and_told_in_the_games_own_words(name):
    ruleset, content, opening, steps = played(name)
    events = opening.events + [event for step in steps for event in step.events]
    for event in {event.tag: event for event in events}.values():
        assert load(dump(event), Event, ruleset) == event
    seen = [ruleset.redact(event, SPECTATOR) for event in events]
    assert seen == [ruleset.redact(without_secrets(event), SPECTATOR) for event in events]
    assert events == [ruleset.redact(event, Viewer(reveal=True)) for event in events]
    sentences = {ruleset.narrate(event, NAMES, content) for event in {*events, *seen}}
    assert [text for text in sentences if not text.endswith(".") or "None" in text or "  " in text] == []
    views = [ruleset.view(step.after, SPECTATOR) for step in steps[::-40]]
    lines = [line for view in views for line in ruleset.describe(view, NAMES, content)]
    require_own_words(opening.game, *sentences, *lines)


@pytest.mark.parametrize(
    "name", [*list(USUAL)[::6], *(name for name in USUAL if "india" in name or "australia" in name)]
)
def test_the_stats_account_for_every_dollar(name):
    ruleset, content, opening, steps = played(name)
    history = [(step.events, ruleset.view(step.after, SPECTATOR)) for step in steps]
    stats, last = ruleset.stats([(opening.events, opening.view()), *history], content), steps[-1].after
    for seat, company in enumerate(last.companies):
        rows, money = [row for row in stats.rounds if row.seat == seat], 50
        assert [row.round for row in rows] == list(range(1, last.round + 1))
        for row in rows:
            money += row.income - row.spent_on_plants - row.spent_on_fuel - row.spent_on_building
            assert row.money == money
        assert rows[-1].districts == len(company.cities)
        assert [rows[-1].powered] == [each.score for each in last.outcome.ranking if each.seat == seat]
    assert sum(sale.price for sale in stats.auctions) == sum(row.spent_on_plants for row in stats.rounds)


def test_random_play_reaches_every_kind_of_event():
    # One game on a map need not bring these about. The tests in special/ do.
    reached = {LastIncomePaid, CitiesBlocked, HeldPlantsAdded}
    for game in map(played, reversed(USUAL)):
        reached |= {type(event) for step in [game.opening, *game.steps] for event in step.events}
        if reached == set(EVENTS):
            break
    assert reached == set(EVENTS)
