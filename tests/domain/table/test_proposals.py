import pytest
from attrs import evolve

from domain.ruleset import Refusal
from domain.table.asking import MOST_ASKS, MOST_SAFE_UNDOS
from domain.table.proposals import AnswerProposal, Propose, Resume
from domain.table.seating import MOST_RETURNS, Resign, Return
from domain.table.undo import AnswerUndo, AskUndo, Undo, command_for
from tests.support.http import OPEN_3, PASS, arranged
from tests.support.offline import Offline
from tests.support.records import problems
from turnbook.codec import dump
from turnbook.engine import Game

REPLACE_ANA = Propose("replace", 0, 100)


def table(**settings):
    return Offline("solus-grid", 3, {"arranged": arranged(3)}, **settings)


def refused(game, seat, command, **how):
    with pytest.raises(Refusal) as caught:
        game.play(seat, command, **how)
    return caught.value.code


def agree(game):
    while proposal := game.table.proposal:
        game.play(proposal.waiting_on[0], AnswerProposal(proposal.id, True))


def test_a_pause_is_not_idle_time():
    game = table()
    game.play(1, Propose("pause"), after=58)
    agree(game)
    assert refused(game, 1, REPLACE_ANA, after=500) == "game_paused"
    game.play(2, Resume(), after=1000)
    assert refused(game, 1, REPLACE_ANA, after=39) == "seat_not_idle"
    game.play(1, REPLACE_ANA, after=40)
    assert game.table.proposal.waiting_on == (2,)


def test_the_idle_player_keeps_the_seat_by_moving_and_in_no_other_way():
    game = table()
    id = game.play(1, REPLACE_ANA, after=100).version
    assert refused(game, 0, AnswerProposal(id, False)) == "not_your_turn"
    game.play(0, OPEN_3)
    assert game.table.proposal is None
    # With no clock, taking the move back starts the idle time again.
    game.play(0, Undo(1))
    assert refused(game, 2, REPLACE_ANA, after=99) == "seat_not_idle"
    game.play(2, REPLACE_ANA, after=100)


def test_a_second_absent_player_cannot_block_a_replacement():
    game = table()
    game.play(1, REPLACE_ANA, after=100)
    assert refused(game, 1, REPLACE_ANA, after=99) == "proposal_pending"
    game.play(1, REPLACE_ANA, after=100)
    assert (game.table.resigned, game.table.can_return()) == ((0,), (0,))


def test_replace_is_for_another_persons_seat_in_a_game_with_no_clock():
    assert refused(table(turn_seconds=60), 1, REPLACE_ANA, after=100) == "game_has_clock"
    assert refused(table(), 0, REPLACE_ANA, after=100) == "invalid_proposal"
    assert refused(table(), 0, Propose("replace", 1, 100), after=100) == "seat_not_idle"
    assert refused(table(), 0, Propose("replace", 7, 100)) == "unknown_seat"
    assert refused(table(), 0, Propose("pause", 1)) == "invalid_proposal"


def test_a_refused_proposal_waits_for_the_next_move_and_a_withdrawn_one_comes_three_times():
    game = table()
    game.play(2, AnswerProposal(game.play(0, Propose("abandon")).version, False))
    assert refused(game, 0, Propose("abandon")) == "already_refused"
    game.play(0, OPEN_3)
    game.play(0, Undo(1))
    assert refused(game, 0, Propose("abandon")) == "already_refused"
    for _ in range(3):
        game.play(0, AnswerProposal(game.play(0, Propose("pause")).version, False))
    assert refused(game, 0, Propose("pause")) == "asked_too_often"
    game.play(0, OPEN_3)
    game.play(0, Propose("abandon"))
    game.play(1, PASS)
    agree(game)
    assert game.table.status == "abandoned"


def test_a_refused_replacement_can_be_proposed_again_after_the_idle_time():
    game = table()
    game.play(2, AnswerProposal(game.play(1, REPLACE_ANA, after=100).version, False))
    assert refused(game, 1, REPLACE_ANA, after=99) == "already_refused"
    game.play(1, REPLACE_ANA, after=100)


def test_a_pause_ends_when_the_last_person_resigns_or_the_library_opens_it():
    game = table()
    game.play(0, Propose("pause"))
    agree(game)
    assert Game.from_record(dump(game.position.record())).waiting_on == (0,)
    for seat in range(3):
        assert game.table.paused
        game.play(seat, Resign())
    assert game.table.waiting_on == (0,)


def test_a_seat_returns_only_after_a_timeout_and_a_limited_number_of_times():
    game = table(turn_seconds=60, on_timeout="resign")
    game.play(1, Resign())
    assert refused(game, 1, Return()) == "cannot_return"
    assert refused(game, 0, OPEN_3, by="clock", after=60) == "not_your_turn"
    for _ in range(MOST_RETURNS):
        game.play(0, Resign(), "clock", 60)
        game.play(0, Return())
    game.play(0, Resign(), "clock", 60)
    assert refused(game, 0, Return()) == "cannot_return"


def test_an_old_log_may_repeat_a_request_for_an_undo_but_a_player_may_not():
    game = table(table_version=1)
    game.play(0, OPEN_3)
    game.play(1, PASS)
    for _ in range(5):
        game.play(1, AnswerUndo(game.play(0, AskUndo(1)).version, False))
    with pytest.raises(Refusal, match="has been refused"):
        command_for(game.table, 0, 1, ask=True)


def test_a_player_who_moves_and_takes_it_back_is_not_idle():
    game = table()
    game.play(0, OPEN_3, after=400)
    game.play(0, Undo(1))
    assert refused(game, 1, REPLACE_ANA) == "seat_not_idle"


def test_a_rated_pause_ends_when_one_person_is_left_among_bots():
    game = Offline("solus-grid", 3, undo="off", turn_seconds=60, rated=True)
    created = game.entries[0].events[0]
    game.begin(
        evolve(created, seats=(*created.seats[:2], evolve(created.seats[2], player=None, bot="steady")))
    )
    game.play(0, Propose("pause"))
    agree(game)
    assert game.table.paused
    game.play(1, Resign())
    assert (game.table.status, game.table.paused) == ("playing", False)


def move_and_undo(game, seat, command, times):
    for _ in range(times):
        game.play(seat, Undo(game.play(seat, command).version - 1))


def test_safe_undos_that_take_the_turn_back_run_out_until_someone_else_moves():
    game = table()
    move_and_undo(game, 0, OPEN_3, MOST_SAFE_UNDOS["after_turn"])
    to = game.play(0, OPEN_3).version - 1
    assert refused(game, 0, Undo(to)) == "undo_needs_consent"
    with pytest.raises(Refusal, match="undone so often"):
        command_for(game.table, 0, None, ask=False)
    game.play(1, AnswerUndo(game.play(0, command_for(game.table, 0, None, ask=True)).version, False))
    with pytest.raises(Refusal, match="has been refused"):
        command_for(game.table, 0, None, ask=True)
    game.play(1, {"type": "bid", "amount": 4})
    game.play(2, PASS)
    move_and_undo(game, 0, {"type": "bid", "amount": 5}, MOST_SAFE_UNDOS["after_turn"])
    assert problems(dump(game.position.record())) == []


def test_past_the_limit_the_others_can_still_allow_an_undo():
    game = table()
    move_and_undo(game, 0, OPEN_3, MOST_SAFE_UNDOS["after_turn"])
    game.play(0, OPEN_3)
    id = game.play(0, command_for(game.table, 0, None, ask=True)).version
    for seat in (1, 2):
        game.play(seat, AnswerUndo(id, True))
    assert (game.table.waiting_on, game.entries[-1].events[0].consented) == ((0,), True)


def test_safe_undos_that_alert_nobody_run_out_much_later():
    game = Offline("power-grid", 3, {"arranged": arranged(3), "fast_bid": True})
    game.play(0, OPEN_3)
    move_and_undo(game, 1, PASS, MOST_SAFE_UNDOS["within_turn"])
    assert refused(game, 1, Undo(game.play(1, PASS).version - 1)) == "undo_needs_consent"


def test_safe_undos_have_no_limit_with_no_other_person_or_in_table_version_1():
    alone, old = table(), table(table_version=1)
    for seat in (1, 2):
        alone.play(seat, Resign())
    for game in (alone, old):
        move_and_undo(game, 0, OPEN_3, MOST_SAFE_UNDOS["after_turn"] + 1)
        assert game.table.decisions == (0, 0, 0)


def test_a_proposal_that_is_refused_after_a_move_still_counts_once_the_move_is_undone():
    game = table()
    for _ in range(MOST_ASKS):
        id = game.play(0, Propose("abandon")).version
        game.play(0, OPEN_3)
        game.play(1, AnswerProposal(id, False))
        game.play(0, Undo(id))
    assert refused(game, 0, Propose("abandon")) == "asked_too_often"


def test_a_seat_that_is_given_up_cannot_return_and_is_not_asked_about_an_undo():
    game = table(turn_seconds=60, on_timeout="resign")
    floor = game.play(0, Resign(), "clock", 60).version
    game.play(0, OPEN_3, "bot")
    game.play(1, AskUndo(floor))
    assert game.table.undo_request.waiting_on == (0, 2)
    game.play(0, Resign())
    assert (game.table.resigned, game.table.can_return(), game.table.undo_request) == ((0,), (), None)
    assert (refused(game, 0, Return()), refused(game, 0, Resign())) == ("cannot_return", "not_your_turn")
    game.play(1, AskUndo(floor))
    assert (game.table.undo_request.waiting_on, problems(dump(game.position.record()))) == ((2,), [])
