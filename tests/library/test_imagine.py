"""`moves` and `imagine`, in each of our games."""

import copy
import random
from collections import Counter

import pytest

from domain.evolving import evolve
from domain.games.grid.atlas import maps_of
from domain.games.solar import sections
from tests.support.rulesets import RULESETS
from turnbook.engine import Game
from turnbook.errors import Refusal

SECRETIVE = {"edition": "recharged", "fast_bid": True, "hidden_money": True}
EVERY_SECTION = {"sections": [number for number in range(1, 20) if number != sections.WAGE_SQUEEZE]}
TABLES = [
    ("solus-grid", 2, {}),
    ("power-grid", 4, SECRETIVE),
    ("solus-lost", 1, {}),
    ("solar-175", 3, EVERY_SECTION),
]
MAPS = [
    pytest.param(
        "power-grid", 3, {"map": map, "edition": edition}, marks=pytest.mark.long, id=f"{map}-{edition}"
    )
    for edition in ("original", "recharged")
    for map in maps_of(edition)
]


def positions(ruleset, seats, options, seed="imagine"):
    """A game in which the stand-in makes most moves, and the others are any of `moves`."""
    game, chance = Game.new(ruleset, seats, options, seed), random.Random(seed)
    while not game.over:
        seat = chance.choice(game.waiting_on)
        yield game, seat
        wild = chance.random() < 0.1
        stand_in = RULESETS[ruleset].stand_in
        game = game.play(
            seat, chance.choice(game.moves(seat)) if wild else game.advice(seat, stand_in)["command"]
        )


def state_of(game):
    return game._position.table.state


def without_secrets(ruleset, state):
    if ruleset == "solus-lost":
        cards = Counter([*state.deck, *state.lost, *(slot.card for slot in state.slots if slot)])
        return cards, evolve(state, deck=state.deck[: state.known], lost=(), slots=())
    if ruleset == "solar-175":
        return [
            evolve(own, ballots=len(own.ballots), dealt=len(own.dealt), influence=len(own.influence))
            for own in state.corporations
        ], evolve(state, corporations=(), rules=None)
    deck = state.market.deck
    assert len(set(deck)) == len(deck)
    # China's card is shuffled in among plants.
    card = deck.index("stage3") if "stage3" in deck and state.rules.map.id != "china" else "stage3" in deck
    elsewhere = {
        *state.market.plants,
        *state.market.discarded,
        *(p for c in state.companies for p in c.plants),
    }
    return card, elsewhere & {*deck}, deck[len(deck) - len(state.market.buried) :] if card else None


@pytest.mark.parametrize(("ruleset", "seats", "options"), TABLES + MAPS)
def test_every_move_is_legal_and_an_imagined_game_fits_what_its_seat_sees(ruleset, seats, options):
    chance = random.Random(0)
    for number, (game, seat) in enumerate(positions(ruleset, seats, options)):
        if number % (1 if seats == 1 else 5):
            continue
        moves = game.moves(seat)
        assert len(set(map(str, moves))) == len(moves) <= 400
        for move in chance.sample(moves, min(6, len(moves))):
            assert game.preview(seat, move)
            game.play(seat, move)
        viewer = chance.choice([seat, seat, (seat + 1) % seats, None])
        world = Game.imagine(game.seen_by(viewer), game.content, number)
        assert (world.view(viewer), world.waiting_on) == (game.view(viewer), game.waiting_on)
        assert without_secrets(ruleset, state_of(world)) == without_secrets(ruleset, state_of(game))
        if viewer is not None:
            assert world.moves(viewer) == game.moves(viewer)
        world.play(seat, world.moves(seat)[0])


@pytest.mark.parametrize(("ruleset", "seats", "options"), TABLES)
def test_the_seed_alone_deals_the_secrets_and_the_game_can_be_played_out(ruleset, seats, options):
    game, seat = next(each for each in positions(ruleset, seats, options) if each[0].version > 8)
    given = game.seen_by(seat), game.content
    kept = copy.deepcopy(given)
    hidden = [
        repr(getattr(state_of(Game.imagine(*given, seed)), "market", state_of(Game.imagine(*given, seed))))
        for seed in "aabcd"
    ]
    assert hidden[0] == hidden[1]
    assert len(set(hidden)) > 2
    world = Game.imagine(*given, "a")
    while not world.over:
        mover = world.waiting_on[0]
        world = world.play(mover, world.advice(mover, RULESETS[ruleset].stand_in)["command"])
    assert len(world.outcome["ranking"]) == seats
    assert given == kept


def test_the_plants_removed_unseen_are_of_the_kinds_that_the_rules_remove():
    game = Game.new("solus-grid", 3, seed="deck")
    low = sum(card != "stage3" and card <= 15 for card in state_of(game).market.deck)
    for seed in range(10):
        deck = state_of(Game.imagine(game.seen_by(0), game.content, seed)).market.deck
        assert (sum(card <= 15 for card in deck[:-1]), deck[0] <= 15) == (low, True)
    game = Game.new("power-grid", 3, seed="deck")
    assert state_of(Game.imagine(game.seen_by(0), game.content)).market.deck[0] == 13


def test_a_sealed_bid_is_guessed_alike_whatever_it_was():
    game = Game.new("power-grid", 3, SECRETIVE, seed="sealed")
    opener = game.waiting_on[0]
    game, other = game.play(opener, game.moves(opener)[0]), (opener + 1) % 3
    guesses = [
        [
            state_of(Game.imagine(after.seen_by(other), after.content, seed)).auction.sealed[opener]
            for after in (game.play(opener, {"type": "sealed_bid", "amount": amount}) for amount in (20, 40))
        ]
        for seed in range(8)
    ]
    assert all(one == other is not None for one, other in guesses)
    assert len({one for one, _ in guesses}) > 1


def test_a_build_turn_offers_nothing_each_city_and_chains_up_to_the_money():
    game, seat = next(each for each in positions("solus-grid", 3, {}) if each[0].view()["phase"] == "build")
    builds = [move["cities"] for move in game.moves(seat)]
    assert [] in builds
    assert {each["city"] for each in game.offers(seat)[0]["cities"]} == {c[0] for c in builds if len(c) == 1}
    longest = {"type": "build", "cities": max(builds, key=len)}
    assert len(longest["cities"]) > 1
    assert game.preview(seat, longest)["next_cities"] == []


def test_it_reads_what_a_server_sends_with_fields_that_it_does_not_know(ana):
    online = ana.read(ana.create(seed="online"), seat=0)
    content = ana.get(f"/v1/games/{online['id']}/content")
    world = Game.imagine(online | {"state": online["state"] | {"later": 1}}, content | {"later": 1})
    assert (world.view(0), world.version) == (online["state"], online["version"])
    assert Game.new("solus-grid", 3, seed="online").seen_by(0).keys() <= online.keys()


def test_what_cannot_be_imagined_is_refused_with_its_cause():
    game = Game.new("solus-grid", 3, seed="seed")
    seen, content = game.seen_by(0), game.content
    for code, told, mistake in [
        ("invalid_request", "'id' is missing", lambda: Game.imagine(game.view(0), content)),
        ("invalid_request", "seen_by", lambda: Game.imagine(game, content)),
        ("invalid_request", "/content", lambda: Game.imagine(seen, {})),
        ("invalid_request", "/game/state", lambda: Game.imagine(seen | {"state": None}, content)),
        ("game_over", "finished", lambda: Game.imagine(seen | {"status": "finished"}, content)),
        ("unknown_rules_version", "up to", lambda: Game.imagine(seen | {"rules_version": 99}, content)),
        ("imagined_game", "no record", lambda: Game.imagine(seen, content).record()),
    ]:
        with pytest.raises(Refusal, match=told) as refused:
            mistake()
        assert refused.value.code == code
