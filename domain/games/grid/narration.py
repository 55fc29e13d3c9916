"""One sentence for each event."""

from collections.abc import Sequence

from domain.games.grid import administration, bidding, building, consortium, fast_bid, market, rounds
from domain.games.grid.content import GridContent
from domain.games.grid.editions import Labels
from domain.games.grid.scrapping import PlantScrapped
from domain.games.grid.setup import BoardLaid, MarketDealt
from domain.games.grid.special import australia, india, manhattan, middle_east, spain_portugal
from domain.games.grid.supply import FuelBought, FuelRestocked
from domain.games.grid.words import district_words, fuel_words, listing, plant_words
from domain.ruleset import Event


def narrate(event: Event, names: Sequence[str], content: GridContent) -> str:
    sentence = (
        _about_bidding(event, names, content.labels)
        or _about_the_market(event, content.labels)
        or _about_a_turn(event, names, content)
        or _about_the_game(event, names, content)
        or _about_the_map(event, names, content)
    )
    assert sentence is not None, event
    return sentence


def _about_bidding(event: Event, names: Sequence[str], labels: Labels) -> str | None:
    match event:
        case bidding.AuctionOpened(seat, plant, bid, sealed=True):
            return f"{names[seat]} puts plant {plant} up for sealed bids of ${bid} or more."
        case bidding.AuctionOpened(seat, plant, bid):
            return f"{names[seat]} opens the bidding on plant {plant} at ${bid}."
        case bidding.BidRaised(seat, amount):
            return f"{names[seat]} bids ${amount}."
        case bidding.DroppedOut(seat, barred=True) | fast_bid.BidSealed(seat, barred=True):
            return f"{names[seat]} may not bid on a uranium plant and drops out."
        case bidding.DroppedOut(seat, forced):
            return f"{names[seat]} {'cannot afford to raise and ' * forced}drops out."
        case bidding.Passed(seat, forced):
            return f"{names[seat]} {'has no plant within reach and ' * forced}passes."
        case fast_bid.BidSealed(seat, forced=True):
            return f"{names[seat]} cannot afford the minimum and passes."
        case fast_bid.BidSealed(seat, None):
            return f"{names[seat]} answers in secret."
        case fast_bid.BidSealed(_, fast_bid.SealedAnswer() as answer):
            return f"{_answer(answer, names)} in secret."
        case fast_bid.BidsOpened(_, bids):
            return f"The bids are opened: {listing([_answer(answer, names) for answer in bids])}."
        case bidding.PlantSold(seat, plant, price):
            return f"{names[seat]} buys plant {plant} for ${price}."
        case bidding.ScrapRequired(seat):
            return f"{names[seat]} has one plant too many and must scrap an older one."
        case PlantScrapped(seat, plant, lost):
            return (
                f"{names[seat]} scraps plant {plant}{f' and loses {fuel_words(lost, labels)}' * any(lost)}."
            )
        case bidding.UraniumPhasedOut():
            return "The nuclear phase-out begins: no more uranium will come to the market."
    return None


def _answer(answer: fast_bid.SealedAnswer, names: Sequence[str]) -> str:
    return f"{names[answer.seat]} {'passes' if answer.amount is None else f'bids ${answer.amount}'}"


def _about_the_market(event: Event, labels: Labels) -> str | None:
    match event:
        case MarketDealt(plants, size):
            return f"The market opens with {plant_words(plants)}, and the deck holds {size} cards."
        case market.PlantDrawn(plant):
            return f"Plant {plant} is drawn."
        case market.PlantDiscarded(plant, reason):
            why = {
                "rebate_unsold": f"nobody took the {labels.rebate}",
                "below_rebate": f"it is lower than the plant with the {labels.rebate}",
                "nobody_bought": "nobody bought a plant",
                "outgrown": f"someone has at least that many {labels.districts}",
                "stage2": f"{labels.stage} 2 removes the lowest plant",
                "stage3": f"the {labels.stage} 3 card takes the lowest plant with it",
                "refresh": "it is the lowest at the end of the round",
                "first_pass": "it is the lowest at the round's first pass",
                "swept": f"no {labels.biomass} or uranium plant is sold in {labels.stage} 1",
                "surplus": "the market has too many plants",
            }
            return f"Plant {plant} leaves the game: {why[reason]}."
        case market.PlantBuried(plant):
            return f"Plant {plant} goes under the deck."
        case market.RebatePlaced(plant):
            return f"The {labels.rebate} token goes on plant {plant}."
        case market.RebateRemoved(plant):
            return f"The {labels.rebate} token comes off plant {plant}."
        case market.Stage3Drawn(waits):
            return f"The {labels.stage} 3 card is drawn{' and waits until the auctions are over' * waits}."
        case market.DeckShuffled():
            return "The deck is shuffled."
        case FuelRestocked(fuel, where):
            return (
                f"The {f'{where}ern ' if where else ''}market is restocked with {fuel_words(fuel, labels)}."
            )
    return None


def _about_a_turn(event: Event, names: Sequence[str], content: GridContent) -> str | None:
    labels = content.labels

    def city_name(id: str) -> str:
        return next(city.name for city in content.cities if city.id == id)

    match event:
        case FuelBought(seat, fuel, cost, from_storage=stored, market=where):
            paid = f" for ${cost}" * any(fuel) + f", {stored} of the coal from storage" * bool(stored)
            return (
                f"{names[seat]} buys {fuel_words(fuel, labels)}{f' in the {where}' if where else ''}{paid}."
            )
        case building.DistrictBuilt(seat, city, cost=cost, leap="free_jump"):
            return f"{names[seat]} spends the free jump to build in {city_name(city)} for ${cost}."
        case building.DistrictBuilt(seat, city, (_,), toll, _, cost, leap) if toll:
            way = "the crossing" if leap else "a direct connection"
            return f"{names[seat]} builds in {city_name(city)} for ${cost}, ${toll} of it for {way}."
        case building.DistrictBuilt(seat, city, route, toll, _, cost):
            way = f", ${toll} of it for the route from {city_name(route[0])}" * bool(toll)
            return f"{names[seat]} builds in {city_name(city)} for ${cost}{way}."
        case building.BuildEnded(seat, 0):
            return f"{names[seat]} builds nothing."
        case building.BuildEnded(seat, built, cost):
            return f"{names[seat]} has added {district_words(built, labels)} for ${cost}."
        case administration.DistrictsPowered(seat, plants, _, powered, income, fine):
            using = f" with {plant_words(plants)}" * bool(plants)
            return f"{names[seat]} powers {district_words(powered, labels)}{using} and earns ${income}{_after(fine)}."
        case consortium.ConsortiumPlaced(city, None):
            return f"The Consortium takes the second space in {city_name(city)}."
        case consortium.ConsortiumPlaced(city, int(seat)):
            return f"{names[seat]} places a Consortium marker in {city_name(city)}."
        case consortium.ConsortiumTookPlant(plant, scrapped):
            return f"The Consortium takes plant {plant}{f' in place of plant {scrapped}' * bool(scrapped)}."
        case consortium.ConsortiumPassed():
            return "The Consortium finds no better plant."
        case consortium.ConsortiumTookFuel(fuel):
            return f"The Consortium takes {fuel_words(fuel, labels)}."
        case consortium.ConsortiumReturnedFuel(fuel):
            return f"The Consortium returns {fuel_words(fuel, labels)} to the supply."
    return None


def _about_the_game(event: Event, names: Sequence[str], content: GridContent) -> str | None:
    labels = content.labels
    match event:
        case BoardLaid(regions):
            zone = listing([region.name for region in content.regions if region.id in regions])
            return f"The map is {content.map.name}, and the zone is {zone}."
        case rounds.RoundBegan(number):
            return f"Round {number} begins."
        case rounds.OrderSet(order):
            return f"The turn order is {listing([names[seat] for seat in order])}."
        case rounds.PhaseBegan(phase):
            return f"The {getattr(labels, phase)} phase begins."
        case rounds.StageBegan(stage):
            return f"{labels.stage} {stage} begins."
        case administration.GameEnded(reason, ranking):
            first = [names[placing.seat] for placing in ranking if placing.won]
            why = {
                "target_reached": "The game is over",
                "last_round": "The last round is over",
                "nowhere_to_build": "Nobody has anywhere left to build",
            }[reason]
            most = district_words(ranking[0].score, labels)
            return f"{why}: {listing(first)} {'finish' if first[1:] else 'finishes'} first, powering {most}."
    return None


def _after(fine: int) -> str:
    return f" after the outage takes ${fine}" if fine else ""


def _about_the_map(event: Event, names: Sequence[str], content: GridContent) -> str | None:
    labels = content.labels
    match event:
        case australia.UraniumSold(seat, price=0):
            return f"{names[seat]} gets nothing for uranium, as the mine market is full."
        case australia.UraniumSold(seat, units, price, income):
            return f"{names[seat]} sells {units} uranium at ${price} each and earns ${income}."
        case australia.MineMarketCleared(tokens):
            return f"Buyers abroad take {tokens} uranium off the mine market."
        case india.OutageBegan(built, fine):
            added = district_words(built, labels)
            return (
                f"With {added} built this round there is an outage, which costs ${fine} for each one owned."
            )
        case india.LastIncomePaid(seat, powered, income, fine):
            return (
                f"{names[seat]} earns a last ${income} for {district_words(powered, labels)}{_after(fine)}."
            )
        case manhattan.CitiesBlocked(cities):
            return (
                f"Nobody can build in {listing([city.name for city in content.cities if city.id in cities])}."
            )
        case manhattan.PlantPiled(plant):
            return f"Plant {plant} is put aside for the second deck."
        case manhattan.DeckStageBegan(2):
            return "The first deck is used up, and the plants put aside become the second."
        case manhattan.DeckStageBegan():
            return "The second deck is used up, and the whole market is now for sale."
        case middle_east.Stage2CardDrawn():
            return f"The {labels.stage} 3 card is drawn for the first time, which brings {labels.stage} 2."
        case middle_east.Stage2CardReturned():
            return f"The {labels.stage} 3 card goes back under the deck."
        case middle_east.OilShifted(0):
            return "The glut of oil is over, and its prices are as usual."
        case middle_east.OilShifted(shift):
            return f"The glut has moved the oil {shift} {'slot' if shift == 1 else 'slots'} towards the cheap end."
        case spain_portugal.HeldPlantsAdded(plants):
            return f"Plants {listing(plants)} go on top of the deck."
    return None
