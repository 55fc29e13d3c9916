"""Power Grid's further maps and hidden money, through the server."""

import pytest

from tests.support import reference_games
from tests.support.http import BOT, ME, path


@pytest.mark.long
@pytest.mark.parametrize(
    "file", reference_games.each("recharged-middle-east-3p-*", reference_games.EXPANSIONS)
)
def test_a_recorded_game_replays_audits_and_imports(ana, file):
    recorded = reference_games.read(file)
    now = ana.create(
        *[ME] * recorded["players"], ruleset="power-grid", options=reference_games.options_of(recorded)
    )
    reference_games.replay(
        recorded,
        play=lambda seat, command: now.update(ana.command(now, command, seat=seat)["game"]),
        state=lambda: now["state"],
        outcome=lambda: now["outcome"],
    )
    assert ana.get(path(now, "audit"))["valid"]
    assert ana.load(ana.get(path(now, "record")))["state"] == now["state"]


def amounts(value):
    """Every `money` anywhere in an answer."""
    if isinstance(value, dict):
        return ([value["money"]] if "money" in value else []) + amounts(list(value.values()))
    return [amount for each in value for amount in amounts(each)] if isinstance(value, list) else []


def test_hidden_money_is_in_no_answer_to_anyone_else(ana, anyone):
    game = ana.create(ME, BOT, BOT, ruleset="power-grid", options={"map": "korea", "hidden_money": True})
    game = ana.play_on(game, lambda now: now["state"]["round"] == 2)
    assert [company["money"] >= 0 for company in game["state"]["companies"]] == [True, False, False]
    seen = [
        anyone.read(game),
        anyone.read(game, at=3),
        anyone.entries(game, states=True),
        anyone.get(path(game, "stats")),
    ]
    assert [set(amounts(answer)) for answer in seen] == [{-1}] * 4
    assert amounts(ana.get("/v1/games", host="me")) == []
