"""Hensler: building bases, and buying spare ones."""

from domain.evolving import frozen
from domain.games.solar import ships, tables
from domain.games.solar.gains import grant
from domain.games.solar.pieces import less
from domain.games.solar.state import Corporation, Solar, SolarEvent, SolarTurn, require_means
from domain.games.solar.words import Words, count, listing
from domain.ruleset import Refusal


@frozen
class BaseBuilt(SolarEvent):
    tag = "base_built"
    seat: int
    location: str
    slot: int
    credits: int
    ore: int

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        built = game.with_corporation(
            self.seat, bases=(*own.bases, self.location), slots=less(own.slots, self.slot)
        )
        return built.paid(self.seat, self.credits, self.ore).past("trade")

    def tell(self, words: Words) -> str:
        price = f"{count(self.credits, 'credit')} and {self.ore} ore"
        return f"{words[self.seat]} builds a base on {words.place(self.location)} for {price}."


@frozen
class BaseBought(SolarEvent):
    tag = "base_bought"
    seat: int
    slot: int
    credits: int

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        slots = tuple(sorted((*own.slots, self.slot)))
        stocked = game.with_corporation(self.seat, slots=slots, spare_bases=own.spare_bases - 1)
        return stocked.paid(self.seat, self.credits).past("trade")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} buys a spare base for {count(self.credits, 'credit')}."


@frozen
class Site:
    """Where a base could go, and what this seat would pay."""

    location: str
    credits: int
    ore: int


def site_at(game: Solar, seat: int, location: str) -> Site | None:
    """None where no base may stand, or one already does."""
    price = game.rules.locations[location].base
    if price is None or any(location in own.bases for own in game.corporations):
        return None
    discount = game.corporations[seat].power == "cheap_bases"
    return Site(location, max(0, price.credits - discount), price.ore)


def within_reach(game: Solar, seat: int) -> list[str]:
    reach = []
    for ship, location in game.corporations[seat].ships.items():
        reach.append(location)
        if ships.builds_remotely(game, seat, ship):
            reach += game.rules.neighbours[location]
    return list(dict.fromkeys(reach))


def affordable_sites(game: Solar, seat: int) -> list[Site]:
    own = game.corporations[seat]
    sites = (site_at(game, seat, location) for location in within_reach(game, seat) if own.slots)
    return [site for site in sites if site and site.credits <= own.credits and site.ore <= own.ore]


def free_slots(own: Corporation) -> list[int]:
    return [each.slot for each in tables.BASE_SLOTS if each.slot not in own.slots]


def build(turn: SolarTurn, seat: int, location: str, slot: int) -> None:
    game = turn.state
    ships.require_location(game, location)
    own, card, site = game.corporations[seat], game.rules.locations[location], site_at(game, seat, location)
    if card.base is None:
        raise Refusal("not_a_base_location", f"No base can be built on {card.name}.")
    if site is None:
        raise Refusal("base_already_built", f"{card.name} already has a base.")
    if location not in within_reach(game, seat):
        raise Refusal("no_ship_there", f"You have no ship that can build on {card.name}.")
    if slot not in own.slots:
        raise Refusal(
            "wrong_slot", f"Slot {slot} holds no base. Those that do: {listing(own.slots) or 'none'}."
        )
    require_means(game, seat, f"A base on {card.name}", site.credits, site.ore)
    turn.emit(BaseBuilt(seat, location, slot, site.credits, site.ore))
    bonus = tables.BASE_SLOTS[slot]
    grant(turn, seat, bonus.effect, bonus.amount, "base")


def buy(turn: SolarTurn, seat: int, slot: int) -> None:
    own = turn.state.corporations[seat]
    if not own.spare_bases:
        raise Refusal("sold_out", "You have bought both of your spare bases.")
    if slot not in free_slots(own):
        raise Refusal(
            "wrong_slot", f"Slot {slot} is not free. Those that are: {listing(free_slots(own)) or 'none'}."
        )
    require_means(turn.state, seat, "A spare base", tables.SPARE_BASE_PRICE)
    turn.emit(BaseBought(seat, slot, tables.SPARE_BASE_PRICE))
