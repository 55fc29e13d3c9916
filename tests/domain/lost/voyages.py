"""Games of Solus: Lost with the cards laid out and the dice loaded, and whole games from a seed."""

import tomllib
from collections import Counter

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.lost.agenda import ChooseCard
from domain.games.lost.content import LostOptions
from domain.games.lost.ruleset import SolusLost
from domain.games.lost.state import Aboard, FaceDown, Fitted
from domain.ruleset import Command, Refusal, Situation, Viewer
from turnbook.codec import load

RULES = SolusLost()
PLAYER = Viewer(0)
EXO, HUNTER, INTERDICTION = "exo-hive-fighters", "void-hunter", "interdiction"
PREDATORS, EATER, INFESTATION = "astral-predators", "time-eater", "infestation"
FLAIR, HOLE, HORIZON = "solar-flair", "black-hole", "event-horizon"
BEING, WORM = "benevolent-being", "worm-hole"
GRUNCH, GRAWSHIRE = "grunch", "lt-grawshire"
DRONES, SHIELD, UPGRADE, BEACON = "repair-drones", "heavy-shield", "weapons-upgrade", "distress-beacon"
PINK, BLUE, YELLOW, GREEN = HOMELINKS = tuple(f"{c}-homelink" for c in ("pink", "blue", "yellow", "green"))
NODE, SHIFTER, CORE, DESTABILIZER = "singularity-node", "phase-shifter", "hypernova-core", "destabilizer"
ARTIFACTS = (NODE, SHIFTER, CORE, DESTABILIZER)
OVERLORDS = ("zarogath", "blue-overlord", "yellow-overlord", "green-overlord")


def edited(**changes):
    """The JSON of the shipped content with cards changed by id (`_` for `-`). None drops a field."""
    content = tomllib.loads(RULES.content_file())
    tables = {card["id"]: card for card in content["cards"]} | {m: content[m] for m in ("pilot", "ship")}
    for key, fields in changes.items():
        table = tables[key.replace("_", "-")]
        table.update(fields)
        for field in [field for field, value in fields.items() if value is None]:
            del table[field]
    return content


def settled(content=None):
    return RULES.settle(load({"content": content} if content else {}, LostOptions), 1, RULES.version)


class Loaded(Chance):
    """Shuffles by chance, but rolls what it is told to."""

    def __init__(self, dice):
        super().__init__(b"loaded")
        self.dice = list(dice)

    def below(self, stream, bound):
        return self.dice.pop(0) - 1 if stream == "die" else super().below(stream, bound)


class Voyage:
    """A turn about to start, with `left` and `right` face down. Keywords set fields of the state."""

    def __init__(
        self, left, right=FLAIR, *, content=None, recruit=None, tools=(), deck=(FLAIR,) * 5, **state
    ):
        game = RULES.blank(settled(content), 1, 1)
        if isinstance(recruit, str):
            recruit = Aboard(recruit, game.cards[recruit].health, False)
        self.game = evolve(
            game,
            slots=tuple(card and FaceDown(card, False) for card in (left, right)),
            recruit=recruit,
            tools=tuple(Fitted(t, game.cards[t].health) if isinstance(t, str) else t for t in tools),
            deck=deck,
            agenda=(ChooseCard(),),
            **state,
        )
        self.events = []

    def __getattr__(self, name):
        return getattr(self.game, name)

    def do(self, tag, *dice, **fields):
        chance = Loaded(dice)
        self.events = RULES.decide(self.game, 0, command(tag, **fields), chance)
        assert not chance.dice, "a die was not rolled"
        self.game = fold(self.game, self.events)
        return self

    def meet(self, *dice):
        return self.do("flip", slot=0).do("resolve", *dice)

    def engage(self):
        return self.meet().do("engage")

    def roll(self, *dice):
        for die in dice:
            self.do("roll", die)
        return self

    def refused(self, tag, **fields):
        with pytest.raises(Refusal) as refusal:
            RULES.decide(self.game, 0, command(tag, **fields), Loaded([]))
        return refusal.value.code

    def preview(self, tag, **fields):
        return RULES.preview(self.view, self.content, 0, command(tag, **fields))

    def offer(self, tag):
        return next(offer for offer in RULES.offers(self.game, 0) if offer.tag == tag)

    def event(self, tag):
        (event,) = (event for event in self.events if event.tag == tag)
        return event

    @property
    def open(self):
        return [offer.tag for offer in RULES.offers(self.game, 0)]

    @property
    def happened(self):
        return [event.tag for event in self.events]

    @property
    def view(self):
        return RULES.view(self.game, PLAYER)

    @property
    def held(self):
        return [tool.card for tool in self.tools]

    @property
    def undealt(self):
        """The deck and the decision area, which a refill moves cards between."""
        return Counter([*self.deck, *(slot.card for slot in self.slots if slot)])


def command(tag, **fields):
    return load({"type": tag, **fields}, Command, RULES)


def fold(game, events):
    for event in events:
        game = RULES.evolve(game, event)
    return game


def situation(game, chance):
    return Situation(0, RULES.view(game, PLAYER), RULES.offers(game, 0), game.content, chance)


def careful(seen):
    return RULES.bots["careful"].think(seen).command


def navigator(seen):
    return RULES.bots["navigator"].think(seen).command


def play(seed, choose=RULES.random_move, options=None):
    """Each step of a whole game, as (state before, command, events, state after). The first is the setup."""
    chance, own = Chance(f"game {seed}".encode()), Chance(f"player {seed}".encode())
    before, move = RULES.blank(options or LostOptions(), 1, 1), None
    events = RULES.setup(before, chance)
    while True:
        after = fold(before, events)
        yield before, move, events, after
        if not RULES.waiting_on(after):
            return
        before, move = after, choose(situation(after, own))
        events = RULES.decide(before, 0, move, chance)


def last_state(seed, choose=RULES.random_move, options=None):
    *_, (_, _, _, game) = play(seed, choose, options)
    return game
