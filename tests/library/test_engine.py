import copy
import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.library.fish_market import FishMarket
from tests.support.http import ME, OPEN, path
from tests.support.records import problems
from tests.support.rulesets import RULESETS
from tests.support.server import ROOT, environment
from turnbook.engine import Game
from turnbook.errors import InvalidRequest, Refusal, WrongMoment


def played(game, moves):
    for _ in range(moves):
        if not game.over:
            seat = game.waiting_on[0]
            game = game.play(seat, game.moves(seat)[-1])
    return game


def imported_by(code):
    program = f"import sys; {code}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True).split()


@pytest.mark.parametrize(
    ("ruleset", "stand_in", "adviser"),
    [("solus-lost", "careful", "navigator"), ("solus-grid", "steady", "steady")],
)
def test_advice_comes_from_the_rulesets_adviser(ruleset, stand_in, adviser, ana):
    details, seats = ana.get(f"/v1/rulesets/{ruleset}"), RULESETS[ruleset].min_seats
    assert (details["stand_in"], details["adviser"]) == (stand_in, adviser)
    online = ana.create(*[ME] * seats, ruleset=ruleset, seed="same")
    game = Game.new(ruleset, seats, seed="same")
    seat = game.waiting_on[0]
    assert ana.get(path(online, "advice"), seat=seat)["bot"] == adviser
    game = game.play(seat, game.moves(seat)[0])
    seat = game.waiting_on[0]
    assert game.advice(seat) == game.advice(seat, adviser)


def test_importing_the_engine_loads_no_server_package_and_no_game():
    modules = imported_by("import turnbook.engine")
    server = {"api", "infra", "services", "asyncio", "litestar", "psycopg", "redis", "structlog", "uvicorn"}
    assert "turnbook.engine" in modules
    assert [name for name in modules if name.split(".")[0] in server or name.startswith("domain.games")] == []


def test_importing_the_service_and_building_the_application_loads_no_game():
    modules = imported_by("import api.http.app, api.cli.arena, api.cli.export; api.http.app.create_app()")
    assert "services.games.playing" in modules
    assert [name for name in modules if name.startswith("domain.games")] == []


def test_playing_one_game_loads_no_other():
    modules = imported_by("from turnbook.engine import Game; Game.new('solus-lost', 1)")
    assert {name.split(".")[2] for name in modules if name.startswith("domain.games.")} == {"lost"}


def test_the_manuals_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)[1], {})
    assert "'won': True" in capsys.readouterr().out


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_a_record_audits_and_play_goes_on_from_any_version(ruleset):
    early = played(Game.new(ruleset.id, ruleset.min_seats, seed="seed"), 5)
    record = played(early, 10).record()
    assert problems(record) == []
    for given in (record, json.dumps(record).encode("utf-16")):
        again = Game.from_record(given, at=early.version)
        assert (again.view(0), again.record()) == (early.view(0), early.record())
        assert played(again, 10).record() == record


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_it_shows_what_the_server_shows_and_the_server_imports_its_record(ruleset, ana):
    online = ana.create(*[ME] * ruleset.min_seats, ruleset=ruleset.id, seed="same")
    game = Game.new(ruleset.id, ruleset.min_seats, seed="same")
    for _ in range(4):
        seat = game.waiting_on[0]
        online = ana.read(online, seat=seat)
        assert (game.view(seat), game.offers(seat)) == (online["state"], online["you"]["offers"])
        advice = game.advice(seat)
        assert advice.items() <= ana.get(path(online, "advice"), seat=seat).items()
        command = advice["command"]
        assert game.preview(seat, command) == ana.post(path(online, "preview"), command=command, seat=seat)
        ana.command(online, command, seat=seat)
        game = game.play(seat, command)
    assert game.content == ana.get(path(online, "content"))
    assert ana.read(ana.load(game.record()), seat=0)["state"] == game.view(0)


def test_nothing_that_a_caller_does_changes_a_game():
    game = Game.new("solus-grid", 3, seed="seed")
    before = json.dumps([game.view(0), game.record()])
    played(game, 5)
    game.view(0).clear()
    game.record()["entries"][0]["events"].clear()
    assert json.dumps([game.view(0), game.record()]) == before


def test_mistakes_are_refused_with_the_apis_codes():
    game = Game.new("solus-grid", 3, seed="seed")
    seat = game.waiting_on[0]
    forged = game.record() | {"hash": "0" * 64}
    for kind, code, mistake in [
        (Refusal, "unknown_ruleset", lambda: Game.new("chess", 2)),
        (Refusal, "invalid_seats", lambda: Game.new("solus-grid", 9)),
        (InvalidRequest, "invalid_request", lambda: Game.new("solus-grid", 3, {"map": "moon"})),
        (InvalidRequest, "invalid_request", lambda: game.play(seat, {"type": "fly"})),
        (WrongMoment, "not_your_turn", lambda: game.play((seat + 1) % 3, game.moves(seat)[0])),
        (Refusal, "unknown_seat", lambda: game.view(-1)),
        (Refusal, "unknown_bot", lambda: game.advice(seat, "nobody")),
        (Refusal, "unknown_version", lambda: Game.from_record(game.record(), at=2)),
        (Refusal, "invalid_record", lambda: Game.from_record(forged)),
        (InvalidRequest, "invalid_request", lambda: Game.from_record("game.json")),
        (InvalidRequest, "invalid_request", lambda: Game.from_record(game.record(), at="1")),
        (InvalidRequest, "invalid_request", lambda: Game.new(FishMarket, 2)),
        (InvalidRequest, "invalid_request", lambda: Game.new("solus-grid", 3, "usa")),
        (InvalidRequest, "invalid_request", lambda: game.view(1.0)),
        (InvalidRequest, "invalid_request", lambda: game.play(seat, {"type": "bid", "amount": object()})),
        (Refusal, "unknown_ruleset", lambda: Game.new(type("Unnamed", (FishMarket,), {"name": None})(), 2)),
    ]:
        with pytest.raises(kind) as refused:
            mistake()
        assert refused.value.code == code


def test_tuples_and_numpys_seats_are_taken_and_the_record_is_plain_json():
    regions = Game.new("solus-grid", 3, seed="seed").record()["entries"][0]["events"][2]["regions"]
    game = Game.new("solus-grid", np.int64(3), {"regions": tuple(regions)}, "seed")
    seat = np.int64(game.waiting_on[0])
    assert problems(game.play(seat, game.advice(seat)["command"]).record()) == []


def test_a_long_game_can_be_pickled_and_copied():
    game = played(Game.new(FishMarket(), 2, {"rounds": 400}, "seed"), 799)
    for other in (pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert played(other, 1).outcome == played(game, 1).outcome is not None


def test_an_offers_range_gives_the_moves_the_random_bots_choice_and_the_refusal():
    game = Game.new(FishMarket(), 2, seed="seed")
    assert [move["amount"] for move in game.moves(0)] == list(range(10))
    assert game.advice(0)["command"] != game.advice(1)["command"]
    with pytest.raises(Refusal, match=r"You can: Bid \(0 to 9\)"):
        game.play(0, {"type": "bid", "amount": 10})


def test_a_record_cannot_be_opened_before_its_start(ana, ben):
    online = ana.create(ME, OPEN, seed="seed")
    ben.post(path(online, "join"))
    ana.post(path(online, "resign"))
    ben.post(path(online, "claim"))
    record = ana.get(path(online, "record"))
    assert Game.from_record(record, at=2).waiting_on
    with pytest.raises(WrongMoment, match="had not started"):
        Game.from_record(record, at=1)


def test_chances_are_the_servers(ana):
    online = ana.create(seed="same")
    assert Game.new("solus-grid", 3, seed="same").chances() == ana.get(path(online, "chances"))["chances"]


@pytest.mark.long
def test_the_manuals_search_bot_beats_steady(tmp_path):
    source = re.search(r"```python\n(# search.py.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)[
        1
    ]
    (tmp_path / "search.py").write_text(source)
    command = [sys.executable, "-m", "api", "arena", "search:bot", *["steady"] * 3, "-n", "6", "--json"]
    command += ["--move-seconds", "60"]
    report = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment()))
    assert report["standings"][0]["bot"] == "search:bot"
    assert report["standings"][0]["wins"] >= 3
