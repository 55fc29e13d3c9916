"""The part of a rules page that is written from the maps' own notes and tables."""

from collections.abc import Iterator, Sequence
from functools import cache

from domain.games.grid.atlas import maps_of
from domain.games.grid.editions import EDITIONS, Edition
from domain.games.grid.fuel import KINDS, Fuel
from domain.games.grid.map_types import Map, Resupply, Tracks
from domain.games.grid.plants import PlantChange
from domain.games.grid.words import fuel_words, kind_word, listing


@cache
def maps_section(*edition_ids: str) -> str:
    """A Markdown section for each map that has notes."""
    editions = [EDITIONS[id] for id in edition_ids]
    lines: list[str] = []
    for id in sorted({id for edition in editions for id in maps_of(edition.id)}):
        played = [(edition, maps_of(edition.id)[id]) for edition in editions if id in maps_of(edition.id)]
        if any(board.rules.notes for _, board in played):
            lines += ["", f"### {played[0][1].name}", "", played[0][1].about, "", *_points(played)]
    return "\n".join([*lines, ""])


def _points(played: Sequence[tuple[Edition, Map]]) -> Iterator[str]:
    """A point that only some editions share is marked with their names."""
    holds_in: dict[str, list[str]] = {}
    for edition, board in played:
        for point in _statements(edition, board):
            holds_in.setdefault(point, []).append(edition.id)
    for point, ids in sorted(holds_in.items(), key=lambda item: item[0].startswith("**")):
        yield f"- {point}" if len(ids) == len(played) else f"- {point} ({listing(ids).title()} only.)"


def _statements(edition: Edition, board: Map) -> Iterator[str]:
    rules, labels = board.rules, edition.labels
    for note in rules.notes:
        yield f"**Ruling.** {note.text}" if note.about == "ruling" else note.text
    for region in board.regions:
        if region.plants:
            yield f"{region.name} brings {_cards(region.plants, edition)}."
    if rules.stage2_at:
        yield f"With 2 to 6 players, {labels.stage} 2 starts at {listing(rules.stage2_at)} {labels.districts}."
    if rules.ends_at:
        yield f"With 2 to 6 players, the game ends at {listing(rules.ends_at)} {labels.districts}."
    if rules.fuel_total:
        yield f"The game has {fuel_words(rules.fuel_total, labels)}."
    name = "The southern market" if rules.north else "The market"
    yield from _market(name, rules.opening_fuel, rules.prices, rules.resupply, edition)
    if north := rules.north:
        yield from _market("The northern market", north.opening_fuel, north.prices, north.resupply, edition)


def _cards(plants: Sequence[PlantChange], edition: Edition) -> str:
    def card(plant: PlantChange) -> str:
        fuel = edition.labels.biomass if plant.fuel == "biomass" else plant.fuel
        return f"plant {plant.number} ({f'{plant.demand} ' if plant.demand else ''}{fuel}, powers {plant.powers})"

    return listing([card(plant) for plant in plants])


def _market(
    name: str, opening: Fuel | None, prices: Tracks | None, resupply: Resupply | None, edition: Edition
) -> Iterator[str]:
    labels = edition.labels
    if opening:
        yield f"{name} opens with {fuel_words(opening, labels)}."
    for kind in KINDS if prices else ():
        if track := getattr(prices, kind):
            yield f"{name} has {kind_word(kind, labels)} slots at {', '.join(map(str, track))}."
    if resupply:
        rows = [
            f"{seats} players {', '.join('/'.join(map(str, row)) for row in stages)}"
            for seats, stages in enumerate(resupply, start=2)
        ]
        fuels = "/".join(kind_word(kind, labels) for kind in KINDS)
        yield f"{name} is resupplied with {fuels} in {labels.stage}s 1, 2 and 3: {'; '.join(rows)}."
