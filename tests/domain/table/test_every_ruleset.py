"""What the core promises of any game, checked on each one in the registry."""

import random
from collections.abc import Mapping
from datetime import datetime

import attrs
import pytest

from domain.chance import Chance
from domain.data.annotations import fields_of, omitted_if_default
from domain.ruleset import SPECTATOR, Refusal, Secret, Viewer
from domain.shapes import Extended, Tagged
from domain.table.bots import situation
from domain.table.entry import Entry
from domain.table.log import TABLE_COMMANDS, TABLE_EVENTS, fold, fold_first
from domain.table.undo import AnswerUndo, command_for
from projections.audience import ANYONE, Audience
from projections.entries import entry_view
from projections.game import game_view
from projections.stats import as_csv, stats_of, table_names
from tests.support.offline import Offline, player_id
from tests.support.rulesets import RULESETS
from turnbook.codec import canonical, decode, dump, encode, load, reload

TABLES = [(id, seats) for id, each in RULESETS.items() for seats in sorted({each.min_seats, each.max_seats})]


def random_step(game, chance):
    seat = chance.choice(game.table.waiting_on)
    if chance.random() < 0.3:
        return game.play(seat, game.ruleset.random_move(situation(game.table, seat, game.content)))
    return game.play(seat, game.advice(seat).command)


@pytest.fixture(scope="module", params=TABLES, ids=lambda table: f"{table[0]}-{table[1]}")
def played(request):
    game, chance = Offline(*request.param, seed=str(request.param)), random.Random(1)
    while game.table.status == "playing":
        assert game.table.waiting_on
        assert len(game.entries) < 5000
        random_step(game, chance)
    return game


@pytest.mark.parametrize("id", RULESETS)
def test_a_rulesets_tags_are_its_own(id):
    shapes = RULESETS[id].shapes
    for members in (
        (*shapes.commands, *TABLE_COMMANDS, Secret),
        (*shapes.events, *TABLE_EVENTS),
        shapes.offers,
    ):
        assert len({member.tag for member in members}) == len(members)


def test_folding_the_stored_log_gives_the_live_state_at_every_version(played):
    table = None
    for entry, live in zip(played.entries, played.tables, strict=True):
        raw = decode(canonical(dump(entry)))
        stored = reload(raw, Entry, played.ruleset)
        assert load(raw, Entry, played.ruleset) == entry
        table = fold(table, stored) if table else fold_first(played.ruleset, stored)
        assert stored == entry
        assert (table.state, table.draws, table.prompts) == (live.state, live.draws, live.prompts)


def test_every_waited_seat_has_offers_and_every_example_is_accepted_and_previewed(played):
    ruleset = played.ruleset
    for table in played.tables[::5]:
        assert all(table.offers(seat) for seat in table.waiting_on)
        for seat in range(len(table.seats)):
            for offer in table.offers(seat):
                assert ruleset.decide(table.state, seat, offer.example, Chance(b""))
                assert isinstance(
                    ruleset.preview(
                        ruleset.view(table.state, Viewer(seat)), played.content, seat, offer.example
                    ),
                    ruleset.shapes.preview,
                )


def test_a_seat_with_no_offer_is_refused_whatever_another_may_do(played):
    for table in played.tables[:-1:5]:
        command = table.offers(table.waiting_on[0])[0].example
        for seat in (seat for seat in range(len(table.seats)) if not table.offers(seat)):
            with pytest.raises(Refusal):
                played.ruleset.decide(table.state, seat, command, Chance(b""))


def test_a_decision_whose_visible_result_depends_on_chance_is_marked_as_revealing(played):
    ruleset = played.ruleset
    for before, entry, after in zip(played.tables, played.entries[1:], played.tables[1:], strict=False):
        if entry.chance and not after.decision.revealed:
            state = before.state
            for event in ruleset.decide(state, entry.seat, entry.command, Chance(b"another seed")):
                state = ruleset.evolve(state, event)
            assert ruleset.view(state, Viewer(entry.seat)) == ruleset.view(after.state, Viewer(entry.seat))


def test_every_entry_is_narrated_and_no_seed_is_shown(played):
    history = played.history()
    for version in range(1, history.version + 1):
        shown = entry_view(history, version, ANYONE)
        assert all(event.text.strip() for event in shown.events)
        assert played.table.setup.chance_seed.hex().encode() not in encode(shown)
    names = [seat.name for seat in played.table.seats]
    assert played.ruleset.describe(played.ruleset.view(played.table.state, SPECTATOR), names, played.content)


def test_the_outcome_ranks_every_seat_and_each_table_of_stats_is_csv(played):
    assert sorted(placing.seat for placing in played.table.outcome().ranking) == list(
        range(len(played.table.seats))
    )
    figures = stats_of(played.history())
    for name in table_names(played.ruleset):
        assert (
            len(as_csv(figures, name, [seat.name for seat in played.table.seats]).splitlines())
            == len(getattr(figures, name)) + 1
        )


def as_json(value):
    """The wire format, written the plain and slow way."""
    if attrs.has(cls := type(value)):
        written = {"type": cls.tag} if issubclass(cls, Tagged) else {}
        for number, field in enumerate(fields_of(cls)):
            held = getattr(value, field.name)
            if number == 0 and issubclass(cls, Extended):
                written |= as_json(held)
            elif not (omitted_if_default(cls, field) and held == field.default):
                written[field.name.removesuffix("_")] = as_json(held)
        return written
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, tuple | list):
        return [as_json(each) for each in value]
    return {str(key): as_json(each) for key, each in value.items()} if isinstance(value, Mapping) else value


def test_nothing_changes_a_state_or_an_entry(played):
    """The domain's classes are not frozen at run time, so this is what stops a rule or a bot from changing one."""
    ruleset, chosen = played.ruleset, list(zip(played.tables, played.entries[1:], strict=False))
    for table, entry in chosen[:: max(1, len(chosen) // 25)]:
        before = repr((table.state, table.seats, table.draws, entry))
        for seat in table.waiting_on:
            view = ruleset.view(table.state, Viewer(seat))
            ruleset.preview(view, played.content, seat, table.offers(seat)[0].example)
        ruleset.bots[ruleset.stand_in].think(situation(table, entry.seat, played.content))
        ruleset.decide(table.state, entry.seat, entry.command, Chance(b"other"))
        fold(table, entry)
        assert repr((table.state, table.seats, table.draws, entry)) == before


def test_the_generated_writer_gives_what_a_plain_walk_does(played):
    history = played.history()
    for version in range(1, history.version + 1, 3):
        view = game_view(history.step(version), history.table, Audience(player_id(version % 2)), "")
        shown = (view, entry_view(history, version, ANYONE), history.entry(version))
        assert decode(encode(shown)) == as_json(shown)


def undo_to(game, seat, to):
    game.play(seat, command_for(game.table, seat, to, ask=True))
    while request := game.table.undo_request:
        game.play(request.waiting_on[0], AnswerUndo(request.id, True))


@pytest.mark.parametrize(("id", "seats"), TABLES)
def test_undo_and_then_the_same_commands_gives_the_same_state_whatever_detour_was_taken(id, seats):
    game, chance = Offline(id, seats, seed="undo"), random.Random(2)
    for _ in range(40):
        start, entries = game.table, []
        while len(entries) < chance.randint(1, 4) and game.table.status == "playing":
            entries.append(random_step(game, chance))
        reached = game.table
        for detour in (True, False):
            if game.table.status != "playing":
                assert game.table.version > 10
                return
            undo_to(game, entries[0].seat, start.version)
            assert (game.table.state, game.table.waiting_on) == (start.state, start.waiting_on)
            if detour:
                random_step(game, chance)
        assert [game.play(entry.seat, entry.command).events for entry in entries] == [
            entry.events for entry in entries
        ]
        assert (game.table.state, game.table.decisions) == (reached.state, reached.decisions)
