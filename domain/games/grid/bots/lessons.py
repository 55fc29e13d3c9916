"""Why another move was better, for a learner: what each move does, and where each led in imagined games."""

from collections.abc import Sequence
from operator import attrgetter
from statistics import fmean

from domain.evolving import frozen
from domain.games.grid.administration import score
from domain.games.grid.bots import reasons
from domain.games.grid.bots.alternatives import Choice
from domain.games.grid.bots.appraisal import Appraisal
from domain.games.grid.bots.mind import Mind
from domain.games.grid.commands import Bid, Build, BuyFuel, OpenAuction, Power, ScrapPlant, SealedBid
from domain.games.grid.fuel import Fuel
from domain.games.grid.storage import most_powered, output_of
from domain.games.grid.words import district_words, fuel_words, listing, plant_words


@frozen
class Sequel:
    """Where one imagined game left the seat."""

    prospects: float
    over: bool
    wins: float
    powered: int
    rivals_powered: int
    districts: int
    capacity: int
    money: int


def lesson(
    mind: Mind, played: Choice, ours: Sequence[Sequel], better: Choice, theirs: Sequence[Sequel]
) -> str:
    _, did, what = _in_words(mind, played)
    do, _, instead = _in_words(mind, better)
    sentences = [f"You {did} {what}.", f"It was better to {do} {instead}."]
    if plant := _plant_at_stake(mind, better) or _plant_at_stake(mind, played):
        sentences.append(
            reasons.about_plant(Appraisal(mind.position, mind.outlook, mind.seat, mind.weights), plant)
        )
    return " ".join([*sentences, _comparison(mind, ours, theirs)])


def _plant_at_stake(mind: Mind, choice: Choice) -> int | None:
    if isinstance(choice.command, OpenAuction):
        return choice.command.plant
    return mind.game.auction.plant if mind.game.auction else None


def _in_words(mind: Mind, choice: Choice) -> tuple[str, str, str]:
    """A verb, its past tense, and the rest of the sentence."""
    game, seat, own = mind.game, mind.seat, choice.company
    rules, labels, before = game.rules, game.rules.labels, game.companies[seat]
    spent, plant = before.money - own.money, _plant_at_stake(mind, choice)
    match choice.command:
        case OpenAuction() if not choice.after.auction:
            return "buy", "bought", f"plant {plant} for ${spent}, leaving ${own.money} for fuel and building"
        case OpenAuction(bid=bid):
            return "open", "opened", f"plant {plant} at ${bid}, {_leaving(own.money - bid)}"
        case Bid(bid):
            return "bid", "bid", f"${bid} for plant {plant}, {_leaving(own.money - bid)}"
        case SealedBid(bid):
            return "seal", "sealed", f"a bid of ${bid} for plant {plant}"
        case ScrapPlant(scrapped):
            capacity = output_of(choice.after.plants_of(seat))
            kept = f"plants for {district_words(capacity, labels)}"
            return "scrap", "scrapped", f"plant {scrapped}, keeping {kept}"
        case BuyFuel(fuel):
            output = most_powered(choice.after.plants_of(seat), own.fuel, len(game.board.cities))
            bought = fuel_words(Fuel(*fuel), labels) + (f" for ${spent}" if spent else "")
            left = f"${own.money} and fuel for {district_words(output, labels)}"
            return "buy", "bought", f"{bought}, leaving {left}"
        case Build(cities):
            names = listing([rules.city_names[city] for city in cities])
            built = f"in {names} for ${spent}" if cities else "nothing"
            powered = f"{score(choice.after, seat)} of {district_words(len(own.cities), labels)}"
            ends = ", which ends the game" if len(own.cities) >= rules.ends_at > game.most_districts else ""
            return "build", "built", f"{built}, to power {powered} with ${own.money} left{ends}"
        case Power(plants):
            burnt = fuel_words(before.fuel - own.fuel, labels)
            return "run", "ran", f"{plant_words(plants)}, burning {burnt} and earning ${-spent}"
    if game.auction:
        return "let", "let", f"plant {plant} go with the bid at ${game.auction.bid}"
    return "buy", "bought", f"no plant, keeping your ${own.money}"


def _leaving(money: int) -> str:
    return f"which would leave ${money} for fuel and building"


def _comparison(mind: Mind, ours: Sequence[Sequel], theirs: Sequence[Sequel]) -> str:
    def change(figure: str, form: str, phrase: str = "{}") -> str:
        """The better move's mean against that of the move played. Empty if the two look the same."""
        better, played = (form.format(fmean(map(attrgetter(figure), each))) for each in (theirs, ours))
        return "" if better == played else f"{phrase.format(better)} instead of {played}"

    districts = mind.game.rules.labels.districts
    if all(sequel.over for sequel in (*ours, *theirs)):
        when, gains = "the game", [change("powered", "{:.1f}", f"{{}} {districts} powered")]
        rival = change("rivals_powered", "{:.1f}", "Your rivals together powered {}")
    else:
        when, gains = "the next round", [change("districts", "{:.1f}", f"{{}} {districts}")]
        gains.append(change("capacity", "{:.1f}", "a capacity of {}"))
        rival = ""
    gained = listing(list(filter(None, [*gains, change("money", "${:.0f}")])))
    result = f"on average {gained} by the end of {when}" if gained else "better placed against your rivals"
    sentences = [
        f"Over {len(ours)} imagined games, the better move left you {'with ' if gained else ''}{result}",
        rival,
        change("wins", "{:.0%}", "Your chance of winning was about {}"),
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)
