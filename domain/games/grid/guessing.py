"""Filling in what a view leaves out: the deck, sealed bids and hidden money."""

from typing import Final

from domain.chance import Chance
from domain.evolving import evolve
from domain.games.grid.bidding import barred
from domain.games.grid.content import GridContent
from domain.games.grid.decks import FIXED_TOP_CARD
from domain.games.grid.map_types import DeckRecipe
from domain.games.grid.plants import HIGHEST_LOW_PLANT, STAGE3, Card
from domain.games.grid.special.china import IN_ORDER_TO, WITH_STAGE3_TO
from domain.games.grid.state import Grid
from domain.games.grid.variant import Rules
from domain.games.grid.view import HIDDEN, GridView, PlantMarketView, imagine

_STREAM: Final = "guess"


def guess(view: GridView, content: GridContent, chance: Chance) -> Grid:
    """A game that has this view, and can be played to its end."""
    game = imagine(view, content)
    for company in view.companies:
        if company.money == HIDDEN:
            likely = game.companies[company.seat].money * (75 + chance.below(_STREAM, 51)) // 100
            game = game.with_company(company.seat, money=max(likely, _least_money(game, company.seat)))
    return _with_sealed_bids(game, view, chance).with_market(deck=_deck(game, view.plant_market, chance))


def _least_money(game: Grid, seat: int) -> int:
    """A seat that could not pay would not have been asked."""
    if auction := game.auction:
        return auction.bid + 1 if seat in auction.bidders else 0
    if game.phase != "bidding" or game.scrapping or seat != game.next_in_phase:
        return 0
    return min(game.minimum_bid(plant) for plant in game.for_sale if not barred(game, seat, plant))


def _with_sealed_bids(game: Grid, view: GridView, chance: Chance) -> Grid:
    auction = game.auction
    if not (auction and auction.sealed and view.auction):
        return game
    sealed, known = dict(auction.sealed), {answer.seat for answer in view.auction.sealed_bids}
    for seat in sorted(sealed.keys() - known):
        money = game.companies[seat].money
        able = money >= auction.bid and not barred(game, seat, auction.plant)
        if able and (seat == auction.leader or chance.below(_STREAM, 2)):
            sealed[seat] = min(money, auction.bid + chance.below(_STREAM, auction.plant // 2 + 2))
    return evolve(game, auction=evolve(auction, sealed=sealed))


def _deck(game: Grid, market: PlantMarketView, chance: Chance) -> tuple[Card, ...]:
    rules, special, size = game.rules, game.special, market.deck_size
    owned = [plant for company in (*game.companies, game.consortium) if company for plant in company.plants]
    seen = {*game.market.plants, *market.buried, *market.discarded, *special.pile, *owned}
    seen -= {*rules.hooks.held_plants}
    unseen = [plant for plant in rules.plants if plant not in seen and plant not in rules.hooks.held_plants]
    stage3_drawn = game.stage == 3 or game.market.stage3 is not None
    has_card = not (stage3_drawn or rules.hooks.stage3_card == "none" or special.stage2_card == "waiting")
    card: list[Card] = [STAGE3] if has_card else []
    if rules.hooks.stage3_card == "anywhere":
        return _in_rising_order(unseen, card, size, chance)
    # Cards are drawn from the top, so of those that were buried, only the last ones can be left.
    room = size - len(special.known_top) - len(card)
    buried = market.buried[max(0, len(market.buried) - room) :]
    count, recipe = room - len(buried), rules.special.deck
    second_deck = stage3_drawn or (special.deck_stage or 1) > 1
    as_dealt = not second_deck and special.stage2_card in (None, "in_deck")
    under = min(count, recipe.under_stage3) if recipe and has_card and as_dealt else 0
    pool = chance.shuffled(_STREAM, unseen)
    if second_deck:
        # These were put aside as the market's highest, unlike the plants that were removed at setup.
        pool.sort(key=lambda plant: plant + chance.below(_STREAM, 16))
    wanted = _dealt_on_top(rules, len(seen) - rules.market_size, pool, chance) if as_dealt else []
    if (
        market.top_card_low is not None
        and not special.known_top
        and not (wanted and isinstance(wanted[0], int))
    ):
        wanted[:1] = ["low" if market.top_card_low else "high"]
    top = _take(wanted[: count - under], pool)
    _remove_unseen(rules, pool, len(top) + len(pool) - count)
    plants = [*top, *chance.shuffled(_STREAM, pool)]
    above = len(plants) - under
    return (*special.known_top, *plants[:above], *card, *plants[above:], *buried)


def _dealt_on_top(rules: Rules, drawn: int, pool: list[int], chance: Chance) -> list[int | str]:
    """What the rules say of the next cards: each is a plant's number, "low", "high" or "any"."""
    recipe = rules.special.deck or DeckRecipe(top=(FIXED_TOP_CARD,) if rules.edition.fixed_opening else ())
    wanted: list[int | str] = [*recipe.top[drawn:]]
    if due := [plant for plant in recipe.among_next_five if plant in pool]:
        left = 5 - max(0, drawn - len(recipe.top))
        window: list[int | str] = [*due, *["any"] * (left - len(due))]
        wanted += chance.shuffled(_STREAM, window)
    return wanted


def _take(wanted: list[int | str], pool: list[int]) -> list[int]:
    """Takes a plant out of the pool for each that is wanted. An arranged deck may have none that fits."""
    taken = []
    for kind in wanted:
        fitting = (p for p in pool[::-1] if p == kind or (p not in wanted and kind in ("any", _back(p))))
        taken.append(next(fitting, pool[-1]))
        pool.remove(taken[-1])
    return taken


def _remove_unseen(rules: Rules, pool: list[int], count: int) -> None:
    """Takes out as many plants as left the game at setup, of the kinds that the rules remove, from the pool's start."""
    seats, recipe = rules.variant.seats, rules.special.deck
    low, high = (0, 0) if rules.edition.fixed_opening else rules.edition.removed[seats]
    if recipe:
        low, high = recipe.unseen_low[seats - 2], recipe.unseen_high[seats - 2]
        pool.sort(key=lambda plant: plant in recipe.never_unseen)
    kinds = ["low"] * low + ["high"] * high + ["any"] * count
    for kind in kinds[:count]:
        pool.remove(next((plant for plant in pool if _back(plant) == kind), pool[0]))


def _in_rising_order(unseen: list[int], card: list[Card], size: int, chance: Chance) -> tuple[Card, ...]:
    plants = unseen[len(unseen) + len(card) - size :]
    middle = [*(plant for plant in plants if IN_ORDER_TO < plant <= WITH_STAGE3_TO), *card]
    return (
        *(plant for plant in plants if plant <= IN_ORDER_TO),
        *chance.shuffled(_STREAM, middle),
        *chance.shuffled(_STREAM, (plant for plant in plants if plant > WITH_STAGE3_TO)),
    )


def _back(plant: int) -> str:
    return "low" if plant <= HIGHEST_LOW_PLANT else "high"
