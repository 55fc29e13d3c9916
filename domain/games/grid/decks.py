"""Dealing the opening market and the deck: the edition's way, or by a map's recipe."""

from typing import Final

from domain.chance import Chance
from domain.games.grid.editions import MARKET_SIZE
from domain.games.grid.map_types import DeckRecipe
from domain.games.grid.plants import HIGHEST_LOW_PLANT, STAGE3, Card
from domain.games.grid.variant import Rules

# The market, and the deck from the top.
Deal = tuple[tuple[int, ...], tuple[Card, ...]]
FIXED_TOP_CARD: Final = 13


def deal(rules: Rules, chance: Chance) -> Deal:
    numbers = [number for number in rules.plants if number not in rules.hooks.held_plants]
    if rules.special.deck:
        return _by_recipe(rules.special.deck, numbers, rules.variant.seats - 2, chance)
    low_removed, others_removed = rules.edition.removed[rules.variant.seats]
    if rules.edition.fixed_opening:
        market, top, low = numbers[:MARKET_SIZE], FIXED_TOP_CARD, []
        others = [number for number in numbers[MARKET_SIZE:] if number != top]
    else:
        low = chance.shuffled("deck", (number for number in numbers if number <= HIGHEST_LOW_PLANT))
        market, top, low = low[:MARKET_SIZE], low[MARKET_SIZE], low[MARKET_SIZE + 1 :]
        others = [number for number in numbers if number > HIGHEST_LOW_PLANT]
    rest = low[low_removed:] + chance.shuffled("deck", others)[others_removed:]
    return tuple(market), (top, *chance.shuffled("deck", rest), STAGE3)


def _by_recipe(recipe: DeckRecipe, numbers: list[int], column: int, chance: Chance) -> Deal:
    named = {*recipe.market, *recipe.top, *recipe.among_next_five}
    pool = [number for number in numbers if number not in named]

    def take(count: int, kind: str = "any", spare: tuple[int, ...] = ()) -> list[int]:
        fitting = [
            n for n in pool if n not in spare and kind in ("any", "low" if n <= HIGHEST_LOW_PLANT else "high")
        ]
        taken = chance.shuffled("deck", fitting)[:count]
        pool[:] = [number for number in pool if number not in taken]
        return taken

    # These go first, or the market could take the only low plants that may be removed.
    take(recipe.unseen_low[column], "low", recipe.never_unseen)
    take(recipe.unseen_high[column], "high", recipe.never_unseen)
    market = [*recipe.market, *take(recipe.market_size[column] - len(recipe.market), "low")]
    top = [number for card in recipe.top for number in (take(1, card) if isinstance(card, str) else [card])]
    take(recipe.unseen[column], spare=recipe.never_unseen)
    if recipe.among_next_five:
        top += chance.shuffled("deck", [*recipe.among_next_five, *take(5 - len(recipe.among_next_five))])
    under = take(recipe.under_stage3)
    return tuple(market), (*top, *take(len(pool)), STAGE3, *under)
