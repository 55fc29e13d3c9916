"""Every kind of fault once. The run's evidence, spoiled in one way after another, then tries each of the checks."""

import ast
import json
import sys
from pathlib import Path

import pytest

from tests.faults import checker, volume
from tests.faults.faults import KINDS, NEED_A_VOLUME
from tests.faults.run import run
from tests.faults.schedule import LONGEST_SECONDS, Fault, schedule

pytestmark = pytest.mark.timeout(600)
# Faults that take long come in pairs, which keeps the run short. The first step meets the games' first auctions.
STEPS = (
    {"lose_order": 0, "lose_campaign_start": 1},
    {"freeze_postgres": 1},
    {"lose_statement": 0, "delay_statement": 1},
    {"stop_server": 1, "kill_redis": 0},
    {"freeze_server": 0},
    {"lose_answer": 0, "lose_creation": 1},
    {"kill_postgres": 1},
    {"withhold_answer": 0, "freeze_redis": 0},
    {"drop_clients": 1},
    {"kill_server": 0, "fail_over": 1},
    {"fill_disk": 0},
    {"fill_disk_to_crash": 0},
)


@pytest.fixture(scope="module")
def evidence():
    steps = [
        [Fault(kind, server, LONGEST_SECONDS) for kind, server in step.items()]
        for step in STEPS
        if NEED_A_VOLUME.isdisjoint(step) or not volume.why_not()
    ]
    return run(steps, seed=1)


@pytest.fixture(scope="module")
def sample(evidence):
    """The evidence of one campaign and of one game with standing orders, which is quicker to copy and to judge."""
    campaign = min(evidence["campaigns"].values(), key=lambda held: held["view"]["version"])["view"]
    ordered = next(
        id
        for id, held in evidence["games"].items()
        for entry in held["record"]["entries"]
        if (entry.get("via"), entry["command"]["type"]) == ("standing_order", "bid")
    )
    logs = {ordered, campaign["id"], *(game["id"] for game in campaign["games"])}
    kept = {
        name: {id: evidence[name][id] for id in evidence[name] if id in logs}
        for name in ("games", "campaigns")
    }
    kept |= {
        name: [each for each in evidence[name] if each["log"] in logs] for name in ("requests", "watchers")
    }
    assert checker.problems(evidence | kept) == []
    return json.dumps(evidence | kept)


@pytest.mark.long
def test_nothing_is_lost_doubled_or_left_unfinished(evidence):
    assert checker.problems(evidence) == []


@pytest.mark.long
def test_the_run_met_all_that_it_is_meant_to(evidence):
    assert {each["kind"] for each in evidence["faults"]} | NEED_A_VOLUME == set(KINDS)
    assert [name for name, count in checker.counts(evidence).items() if not count] == []


@pytest.mark.long
def test_the_disk_was_filled(evidence):
    if volume.why_not():
        pytest.skip(volume.why_not())
    assert {each["kind"] for each in evidence["faults"]} >= NEED_A_VOLUME


def test_a_seed_fixes_the_schedule():
    first, again, other = (schedule(seed, 200, list(KINDS)) for seed in (1, 1, 2))
    assert first == again != other
    assert sum(map(len, first)) == 200 > len(first)


def test_the_checker_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(checker.__file__).read_text())))
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert names
    assert names <= sys.stdlib_module_names


class Spoil:
    """Each method does to the evidence what one kind of bug would."""

    def __init__(self, evidence):
        self.all = evidence
        keys = [each["key"] for each in evidence["requests"]]
        accepted = [each for each in evidence["requests"] if each["status"] < 400]
        self.start = next(each for each in accepted if each["action"] == "games")
        self.campaign = evidence["campaigns"][self.start["log"]]
        self.order = next(each for each in accepted if each["action"] == "standing-order")
        moves = [
            each for each in accepted if (each["action"], each["log"]) == ("commands", self.order["log"])
        ]
        self.move = next(each for each in moves if keys.count(each["key"]) == 1)
        self.moves = moves
        self.held = evidence["games"][self.move["log"]]
        self.watcher = next(each for each in evidence["watchers"] if each["log"] == self.move["log"])

    def overwrite_a_move(self):
        self.move["receipt"][1] = "0" * 64

    def log_another_move(self):
        self.move["body"]["command"] = {"type": "other"}

    def give_two_requests_one_entry(self):
        self.all["requests"].append(self.move | {"key": "other"})

    def lose_a_game(self):
        self.held["view"] = None

    def take_a_game_back(self):
        self.held["view"] |= {"status": "playing", "version": 1}
        del self.held["entries"][1:]

    def refuse_a_logged_move(self):
        self.move |= {"status": 409, "code": "stale_prompt"}

    def log_a_move_that_nobody_sent(self):
        self.all["requests"] = [each for each in self.all["requests"] if each["log"] != self.move["log"]]

    def answer_a_retry_anew(self):
        self.all["requests"].append(self.move | {"receipt": [2, "0" * 64]})

    def accept_a_prompt_twice(self):
        for each in self.moves:
            each["body"]["prompt"] = "1"

    def edit_an_entry(self):
        self.held["record"]["entries"][5]["time"] = "2000-01-01T00:00:00.000Z"

    def drop_the_last_entry(self):
        self.held["record"]["entries"].pop()

    def change_the_commitment(self):
        self.held["view"]["commitment"] = "0" * 64

    def fail_the_audit(self):
        self.held["audit"]["valid"] = False

    def stall_a_game(self):
        self.held["view"]["status"] = "playing"

    def skip_a_frame(self):
        del self.watcher["entries"][3]

    def repeat_a_frame(self):
        self.watcher["entries"][3] = self.watcher["entries"][2]

    def garble_a_frame(self):
        self.watcher["entries"][3]["events"] = []

    def withhold_the_end(self):
        self.watcher["end"] = None

    def tell_an_ending_twice(self):
        self.all["endings"].append(self.move["log"])

    def leave_the_lobby_behind(self):
        for side in ("live", "rebuilt"):
            (row,) = (each for each in self.all[side]["lobby"] if each["id"] == self.move["log"])
            row["version"] -= 1

    def count_a_rated_game_twice(self):
        self.all["live"]["ratings"][0]["games"] += 1

    def ignore_an_order(self):
        for entry in self.held["record"]["entries"]:
            if entry.get("via") == "standing_order":
                entry["via"] = self.order["token"]

    def bid_past_an_orders_limit(self):
        for each in self.all["requests"]:
            if each["action"] == "standing-order":
                each["body"]["order"]["amount"] = 0

    def play_a_refused_order(self):
        for each in self.all["requests"]:
            if each["action"] == "standing-order":
                each |= {"status": 409, "code": "stale_prompt"}

    def leave_a_gap_in_a_campaign(self):
        del self.campaign["record"]["entries"][1]

    def lose_a_campaigns_start(self):
        self.all["requests"].append(self.start | {"key": "other", "started": "other"})

    def refuse_a_logged_start(self):
        self.start |= {"status": 409, "code": "game_in_progress"}

    def create_a_campaigns_game_twice(self):
        self.all["games"]["other"] = self.all["games"][self.start["started"]]

    def record_a_result_twice(self):
        entries = self.campaign["record"]["entries"]
        entries.append(next(each for each in entries if each["command"]["type"] == "record_game"))

    def record_another_ending(self):
        self.all["games"][self.start["started"]]["view"]["hash"] = "0" * 64

    def stall_a_campaign(self):
        self.campaign["view"]["status"] = "playing"

    def skip_a_campaigns_frame(self):
        (watcher,) = (each for each in self.all["watchers"] if each["log"] == self.start["log"])
        del watcher["entries"][1]

    def drop_a_webhook(self):
        self.all["posted_endings"] = [each for each in self.all["posted_endings"] if each != self.move["log"]]

    def feed_a_game_twice(self):
        self.all["feed"].append([self.move["log"], "finished"])

    def answer_500(self):
        self.all["failures"][0]["status"] = 500

    def omit_retry_after(self):
        self.all["failures"][0] |= {"status": 503, "retry_after": None}

    def forget_a_token(self):
        self.all["requests"].append(self.move | {"key": "other", "status": 401, "code": "unauthenticated"})

    def log_an_error(self):
        self.all["logged_errors"].append("request_failed")


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (Spoil.overwrite_a_move, "accepted_but_lost"),
        (Spoil.log_another_move, "accepted_but_lost"),
        (Spoil.give_two_requests_one_entry, "accepted_but_lost"),
        (Spoil.lose_a_game, "accepted_but_lost"),
        (Spoil.take_a_game_back, "accepted_but_lost"),
        (Spoil.refuse_a_logged_move, "refused_but_logged"),
        (Spoil.log_a_move_that_nobody_sent, "logged_twice_or_unasked"),
        (Spoil.answer_a_retry_anew, "retry_answered_otherwise"),
        (Spoil.accept_a_prompt_twice, "prompt_used_twice"),
        (Spoil.edit_an_entry, "chain_broken"),
        (Spoil.drop_the_last_entry, "chain_broken"),
        (Spoil.change_the_commitment, "chain_broken"),
        (Spoil.fail_the_audit, "audit_failed"),
        (Spoil.stall_a_game, "unfinished"),
        (Spoil.skip_a_frame, "watcher_differs"),
        (Spoil.repeat_a_frame, "watcher_differs"),
        (Spoil.garble_a_frame, "watcher_differs"),
        (Spoil.withhold_the_end, "watcher_differs"),
        (Spoil.tell_an_ending_twice, "ending_not_told_once"),
        (Spoil.leave_the_lobby_behind, "projection_differs"),
        (Spoil.count_a_rated_game_twice, "projection_differs"),
        (Spoil.ignore_an_order, "order_not_played"),
        (Spoil.bid_past_an_orders_limit, "order_misplayed"),
        (Spoil.play_a_refused_order, "order_unasked"),
        (Spoil.leave_a_gap_in_a_campaign, "chain_broken"),
        (Spoil.lose_a_campaigns_start, "accepted_but_lost"),
        (Spoil.refuse_a_logged_start, "refused_but_logged"),
        (Spoil.create_a_campaigns_game_twice, "campaign_games_differ"),
        (Spoil.record_a_result_twice, "campaign_results_differ"),
        (Spoil.record_another_ending, "campaign_results_differ"),
        (Spoil.stall_a_campaign, "unfinished"),
        (Spoil.skip_a_campaigns_frame, "watcher_differs"),
        (Spoil.drop_a_webhook, "ending_not_posted"),
        (Spoil.feed_a_game_twice, "feed_differs"),
        (Spoil.answer_500, "bad_answer"),
        (Spoil.omit_retry_after, "bad_answer"),
        (Spoil.forget_a_token, "bad_answer"),
        (Spoil.log_an_error, "error_logged"),
    ],
)
@pytest.mark.long
def test_each_check_can_fail(sample, spoil, code):
    evidence = json.loads(sample)
    spoil(Spoil(evidence))
    assert code in dict(checker.problems(evidence))
