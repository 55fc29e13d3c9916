"""A game of Solar 175 that a test may rearrange between commands."""

from typing import Annotated, Any

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.solar import election, flow, tables
from domain.games.solar.pieces import Space, pile
from domain.games.solar.ruleset import Solar175
from domain.games.solar.state import Step
from domain.ruleset import Command, Refusal, Situation, Viewer
from domain.shapes import Part
from domain.turn import Turn
from turnbook.codec import load

SOLAR = Solar175()
COMMAND = Annotated[Any, Part("commands")]
EVERY_SECTION = list(range(1, 20))
COLOURS = ["purple", "yellow", "teal", "red", "orange"]
G, P, E, L, A = "general", "pilot", "engineer", "lobbyist", "algorithm"
PG, PP, PE, PL = (f"permanent_{worker}" for worker in (G, P, E, L))
WUP, UF, BND = "workers_union", "united_federalists", "brave_new_dawn"


def legacy(seats=2, powers=(), debts=(), party=UF):
    """The `campaign` option. `debts` are seat 0's."""
    trackers = [{"corporation": colour} for colour in COLOURS[:seats]]
    for tracker, power in zip(trackers, powers, strict=False):
        tracker["power"] = power
    trackers[0]["debts"] = list(debts)
    return {"game": 5, "party": party, "trackers": trackers}


class Scene:
    def __init__(self, seats=2, *sections, seed="seed", settled=None, version=SOLAR.version, **options):
        given = {"first_player": 0, "sections": list(sections)} | options
        self.options = settled or SOLAR.settle(load(given, SOLAR.shapes.options), seats, version)
        self.chance, self.seats = Chance(str(seed).encode()), seats
        self.game = SOLAR.blank(self.options, seats, version)
        self.content = SOLAR.content(self.game)
        self._fold(SOLAR.setup(self.game, self.chance))

    def _fold(self, events):
        self.events = list(events)
        for event in events:
            self.game = SOLAR.evolve(self.game, event)
        return self

    def __getitem__(self, seat):
        return self.game.corporations[seat]

    def play(self, seat, kind, **fields):
        command = kind if isinstance(kind, Command) else load({"type": kind, **fields}, COMMAND, SOLAR)
        return self._fold(SOLAR.decide(self.game, seat, command, self.chance))

    def refusal(self, seat, kind, **fields):
        with pytest.raises(Refusal) as caught:
            self.play(seat, kind, **fields)
        return caught.value.code

    def trade(self, card, option, **fields):
        return self.step("trade").play(0, "trade", card=card, option=option, **fields)

    def trade_refusal(self, card, option, **fields):
        return self.step("trade").refusal(0, "trade", card=card, option=option, **fields)

    def table(self, **changes):
        self.game = evolve(self.game, **changes)
        return self

    def give(self, seat, **changes):
        self.game = self.game.with_corporation(seat, **changes)
        return self

    def at(self, seat, location):
        return self.give(seat, ships={**self[seat].ships, "xerxes": location})

    def hubs(self, **workers):
        return self.table(hubs={**self.game.hubs, **{hub: tuple(there) for hub, there in workers.items()}})

    def stock(self, **left):
        return self.table(employment={**self.game.employment, **left})

    def fill(self, seat, job, *pieces, ship=None):
        """Puts pieces on a job, by default hired workers on all of it. None leaves a space empty."""
        ship = ship or ("xerxes" if job == "move" else None)
        pieces = pieces or [accepts[0] for accepts in tables.JOBS[job].spaces]
        placed = {Space(job, number, ship): piece for number, piece in enumerate(pieces) if piece}
        return self.give(seat, board={**self[seat].board, **placed})

    def acting(self):
        """Seat 0's turn. Seat 1 has a full job to come, so the round outlasts whatever seat 0 does."""
        return self.fill(1, "outpost").table(phase="action", pending=(), active=0, turn="choosing", steps=())

    def take(self, job, *pieces):
        return self.fill(0, job, *pieces).acting().play(0, "take_job", job=job)

    def step(self, kind, source="job", **fields):
        return self.acting().table(turn="acted", steps=(Step(kind, source, **fields),))

    def idle_round(self):
        for seat in self.waiting:
            self.play(seat, "assign")
        return self

    def pool(self, seat, track=(), bag=(), leave=()):
        return self.give(seat, track=pile(*track), bag=pile(*bag), leave=pile(*leave))

    def count(self):
        """Straight to the election and the final scores."""
        turn = Turn(self.game, flow.evolve, self.chance)
        election.finish(turn)
        return self._fold(turn.events)

    @property
    def scores(self):
        return self.game.scores

    @property
    def waiting(self):
        return SOLAR.waiting_on(self.game)

    @property
    def tags(self):
        return [event.tag for event in self.events]

    def offers(self, seat=0, kind=None):
        return [offer for offer in SOLAR.offers(self.game, seat) if kind in (None, offer.tag)]

    def offered(self, seat=0):
        return list(dict.fromkeys(offer.tag for offer in self.offers(seat)))

    def view(self, seat=None):
        return SOLAR.view(self.game, Viewer(seat))

    def situation(self, seat):
        return Situation(seat, self.view(seat), SOLAR.offers(self.game, seat), self.content, self.chance)

    def advice(self, seat, bot=SOLAR.stand_in):
        return SOLAR.bots[bot].think(self.situation(seat))

    def finish(self, choose):
        """Plays `choose(scene, seat)` to the end, and gives the number of decisions."""
        decisions = 0
        while self.waiting:
            self.play(self.waiting[0], choose(self, self.waiting[0]))
            decisions += 1
        return decisions
