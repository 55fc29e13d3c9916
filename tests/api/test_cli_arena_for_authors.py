"""Records, comparisons, the outcome, and a bot's own modules."""

import csv
import json
import random
import re
from importlib import import_module

import attrs
import pytest
from click.testing import CliRunner

from api.cli import main
from services.arena.comparison import margin
from tests.library.fish_market import FishMarket
from tests.support.records import problems
from turnbook.engine import Game
from turnbook.registry import Registry

FIRST_OFFER = 'def bot(game, content):\n    return game["you"]["offers"][0]["example"]\n'
LOST = ("-r", "solus-lost")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arena(*words):
    # A busy machine must not make a bot run out of time.
    usual = ["-j", "1", "-n", "1", "--move-seconds", "50"]
    return CliRunner().invoke(main, ["arena", *usual, *words], catch_exceptions=False)


def results_in(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_each_game_is_kept_as_a_record_that_the_table_agrees_with(tmp_path):
    assert arena("steady", "rookie", "-n", "2", "-j", "2", "--records", "runs/one").exit_code == 0
    table = results_in(tmp_path / "runs/one")
    assert [row["file"] for row in table] == ["game-0000.json"] * 2 + ["game-0001.json"] * 2
    for row in table[1:3]:
        record = json.loads((tmp_path / "runs/one" / row["file"]).read_text())
        assert problems(record) == []
        (placing,) = (each for each in record["outcome"]["ranking"] if each["seat"] == int(row["seat"]))
        assert (row["place"], row["score"]) == (str(placing["place"]), str(placing["score"]))
        seen = Game.from_record(record).seen_by()
        assert (seen["seed"], seen["seats"][placing["seat"]]["name"]) == (row["seed"], row["bot"])


def test_an_earlier_run_is_replaced_only_when_asked_and_other_files_stay(tmp_path):
    arena("careful", *LOST, "-n", "2", "--records", "kept")
    (tmp_path / "kept/notes.json").write_text("{}")
    again = arena("careful", *LOST, "--records", "kept")
    assert (again.exit_code, "--overwrite" in again.stderr) == (2, True)
    assert arena("absent:bot", *LOST, "--records", "kept", "--overwrite").exit_code == 2
    assert len(list((tmp_path / "kept").iterdir())) == 4
    assert arena("careful", *LOST, "--records", "kept", "--overwrite").exit_code == 0
    assert {path.name for path in (tmp_path / "kept").iterdir()} == {
        "game-0000.json",
        "notes.json",
        "results.csv",
    }


@pytest.mark.long
def test_a_comparison_pairs_deals_and_seats_and_stops_once_it_is_clear(tmp_path):
    words = ("--compare", "random", "steady", "rookie", "-n", "500", "--json")
    run = arena(*words, "-j", "2", "--records", "kept")
    found = json.loads(run.stdout)["comparison"]
    assert (run.exit_code, found["better"]) == (0, "steady")
    assert found["low"] <= found["difference"] < found["high"] < 0
    assert found["difference"] == pytest.approx(found["first"]["win_rate"] - found["second"]["win_rate"])
    assert found["deals"] < 60
    table = results_in(tmp_path / "kept")
    assert len(table) == 4 * found["deals"]
    assert [(row["seed"], row["bot"]) for row in table[:8]] == [
        *(("arena/0", bot) for bot in ("random", "rookie", "steady", "rookie")),
        *(("arena/1", bot) for bot in ("rookie", "random", "rookie", "steady")),
    ]


def test_a_bot_compared_with_its_copy_plays_the_same_games_on_any_number_of_workers(tmp_path):
    source = 'import random\n\ndef bot(game, content):\n    return random.choice(game["you"]["offers"])["example"]\n'
    (tmp_path / "mine.py").write_text(source)
    alone, shared = (
        arena("--compare", "mine:bot", "mine:bot", *LOST, "-n", "4", "-j", cores) for cores in "12"
    )
    ending = alone.stdout.split("on the same 4 deals")[1]
    assert ending == shared.stdout.split("on the same 4 deals")[1]
    assert ending.splitlines()[1] == ending.splitlines()[2]
    assert "Neither is clearly better." in ending


@pytest.mark.parametrize(("better", "worse"), [(0.2, 0.2), (0.02, 0.02), (0.3, 0.1)])
def test_the_interval_holds_the_true_difference_at_every_deal_in_19_runs_of_20(better, worse):
    chance, missed = random.Random(1), 0
    for _ in range(200):
        total = squares = 0
        for deals, difference in enumerate(
            chance.choices([1, -1, 0], [better, worse, 1 - better - worse], k=400), 1
        ):
            total, squares = total + difference, squares + difference**2
            if abs(total / deals - (better - worse)) > margin(deals, squares):
                missed += 1
                break
    assert missed <= 10
    assert margin(400, 160) < 0.11


def test_a_bot_is_told_the_outcome_for_each_of_its_seats(tmp_path):
    hook = """
def tell(game, content):
    with open("told", "a") as file:
        print(game["you"]["seat"], game["status"], len(game["outcome"]["ranking"]), bool(content), file=file)
    assert game["you"]["seat"] == 0, "Only seat 0."

bot.finished = tell
"""
    (tmp_path / "mine.py").write_text(FIRST_OFFER + hook)
    (conduct,) = json.loads(arena("mine:bot", "mine:bot", "--json").stdout)["conduct"]
    assert (tmp_path / "told").read_text() == "0 finished 2 True\n1 finished 2 True\n"
    assert conduct["failures"] == {"raised": 1}
    assert "Only seat 0." in conduct["first_failures"][0]["detail"]


def test_a_bots_own_modules_may_be_named_like_the_servers_while_it_uses_the_library(tmp_path):
    (tmp_path / "services.py").write_text("SEED = 'mine'\n")
    for package, files in (("api", ["choosing.py"]), ("infra", ["choosing.py", "__init__.py"])):
        (tmp_path / package).mkdir()
        for file in files:
            (tmp_path / package / file).write_text("FIRST = 0\n")
    (tmp_path / "mine.py").write_text(
        "import api.choosing, infra.choosing, services\nfrom turnbook.engine import Game\n\n"
        "def bot(game, content):\n"
        "    return Game.imagine(game, content, services.SEED).moves(0)[api.choosing.FIRST]\n"
    )
    run = arena("mine:bot", *LOST, "-n", "2", "-j", "2")
    assert run.exit_code == 0, run.output


SWITCHES = attrs.make_class(
    "Switches", {f"on{each}": attrs.field(type=bool, default=False) for each in range(16)}
)
SWITCHES.__annotations__ = dict.fromkeys(attrs.fields_dict(SWITCHES), bool)


@pytest.mark.parametrize(
    ("fault", "code", "told"),
    [
        ({"__init__": lambda _: 1 / 0}, 2, r"fails to load. ZeroDivisionError.*for_authors.py, line"),
        (
            {"decide": lambda *_: 1 / 0},
            1,
            r'(?s)rules failed in the game with seed "arena/0".*ZeroDivisionError',
        ),
        ({"outcome": lambda *_: None}, 1, "Nobody is waited for"),
        ({"shapes": attrs.evolve(FishMarket.shapes, options=SWITCHES)}, 2, "65,536 combinations"),
    ],
)
def test_a_plug_ins_fault_is_named(monkeypatch, fault, code, told):
    rulesets = Registry({FishMarket.id: type("Faulty", (FishMarket,), fault)})
    for module in ("api.cli.arena", "infra.arena.running"):
        monkeypatch.setattr(import_module(module), "installed", lambda: rulesets)
    run = arena("-r", FishMarket.id, "--all-options")
    assert run.exit_code == code
    assert re.search(told, run.stderr)
