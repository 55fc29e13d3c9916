"""Scrapping a plant after buying one too many."""

from domain.evolving import evolve, frozen
from domain.games.grid.fuel import Fuel
from domain.games.grid.state import Grid, GridEvent, Scrapping, without
from domain.games.grid.storage import ways_to_keep
from domain.games.grid.words import fuel_words, listing
from domain.ruleset import Refusal


@frozen
class PlantScrapped(GridEvent):
    tag = "plant_scrapped"
    seat: int
    plant: int
    fuel_lost: Fuel
    """Back to the supply."""

    def apply(self, game: Grid) -> Grid:
        company = game.companies[self.seat]
        return (
            evolve(game, scrapping=None, supply=game.supply + self.fuel_lost)
            .with_company(
                self.seat, plants=without(company.plants, self.plant), fuel=company.fuel - self.fuel_lost
            )
            .with_market(discarded=(*game.market.discarded, self.plant))
        )


def scrappable(game: Grid, due: Scrapping) -> list[int]:
    return [plant.number for plant in game.plants_of(due.seat) if plant.number != due.new_plant]


def holdings_without(game: Grid, seat: int, plant: int) -> list[Fuel]:
    company = game.companies[seat]
    return ways_to_keep(game.rules.cards(without(company.plants, plant)), company.fuel)


def scrap(game: Grid, due: Scrapping, plant: int, keep_fuel: Fuel | None) -> PlantScrapped:
    company = game.companies[due.seat]
    if plant not in company.plants:
        raise Refusal("plant_not_owned", f"You do not own plant {plant}.")
    if game.rules.plants[plant].mine:
        raise Refusal("plant_is_a_mine", f"Plant {plant} is a mine, and a mine is never scrapped.")
    if plant == due.new_plant:
        raise Refusal("cannot_scrap_new_plant", f"You have just bought plant {plant}. Scrap an older one.")
    holdings = holdings_without(game, due.seat, plant)
    kept = holdings[0] if keep_fuel is None else Fuel(*keep_fuel)
    if kept not in holdings:
        choices = listing([fuel_words(holding, game.rules.labels) for holding in holdings], "or", ";")
        raise Refusal("invalid_keep_fuel", f"Without plant {plant} you keep all that fits: {choices}.")
    return PlantScrapped(due.seat, plant, company.fuel - kept)
