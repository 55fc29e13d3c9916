"""The grid games as numbers. docs/training.md lists the actions and the observation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, get_args

from domain.encoding import Choices, Draft, WithEncoding, following, one_hot, padded
from domain.games.grid.building import free_spaces
from domain.games.grid.commands import (
    Bid,
    Build,
    BuyFuel,
    OpenAuction,
    Pass,
    PlaceConsortium,
    Power,
    ScrapPlant,
    SealedBid,
)
from domain.games.grid.content import GridContent
from domain.games.grid.fuel import KINDS, NO_FUEL, FuelOrder
from domain.games.grid.moves import after_building, is_legal
from domain.games.grid.offers import (
    BidOffer,
    BuildOffer,
    BuyFuelOffer,
    OpenAuctionOffer,
    PassOffer,
    PlaceConsortiumOffer,
    PowerOffer,
    ScrapPlantOffer,
    SealedBidOffer,
    affordable_cities,
    affordable_jumps,
)
from domain.games.grid.plants import Burns
from domain.games.grid.state import CONSORTIUM, Grid, Phase
from domain.games.grid.view import GridView, imagine
from domain.ruleset import Command, Offer

# Above the largest market, and above the plant limit with a new plant and every mine.
_MARKET_SLOTS: Final = 10
_OWN_SLOTS: Final = 10
_RAISES: Final = {"add 1": 1, "add 5": 5, "add 25": 25}
_FUEL_ACTIONS: Final = (*KINDS, "stored coal", "north market")
_BURNS: Final = get_args(Burns)
_PLANT_WIDTH: Final = 4 + len(_BURNS)


class GridEncoding(WithEncoding[GridView, GridContent]):
    def actions(self, content: GridContent) -> Sequence[str]:
        return (
            *("confirm", "pass", *_RAISES, *_FUEL_ACTIONS, "next mix", "free jump"),
            *(f"market {slot}" for slot in range(_MARKET_SLOTS)),
            *(f"own {slot}" for slot in range(_OWN_SLOTS)),
            *(f"city {city.id}" for city in content.cities),
        )

    def legal_actions(
        self, view: GridView, offers: Sequence[Offer], content: GridContent, seat: int, draft: Draft
    ) -> Choices:
        passing: Choices = {"pass": Pass()} if not draft and isinstance(offers[-1], PassOffer) else {}
        match offers[0]:
            case OpenAuctionOffer():
                return _opening(view, offers, draft) | passing
            case BidOffer() | SealedBidOffer() as offer:
                amount, kind = offer.min + _raised(draft), Bid if isinstance(offer, BidOffer) else SealedBid
                return {"confirm": kind(amount), **_raises(offer.max - amount), **passing}
            case BuyFuelOffer():
                return _buying(imagine(view, content), seat, draft)
            case BuildOffer():
                return _building(imagine(view, content), seat, draft)
            case PlaceConsortiumOffer(cities):
                return {f"city {city}": PlaceConsortium(city) for city in cities}
        return following(_with_own_plants(offers, view.companies[seat].plants), draft)

    def observe(
        self, view: GridView, content: GridContent, seat: int, draft: Draft
    ) -> Mapping[str, Sequence[int]]:
        game, seats = imagine(view, content), len(view.companies)
        # The observer comes first, so that one policy can play every seat.
        around = [(seat + step) % seats for step in range(seats)]
        return {
            "round": [view.round, view.stage, view.plant_sold, view.scrapping is not None],
            "phase": one_hot(view.phase, get_args(Phase)),
            "companies": [number for other in around for number in _company(view, other)],
            "plants": [
                number
                for other in around
                for number in _plants(game, game.companies[other].plants, _OWN_SLOTS)
            ],
            "consortium": _plants(game, view.consortium.plants if view.consortium else (), 3),
            "market": _plants(game, game.market.plants, _MARKET_SLOTS),
            **_market(view, seat, around),
            **_fuel(game, seat),
            **_cities(game, content, around, draft),
            "map": _map_rules(view, seat),
            "raised": [_raised(draft)],
        }


def _raised(draft: Draft) -> int:
    return sum(_RAISES.get(action, 0) for action in draft)


def _raises(room: int) -> Choices:
    return {action: None for action, amount in _RAISES.items() if amount <= room}


def _opening(view: GridView, offers: Sequence[Offer], draft: Draft) -> Choices:
    plants = {
        f"market {view.plant_market.current.index(offer.plant)}": offer
        for offer in offers
        if isinstance(offer, OpenAuctionOffer)
    }
    if not draft:
        return dict.fromkeys(plants)
    offer = plants[draft[0]]
    bid = offer.min + _raised(draft)
    return {"confirm": OpenAuction(offer.plant, bid), **_raises(0 if offer.unopposed else offer.max - bid)}


def _purchase(draft: Draft) -> BuyFuel:
    coal, *others = map(draft.count, KINDS)
    stored = draft.count("stored coal")
    return BuyFuel(FuelOrder(coal + stored, *others), "north" if "north market" in draft else None, stored)


def _buying(game: Grid, seat: int, draft: Draft) -> Choices:
    more = [*KINDS, *(["stored coal"] if game.rules.hooks.storage_price else [])]
    choices: Choices = {action: None for action in more if is_legal(game, seat, _purchase((*draft, action)))}
    if game.rules.north and not draft:
        choices["north market"] = None
    return choices | {"confirm": _purchase(draft)}


def _chosen_cities(draft: Draft) -> Build:
    cities = [action.removeprefix("city ") for action in draft if action.startswith("city ")]
    jumped = cities[draft.index("free jump") :][:1] if "free jump" in draft else ()
    return Build(tuple(cities), jumped[0] if jumped else None)


def _building(game: Grid, seat: int, draft: Draft) -> Choices:
    command = _chosen_cities(draft)
    after = after_building(game, seat, command)
    jumps = affordable_jumps(after, seat)
    if draft[-1:] == ("free jump",):
        return {f"city {each.city}": None for each in jumps}
    choices: Choices = {f"city {each.city}": None for each in affordable_cities(after, seat)}
    if jumps:
        choices["free jump"] = None
    return choices | {"confirm": command}


def _with_own_plants(offers: Sequence[Offer], own: tuple[int, ...]) -> Iterator[tuple[Draft, Command]]:
    def spelt(plants: Sequence[int], mix: int) -> Draft:
        return (*(f"own {own.index(plant)}" for plant in sorted(plants)), *["next mix"] * mix, "confirm")

    for offer in offers:
        if isinstance(offer, ScrapPlantOffer):
            for mix, fuel in enumerate(offer.keep_fuel):
                yield spelt([offer.plant], mix), ScrapPlant(offer.plant, FuelOrder(*fuel) if mix else None)
        elif isinstance(offer, PowerOffer):
            for choice in offer.choices:
                for mix, fuel in enumerate(choice.fuel):
                    yield spelt(choice.plants, mix), Power(choice.plants, FuelOrder(*fuel))


def _company(view: GridView, seat: int) -> list[int]:
    company = view.companies[seat]
    return [
        company.money,
        len(company.cities),
        company.capacity,
        *company.fuel,
        view.order.index(seat),
        seat in view.done,
    ]


def _plants(game: Grid, numbers: Sequence[int], slots: int) -> list[int]:
    plants = [game.rules.plants[number] for number in numbers]
    rows = [
        [each.number, each.demand, each.powers, each.mine, *one_hot(each.fuel, _BURNS)] for each in plants
    ]
    return padded(rows, slots, _PLANT_WIDTH)


def _market(view: GridView, seat: int, around: Sequence[int]) -> dict[str, list[int]]:
    market, lot = view.plant_market, view.auction
    slots = [*market.current, *market.future, *[-1] * _MARKET_SLOTS][:_MARKET_SLOTS]
    own_bid = next((answer.amount or 0 for answer in lot.sealed_bids if answer.seat == seat), 0) if lot else 0
    return {
        "for_sale": [plant in market.current for plant in slots],
        "rebate": one_hot(market.rebate, slots),
        "deck": [
            market.deck_size,
            len(market.buried),
            market.stage3_waiting,
            market.stage3_due,
            bool(market.top_card_low),
        ],
        "auction": [lot.bid if lot else 0, own_bid, *one_hot(lot.plant if lot else None, slots)],
        "bidders": [
            bool(lot and flag)
            for other in around
            for flag in (
                lot and other in lot.bidders,
                lot and other == lot.leader,
                lot and other in lot.answered,
            )
        ],
    }


def _fuel(game: Grid, seat: int) -> dict[str, list[int]]:
    prices = (game.rules.hooks.unit_prices(game, seat, kind, None) for kind in KINDS)
    return {
        "fuel": [*game.fuel_market, *game.supply, *(game.special.north_market or NO_FUEL), game.phased_out],
        "fuel_prices": [track[0] if track else 0 for track in prices],
    }


def _cities(game: Grid, content: GridContent, around: Sequence[int], draft: Draft) -> dict[str, list[int]]:
    seat, ids = around[0], [city.id for city in content.cities]
    after = game
    if (chosen := _chosen_cities(draft)).cities:
        after = after_building(game, seat, chosen)
    costs, spaces = game.rules.hooks.open_cities(after, seat), free_spaces(after, seat)
    return {
        "in_zone": [city.in_zone for city in content.cities],
        "occupied": [who in game.occupants.get(id, ()) for who in (*around, CONSORTIUM) for id in ids],
        "space_costs": [spaces.get(id, 0) for id in ids],
        "build_costs": [costs.get(id, 0) for id in ids],
        "link_costs": [link.cost if link.in_zone else 0 for link in content.links],
        "money_left": [after.companies[seat].money],
    }


def _map_rules(view: GridView, seat: int) -> list[int]:
    own = view.special
    figures = (
        own.coal_storage,
        own.mine_market,
        own.mine_price,
        own.price_cap,
        own.oil_shift,
        own.deck_stage,
    )
    return [
        *(each or 0 for each in figures),
        own.built_this_round,
        own.outage,
        seat in (own.jumps_used or ()),
    ]
