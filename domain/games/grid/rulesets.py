"""The grid engine behind the ruleset protocol, once as Solus Grid and once as Power Grid."""

from abc import abstractmethod
from collections.abc import Sequence
from importlib.resources import files
from typing import TypeVar

from domain.capabilities import Habit, Mistake, WithHabits, WithJudge, WithMaps, WithStandingOrders
from domain.chance import Chance
from domain.evolving import evolve, frozen
from domain.games.grid import flow, narration, setup
from domain.games.grid.atlas import check_map, map_files
from domain.games.grid.bidding import barred
from domain.games.grid.bots import BOTS, judge
from domain.games.grid.bots.chances import chances
from domain.games.grid.bots.habits import habits_of
from domain.games.grid.commands import COMMANDS, Bid, Pass, PlaceConsortium, SealedBid
from domain.games.grid.content import GridCatalogue, GridContent, catalogue_of, content_of
from domain.games.grid.description import describe
from domain.games.grid.editions import LAST_ROUND, ORIGINAL, RECHARGED, SOLUS
from domain.games.grid.encoding import GridEncoding
from domain.games.grid.events import EVENTS
from domain.games.grid.fast_bid import BidSealed
from domain.games.grid.guessing import guess
from domain.games.grid.lookup import map_to_keep, require_arrangement, require_zone, rules_of
from domain.games.grid.moves import moves
from domain.games.grid.offers import OFFERS, BidOffer, PassOffer, PlaceConsortiumOffer, SealedBidOffer, offers
from domain.games.grid.options import PowerGridOptions, SolusGridOptions
from domain.games.grid.preview import GridPreview, preview
from domain.games.grid.rules_page import maps_section
from domain.games.grid.state import Grid, Wishes
from domain.games.grid.stats import GridStats, stats
from domain.games.grid.variant import Variant
from domain.games.grid.view import GridView, imagine, redact, view_of
from domain.ruleset import Command, Event, Offer, Outcome, Ruleset, Shapes, Situation, Viewer
from domain.shapes import Count, Tagged

Options = TypeVar("Options", SolusGridOptions, PowerGridOptions)


@frozen
class BidUpTo(Tagged):
    """Raises by $1 at each turn of the open auction, up to `amount`, and then drops out."""

    tag = "bid_up_to"
    amount: Count


def _shapes(options: type, *unused: type) -> Shapes:
    return Shapes(
        options=options,
        commands=tuple(kind for kind in COMMANDS if kind not in unused),
        events=EVENTS,
        offers=tuple(kind for kind in OFFERS if kind not in unused),
        view=GridView,
        preview=GridPreview,
        content=GridContent,
        catalogue=GridCatalogue,
        stats=GridStats,
        standing_orders=(BidUpTo,),
    )


class GridRuleset(
    Ruleset[Options, Grid, GridView, GridContent],
    GridEncoding,
    WithMaps,
    WithStandingOrders[Grid],
    WithHabits[Grid],
    WithJudge[Grid, GridView, GridContent],
):
    version = 2
    min_seats, max_seats = 2, 6
    bots = BOTS
    stand_in = "steady"
    analyst = "mastermind"
    tiebreaks = ("money, ${} to ${}", "the size of the networks, {} to {}")

    def __init__(self) -> None:
        # Read now, so that a faulty map file stops the server from starting and does not fail a request.
        map_files()

    @abstractmethod
    def choices(self, options: Options, seats: int, version: int) -> tuple[Variant, Wishes]: ...

    def settle(self, options: Options, seats: int, version: int) -> Options:
        variant, wishes = self.choices(options, seats, version)
        kept = map_to_keep(variant, options.kept_map)
        rules = rules_of(variant, kept)
        if wishes.regions is not None:
            require_zone(rules, wishes.regions)
        if wishes.arranged is not None:
            require_arrangement(rules, wishes.arranged)
        return evolve(options, kept_map=kept)

    def shown_options(self, options: Options, over: bool) -> Options:
        return evolve(options, arranged=options.arranged if over else None, kept_map=None)

    def arranged(self, options: Options) -> bool:
        return options.arranged is not None

    def blank(self, options: Options, seats: int, version: int) -> Grid:
        variant, wishes = self.choices(options, seats, version)
        return setup.blank(rules_of(variant, options.kept_map), wishes)

    def setup(self, state: Grid, chance: Chance) -> Sequence[Event]:
        return flow.start(state, chance).events

    def decide(self, state: Grid, seat: int, command: Command, chance: Chance) -> Sequence[Event]:
        return flow.play(state, seat, command, chance).events

    def evolve(self, state: Grid, event: Event) -> Grid:
        return flow.evolve(state, event)

    def waiting_on(self, state: Grid) -> tuple[int, ...]:
        return flow.waiting_on(state)

    def offers(self, state: Grid, seat: int) -> tuple[Offer, ...]:
        return tuple(offers(state, seat))

    def moves_in(self, state: Grid, seat: int) -> Sequence[Command]:
        return moves(state, seat)

    def plain_move(self, offers: Sequence[Offer]) -> Command:
        return Pass() if isinstance(offers[-1], PassOffer) else offers[0].example

    def view(self, state: Grid, viewer: Viewer) -> GridView:
        return view_of(state, viewer)

    def redact(self, event: Event, viewer: Viewer) -> Event:
        return redact(event, viewer)

    def is_secret(self, command: Command, events: Sequence[Event]) -> bool:
        return isinstance(events[0], BidSealed)

    def preview(self, view: GridView, content: GridContent, seat: int, command: Command) -> GridPreview:
        return preview(imagine(view, content), seat, command)

    def imagine(self, view: GridView, content: GridContent, seat: int | None, chance: Chance) -> Grid:
        return guess(view, content, chance)

    def narrate(self, event: Event, names: Sequence[str], content: GridContent) -> str:
        return narration.narrate(event, names, content)

    def describe(self, view: GridView, names: Sequence[str], content: GridContent) -> list[str]:
        return describe(view, names, content)

    def outcome(self, state: Grid) -> Outcome | None:
        return state.outcome

    def content(self, state: Grid) -> GridContent:
        return content_of(state)

    def rules_text(self) -> str:
        return files(__package__).joinpath("rules", f"{self.id}.md").read_text("utf-8")

    def stats(self, steps: Sequence[tuple[Sequence[Event], GridView]], content: GridContent) -> GridStats:
        return stats(steps)

    def habits(self, steps: Sequence[tuple[Sequence[Event], Grid]]) -> Sequence[Habit]:
        return habits_of(steps)

    def progress(self, state: Grid) -> int:
        return max(1000 * state.most_districts // state.rules.ends_at, 1000 * state.round // LAST_ROUND)

    def standings(self, state: Grid) -> tuple[int, ...]:
        return tuple([len(company.cities) for company in state.companies])

    def chances(self, view: GridView, content: GridContent) -> tuple[int, ...]:
        return chances(view, content)

    def judge(self, situation: Situation[GridView, GridContent], command: Command) -> Mistake | None:
        return judge.judge(situation, command)

    def series(self, state: Grid, command: Command) -> str | None:
        return judge.series(state, command)

    def check_map(self, file_name: str, data: bytes) -> Sequence[str]:
        return check_map(file_name, data)

    def order_scope(self, state: Grid, seat: int) -> str | None:
        auction = state.auction
        if auction is None or auction.sealed is not None or seat not in auction.bidders:
            return None
        if barred(state, seat, auction.plant):
            return None
        return f"plant {auction.plant}"

    def follow_order(self, order: Tagged, offers: Sequence[Offer]) -> Command:
        offer = offers[0]
        if isinstance(order, BidUpTo) and isinstance(offer, BidOffer) and offer.min <= order.amount:
            return Bid(offer.min)
        return Pass()


class SolusGrid(GridRuleset[SolusGridOptions]):
    id = "solus-grid"
    name = "Solus Grid"
    menu_order = 1
    shapes = _shapes(SolusGridOptions, SealedBid, SealedBidOffer)

    def choices(self, options: SolusGridOptions, seats: int, version: int) -> tuple[Variant, Wishes]:
        variant = Variant(SOLUS.id, options.map, options.deck, False, seats, version)
        return variant, Wishes(options.regions, options.random_costs, options.arranged)

    def catalogue(self) -> GridCatalogue:
        return catalogue_of(SOLUS.id)


class PowerGrid(GridRuleset[PowerGridOptions]):
    id = "power-grid"
    name = "Power Grid"
    menu_order = 2
    shapes = _shapes(PowerGridOptions, PlaceConsortium, PlaceConsortiumOffer)

    def choices(self, options: PowerGridOptions, seats: int, version: int) -> tuple[Variant, Wishes]:
        variant = Variant(
            options.edition, options.map, "power-grid", options.fast_bid, seats, version, options.hidden_money
        )
        return variant, Wishes(options.regions, False, options.arranged)

    def catalogue(self) -> GridCatalogue:
        return catalogue_of(ORIGINAL.id, RECHARGED.id)

    def rules_text(self) -> str:
        return super().rules_text() + maps_section(ORIGINAL.id, RECHARGED.id)
