"""Power Grid games recorded on another implementation. They are not ours to ship, so they may be absent."""

import json
import os
from pathlib import Path

import pytest

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[3] / "shared" / "grid" / "games"
FOLDER = Path(os.environ.get("TURNBOOK_TEST_REFERENCE_GAMES", _BESIDE_CHECKOUT))
EXPANSIONS = FOLDER.parent / "expansions" / "games"
PHASES = {
    "auction": "bidding",
    "fuel": "supply",
    "build": "build",
    "power": "administration",
    "ended": "over",
}


def each(pattern="*", folder=FOLDER):
    paths = sorted(folder.glob(f"{pattern}.json"))
    absent = pytest.mark.skip(reason=f"no reference games in {folder}; set TURNBOOK_TEST_REFERENCE_GAMES")
    return [pytest.param(path, id=path.stem) for path in paths] or [pytest.param(None, marks=absent)]


def read(path):
    """The game in our vocabulary."""
    return json.loads(path.read_text().replace('"garbage"', '"biomass"').replace('"step3"', '"stage3"'))


def options_of(game):
    keys = ("market", "deck", "reshuffle", "later_shuffles", "blocked")
    arranged = {"order": game["turn_order"], **{key: game[key] for key in keys if key in game}}
    return {**{key: game[key] for key in ("edition", "map", "fast_bid", "regions")}, "arranged": arranged}


def replay(game, play, state, outcome):
    """Plays every decision that was not forced, and compares each checkpoint and the ranking."""
    made = 0
    for checkpoint in game["checkpoints"]:
        for step in game["decisions"][made : checkpoint["after"]]:
            if not step.get("forced"):
                play(step["seat"], step["decision"])
        made = checkpoint["after"]
        # We pass for a seat that has no choice, so a phase of forced passes is over before it can be seen.
        following = game["decisions"][made:]
        if following and following[0].get("forced"):
            _compare_holdings(checkpoint, state())
        else:
            ours = _as_checkpoint(state()) | {"after": made}
            expected = checkpoint | {"phase": PHASES[checkpoint["phase"]]}
            assert {key: ours[key] for key in expected} == expected
    assert made == len(game["decisions"])
    ranking = [
        {"seat": p["seat"], "rank": p["place"], "powered": p["score"]}
        | dict(zip(("money", "cities"), p["tiebreak"], strict=True))
        for p in outcome()["ranking"]
    ]
    assert sorted(ranking, key=_by_rank) == sorted(game["result"], key=_by_rank)


def _by_rank(placing):
    return placing["rank"], placing["seat"]


def _compare_holdings(checkpoint, state):
    ours = _as_checkpoint(state)
    for key in ("round", "turn_order", "fuel_market", "seats"):
        assert ours[key] == checkpoint[key]


def _as_checkpoint(state):
    market, special = state["plant_market"], state.get("special", {})
    seats = [{key: c[key] for key in ("money", "plants", "fuel", "cities")} for c in state["companies"]]
    if "jumps_used" in special:
        seats = [each | {"jump_used": seat in special["jumps_used"]} for seat, each in enumerate(seats)]
    north = special.get("north_market", {})
    return {
        "round": state["round"],
        "phase": state["phase"],
        "step": state["stage"],
        "turn_order": state["order"],
        "market": market["current"] + market["future"],
        "discount": market["rebate"],
        "deck_size": market["deck_size"],
        "fuel_market": state["fuel_market"],
        "seats": seats,
        "for_sale": len(market["current"]),
        "pile": special.get("pile", []),
        "fuel_market_north": {kind: units for kind, units in north.items() if kind != "uranium"},
        **{key: special.get(key) for key in ("deck_stage", "coal_storage", "mine_market", "oil_shift")},
    }
