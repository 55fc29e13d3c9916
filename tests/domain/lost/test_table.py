"""The game at the table that all games share."""

from functools import reduce

import pytest

from domain.ruleset import Refusal
from domain.table import undo
from domain.table.entry import Entry
from tests.domain.lost.voyages import (
    edited,
)
from tests.support.offline import Offline
from turnbook.codec import dump, load
from turnbook.log.kinds import GAME


def test_entry_1_records_the_content_and_a_stored_log_folds_to_the_same_game():
    game = Offline("solus-lost", 1).finish()
    assert dump(game.entries[0].events[0].options) == {"content": edited()}
    first, *rest = (load(dump(entry), Entry, game.ruleset) for entry in game.entries)
    copy = reduce(GAME.fold, rest, GAME.fold_first(game.ruleset, first))
    assert (copy.status, copy.state) == ("finished", game.table.state)


def test_undo_is_free_only_where_no_card_was_shown_and_no_die_rolled():
    game, free, stopped = Offline("solus-lost", 1, undo="safe"), set(), set()
    while True:
        before, move = game.table.state, game.advice(0).command
        game.play(0, move)
        if game.table.over:
            break
        try:
            game.play(0, undo.command_for(game.table, 0, None, ask=False))
        except Refusal as refusal:
            stopped.add((move.tag, refusal.code))
        else:
            assert game.table.state == before
            free.add(move.tag)
            game.play(0, move)
    assert {(tag, "undo_needs_consent") for tag in ("flip", "push", "roll")} <= stopped
    assert "engage" in free
    assert not free & {"flip", "push", "roll", "phase_shift", "use_tool"}


def test_an_agreed_undo_rolls_the_same_die_again():
    game = Offline("solus-lost", 1)
    while (move := game.advice(0).command).tag != "roll":
        game.play(0, move)
    first = game.play(0, move).events
    assert game.play(0, undo.command_for(game.table, 0, None, ask=True)).events[0].revealed
    assert game.play(0, move).events == first


def test_it_is_a_game_for_one():
    with pytest.raises(Refusal, match="takes 1 seat, not 2"):
        Offline("solus-lost", 2)
