"""`turnbook.testing` passes sound games, and says what to mend in each kind of unsound one."""

import itertools
import subprocess
import sys

import pytest
from click.testing import CliRunner

from api.cli import main
from api.http.openapi.document import document
from tests.library import fish_market
from tests.library.fish_market import FishMarket
from tests.support.plugin.prizes import Bid, BidOffer, BidPlaced, BidsOpened, Prizes, PrizeTurned, State
from tests.support.rulesets import RULESETS
from tests.support.server import environment
from turnbook.declarations import GENERATED_SCHEMAS
from turnbook.registry import Registry
from turnbook.rules import Advice, Bot, Command, Event, evolve, frozen, rank
from turnbook.testing import CheckFailed, check


@pytest.mark.long
@pytest.mark.parametrize(
    ("id", "options"),
    [
        *((id, {}) for id in RULESETS),
        ("power-grid", {"fast_bid": True, "edition": "recharged"}),
        ("solar-175", {"sections": list(range(1, 10))}),
    ],
)
def test_our_own_games_pass(id, options):
    check(RULESETS[id], seats=[min(3, RULESETS[id].max_seats)], options=options, games=2, has_secrets=True)


def test_a_game_with_simultaneous_secret_moves_passes():
    check(Prizes(), has_secrets=True)


@frozen
class Weighed(Event):
    tag = "weighed"
    weight: float
    cards: list[int]


@frozen
class Game:
    pass


@frozen
class Started(Event):
    tag = "game_started"


@frozen
class Stats:
    rounds: int


class Unfrozen(Event):
    tag = "unfrozen"


def changing(method, change, ruleset=Prizes):
    """Passes each result of the method through `change`."""
    return {method: lambda self, *given: change(getattr(ruleset, method)(self, *given), *given)}


def with_bot(think, name="Mine"):
    return {"bots": Prizes.bots | {"mine": Bot(name, "", think)}}


def without_advice(situation):
    return situation.offers[0].example


def overbidding(situation):
    return Advice(Bid(99), "")


def shapes(**changes):
    return {"shapes": evolve(Prizes.shapes, **changes)}


COUNTER = itertools.count()
OPEN_VIEW, OPEN_LOG = (
    {"view": lambda self, state, viewer: state},
    {"redact": lambda self, event, viewer: event},
)
OPEN_COMMAND = {"is_secret": lambda *_: False}
FAULTS = {
    "Weighed.weight is a float": shapes(events=(Weighed,)),
    r"Weighed.cards has the type list\[int\]. Use": shapes(events=(Weighed,)),
    'another tag: "game_started" is taken': shapes(events=(Started,)),
    "Rename the class Game": shapes(view=Game),
    "Make `shapes.commands` a tuple": shapes(commands=Bid),
    "Set `name`": {"name": None},
    "Set `stand_in` to one of the `bots`: random, matcher": {"stand_in": "nobody"},
    "BidsOpened is not listed": shapes(events=(PrizeTurned, BidPlaced)),
    "PrizeTurned holds a float at /prize": changing("setup", lambda events, *_: [PrizeTurned(4 / 2)]),
    "The view is not the same after a trip through JSON": changing(
        "view", lambda view, *_: evolve(view, prizes=list(view.prizes))
    ),
    "The redacted BidPlaced does not fit": changing(
        "redact", lambda event, *_: evolve(event, seat=None) if isinstance(event, BidPlaced) else event
    ),
    'gives seat 0 {"type": "bid", "card": 9}, but `decide` refuses': {
        "decide": lambda self, *given: Prizes().decide(*given),
        **changing("offers", lambda offers, *_: offers and (*offers, BidOffer("Nine", Bid(9)))),
    },
    "has no offers, yet `decide` accepts": {
        "decide": lambda self, state, seat, command, chance: (
            Prizes().decide(state, seat, command, chance)
            if self.offers(state, seat)
            else [BidPlaced(seat, 1)]
        )
    },
    "Nobody is waited for, yet `outcome` is None": {"outcome": lambda *_: None},
    "has not ended after 50 plain moves": changing(
        "evolve", lambda after, state, event: state if isinstance(event, BidPlaced) else after
    ),
    "fails its audit.*Draw all chance from `chance`": {"setup": lambda *_: [PrizeTurned(next(COUNTER))]},
    "must rank every seat": changing("outcome", lambda outcome, _: outcome and evolve(outcome, ranking=())),
    "raised ZeroDivisionError": {"narrate": lambda *_: 1 / 0},
    r"view.players\[\d\].bid tells a spectator something that the log keeps": OPEN_VIEW,
    r"the log's events\[0\].BidPlaced.card tells a spectator.*in `redact`": OPEN_LOG,
    "Make `is_secret` return True": OPEN_COMMAND,
    "standings.* tells a spectator": {
        "standings": lambda self, state: tuple(p.bid or 0 for p in state.players)
    },
    "hides nothing from anyone": OPEN_VIEW | OPEN_LOG | OPEN_COMMAND,
    "`imagine` gives seat 0 a game that does not fit.*view.prize": changing(
        "imagine", lambda state, *_: evolve(state, prize=99)
    ),
    "Make Unfrozen, in `shapes.events`, a @frozen": shapes(events=(Unfrozen,)),
    "Make Stats.rounds a table": shapes(stats=Stats),
    "Make `tiebreaks` a tuple": {"tiebreaks": "coins, {} to {}"},
    "each with {} for the two figures": {"tiebreaks": ("coins, {mine} to {yours}",)},
    "and no lambda": with_bot(lambda situation: None),
    "a name of 1 to 60": with_bot(overbidding, ""),
    "The bot 'mine' must return Advice": with_bot(without_advice),
    "The bot 'mine' gives seat 0 .*99": with_bot(overbidding),
    "`moves` gives seat .*99": {"moves": lambda *_: [Bid(99)]},
    "`setup` must return a list of events": changing("setup", lambda events, *_: events[0]),
    "`decide` must return a list of events": changing("decide", lambda *_: None),
    "`evolve` returns None for a PrizeTurned": changing("evolve", lambda *_: None),
    "`offers` must return a tuple": changing("offers", lambda offers, *_: offers[0]),
    "`offers` gives a Bid. Wrap": changing("offers", lambda offers, *_: [each.example for each in offers]),
    "`waiting_on` must return": changing("waiting_on", lambda seats, _: seats * 2),
    "`outcome` must return None, or the result of `rank`": changing("outcome", lambda ended, _: ended and {}),
    "`rank` takes a dict": changing("outcome", lambda ended, _: ended and rank({0: 1, 1: 2})),
    "each score and tiebreak as an int": changing(
        "outcome", lambda ended, _: ended and rank({0: (0.5,), 1: (1,)})
    ),
    "`standings` must return": changing("standings", lambda scores, _: dict(enumerate(scores))),
    "`progress` must return": {"progress": lambda *_: 0.5},
    "`view` must return a State": {"view": lambda *_: {}},
    "`describe` must return": {"describe": lambda *_: "One line."},
    r"must accept or refuse any command.*IndexError.*test_checks.py, line": {
        "decide": lambda self, state, seat, command, chance: (
            Prizes().decide(state, seat, command, chance) if command.card else [][0]
        )
    },
    'accepts seat ..s {"type": "bid", "card": 0}, which no offer allows': {
        "decide": lambda self, state, seat, command, chance: (
            Prizes().decide(state, seat, command, chance) if command.card else [BidPlaced(seat, 0)]
        )
    },
}


@frozen
class DefaultBid(Command):
    tag = "bid"
    amount: int = 0


@frozen
class DefaultOffer(fish_market.BidOffer):
    example: DefaultBid


def offering(change):
    """Offers something else than `decide` checks against."""
    return {
        "decide": lambda self, *given: FishMarket().decide(*given),
        **changing("offers", lambda offers, *_: tuple(map(change, offers)), FishMarket),
    }


@frozen
class SealedNothing(fish_market.Sealed):
    tag = "sealed_nothing"


def with_a_class_for_no_bid(events, state, seat, command, chance):
    return events if command.amount else [SealedNothing(seat, 0), *events[1:]]


ONLY_EXAMPLES = {"moves": lambda self, offers: [each.example for each in offers]}
RANGE_FAULTS = {
    r"view.players\[\d\].bid tells": OPEN_VIEW,
    "Sealed.amount tells": OPEN_LOG | ONLY_EXAMPLES,
    "Make `is_secret` return True": OPEN_COMMAND,
    'The range of BidOffer gives seat 0 .*"amount": 10': offering(
        lambda each: evolve(each, max=each.max + 1)
    ),
    '"amount": 9}, which no offer allows': offering(lambda each: evolve(each, max=each.max - 1)),
    "An event's class is public": {
        "shapes": evolve(FishMarket.shapes, events=(*FishMarket.shapes.events, SealedNothing)),
        **changing("decide", with_a_class_for_no_bid, FishMarket),
    },
    "Remove the default": {
        "shapes": evolve(FishMarket.shapes, commands=(DefaultBid,), offers=(DefaultOffer,)),
        "decide": lambda self, state, seat, *_: FishMarket().decide(state, seat, fish_market.Bid(0), None),
        **changing(
            "offers",
            lambda offers, *_: offers and (DefaultOffer(text="Bid", example=DefaultBid(), min=0, max=1),),
            FishMarket,
        ),
    },
    "`imagine` must fill in every secret": {"imagine": lambda self, view, *_: view},
}


@pytest.mark.parametrize("told", FAULTS)
def test_each_fault_is_named_with_its_cure(told):
    with pytest.raises(CheckFailed, match=told):
        check(type("Faulty", (Prizes,), FAULTS[told])(), has_secrets=True, most_moves=50)


def test_a_secret_number_from_a_range_is_known_to_be_a_secret():
    check(FishMarket(), seats=2, has_secrets=True)


@pytest.mark.parametrize("told", RANGE_FAULTS)
def test_faults_are_found_beyond_the_offers_examples(told):
    with pytest.raises(CheckFailed, match=told):
        check(type("Faulty", (FishMarket,), RANGE_FAULTS[told])())


def test_opened_bids_that_are_not_marked_as_revealing_are_found(monkeypatch):
    monkeypatch.setattr(fish_market.Opened, "reveals", False)
    with pytest.raises(CheckFailed, match="Set `reveals = True` in Opened"):
        check(FishMarket())


def test_the_class_in_place_of_an_instance_is_named():
    with pytest.raises(CheckFailed, match=r"Give an instance, Prizes\(\)"):
        check(Prizes)


def test_a_draw_that_is_not_marked_as_revealing_is_found(monkeypatch):
    for event in (PrizeTurned, BidsOpened):
        monkeypatch.setattr(event, "reveals", False)
    with pytest.raises(CheckFailed, match=r"(?s)Set `reveals = True`.*Game.new\('prizes', 2, seed='check/"):
        check(Prizes())


def test_a_fold_that_differs_from_live_play_is_found():
    @frozen
    class Counted(State):
        folds: int = 0

    class Counting(Prizes):
        def evolve(self, state, event):
            after = super().evolve(state, event)
            return Counted(after.players, after.prizes, after.prize, next(COUNTER))

        def view(self, state, viewer):
            return super().view(State(state.players, state.prizes, state.prize), viewer)

    with pytest.raises(CheckFailed, match="Folding the stored events gives another state"):
        check(Counting())


def test_the_reserved_names_are_those_that_openapi_makes_for_a_ruleset():
    made = document(Registry({"prizes": Prizes}))["components"]["schemas"]
    own = {
        "Bid",
        "BidOffer",
        "Options",
        "Player",
        "State",
        "BidPlacedEvent",
        "BidsOpenedEvent",
        "PrizeTurnedEvent",
    }
    names = {name.removeprefix("Prizes").removesuffix("Input") for name in made if name.startswith("Prizes")}
    assert names - own == {*GENERATED_SCHEMAS}


def new_game(name):
    return CliRunner().invoke(main, ["new-game", name], catch_exceptions=False)


def test_the_generated_game_is_one_short_file_and_passes_its_own_tests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert new_game("sky-dice").exit_code == 0
    (source,) = (tmp_path / "sky-dice/turnbook_game_sky_dice").iterdir()
    assert len(source.read_text().splitlines()) < 150
    command = [sys.executable, "-m", "pytest", "-q", "sky-dice"]
    run = subprocess.run(
        command, env=environment() | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, capture_output=True, text=True
    )
    assert "4 passed" in run.stdout, run.stdout


@pytest.mark.parametrize(
    ("name", "told"),
    [("Sky Dice", "lower-case"), ("../up", "lower-case"), ("solus-grid", "own games"), ("taken", "exists")],
)
def test_a_bad_name_is_refused_and_nothing_is_written(tmp_path, monkeypatch, name, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/README.md").write_text("Mine.")
    run = new_game(name)
    assert (run.exit_code, told in run.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["Mine."]
