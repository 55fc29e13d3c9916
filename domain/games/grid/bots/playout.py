"""Imagined play: every company follows its traits, with no search, from a position to the end."""

from typing import Final

from domain.games.grid.bots import dealing
from domain.games.grid.bots.appraisal import Appraisal, weakest
from domain.games.grid.bots.dice import Dice
from domain.games.grid.bots.expansion import cheapest_route, how_many
from domain.games.grid.bots.fuelling import best_run, purchase
from domain.games.grid.bots.outlook import Outlook
from domain.games.grid.bots.position import ADMINISTRATION, BIDDING, BUILD, OVER, SUPPLY, Position
from domain.games.grid.bots.setting import COAL, HYBRID, OIL, URANIUM, Run, fleet_of
from domain.games.grid.bots.traits import Traits
from domain.games.grid.editions import MOST_DISTRICTS

_MOST_ROUNDS: Final = 20


class Playout:
    """Changes the position that it is given. `rounds` counts its work."""

    def __init__(self, position: Position, cast: list[Traits], dice: Dice) -> None:
        self.position, self.cast, self.dice = position, cast, dice
        self.outlook = Outlook(position)
        self.appraisals: dict[int, Appraisal] = {}
        self.rounds = 0
        # After so many rounds the game is counted, however far the companies have got.
        self.most_rounds = _MOST_ROUNDS

    def play(self, rounds: int = _MOST_ROUNDS) -> Position:
        """Until so many rounds have ended, this one included, or the game has."""
        position, last = self.position, self.position.round + rounds
        while position.phase != OVER and position.round < last:
            if position.phase == BIDDING:
                while waiting := position.still_to_act():
                    self.take_turn_to_open(waiting[0])
                self.end_bidding()
            elif position.phase == SUPPLY:
                for seat in position.still_to_act():
                    route = cheapest_route(position, seat, position.fleets[seat].capacity)
                    weights = self.cast[seat].at(self.outlook.left)
                    self.buy_fuel(seat, purchase(position, self.outlook, seat, weights, route))
                self.begin(BUILD)
                self.outlook = Outlook(position)
            elif position.phase == BUILD:
                for seat in position.still_to_act():
                    route = cheapest_route(position, seat, MOST_DISTRICTS)
                    count = how_many(position, seat, self.cast[seat].at(self.outlook.left), route)
                    self.build(seat, route.cities[:count])
                self.end_building()
            else:
                for seat in position.still_to_act():
                    self.power(seat, best_run(position, seat))
                self.end_round()
        return position

    def begin(self, phase: int) -> None:
        self.position.phase, self.position.done, self.position.consortium_done = phase, [], False

    def appraisal(self, seat: int) -> Appraisal:
        if seat not in self.appraisals:
            weights = self.cast[seat].at(self.outlook.left)
            self.appraisals[seat] = Appraisal(self.position, self.outlook, seat, weights)
        return self.appraisals[seat]

    def take_turn_to_open(self, seat: int) -> None:
        if plant := self.appraisal(seat).choice():
            self.auction(seat, plant, self.appraisal(seat).limit(plant))
        else:
            self.pass_by(seat)

    def auction(self, opener: int, plant: int, limit: int) -> None:
        price = self.position.minimum_bid(plant)
        winner, highest = opener, max(price, limit)
        for seat in self.position.still_to_act():
            if seat != opener:
                bid = self.appraisal(seat).limit(plant)
                if bid > highest:
                    winner, price, highest = seat, highest + 1, bid
                elif bid > price:
                    price = min(highest, bid + 1)
        self.sell(winner, plant, price)

    def sell(self, seat: int, plant: int, price: int) -> None:
        position = self.position
        position.money[seat] -= price
        position.plant_sold = True
        position.phased_out = position.phased_out or plant == position.setting.phase_out_plant
        owned, scrapped = position.fleets[seat].numbers, 0
        if len(owned) >= position.setting.plant_limit and not position.setting.mined[plant]:
            scrapped = weakest(self.outlook, self.cast[seat].at(self.outlook.left), owned)
        position.replace_plant(seat, scrapped, plant)
        dealing.remove(position, plant)
        self.replace_sold()
        self.leave_bidding(seat)

    def leave_bidding(self, seat: int) -> None:
        position = self.position
        if seat not in position.done:
            position.done.append(seat)
        if position.consortium is None or position.consortium_done:
            return
        position.consortium_done = True
        owned, for_sale = position.consortium.numbers, position.for_sale()
        full = len(owned) >= position.setting.plant_limit
        if for_sale and not (full and for_sale[-1] < owned[0]):
            kept = owned[1:] if full else owned
            position.consortium = fleet_of(position.setting.deck, tuple(sorted([*kept, for_sale[-1]])))
            dealing.remove(position, for_sale[-1])
            dealing.draw(position, self.dice)

    def end_bidding(self) -> None:
        position = self.position
        if position.rebate:
            dealing.remove(position, position.rebate)
            dealing.draw(position, self.dice)
        elif not position.setting.rebate and not position.plant_sold:
            self.nobody_bought()
        dealing.begin_stage3_if_drawn(position)
        if position.round == 1 or position.setting.hooks.orders_after_bidding:
            self.reorder()
        self.begin(SUPPLY)
        self.outlook = Outlook(position)

    def buy_fuel(self, seat: int, order: list[int]) -> None:
        position, stock = self.position, self.position.stock
        position.buy_fuel(seat, order)
        position.done.append(seat)
        if position.consortium is not None and not position.consortium_done:
            position.consortium_done = True
            needs = position.consortium.needs
            for kind in range(4):
                stock[kind] = max(0, stock[kind] - needs[kind])
            for unit in range(needs[HYBRID]):
                kind = OIL if (unit % 2 and stock[OIL]) or not stock[COAL] else COAL
                stock[kind] = max(0, stock[kind] - 1)

    def build(self, seat: int, cities: list[int]) -> None:
        position = self.position
        for city in cities:
            position.build(seat, city)
        position.done.append(seat)
        if position.setting.outgrown_leave:
            while position.market and position.market[0] <= position.districts[seat]:
                dealing.replace_lowest(position, self.dice)

    def end_building(self) -> None:
        position, leader = self.position, max(self.position.districts)
        self.rounds += 1
        if leader >= position.setting.ends_at or self.rounds >= self.most_rounds:
            position.phase = OVER
            return
        self.begin(ADMINISTRATION)
        if position.stage == 1 and leader >= position.setting.stage2_at:
            position.enter_stage(2)
            self.open_stage2()
        self.before_powering()
        dealing.begin_stage3_if_drawn(position)

    def power(self, seat: int, run: Run) -> None:
        position = self.position
        held, burnt = position.fuel[seat], position.burnt(seat, run)
        position.fuel[seat] = [held[kind] - burnt[kind] for kind in range(4)]
        position.money[seat] += self.income(seat, min(run.output, position.districts[seat]))
        position.done.append(seat)

    def end_round(self) -> None:
        position, setting = self.position, self.position.setting
        for kind in range(URANIUM if position.phased_out else URANIUM + 1):
            most = setting.totals[kind]
            for held in position.fuel:
                most -= held[kind]
            position.stock[kind] = min(
                most,
                setting.most_stock[kind],
                position.stock[kind] + setting.resupply[position.stage - 1][kind],
            )
            if kind == COAL:
                position.spare_coal = most - position.stock[COAL]
        self.refresh()
        dealing.begin_stage3_if_drawn(position)
        following = position.round + 1
        position.leave_round_1()
        position.round = following
        position.plant_sold = False
        position.rebate = position.market[0] if setting.rebate and position.market else 0
        if not setting.hooks.orders_after_bidding:
            self.reorder()
        self.begin(BIDDING)
        self.outlook, self.appraisals = Outlook(position), {}

    def reorder(self) -> None:
        position = self.position
        position.order.sort(key=lambda seat: -100 * position.districts[seat] - position.fleets[seat].highest)

    # The steps that map_playouts.py overrides.

    def pass_by(self, seat: int) -> None:
        self.leave_bidding(seat)

    def replace_sold(self) -> None:
        dealing.draw(self.position, self.dice)

    def nobody_bought(self) -> None:
        dealing.replace_lowest(self.position, self.dice)

    def open_stage2(self) -> None:
        dealing.replace_lowest(self.position, self.dice)

    def before_powering(self) -> None:
        pass

    def income(self, seat: int, powered: int) -> int:
        return self.position.setting.income[powered]

    def refresh(self) -> None:
        position = self.position
        if position.stage == 3:
            dealing.discard_lowest(position)
        elif position.market:
            position.deck.insert(0, position.market.pop())
        dealing.draw(position, self.dice)
