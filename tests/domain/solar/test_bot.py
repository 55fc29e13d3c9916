import json
import tomllib
from hashlib import sha256

import pytest

from domain.games.solar.bots.director import rota
from domain.games.solar.bots.director.trades import Trades
from domain.games.solar.bots.hints import move_text
from domain.games.solar.commands import Borrow, Move, Ready, RemoveWorker, TakeJob
from tests.benchmarks import solar_scripts
from tests.support.solar import BND, EVERY_SECTION, PE, PG, PL, PP, SOLAR, UF, A, E, G, L, P, Scene, legacy
from turnbook.codec import dump
from turnbook.engine import Game

each_bot = pytest.mark.parametrize("bot", ["director", "manager"])
POWERS = ["extra_vote", "free_funding", "cheap_bases", "two_agendas", "capital"]


def wins(bot, rival, seats, sections, games):
    won = 0
    for seed in range(games):
        scene, ours = Scene(seats, *sections, seed=seed, first_player=None), seed % seats
        scene.finish(
            lambda scene, seat, ours=ours: (
                scene.advice(seat, bot).command if seat == ours else rival(scene, seat)
            )
        )
        won += scene.game.outcome.ranking[0].seat == ours
    return won


@pytest.mark.parametrize("sections", [[], EVERY_SECTION])
def test_the_manager_beats_two_random_players(sections):
    assert wins("manager", lambda scene, seat: SOLAR.random_move(scene.situation(seat)), 3, sections, 3) == 3


@pytest.mark.parametrize("sections", [[], EVERY_SECTION])
def test_the_director_usually_beats_the_manager(sections):
    assert wins("director", lambda scene, seat: scene.advice(seat, "manager").command, 2, sections, 6) >= 5


@pytest.mark.parametrize("script", [solar_scripts.soldier, solar_scripts.financier, solar_scripts.rusher])
def test_the_director_beats_a_single_minded_script(script):
    game = Game.new("solar-175", 2, seed="script")
    content = game.content
    while not game.over:
        if game.waiting_on[0] == 0:
            game = game.play(0, game.advice(0)["command"])
        else:
            game = game.play(
                1, script({"state": game.view(1), "you": {"seat": 1, "offers": game.offers(1)}}, content)
            )
    assert game.outcome["ranking"][0]["seat"] == 0


@each_bot
@pytest.mark.parametrize(("seats", "version"), [(2, 1), (3, 2), (5, 2)])
def test_bots_alone_finish_soon_and_each_hint_names_its_move_and_then_a_reason(bot, seats, version):
    def choose(scene, seat):
        advice = scene.advice(seat, bot)
        move = move_text(scene.game, advice.command)
        assert advice.reason[1:].startswith(f"{move[1:]}. ")
        assert len(advice.reason.split()) >= len(move.split()) + 4
        assert advice.reason.endswith(".")
        return advice.command

    scene = Scene(seats, *EVERY_SECTION, campaign=legacy(seats, POWERS), version=version)
    scene.finish(choose)
    assert scene.game.round <= 25


@pytest.mark.parametrize(("bot", "digest"), [("director", "34b4759bb16d"), ("manager", "72fdeee9ae5b")])
def test_a_bot_plays_the_same_game_on_every_python(bot, digest):
    """A change to a bot changes its digest. A change of Python or of platform must not."""
    played = []

    def choose(scene, seat):
        played.append(scene.advice(seat, bot).command)
        return played[-1]

    Scene(3, *EVERY_SECTION).finish(choose)
    assert sha256(json.dumps(dump(played)).encode()).hexdigest()[:12] == digest


@each_bot
def test_a_bot_copes_with_one_zone_and_no_ore_or_funding(bot):
    content = tomllib.loads(SOLAR.content_file())
    inner = [each for each in content["locations"] if each["zone"] <= 2 and each["id"] != "jupiter"]
    content["locations"] = [each | {"zone": 1, "mine": False} for each in inner]
    content["megastructures"] = content["megastructures"][:1]
    content["counts"] |= {"ore": 0, "funding_tokens": 0, "hires": 2}
    scene = Scene(2, *EVERY_SECTION, content=content)
    scene.finish(lambda scene, seat: scene.advice(seat, bot).command)
    assert scene.game.round < 50


@each_bot
def test_a_bot_flies_to_ore_and_says_why(bot):
    advice = Scene().table(mines={"vesta": 1}).take("move").advice(0, bot)
    assert advice.command == Move("xerxes", "vesta")
    assert advice.reason.startswith("Move DC-Xerxes 8050 to Vesta. ")
    assert "has ore" in advice.reason


@each_bot
def test_a_bot_feeds_the_hub_and_the_party_that_favour_it(bot):
    scene = Scene().give(0, bases=("mars", "moon", "venus", "europa")).give(1, funding=4, ballots=(None,))
    assert scene.hubs(ufss=[A], hensler=[A]).take("vote").advice(0, bot).command == RemoveWorker(
        "hensler", BND
    )


@each_bot
def test_a_bot_keeps_a_worker_that_could_not_fund(bot):
    assert Scene().fill(0, "fund").acting().advice(0, bot).command == TakeJob("fund", waive=True)


@each_bot
def test_a_bot_gets_out_of_a_jam(bot):
    scene = Scene().pool(0).fill(0, "trade", PP).fill(0, "outpost", PG)
    assert scene.play(0, scene.advice(0, bot).command)[0].leave == (PG, PP)


def test_the_director_buys_ore_for_the_funding_token_that_it_pays_for():
    advice = (
        Scene().give(0, credits=3).pool(0, bag=[E]).hubs(ufss=[A] * 5).table(round=12).take("trade").advice(0)
    )
    assert advice.reason.startswith("Buy 1 ore. ")
    assert "funding token" in advice.reason


def test_the_director_mines_before_it_funds():
    assert Scene().fill(0, "fund").fill(0, "move").acting().advice(0).command == TakeJob("move", "xerxes")


def test_the_director_varies_its_opening():
    assert len({Scene(seed=seed).advice(0).command for seed in range(12)}) >= 3


@pytest.mark.parametrize(("leader", "ends"), [(0, True), (1, False)])
def test_the_director_builds_its_last_outpost_only_when_it_is_ahead(leader, ends):
    scene = Scene().table(round=10).hubs(ufss=[A] * 8).give(leader, funding=5).give(0, niven=1)
    scene.pool(0, track=[PG, PP, PE, PL, L, L, L, L])
    assert (scene.play(0, scene.advice(0).command).game.ending is not None) == ends


@pytest.mark.parametrize(("leader", "waives"), [(0, False), (1, True)])
def test_the_director_empties_a_third_employment_card_only_when_it_is_ahead(leader, waives):
    scene = Scene().hubs(ufss=[A] * 8).give(leader, funding=5).stock(pilot=0, engineer=0, general=1)
    assert scene.fill(0, "hire_general").acting().advice(0).command.waive == waives


def last_call(**boxes):
    campaign = legacy(2, ["prestige", "cheap_bases"])
    campaign["trackers"][0]["boxes"] = [{"track": track, "ticked": number} for track, number in boxes.items()]
    return (
        Scene(2, 7, 8, campaign=campaign)
        .give(1, ore=1)
        .give(0, funding=1, niven=0)
        .hubs(ufss=[A] * 8)
        .idle_round()
    )


def test_the_director_borrows_only_for_a_box_that_is_worth_the_debt():
    assert last_call().advice(0).command == Ready()
    scene = last_call(ore=7)
    assert scene.advice(0).command == Borrow("ore")
    assert scene.play(0, "borrow", power="ore").advice(0).command == Ready()
    assert scene.advice(0, "manager").command == Ready()


def test_the_director_gives_its_extra_vote_to_the_party_that_doubles_its_lead():
    scene = Scene(2, 7, campaign=legacy(2, ["extra_vote", "prestige"], party=BND))
    assert scene.give(0, funding=3, niven=0).hubs(ufss=[A] * 3).idle_round().advice(0).command == Ready(UF)


def test_the_directors_search_stops_at_its_count_of_steps(monkeypatch):
    scene = Scene().pool(0, track=[A, A, A, A, G, P, E, L])
    assert len(rota.job_sets(Trades(scene.game, 0), scene.chance)) > 10
    monkeypatch.setattr(rota, "MOST_STEPS", 10)
    assert len(rota.job_sets(Trades(scene.game, 0), scene.chance)) == 10
