import copy
import json
import random
import re

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium.spaces import Space
from pettingzoo.test import api_test, seed_test

from api.cli import main
from domain.games.grid.atlas import maps_of
from domain.table.undo import Undo
from tests.support.offline import Offline
from tests.support.plugin.prizes import Prizes
from tests.support.records import problems
from tests.support.server import ROOT
from turnbook.codec import dump
from turnbook.engine import Game
from turnbook.env import make
from turnbook.errors import Refusal
from turnbook.registry import Registry
from turnbook.training import rows

SECRETIVE = {"edition": "recharged", "fast_bid": True, "hidden_money": True}
ENVIRONMENTS = [("solus-grid", 2, {}), ("power-grid", 4, SECRETIVE), ("solus-lost", 1, {})]
# PettingZoo exempts its own board games from these by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation (is not a NumPy array|space for each agent probably)"
)


@pytest.fixture(autouse=True)
def seeded_samples(monkeypatch):
    """PettingZoo's tests and the manual's example sample from spaces that nobody has seeded."""
    seed = Space.seed
    monkeypatch.setattr(Space, "seed", lambda space, given=None: seed(space, given or 0))
    random.seed(0)


def play_out(env, seed):
    env.reset(seed=seed)
    chance, rewards = random.Random(seed), {}
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        legal = np.flatnonzero(observation["action_mask"])
        env.step(None if over else chance.choice(legal))
    return rewards


@pytest.mark.parametrize(("ruleset", "seats", "options"), ENVIRONMENTS)
def test_it_passes_pettingzoos_own_tests(ruleset, seats, options):
    api_test(make(ruleset, seats, options), num_cycles=100)
    seed_test(lambda: make(ruleset, seats, options), num_cycles=50)


@pytest.mark.parametrize(
    ("ruleset", "seats", "options"),
    ENVIRONMENTS
    + [
        pytest.param("power-grid", 3, {"map": map}, marks=pytest.mark.long, id=map)
        for map in maps_of("original")
        if map
        in ("korea", "japan", "india", "australia", "south-africa", "uk-ireland", "europe", "manhattan")
    ],
)
def test_random_actions_finish_a_game_that_passes_the_audit_and_rewards_follow_its_ranking(
    ruleset, seats, options
):
    env = make(ruleset, seats, options)
    rewards = play_out(env, 1)
    assert problems(env.game.record()) == []
    ranked = [rewards[f"seat_{each['seat']}"] for each in env.game.outcome["ranking"]]
    if seats == 1:
        assert ranked == [1 if env.game.outcome["ranking"][0]["won"] else -1]
    else:
        assert (ranked, ranked[0], sum(ranked)) == (sorted(ranked, reverse=True), 1, pytest.approx(0))


def reachable(env):
    """Every command that some path of actions leads to."""
    inner, found, drafts = env.unwrapped, [], [()]
    while drafts:
        draft = drafts.pop()
        choices = inner._encoding.legal_actions(
            inner._view, inner._offers, inner._content, inner._seat, draft
        )
        assert choices
        assert choices.keys() <= {*env.action_names}
        found += [dump(command) for command in choices.values() if command]
        drafts += [(*draft, action) for action, command in choices.items() if not command]
    return found


def test_in_lost_the_actions_reach_exactly_the_legal_moves():
    env, kinds = make("solus-lost"), set()
    for seed in range(12):
        env.reset(seed=seed)
        inner = env.unwrapped
        while not env.game.over:
            moves = env.game.moves(0)
            assert sorted(map(str, reachable(env))) == sorted(map(str, moves))
            kinds |= {move["type"] for move in moves}
            inner._position = env.game.play(0, env.game.advice(0, "careful")["command"])._position
            inner._ask()
    assert len(kinds) >= 16


def test_a_long_decision_is_one_move_and_only_its_own_seat_sees_it_half_made():
    env = make("power-grid", 3, SECRETIVE)
    env.reset(seed=3)
    act = lambda name: env.step(env.action_names.index(name))  # noqa: E731
    act("market 0")
    bidder, version = env.agent_selection, env.game.version
    other = next(agent for agent in env.agents if agent != bidder)
    least, before = env.game.view()["auction"]["bid"], env.observe(other)
    act("add 5")
    act("add 1")
    assert (env.agent_selection, env.game.version) == (bidder, version)
    assert env.observe(bidder)["observation"][env.observation_fields["raised"]] == [6]
    assert (env.observe(other)["observation"] == before["observation"]).all()
    assert not before["action_mask"].any()
    act("confirm")
    assert env.game.record()["entries"][-1]["command"] == {"type": "sealed_bid", "amount": least + 6}


def test_a_seed_deals_the_librarys_game_and_later_resets_deal_others():
    env = make("solus-grid", 3, render_mode="ansi")
    env.reset(seed=7)
    first = env.game.record()
    assert first == Game.new("solus-grid", 3, seed="7").record()
    assert "seat_2" in env.render()
    env.reset()
    assert env.game.record() != first


def test_a_plug_in_can_have_one():
    env = make(Prizes(), 3)
    assert sum(play_out(env, 0).values()) == 0
    assert env.game.version == 1 + 3 * 5


def test_a_copy_far_into_a_game_is_played_on_alone():
    env = make("solus-grid", 3)
    env.reset(seed=0)
    step = lambda each: each.step(np.flatnonzero(each.last()[0]["action_mask"])[0])  # noqa: E731
    while env.game.version < 150:
        step(env)
    other = copy.deepcopy(env)
    while other.game.version == 150:
        step(other)
    assert (env.game.version, other.game.version) == (150, 151)


def test_mistakes_are_refused_and_change_nothing():
    env = make("solus-lost")
    env.reset(seed=0)
    for action in (env.action_names.index("purge"), -1, 10_000, None):
        with pytest.raises(Refusal, match=r"\(flip 0\)"):
            env.step(action)
    assert env.game.version == 1
    with pytest.raises(Refusal, match="These have one: solus-grid, power-grid, solus-lost"):
        make("solar-175")


def test_the_manuals_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)[1], {})
    assert "'won': True" in capsys.readouterr().out


def test_rows_hold_what_each_seat_saw_and_leave_out_what_was_undone():
    table = Offline("power-grid", 2, SECRETIVE, undo="safe")
    seat = table.table.waiting_on[0]
    table.play(seat, table.table.offers(seat)[-1].example)
    table.play(seat, Undo(1))
    record = dump(table.finish().position.record())
    found = list(rows(record))
    assert [row["version"] for row in found] == list(range(4, len(record["entries"]) + 1))
    game = Game.from_record(record, at=1)
    for row in found:
        assert (row["view"], row["offers"]) == (game.view(row["seat"]), game.offers(row["seat"]))
        assert row["outcome"] in record["outcome"]["ranking"]
        assert row["outcome"]["seat"] == row["seat"]
        game = game.play(row["seat"], row["command"])
    assert game.over


def test_rows_tell_apart_two_games_from_one_seed():
    game = Game.new("solus-grid", 2, seed="same")
    game = game.play(seat := game.waiting_on[0], game.moves(seat)[0])
    ((one,), (other,)) = (rows(game.resign(seat).claim(1 - seat).record()) for seat in (0, 1))
    assert one["hash"] != other["hash"]


def test_a_plug_in_that_raises_costs_only_its_own_games_rows(tmp_path, monkeypatch):
    faulty = type("Faulty", (Prizes,), {"view": lambda *_: 1 / 0})
    monkeypatch.setattr("turnbook.training.installed", lambda: Registry({"prizes": faulty}))
    game = Game.new(Prizes(), 2, seed="seed").play(0, {"type": "bid", "card": 1})
    (tmp_path / "a.json").write_text(json.dumps(game.resign(0).claim(1).record()))
    (tmp_path / "b.json").write_text(json.dumps(Game.new(Prizes(), 2, seed="seed").record()))
    told = CliRunner().invoke(main, ["rows", str(tmp_path)], catch_exceptions=False).stderr
    assert "a.json: Its rules raise ZeroDivisionError" in told
    assert "b.json: Only a finished game" in told


def test_the_command_writes_a_folders_rows_and_names_what_it_leaves_out(tmp_path):
    run = lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)  # noqa: E731
    run("arena", "careful", "-r", "solus-lost", "-n", "2", "-j", "1", "--records", tmp_path)
    whole = run("rows", tmp_path)
    assert whole.exit_code == 0
    assert len({json.loads(line)["game"] for line in whole.stdout.splitlines()}) == 2
    (tmp_path / "open.json").write_text(json.dumps(Game.new("solus-lost", 1).record()))
    (tmp_path / "other.json").write_text("[]")
    part = run("rows", tmp_path, "-o", tmp_path / "rows")
    assert (part.exit_code, (tmp_path / "rows").read_text()) == (1, whole.stdout)
    assert "open.json: Only a finished game" in part.stderr
    assert "other.json" in part.stderr
    assert run("rows", tmp_path / "open.json", "-o", tmp_path / "rows").exit_code == 1
    assert (tmp_path / "rows").read_text() == whole.stdout
