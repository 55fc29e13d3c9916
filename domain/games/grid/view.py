"""What a viewer may know, built field by field; and the game as far as that tells it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Final

from domain.evolving import evolve, frozen
from domain.games.grid.content import GridContent, rules_and_board
from domain.games.grid.editions import STARTING_MONEY
from domain.games.grid.fast_bid import BidSealed, SealedAnswer
from domain.games.grid.fuel import Fuel
from domain.games.grid.market import DeckShuffled
from domain.games.grid.plants import HIGHEST_LOW_PLANT, STAGE3, Card, Cards
from domain.games.grid.setup import MarketDealt
from domain.games.grid.state import (
    NO_MAP_STATE,
    Auction,
    Company,
    Consortium,
    Grid,
    MapState,
    Occupant,
    Phase,
    PlantMarket,
    Scrapping,
    Wishes,
)
from domain.games.grid.storage import lay_out, output_of
from domain.games.grid.variant import Rules
from domain.ruleset import Event, Viewer
from domain.shapes import OnlyIfSet, Recurring

# In place of an amount of money that the viewer may not know. The released schemas allow no null.
HIDDEN: Final = -1


@frozen
class StoredFuel:
    plant: int
    fuel: Fuel


@frozen
class CompanyView(Recurring):
    seat: int
    money: int
    """-1 while `hidden_money` keeps it from the viewer."""
    plants: tuple[int, ...]
    fuel: Fuel
    cities: tuple[str, ...]
    """In the order built."""
    capacity: int
    """The districts that its plants could power with fuel for all."""
    stored: tuple[StoredFuel, ...]
    """One way for its pooled fuel to lie on its plants."""


@frozen
class ConsortiumView:
    plants: tuple[int, ...]
    fuel: Fuel
    cities: tuple[str, ...]
    markers: int
    """Not yet placed."""
    done: bool
    """Whether it has had its turn in this phase."""


@frozen
class AuctionView:
    plant: int
    bid: int
    """The high bid; the minimum while bids are sealed."""
    leader: int
    """The high bidder; the opener while bids are sealed."""
    bidders: tuple[int, ...]
    """Those still in, going round from the opener."""
    sealed: bool
    answered: tuple[int, ...]
    """The seats whose sealed bid or pass is in."""
    sealed_bids: tuple[SealedAnswer, ...]
    """Only the viewer's own."""


@frozen
class PlantMarketView:
    current: tuple[int, ...]
    future: tuple[int, ...]
    rebate: int | None
    """The plant that bears the token."""
    deck_size: int
    """The Stage 3 card counts until it is drawn."""
    stage3_waiting: bool
    """The Stage 3 card lies in the market until Bidding ends."""
    stage3_due: bool
    """The Stage 3 card has come and gone, and Stage 3 begins once everyone has built."""
    top_card_low: bool | None
    """Whether the top card's back shows a plant of 15 or lower. Null where the edition has no such backs."""
    buried: tuple[int, ...]
    """Put under the deck, and so under the Stage 3 card."""
    discarded: tuple[int, ...]
    """Seen to leave the game."""
    deck: tuple[Card, ...] | None
    """Top first. Only with `reveal`."""


@frozen
class GridView:
    round: int
    stage: int
    phase: Phase
    order: tuple[int, ...]
    done: tuple[int, ...]
    """The seats that are through with this phase."""
    companies: tuple[CompanyView, ...]
    consortium: ConsortiumView | None
    auction: AuctionView | None
    scrapping: Scrapping | None
    plant_market: PlantMarketView
    plant_sold: bool
    """Whether anyone has bought a plant this round."""
    fuel_market: Fuel
    fuel_supply: Fuel
    uranium_phased_out: bool
    occupants: Mapping[str, tuple[Occupant, ...]]
    """By city, in the order of its spaces. Empty cities are left out."""
    special: Annotated[MapState, OnlyIfSet()] = NO_MAP_STATE
    """Left out if the map's own rules have nothing to show."""


def view_of(game: Grid, viewer: Viewer) -> GridView:
    third, rules = game.consortium, game.rules
    hides = rules.variant.hidden_money and game.phase != "over"
    return GridView(
        round=game.round,
        stage=game.stage,
        phase=game.phase,
        order=game.order,
        done=game.done,
        companies=tuple(
            [
                _company(rules.deck, seat, company, hides and not viewer.knows(seat))
                for seat, company in enumerate(game.companies)
            ]
        ),
        consortium=ConsortiumView(third.plants, third.fuel, third.cities, third.markers, third.done)
        if third
        else None,
        auction=_auction(game.auction, viewer) if game.auction else None,
        scrapping=game.scrapping,
        plant_market=_market(game, viewer),
        plant_sold=game.plant_sold,
        fuel_market=game.fuel_market,
        fuel_supply=game.supply,
        uranium_phased_out=game.phased_out,
        occupants=game.occupants,
        special=rules.hooks.shown(game),
    )


def redact(event: Event, viewer: Viewer) -> Event:
    if isinstance(event, BidSealed) and not viewer.knows(event.seat):
        return evolve(event, answer=None)
    if isinstance(event, MarketDealt) and not viewer.reveal:
        return evolve(event, deck=None)
    if isinstance(event, DeckShuffled) and not viewer.reveal:
        return DeckShuffled(None)
    return event


def imagine(view: GridView, content: GridContent) -> Grid:
    """The game as this view tells it: the deck is empty, a hidden bid is a pass, and hidden money is a guess."""
    market, third, lot = view.plant_market, view.consortium, view.auction
    auction = None
    if lot:
        known = {answer.seat: answer.amount for answer in lot.sealed_bids}
        sealed = {seat: known.get(seat) for seat in lot.answered} if lot.sealed else None
        auction = Auction(lot.plant, lot.bid, lot.leader, lot.bidders, sealed)
    rules, board = rules_and_board(content)
    return Grid(
        rules=rules,
        wishes=Wishes(),
        board=board,
        companies=tuple(
            Company(_money(rules, view, each), each.plants, each.fuel, each.cities) for each in view.companies
        ),
        consortium=Consortium(third.markers, third.plants, third.fuel, third.cities, third.done)
        if third
        else None,
        occupants=view.occupants,
        fuel_market=view.fuel_market,
        supply=view.fuel_supply,
        market=PlantMarket(
            plants=market.current + market.future,
            rebate=market.rebate,
            stage3="waiting" if market.stage3_waiting else "due" if market.stage3_due else None,
            buried=market.buried,
            discarded=market.discarded,
        ),
        round=view.round,
        stage=view.stage,
        phase=view.phase,
        order=view.order,
        done=view.done,
        auction=auction,
        scrapping=view.scrapping,
        plant_sold=view.plant_sold,
        phased_out=view.uranium_phased_out,
        special=view.special,
    )


def _money(rules: Rules, view: GridView, company: CompanyView) -> int:
    if company.money != HIDDEN:
        return company.money
    # Companies spend nearly all of their last income, about a fifth on a plant and a fifth on fuel.
    income = rules.income(min(company.capacity, len(company.cities)))
    funds = STARTING_MONEY if view.round == 1 else income + 20
    fifths_left = {"bidding": 5, "supply": 4, "build": 3, "administration": 1}.get(view.phase, 5)
    return funds * (1 if view.phase == "build" and company.seat in view.done else fifths_left) // 5


# A decision changes one company, and the others are shown again as they were.
@lru_cache(maxsize=512)
def _company(deck: Cards, seat: int, company: Company, hidden: bool) -> CompanyView:
    plants = [deck.plants[number] for number in company.plants]
    stored = tuple(map(StoredFuel, company.plants, lay_out(plants, company.fuel)))
    capacity = output_of([plant for plant in plants if not plant.mine])
    money = HIDDEN if hidden else company.money
    return CompanyView(seat, money, company.plants, company.fuel, company.cities, capacity, stored)


def _auction(auction: Auction, viewer: Viewer) -> AuctionView:
    sealed = auction.sealed or {}
    return AuctionView(
        plant=auction.plant,
        bid=auction.bid,
        leader=auction.leader,
        bidders=auction.bidders,
        sealed=auction.sealed is not None,
        answered=tuple(sorted(sealed)),
        sealed_bids=tuple(SealedAnswer(seat, sealed[seat]) for seat in sorted(sealed) if viewer.knows(seat)),
    )


def _market(game: Grid, viewer: Viewer) -> PlantMarketView:
    market, top_card_low = game.market, None
    if market.deck and not game.rules.edition.fixed_opening:
        top = market.deck[0]
        top_card_low = top != STAGE3 and top <= HIGHEST_LOW_PLANT
    return PlantMarketView(
        current=game.for_sale,
        future=market.plants[len(game.for_sale) :],
        rebate=market.rebate,
        deck_size=len(market.deck),
        stage3_waiting=market.stage3 == "waiting",
        stage3_due=market.stage3 == "due",
        top_card_low=top_card_low,
        buried=market.buried,
        discarded=market.discarded,
        deck=market.deck if viewer.reveal else None,
    )
