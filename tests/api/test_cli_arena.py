import json
import textwrap

import pytest
from click.testing import CliRunner

from api.cli import main
from tests.support.rulesets import RULESETS

PLAIN = 'game["you"]["offers"][-1]["example"]'


@pytest.fixture
def write_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(body):
        source = "import json, os, sys, time\n\ndef bot(game, content):\n"
        (tmp_path / "mine.py").write_text(source + textwrap.indent(textwrap.dedent(body), "    "))

    return write


def arena(*words):
    # A busy machine must not make a bot run out of time.
    usual = ["-j", "1", "-n", "1", "--move-seconds", "50"]
    return CliRunner().invoke(main, ["arena", *usual, *words], catch_exceptions=False)


def conduct_of_mine(*words):
    run = arena("mine:bot", "steady", "steady", "--json", *words)
    report = json.loads(run.stdout)
    assert report["unfinished"] == []
    return run.exit_code, report["conduct"][0]


def test_it_shows_progress_win_rates_intervals_and_habits():
    run = arena("steady", "random", "random", "-n", "3", "-o", "map=usa", "-o", "random_costs=false")
    assert run.exit_code == 0
    assert "Played 3 of 3" in run.stderr
    rows = [line.split() for line in run.stdout.splitlines()]
    assert ["steady", "3", "3", "100.0%", "43.9%", "to", "100.0%"] in [row[:7] for row in rows]
    assert "districts after round 5" in run.stdout
    assert "rounds: median" in run.stdout


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_a_users_bot_plays_every_ruleset_on_the_wire_json(ruleset, write_bot, tmp_path):
    write_bot(
        """
        open("seen.json", "w").write(json.dumps([game, content]))
        print("a debugging line")
        return game["you"]["offers"][0]["example"]
        """
    )
    bots = ["mine:bot", *[ruleset.stand_in] * (ruleset.min_seats - 1)]
    run = arena(*bots, "-r", ruleset.id, "--json")
    assert run.exit_code == 0
    assert sum(each["seats"] for each in json.loads(run.stdout)["standings"]) == ruleset.min_seats
    game, content = json.loads((tmp_path / "seen.json").read_text())
    assert (game["ruleset"], game["status"]) == (ruleset.id, "playing")
    assert game["you"]["seat"] in game["waiting_on"]
    assert game["state"]
    assert content
    assert "seed" not in game


def test_a_users_bot_plays_in_each_worker_and_repeats_its_random_choices(write_bot):
    write_bot('import random\nreturn random.choice(game["you"]["offers"])["example"]')
    alone, shared = (arena("mine:bot", "steady", "-n", "2", "-j", cores, "--json") for cores in "12")
    assert json.loads(alone.stdout)["standings"] == json.loads(shared.stdout)["standings"]
    assert shared.exit_code == 0


@pytest.mark.parametrize(
    ("fault", "kind", "told"),
    [
        ("1 / 0", "raised", 'mine.py", line 6, in bot'),
        ("os._exit(7)", "exited", "ended with code 7"),
        ("sys.exit(3)", "exited", "SystemExit: 3"),
        ('return {"type": "build", "cities": ["atlantis"]}', "refused", "unknown_city"),
        ('return {"type": "resign"}', "refused", "invalid_request"),
        ("return None", "refused", "null got invalid_request"),
        ("return {1, 2}", "refused", "not JSON"),
    ],
)
def test_a_failure_is_counted_and_explained_and_the_bot_plays_on(write_bot, fault, kind, told):
    write_bot(
        f"""
        if (game["state"]["round"], game["state"]["phase"]) == (2, "build"):
            {fault}
        return {PLAIN}
        """
    )
    code, conduct = conduct_of_mine()
    assert (code, conduct["failures"]) == (1, {kind: 1})
    assert told in conduct["first_failures"][0]["detail"]
    assert conduct["timing"]["decisions"] > 20


def test_a_bot_that_runs_out_of_time_is_started_again(write_bot):
    write_bot(
        f"""
        if not os.path.exists("slept"):
            open("slept", "w")
            time.sleep(60)
        return {PLAIN}
        """
    )
    code, conduct = conduct_of_mine("--move-seconds", "2")
    assert (code, *conduct["failures"]) == (1, "timed_out")
    assert conduct["first_failures"][0]["detail"] == "No answer within 2 s."
    assert conduct["timing"]["decisions"] > 20


def test_a_bot_that_hangs_three_times_running_is_not_asked_again_in_that_game(write_bot):
    write_bot("while True: pass")
    assert conduct_of_mine("--move-seconds", "0.05")[1]["failures"] == {"timed_out": 3}


def test_the_first_traceback_is_printed_with_its_control_characters_escaped(write_bot):
    write_bot(r'raise ValueError("\x1b[2J[red]")')
    shown = arena("mine:bot", "steady").stdout
    assert shown.count("Traceback") == 1
    assert r"ValueError: \x1b[2J[red]" in shown
    assert 'seed "arena/0"' in shown


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["stedy", "steady"], 'no bot "stedy". Choose from rookie, steady'),
        (["-r", "chess"], 'no ruleset "chess"'),
        (["steady", "--seats", "7"], "takes 2 to 6 seats, not 7"),
        (["steady", "-o", "map=mars"], "germany"),
        (["steady", "-o", "mapp=usa"], "mapp"),
        (["steady", "-o", "usa"], "NAME=VALUE"),
        (["steady", "--move-seconds", "nan"], "--move-seconds"),
        (["absent:bot", "steady"], "No module named 'absent'"),
        (["mine:other", "steady"], "no attribute 'other'"),
        (["mine:json", "steady"], "is not a function"),
    ],
)
def test_bad_input_is_refused_before_any_game_with_its_cause(write_bot, words, told):
    write_bot("pass")
    run = arena(*words)
    assert (run.exit_code, run.stdout) == (2, "")
    assert told in run.stderr
