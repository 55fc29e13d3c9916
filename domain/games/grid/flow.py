"""Whose turn it is, which rule judges a command, and all that then happens by itself."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, cast

from domain.chance import Chance
from domain.games.grid import (
    administration,
    bidding,
    building,
    consortium,
    fast_bid,
    market,
    scrapping,
    setup,
    supply,
)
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
from domain.games.grid.rounds import PhaseBegan, RoundBegan, StageBegan, standing_order
from domain.games.grid.state import Grid, GridEvent, GridTurn, Phase
from domain.games.grid.words import listing
from domain.ruleset import Command, Event, Refusal, WrongMoment
from domain.turn import Turn


def evolve(game: Grid, event: Event) -> Grid:
    return game.rules.hooks.apply(game, cast(GridEvent, event))


def waiting_on(game: Grid) -> tuple[int, ...]:
    if game.phase == "over" or not game.order:
        return ()
    if game.scrapping:
        return (game.scrapping.seat,)
    if game.auction:
        return game.auction.awaited
    seat = consortium.placer(game) if game.phase == "setup" else game.next_in_phase
    return () if seat is None else (seat,)


def start(game: Grid, chance: Chance) -> GridTurn:
    turn = Turn(game, evolve, chance)
    setup.lay_out(turn)
    _go_on(turn)
    return turn


def play(game: Grid, seat: int, command: Command, chance: Chance) -> GridTurn:
    turn, hooks = Turn(game, evolve, chance), game.rules.hooks
    events: Iterable[GridEvent]
    try:
        events = judge(game, seat, command)
    except Refusal as refusal:
        events = hooks.reconsider(turn, seat, command, refusal)
    for event in events:
        turn.emit(event)
        match event:
            case bidding.PlantSold():
                bidding.after_sale(turn, event)
            case bidding.Passed():
                hooks.after_pass(turn)
            case scrapping.PlantScrapped():
                hooks.replace_sold(turn)
            case building.DistrictBuilt():
                consortium.follow_into(turn, event.city)
                market.clear_outgrown(turn)
    _go_on(turn)
    return turn


def judge(game: Grid, seat: int, command: Command) -> Sequence[GridEvent]:
    """The command's own events, or its refusal. It reads nothing secret, so previews use it too."""
    if seat not in waiting_on(game):
        raise WrongMoment("not_your_turn", "The game is not waiting for you.")
    expected = _expected(game)
    if not isinstance(command, expected):
        options = listing([f'"{kind.tag}"' for kind in expected], "or")
        raise WrongMoment("wrong_phase", f'This is not the moment for "{command.tag}". Send {options}.')
    auction = game.auction
    match command:
        case PlaceConsortium(city):
            return [consortium.place(game, seat, city)]
        case OpenAuction(plant, bid):
            return [bidding.open_auction(game, seat, plant, bid)]
        case Bid(amount) if auction:
            return [bidding.raise_bid(game, auction, seat, amount)]
        case SealedBid(amount) if auction:
            return [fast_bid.seal(game, auction, seat, amount)]
        case Pass() if auction and auction.sealed is not None:
            return [fast_bid.seal(game, auction, seat, None)]
        case Pass():
            return [bidding.DroppedOut(seat, forced=False) if auction else bidding.leave_phase(game, seat)]
        case ScrapPlant(plant, keep_fuel) if game.scrapping:
            return [scrapping.scrap(game, game.scrapping, plant, keep_fuel)]
        case BuyFuel():
            return [supply.buy(game, seat, command)]
        case Build(cities, free_jump):
            built = building.price_districts(game, seat, cities, free_jump)
            return [*built, building.BuildEnded(seat, len(built), sum(district.cost for district in built))]
        case Power(plants, fuel):
            return [administration.power(game, seat, plants, fuel)]
    raise AssertionError(command)


_EXPECTED: Final[dict[Phase, tuple[type[Command], ...]]] = {
    "setup": (PlaceConsortium,),
    "bidding": (OpenAuction, Pass),
    "supply": (BuyFuel,),
    "build": (Build,),
    "administration": (Power,),
}


def _expected(game: Grid) -> tuple[type[Command], ...]:
    if game.scrapping:
        return (ScrapPlant,)
    if game.auction:
        return (Bid if game.auction.sealed is None else SealedBid, Pass)
    return _EXPECTED[game.phase]


def _go_on(turn: GridTurn) -> None:
    while turn.state.phase != "over" and _STEPS[turn.state.phase](turn):
        pass


def _begin_round(turn: GridTurn) -> None:
    turn.emit(RoundBegan(turn.state.round + 1))
    if turn.state.round > 1 and not turn.state.rules.hooks.orders_after_bidding:
        turn.emit(standing_order(turn.state))
    if not turn.state.market.plants:
        _begin_supply(turn)
        return
    turn.emit(PhaseBegan("bidding"))
    if turn.state.rules.rebate:
        turn.emit(market.RebatePlaced(turn.state.market.plants[0]))


def _begin_supply(turn: GridTurn) -> None:
    # The random first order lasts only until everyone has a plant to be ranked by.
    if turn.state.round == 1 or turn.state.rules.hooks.orders_after_bidding:
        turn.emit(standing_order(turn.state))
    turn.emit(PhaseBegan("supply"))


# Each step function does the next automatic thing in its phase, or returns False to wait for a seat.


def _setup_step(turn: GridTurn) -> bool:
    if consortium.placer(turn.state) is not None:
        return False
    _begin_round(turn)
    return True


def _bidding_step(turn: GridTurn) -> bool:
    game = turn.state
    if game.scrapping:
        return False
    if game.auction:
        return (bidding.go_on if game.auction.sealed is None else fast_bid.go_on)(turn, game.auction)
    if consortium.is_next(game):
        consortium.take_plant(turn)
    elif (opener := game.next_in_phase) is None:
        bidding.clear_unsold(turn)
        game.rules.hooks.after_bidding(turn)
        market.begin_stage3_if_drawn(turn)
        _begin_supply(turn)
    elif bidding.affordable(game, opener):
        return False
    else:
        turn.emit(bidding.Passed(opener, forced=True))
        game.rules.hooks.after_pass(turn)
    return True


def _supply_step(turn: GridTurn) -> bool:
    if consortium.is_next(turn.state):
        consortium.take_fuel(turn)
    elif turn.state.next_in_phase is None:
        turn.emit(PhaseBegan("build"))
    else:
        return False
    return True


def _build_step(turn: GridTurn) -> bool:
    game = turn.state
    if game.next_in_phase is not None:
        return False
    hooks = game.rules.hooks
    hooks.after_building(turn)
    if reason := hooks.ending(game):
        hooks.before_ranking(turn)
        turn.emit(administration.final_count(turn.state, reason))
        return True
    turn.emit(PhaseBegan("administration"))
    if game.stage == 1 and hooks.stage2_is_due(game):
        turn.emit(StageBegan(2))
        hooks.open_stage2(turn)
    hooks.before_powering(turn)
    market.begin_stage3_if_drawn(turn)
    return True


def _administration_step(turn: GridTurn) -> bool:
    if turn.state.next_in_phase is not None:
        return False
    consortium.return_fuel(turn)
    turn.state.rules.hooks.restock(turn)
    turn.state.rules.hooks.refresh(turn)
    market.begin_stage3_if_drawn(turn)
    _begin_round(turn)
    return True


_STEPS: Final[dict[Phase, Callable[[GridTurn], bool]]] = {
    "setup": _setup_step,
    "bidding": _bidding_step,
    "supply": _supply_step,
    "build": _build_step,
    "administration": _administration_step,
}
