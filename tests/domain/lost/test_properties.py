"""What holds at every step of seeded games, played at random and by the bot."""

import random
import re
from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.lost import commands as said
from domain.games.lost.bot.hints import move_in_words
from domain.games.lost.offers import commands_of
from domain.games.lost.state import FaceDown
from domain.games.lost.tables import LAST_TURN, MOST_ROLLS
from domain.ruleset import SPECTATOR, Command, Event, Refusal, Viewer
from tests.domain.lost.voyages import (
    BEACON,
    DRONES,
    EXO,
    PLAYER,
    RULES,
    SHIELD,
    UPGRADE,
    careful,
    edited,
    fold,
    last_state,
    play,
    settled,
    situation,
)
from turnbook.codec import dump, load

# Repeats, unfleeable enemies and every effect in a new place.
ODD = edited(
    heavy_shield={"copies": 3, "health": 2},
    repair_drones={"copies": 2, "repairs_from": 5},
    distress_beacon={"copies": 2},
    grunch={"copies": 2},
    void_hunter={"can_flee": False, "low_roll": {"at_most": 6, "effects": [{"type": "lose_tool"}]}},
    zarogath={"can_flee": False, "leaves_after": 2},
    solar_flair={"effects": [{"type": "lose_top_card"}], "win": [{"type": "revive_recruit"}]},
    benevolent_being={"effects": [{"type": "devour_recruit"}, {"type": "heal", "ship": 2, "recruit": 1}]},
)


def mostly_careful(seen):
    """Random play dies young, and would seldom see an artifact or the end of the deck."""
    return RULES.random_move(seen) if seen.chance.below("whim", 4) == 0 else careful(seen)


@cache
def games():
    odd = settled(ODD)
    return [
        *(list(play(seed)) for seed in range(15)),
        *(list(play(seed, mostly_careful)) for seed in range(15, 45)),
        *(list(play(seed, mostly_careful, odd)) for seed in range(45, 55)),
    ]


def steps():
    return [step for game in games() for step in game]


@cache
def sample():
    """Up to 12 states for each combination of offers, so that rare decisions count as much as common ones."""
    groups = {}
    for *_, game in steps():
        if offers := RULES.offers(game, 0):
            groups.setdefault(tuple(offer.tag for offer in offers), []).append(game)
    return [game for group in groups.values() for game in group[:: 1 + len(group) // 12]]


def legal(game):
    return [move for offer in RULES.offers(game, 0) for move in commands_of(offer)]


def test_these_games_use_every_command_and_event():
    assert {type(move) for _, move, _, _ in steps() if move} == set(RULES.shapes.commands)
    assert {type(event) for _, _, events, _ in steps() for event in events} == set(RULES.shapes.events)


def test_every_example_is_accepted():
    for *_, game in steps():
        for offer in RULES.offers(game, 0):
            assert RULES.decide(game, 0, offer.example, Chance(b"any"))


def attempts(game):
    cards, amounts = list(game.cards), (0, 1, 2, 3, 5, 6, 10, 15, 20, 30, 50, 60)
    targets, tools = ("pilot", "ship", "recruit"), (DRONES, SHIELD, UPGRADE, BEACON, "nonesuch")
    yield from (said.Resolve(), said.Push(), said.Engage(), said.Flee(), said.PhaseShift(), said.RollDie())
    yield from (said.Purge(), said.TakeRecruit(True), said.TakeRecruit(False))
    tags = {offer.tag for offer in RULES.offers(game, 0)}
    for moves in (
        [said.Flip(0), said.Flip(1)],
        [said.AssignDamage(*split) for split in product(range(6), repeat=2)],
        [said.Drones(target) for target in ("ship", "shield", "none")],
        [
            said.AfterBattle(*each)
            for each in product(("drift", "retrofit", "done"), (None, "ship"), (None, 1))
        ],
        [said.AfterBattle("destabilizer", *each) for each in product((None, *targets), amounts)],
        [said.Reorder(order) for size in (2, 3) for order in permutations((EXO, *game.deck[:3]), size)],
        [said.Pick(card) for card in (None, "nonesuch", *cards)],
        [said.Heal(*each) for each in product(targets, amounts)],
        [said.TakeTool(*each) for each in product((True, False), (None, *tools))],
        [said.Activate(amount) for amount in amounts],
        [said.UseTool(*each) for each in product(tools, ("deck", "lost"))],
    ):
        yield from moves if moves and moves[0].tag in tags else moves[:1]


def answer(ask, *arguments):
    try:
        return ask(*arguments)
    except Refusal as refusal:
        return refusal.code, refusal.detail


def test_exactly_what_the_offers_allow_is_accepted_and_previews_refuse_alike():
    for game in sample():
        allowed, view = set(legal(game)), RULES.view(game, PLAYER)
        for move in (*allowed, *attempts(game)):
            result = answer(RULES.decide, game, 0, move, Chance(b"any"))
            assert isinstance(result, list) == (move in allowed), move
            if move not in allowed and any(move.tag == each.tag for each in allowed):
                assert answer(RULES.preview, view, game.content, 0, move) == result


def test_a_preview_tells_what_then_happens():
    for before, move, events, after in steps():
        if move:
            preview = RULES.preview(RULES.view(before, PLAYER), before.content, 0, move)
            assert preview.reveals == any(event.reveals for event in events)
            if not preview.reveals:
                assert (preview.age, preview.damage, preview.ending) == (
                    after.age,
                    after.damage,
                    after.ending,
                )


def test_cards_are_conserved_and_limits_hold():
    for *_, game in steps():
        held = [each.card for each in (*game.slots, *game.tools, game.recruit) if each]
        piles = game.deck + game.lost + game.graveyard + game.removed + game.resolving + game.homelinks
        printed = {card.id: card.copies for card in game.content.cards if card.tag != "artifact"}
        assert Counter([*piles, *held]) == printed
        assert (30 <= game.age <= 100, 0 <= game.damage <= 10, len(game.tools) <= 2) == (True, True, True)
        assert all(each.health != 0 for each in (*game.tools, game.recruit) if each)
        assert 0 <= game.known <= min(3, len(game.deck))


def test_the_player_is_never_asked_with_nothing_to_choose():
    for *_, game in steps():
        assert len(set(legal(game))) >= 2 if RULES.waiting_on(game) else RULES.outcome(game)


def test_every_game_ends_well_within_the_caps():
    for game in games():
        last = game[-1][3]
        assert last.ending in ("home", "age", "damage")
        assert (last.turn < LAST_TURN / 2, last.rolls < MOST_ROLLS / 2) == (True, True)


@pytest.mark.parametrize(
    "choose", [lambda seen: RULES.plain_move(seen.offers), lambda seen: seen.offers[0].example]
)
def test_plain_moves_and_first_examples_finish_a_game_without_the_caps(choose):
    assert {last_state(seed, choose).ending for seed in range(20)} <= {"home", "age", "damage"}


def twin(game, shuffler):
    """The same table with every unseen card swapped about. A pile that is being searched keeps its cards."""
    unseen = [n for n, slot in enumerate(game.slots) if slot and not slot.known]
    deck, lost = list(game.deck[game.known :]), list(game.lost)
    cards = [*deck, *lost, *(game.slots[n].card for n in unseen)]
    if game.agenda[0].tag == "pick_card":
        cards[: len(deck) + len(lost)] = shuffler.sample(deck, len(deck)) + shuffler.sample(lost, len(lost))
    else:
        shuffler.shuffle(cards)
    slots = tuple(FaceDown(cards.pop(), False) if n in unseen else slot for n, slot in enumerate(game.slots))
    top = game.deck[: game.known]
    return evolve(game, slots=slots, deck=(*top, *cards[: len(deck)]), lost=tuple(cards[len(deck) :]))


def all_that_is_shown(game):
    seen, moves = situation(game, Chance(b"advice")), [*legal(game)[:4], *list(attempts(game))[::4]]
    return (
        seen.view,
        RULES.view(game, SPECTATOR),
        seen.offers,
        [bot.think(seen) for bot in RULES.bots.values()],
        [answer(RULES.preview, seen.view, game.content, 0, move) for move in moves],
        [r for m in moves if isinstance(r := answer(RULES.decide, game, 0, m, Chance(b"any")), tuple)],
    )


def test_no_view_offer_preview_refusal_or_advice_depends_on_face_down_cards():
    shuffler = random.Random(1)
    for game in sample()[::2]:
        assert all_that_is_shown(twin(game, shuffler)) == all_that_is_shown(game)


# The first sentence of a hint, for each command.
MOVES = {
    "flip": "Flip the (left|right) card",
    "resolve": "Resolve .+",
    "push": "Push your luck",
    "engage": "Engage .+",
    "flee": "Flee from .+",
    "phase_shift": "Roll to phase shift",
    "roll": "Roll against .+",
    "purge": "Purge .+",
    "assign_damage": r"Put \d+ damage on .+",
    "drones": "Repair (nothing|the ship|the shield)",
    "after_battle": r"Use Planar Drift|Use Crisis Retrofit|Move on|Take off \d+ years|Repair \d+ damage",
    "reorder": "Put .+ on top, then .+",
    "pick": "Take .+",
    "heal": r"Take off \d+ years|Repair \d+ damage|Heal .+ by \d+",
    "take_recruit": "Take .+ aboard.*|Decline .+",
    "take_tool": "Swap out .+ for .+|Decline .+",
    "activate": r"Have .+ (destroy .+|repair \d+ damage)",
    "use_tool": "Search the (deck|lost stack) with .+",
}


def test_every_legal_move_has_words_of_its_own():
    for game in sample():
        moves = set(legal(game))
        words = {move_in_words(game, move): move for move in moves}
        assert len(words) == len(moves)
        assert all(re.fullmatch(MOVES[move.tag], text) for text, move in words.items()), words


@pytest.mark.parametrize("bot", RULES.bots)
def test_every_hint_is_legal_and_names_its_move_before_the_reason(bot):
    for game in sample():
        advice = RULES.bots[bot].think(situation(game, Chance(b"advice")))
        assert RULES.decide(game, 0, advice.command, Chance(b"any"))
        move = re.escape(move_in_words(game, advice.command))
        assert re.fullmatch(rf"{move}\. [A-Z].{{10,}}\.", advice.reason), advice.reason


def test_only_an_event_marked_as_revealing_tells_of_hidden_cards_or_future_rolls():
    shuffler, differing = random.Random(2), set()
    for before, move, events, after in steps():
        if move is None:
            continue
        other = twin(before, shuffler)
        others = RULES.decide(other, 0, move, Chance(b"another future"))
        for ours, theirs in zip(events, others, strict=False):
            if RULES.redact(ours, PLAYER) != RULES.redact(theirs, PLAYER):
                # After a shuffle the Singularity Node may find its cards in one game and not the other.
                assert ours.reveals or theirs.reveals, ours
                differing.add(ours.tag if ours.reveals else theirs.tag)
                break
        else:
            assert RULES.view(fold(other, others), PLAYER) == RULES.view(after, PLAYER)
    revealing = {kind.tag for kind in RULES.shapes.events if kind.reveals}
    assert differing == revealing - {"deck_shuffled"}


def test_a_search_does_not_show_the_order_of_its_pile():
    searches = [(before, move) for before, move, events, _ in steps() if move and move.tag == "use_tool"]
    assert searches
    for game, move in searches:
        turned = evolve(game, deck=game.deck[::-1], lost=game.lost[::-1])
        ours, theirs = (RULES.decide(each, 0, move, Chance(b"any"))[1] for each in (game, turned))
        assert (ours.tag, ours) == ("pile_searched", theirs)


def test_the_secrets_are_shown_once_the_game_is_read_as_finished():
    _, _, events, game = games()[0][0]
    assert [RULES.redact(event, Viewer(reveal=True)) for event in events] == events
    assert [RULES.redact(events[0], PLAYER).deck, RULES.redact(events[1], PLAYER).card] == [None, None]
    assert RULES.view(game, Viewer(reveal=True)).face_down.deck == game.deck
    assert RULES.view(game, PLAYER).face_down is None


def test_events_commands_and_views_survive_the_codec():
    for event in {event for _, _, events, _ in steps() for event in events}:
        for shown in (event, RULES.redact(event, PLAYER)):
            assert load(dump(shown), Event, RULES) == shown
    for game in sample():
        view = RULES.view(game, PLAYER)
        assert load(dump(view), RULES.shapes.view, RULES) == view
        for offer in RULES.offers(game, 0):
            assert load(dump(offer), type(offer), RULES) == offer
            assert load(dump(offer)["example"], Command, RULES) == offer.example


def test_every_event_has_a_sentence_and_every_table_a_description():
    content = RULES.catalogue()
    for event in {RULES.redact(event, PLAYER) for _, _, events, _ in steps() for event in events}:
        sentence = RULES.narrate(event, ["{Ana}"], content)
        assert (sentence[0] == sentence[0].upper(), sentence[-1], "None" in sentence) == (True, ".", False)
    for game in (*sample(), *(game[-1][3] for game in games())):
        lines = RULES.describe(RULES.view(game, PLAYER), ["Ana"], game.content)
        assert f"age {game.age} of 100" in lines[0]
        assert "Ana" in lines[-1]


def test_stats_account_for_every_turn_battle_and_roll():
    for game in games():
        last = game[-1][3]
        seen = [(events, RULES.view(after, SPECTATOR)) for _, _, events, after in game]
        stats = RULES.stats(seen, last.content)
        assert [row.turn for row in stats.turns] == list(range(last.turn + 1))
        assert (stats.turns[-1].age, stats.turns[-1].damage) == (last.age, last.damage)
        assert len(stats.rolls) == last.rolls
        assert sum(row.rolls for row in stats.battles) == sum(row.purpose == "battle" for row in stats.rolls)


@pytest.mark.parametrize(
    "move",
    [
        {"type": "flip", "slot": 2},
        {"type": "assign_damage", "shield": -1},
        {"type": "heal", "target": "ship", "amount": 1001},
        {"type": "activate", "amount": -1},
        {"type": "reorder", "cards": [EXO] * 4},
        {"type": "pick", "card": "x" * 41},
        {"type": "use_tool", "tool": "<b>", "source": "deck"},
    ],
)
def test_a_commands_fields_are_bounded(move):
    with pytest.raises(Refusal) as refusal:
        load(move, Command, RULES)
    assert refusal.value.code == "invalid_request"
