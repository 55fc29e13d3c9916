"""Why a bot does what it does: sentences for a learner, with the figures, in the edition's own words.

Counts and prices are exact. Whatever is forecast or judged says "about".
"""

from domain.games.grid.bots.appraisal import Appraisal
from domain.games.grid.bots.expansion import Route, best_rival_finish, cheapest_route
from domain.games.grid.bots.fuelling import lacking, replacement_cost
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import Position
from domain.games.grid.bots.setting import FREE, HYBRID, NEVER, NO_WAY, Run, Setting
from domain.games.grid.fuel import KINDS, Fuel, Market
from domain.games.grid.words import district_words, fuel_words, kind_word, listing, plant_words


def overruled(usual: str, trials: int, ours: float, theirs: float) -> str:
    tried = f"Over {trials} imagined {'continuation' if trials == 1 else 'continuations'}"
    if f"{ours:.0%}" == f"{theirs:.0%}":
        return f"{tried} this did a little better than {usual}."
    return f"{tried} this put your prospects at about {ours:.0%}, against {theirs:.0%} for {usual}."


def placing(setting: Setting, city: str) -> str:
    toll = setting.remoteness[setting.index[city]]
    return (
        f"{setting.rules.city_names[city]} is the most remote of the cities allowed, about ${toll} from "
        "each of its five nearest. A marker there leaves the cheaper clusters open to you."
    )


def opening(appraisal: Appraisal, plant: int, remark: str) -> str:
    position, least = appraisal.position, appraisal.position.minimum_bid(plant)
    rebate = f" with the {position.setting.rules.labels.rebate}" if plant == position.rebate else ""
    alone = len(position.still_to_act()) == 1
    price = (
        f"Nobody else can bid, so it costs ${least}{rebate}." if alone else f"Bids start at ${least}{rebate}."
    )
    if remark:
        verdict = remark
    elif appraisal.bargain(plant) > 0:
        verdict = f"{_worth(appraisal, plant)}, and nothing for sale is a better bargain."
    else:
        verdict = "You must buy a plant in round 1, and nothing for sale is a better bargain."
    return _joined(about_plant(appraisal, plant), price, verdict)


def no_plant(appraisal: Appraisal, remark: str) -> str:
    position, setting = appraisal.position, appraisal.position.setting
    held = f"Yours can power {_districts(setting, appraisal.capacity)} and you own {appraisal.districts}."
    best = max(position.for_sale(), key=appraisal.bargain)
    nearest = f"The nearest to a bargain is plant {best}, from ${position.minimum_bid(best)}."
    return _joined("Buy no plant.", held, remark or f"{nearest} {_worth(appraisal, best)}.")


def raising(appraisal: Appraisal, plant: int, amount: int, limit: int, searched: bool) -> str:
    advice = f"Raise by the least, to ${amount}, and stay in up to about ${limit}."
    return _joined(about_plant(appraisal, plant), advice, _limit(appraisal, plant, searched))


def sealing(appraisal: Appraisal, plant: int, limit: int, searched: bool) -> str:
    least = appraisal.position.minimum_bid(plant)
    advice = f"Bid your whole limit of ${limit}: the winner pays only what it takes to beat the next bid."
    if limit < least:
        advice = f"As the opener you must bid, so bid the minimum of ${least}."
    return _joined(about_plant(appraisal, plant), advice, _limit(appraisal, plant, searched))


def dropping_out(appraisal: Appraisal, plant: int, amount: int, limit: int, searched: bool) -> str:
    ceiling = f"above your limit of ${limit}" if limit else "more than you should pay"
    advice = f"Staying in takes ${amount}, which is {ceiling}."
    return _joined(about_plant(appraisal, plant), advice, _limit(appraisal, plant, searched))


def scrapping(position: Position, outlook: Outlook, seat: int, plant: int, remark: str) -> str:
    setting, after = position.setting, position.copy()
    after.replace_plant(seat, plant, 0)
    lost = Fuel(*position.fuel[seat]) - Fuel(*after.fuel[seat])
    diet = _diet(setting, plant, outlook.running_cost(plant))
    return _joined(
        f"Plant {plant} powers {_districts(setting, setting.powers[plant])} {diet}.",
        remark or "Weighing output against fuel, it is the weakest of your older plants.",
        f"The rest can power {after.fleets[seat].capacity}.",
        f"You lose {fuel_words(lost, setting.rules.labels)}." if any(lost) else "",
    )


def one_unit(position: Position, order: list[int], kind: int) -> str:
    labels, price = position.setting.rules.labels, position.bills[kind][position.stock[kind]][1]
    bought = f"Buy 1 {kind_word(KINDS[kind], labels)} for ${price}."
    if sum(order) == 1:
        return f"{bought} It is the last unit that you want this round."
    return f"{bought} You want {fuel_words(Fuel(*order), labels)} in all, one unit a turn, and this can least wait."


def fuelling(
    position: Position, outlook: Outlook, seat: int, order: list[int], remark: str, market: Market | None
) -> str:
    setting, after = position.setting, position.copy()
    labels, fleet = setting.rules.labels, position.fleets[seat]
    after.buy_fuel(seat, order)
    output, owned = after.output(seat), position.districts[seat]
    bought = f"Buy {fuel_words(Fuel(*order), labels)}" + (
        f" for ${position.bill(order)}." if any(order) else "."
    )
    if market:
        bought += f" Take it from the {market}, where this round's needs are met best."
    state = (
        f"Your plants can then power {_districts(setting, output)}; you own {owned}, and have "
        f"${after.money[seat]} left for building."
    )
    run = next(run for run in fleet.runs if run.fed_by(after.fuel[seat]))
    burnt, notes = after.burnt(seat, run), []
    for kind, name in enumerate(KINDS):
        if spare := min(order[kind], after.fuel[seat][kind] - burnt[kind]):
            later = f"about ${outlook.price(kind, 1.0, 0.0):.0f} a unit"
            if outlook.level(kind, 1.0, 0.0) < 1 and not (name == "coal" and setting.storage_price):
                later = "sold out"
            notes.append(
                f"{spare} {kind_word(name, labels)} can wait in store: next round it may be {later}."
            )
            if after.stock[kind] <= 3 and not (name == "coal" and setting.storage_price):
                notes.append(f"That leaves {after.stock[kind] or 'none'} for sale.")
    if output < fleet.capacity and not remark:
        reach = owned + len(cheapest_route(after, seat, fleet.capacity).cities)
        if reach <= output:
            notes.append(
                f"You cannot afford more {labels.districts} than that, so more fuel would earn nothing now."
            )
        else:
            cost = after.bill(lacking(after, seat, fleet.runs[0]))
            notes.append(
                "The market lacks the fuel to run every plant."
                if cost >= NEVER
                else f"Running every plant would take ${cost} more, which is better kept."
            )
    return _joined(bought, state, *notes, remark)


def building(position: Position, seat: int, route: Route, remark: str, jump: str | None) -> str:
    setting, after = position.setting, position.copy()
    for city in route.cities:
        after.build(seat, city)
    names = [setting.rules.city_names[setting.cities[city]] for city in route.cities]
    owned, output = after.districts[seat], position.output(seat)
    powered, money = min(owned, output), after.money[seat]
    built = f"Build in {listing(names)} for ${route.costs[-1]}." if names else "Build nothing."
    if jump:
        built += f" Spend your free jump on {setting.rules.city_names[jump]}."
    if max(after.districts) >= setting.ends_at:
        theirs, their_money = best_rival_finish(position, seat, route.cities)
        tie = f" with ${their_money} left, and money breaks the tie" if theirs == powered else ""
        # A rival's hidden money is only a guess, and is not to be taken for a fact.
        if tie and setting.rules.variant.hidden_money:
            tie = ", and money breaks the tie"
        ends = (
            "The game ends this round" if max(position.districts) >= setting.ends_at else "That ends the game"
        )
        count = f"{ends}: you power {_districts(setting, powered)} with ${money} left."
        if max(position.districts) < setting.ends_at <= theirs and (powered, money) <= (theirs, their_money):
            remark = "That rival can end the game anyway, so finish as high as you can."
        return _joined(built, count, f"The best rival looks set to power {theirs}{tie}.", remark)

    gain = setting.income[powered] - setting.income[min(position.districts[seat], output)]
    state = f"You {'then ' * bool(names)}own {_districts(setting, owned)} and have fuel to power {output}"
    state += f", which adds ${gain} to this round's income." if gain else "."
    start = ""
    if names and not position.districts[seat]:
        near = setting.remoteness[route.cities[0]]
        start = f"{names[0]} is a base to grow from: its five nearest cities are about ${near} away."
    spare = ""
    if names and owned > output:
        spare = "What you cannot power yet holds a space that a rival could take first."
    return _joined(built, state, start, spare, remark or _no_further(position, after, seat))


def powering(position: Position, seat: int, run: Run, income: int, remark: str) -> str:
    setting, owned = position.setting, position.districts[seat]
    powered, most = min(owned, run.output), min(owned, position.output(seat))
    fuel = fuel_words(Fuel(*position.burnt(seat, run)), setting.rules.labels)
    ran = f"Run {plant_words(run.numbers)}{f' on {fuel}' if run.numbers else ''}"
    share = f"{powered} of your" if powered < owned else "your"
    earned = f"{ran}, to power {share} {_districts(setting, owned)} for ${income}."
    if remark or powered == most:
        return _joined(earned, remark or ("Your plants and fuel can power no more." if most < owned else ""))
    fuller = min(
        replacement_cost(position, position.burnt(seat, other))
        for other in position.fleets[seat].runs
        if other.output >= most and other.fed_by(position.fuel[seat])
    )
    extra = fuller - replacement_cost(position, position.burnt(seat, run))
    gain = setting.income[most] - setting.income[powered]
    return f"{earned} Powering {most} would earn ${gain} more, but burn about ${extra} more in fuel."


def _no_further(position: Position, after: Position, seat: int) -> str:
    setting, owned, money = position.setting, after.districts[seat], after.money[seat]
    labels = setting.rules.labels
    cost = min(toll + space for toll, space in zip(after.reach[seat], after.space, strict=True))
    if cost >= NO_WAY:
        return f"No other city has a space for you in {labels.stage} {position.stage}."
    if cost > money:
        return f"The next would cost ${cost}, and you have ${money} left."
    if owned + 1 >= setting.ends_at:
        return "One more would end the game, and you do not look set to win it yet."
    idle = " and earn nothing this round" if owned >= position.output(seat) else ""
    stage = (
        f" It would also start {labels.stage} 2."
        if max(after.districts) < owned + 1 == setting.stage2_at and position.stage == 1
        else ""
    )
    return f"The next would cost ${cost}{idle}, so keep your ${money} for plants and fuel.{stage}"


def about_plant(appraisal: Appraisal, plant: int) -> str:
    setting, old = appraisal.position.setting, appraisal.scrapped
    if setting.mined[plant]:
        income = appraisal.mine_income(plant)
        return f"Plant {plant} is a mine. It powers nothing, and would earn about ${income} a round."
    diet = _diet(setting, plant, appraisal.outlook.added_cost(plant, old))
    powers = f"Plant {plant} powers {_districts(setting, setting.powers[plant])} {diet}."
    if not appraisal.capacity:
        return powers
    after = appraisal.capacity + setting.powers[plant] - setting.powers[old]
    change = f"stay at {after}" if after == appraisal.capacity else f"go from {appraisal.capacity} to {after}"
    swap = f"In place of plant {old}, your" if old else "Your"
    short = " Its fuel may run short." if appraisal.outlook.shortage(plant) > 0.5 else ""
    return f"{powers}{short} {swap} capacity would {change}, and you own {appraisal.districts}."


def _diet(setting: Setting, plant: int, cost: float) -> str:
    kind = setting.burns[plant]
    if kind == FREE:
        return "with no fuel"
    fuel = "coal or oil" if kind == HYBRID else kind_word(KINDS[kind], setting.rules.labels)
    return f"on {setting.demand[plant]} {fuel}, about ${cost:.0f} a round"


def _worth(appraisal: Appraisal, plant: int) -> str:
    left, worth = round(appraisal.outlook.left), appraisal.worth(plant)
    ahead = (
        f"With about {left} more round{'s' * (left > 1)} to play" if left else "With the game about to end"
    )
    return f"{ahead}, it is worth {_sum(worth)} to you"


def _sum(worth: float) -> str:
    return f"about ${worth:.0f}" if worth >= 1 else "nothing"


def _limit(appraisal: Appraisal, plant: int, searched: bool) -> str:
    position = appraisal.position
    if searched:
        return (
            "That comes from imagined continuations, played both with you and with a rival holding the plant."
        )
    if appraisal.bargain(plant) <= 0:
        return f"{_worth(appraisal, plant)}."
    money = position.money[appraisal.seat]
    note = f"{_worth(appraisal, plant)}, and your ${money} must also cover fuel and building."
    if other := appraisal.fallback(plant):
        soon = "" if other in position.for_sale() else " and next to come on sale"
        note += f" You get one plant a round, and plant {other}, from ${position.minimum_bid(other)}{soon},"
        note += f" is worth {_sum(appraisal.worth(other))}."
    return note


def _districts(setting: Setting, count: int) -> str:
    return district_words(count, setting.rules.labels)


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
