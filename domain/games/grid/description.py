"""The table as lines of text, for a terminal."""

from collections.abc import Iterator, Sequence

from domain.games.grid.content import GridContent
from domain.games.grid.view import HIDDEN, GridView
from domain.games.grid.words import district_words, fuel_words, listing, plant_words


def describe(view: GridView, names: Sequence[str], content: GridContent) -> list[str]:
    labels, plants = content.labels, {plant.number: plant for plant in content.plants}

    def cards(numbers: Sequence[int]) -> str:
        texts = []
        for plant in (plants[number] for number in numbers):
            fuel = "mine" if plant.mine else labels.biomass if plant.fuel == "biomass" else plant.fuel
            texts.append(
                f"[{plant.number}: {f'{plant.demand} ' * bool(plant.demand)}{fuel} > {plant.powers}]"
            )
        return " ".join(texts) or "none"

    lines = [f"Round {view.round}, {labels.stage} {view.stage}, {getattr(labels, view.phase, view.phase)}"]
    for company in (view.companies[seat] for seat in view.order):
        holdings = f"{district_words(len(company.cities), labels)}, {fuel_words(company.fuel, labels)}"
        money = "money hidden" if company.money == HIDDEN else f"${company.money}"
        lines.append(f"{names[company.seat]}: {money}, {holdings}; plants {cards(company.plants)}")
    if view.consortium:
        lines.append(
            f"The Consortium: {len(view.consortium.cities)} markers; plants {cards(view.consortium.plants)}"
        )
    rebate = view.plant_market.rebate
    lines.append(
        f"For sale: {cards(view.plant_market.current)}" + f", {labels.rebate} on {rebate}" * bool(rebate)
    )
    lines.append(f"Coming: {cards(view.plant_market.future)}; {view.plant_market.deck_size} in the deck")
    if (north := view.special.north_market) is not None:
        lines.append(f"Northern fuel market: {fuel_words(north, labels)}")
    lines.append(
        f"{'Fuel' if north is None else 'Southern fuel'} market: {fuel_words(view.fuel_market, labels)}"
    )
    if lot := view.auction:
        stands = f"sealed bids from ${lot.bid}" if lot.sealed else f"${lot.bid} from {names[lot.leader]}"
        lines.append(f"Auction of plant {lot.plant}: {stands}")
    return [*lines, *_map_lines(view, names, content)]


def _map_lines(view: GridView, names: Sequence[str], content: GridContent) -> Iterator[str]:
    special, labels = view.special, content.labels
    if special.coal_storage is not None:
        yield f"Coal storage: {special.coal_storage}"
    if special.mine_market is not None:
        yield f"Mine market: {special.mine_market} uranium; the next sale pays ${special.mine_price} a unit"
    if special.surcharge:
        yield f"All fuel costs ${special.surcharge} more"
    if special.price_cap is not None:
        yield f"No fuel sells above ${special.price_cap}"
    if special.built_this_round:
        built = district_words(special.built_this_round, labels)
        yield f"Built this round: {built}{', which is an outage' if special.outage else ''}"
    if special.oil_shift:
        yield f"Oil glut: shifted by {special.oil_shift}"
    if special.jumps_used is not None:
        unspent = [names[seat] for seat in view.order if seat not in special.jumps_used]
        yield f"Free jump still in hand: {listing(unspent) or 'nobody'}"
        yield f"Start cities: {listing([city.name for city in content.cities if city.start and city.in_zone])}"
    if special.blocked:
        yield f"Blocked: {listing([city.name for city in content.cities if city.id in special.blocked])}"
    if special.deck_stage == 1:
        yield f"Put aside for the second deck: {plant_words(special.pile)}"
    if special.held_plants:
        yield f"Held for {labels.stage} 2: {plant_words(special.held_plants)}"
    yield from (
        f"{content.map.name}: {note.text}" for note in content.map.rules.notes if note.about == view.phase
    )
