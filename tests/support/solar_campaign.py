"""A campaign of Solar 175 with no server, whose games a test may rig."""

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.solar.options import Boxes
from domain.ruleset import Command, Refusal
from tests.support.solar import SOLAR, Scene
from turnbook.codec import dump, load

RULES, SHAPES = SOLAR.campaign, SOLAR.shapes.campaign
COMMANDS = {kind.tag: kind for kind in SHAPES.commands}
NAMES = ["Ana", "Ben", "Cho", "Dev", "Eli"]


class Chronicle:
    def __init__(self, seats=2, seed="seed", version=SOLAR.version, **options):
        self.saga = RULES.blank(RULES.settle(load(options, SHAPES.options), seats), version)
        self.chance, self.log = Chance(str(seed).encode()), []
        for seat in range(seats):
            self.join(seat)

    def _fold(self, events):
        self.events = list(events)
        for event in events:
            assert load(dump(event), type(event)) == event
            self.saga = RULES.evolve(self.saga, event)
        self.log += [(event, RULES.narrate(event, NAMES, self.saga)) for event in events]
        return self

    def join(self, seat, **fields):
        return self._fold(RULES.admit(self.saga, seat, COMMANDS["join"](**fields)))

    def decide(self, seat, kind, **fields):
        command = kind if isinstance(kind, Command) else load({"type": kind, **fields}, COMMANDS[kind])
        return self._fold(RULES.decide(self.saga, seat, command, self.chance))

    def refusal(self, act, *arguments, **fields):
        with pytest.raises(Refusal) as caught:
            getattr(self, act)(*arguments, **fields)
        return caught.value.code

    def settle(self):
        while self.waiting:
            self.decide(self.waiting[0], RULES.bot_move(self.saga, self.waiting[0]))
        return self

    def start(self, **wishes):
        plan = RULES.next_game(self.saga, load(wishes, SHAPES.game_options), self.chance)
        self._fold(plan.events)
        seats, version = len(plan.seats), self.saga.rules_version
        return Scene(seats, settled=SOLAR.settle(plan.options, seats, version), version=version)

    def end(self, scene, outcome=None):
        game = scene.game if scene.game.outcome else scene.count().game
        return self._fold(RULES.after_game(self.saga, game, outcome or game.outcome))

    def play(self, rig=lambda scene: scene, winner=0, build=None, games=1, **wishes):
        """Games in which nothing happens but the rigging, and the game's seat `winner` wins on ore."""
        for _ in range(games):
            if build:
                self.decide(self.saga.leader(self.saga.lineup), "pick_megastructure", id=build)
            scene = self.settle().start(**wishes)
            for seat in range(scene.seats):
                scene.give(seat, credits=0)
            self.end(rig(scene.give(winner, ore=10)))
        return self

    def ticks(self, seat, **boxes):
        self.saga = self.saga.with_tracker(seat, boxes=tuple(Boxes(*each) for each in boxes.items()))
        return self

    def change(self, **changes):
        self.saga = evolve(self.saga, **changes)
        return self

    def offers(self, seat):
        return {offer.tag: offer for offer in RULES.offers(self.saga, seat)}

    @property
    def waiting(self):
        return RULES.waiting_on(self.saga)

    @property
    def view(self):
        return RULES.view(self.saga)

    @property
    def just_unlocked(self):
        return [event.section.number for event in self.events if event.tag == "section_unlocked"]

    def ticked(self, track):
        return [standing.boxes[track] for standing in self.view.standings]
