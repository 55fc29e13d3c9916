"""The same rig and checker catch servers that are broken on purpose, and a failover that does lose moves."""

import pytest

from tests.faults import checker
from tests.faults.crowd import CAMPAIGN, DUEL, SOLO
from tests.faults.run import run
from tests.faults.schedule import Fault

pytestmark = pytest.mark.long


def found(kinds, tables, **how):
    """Each problem's code, with whether it is in a game or a campaign."""
    steps = [[Fault(kind, number % 2, 5)] for number, kind in enumerate(kinds)]
    evidence = run(steps, 1, tables, **how)
    return {(code, detail.split()[0]) for code, detail in checker.problems(evidence)}


def test_a_server_that_answers_before_its_commit_is_caught():
    problems = found(["lose_statement"] * 4, [SOLO] * 2, module="tests.faults.answers_early", play_out=False)
    assert ("accepted_but_lost", "game") in problems


def test_a_server_that_forgets_keys_is_caught_in_games_and_in_campaigns():
    problems = found(
        ["lose_campaign_start", *["lose_answer"] * 4], [SOLO, CAMPAIGN], module="tests.faults.forgets_keys"
    )
    assert {("refused_but_logged", "game"), ("refused_but_logged", "campaign")} <= problems


def test_a_failover_to_a_standby_that_is_not_synchronous_is_caught():
    # A long game, so that the failover takes back some of its moves, and not its creation or its end.
    assert ("accepted_but_lost", "game") in found(["fail_over_lagging"], [DUEL], play_out=False)
