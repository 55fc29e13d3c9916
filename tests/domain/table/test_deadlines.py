from datetime import timedelta

import pytest
from attrs import evolve

from domain.ruleset import Refusal
from domain.table.clocks import GRACE_SECONDS
from domain.table.entry import STANDING_ORDER, Action
from domain.table.night import Night, clock_end, clock_time
from domain.table.proposals import AnswerProposal, Propose, Resume
from domain.table.seating import Resign
from domain.table.undo import AnswerUndo, AskUndo, Undo
from tests.support.http import OPEN_3, PASS, arranged
from tests.support.offline import START, Offline
from tests.support.records import problems
from turnbook.codec import dump


def timed(**settings):
    return Offline("solus-grid", 3, {"arranged": arranged(3)}, turn_seconds=60, **settings)


def left(game):
    return {
        seat: (game.table.deadline(seat) - START) / timedelta(seconds=1) for seat in game.table.waiting_on
    }


def agree(game, after):
    request = game.play(0, AskUndo(1)).version
    game.play(1, AnswerUndo(request, True))
    game.play(2, AnswerUndo(request, True), after=after)


def test_in_table_version_1_a_safe_undo_brings_back_the_old_deadline_even_if_it_has_passed():
    for wait in (10, 55):
        game = timed(table_version=1)
        game.play(0, OPEN_3, after=20)
        assert left(game) == {1: 80}
        game.play(0, Undo(1), after=wait)
        assert left(game) == {0: 60}


def test_in_table_version_1_an_agreed_undo_brings_back_the_old_deadline_or_the_running_one():
    for wait, deadline in ((1, 60), (30, 100)):
        game = timed(table_version=1)
        game.play(0, OPEN_3, after=20)
        game.play(1, PASS, after=20)
        agree(game, after=wait)
        assert left(game) == {0: deadline}


def test_asking_for_an_undo_stops_no_clock():
    game = timed()
    game.play(0, OPEN_3, after=20)
    game.play(1, PASS, after=20)
    game.play(0, AskUndo(1), after=30)
    assert left(game) == {2: 100}


def test_only_timeouts_in_a_row_resign_a_seat():
    game, own_moves = timed(), iter(["clock", "clock", "player", "clock", "clock", "clock"])
    timeouts = 0
    while not game.table.resigned:
        seat = game.table.waiting_on[0]
        by = next(own_moves) if seat == 0 else "player"
        game.play(seat, game.advice(seat).command, by=by, after=61)
        timeouts += by == "clock"
    assert (timeouts, game.table.resigned) == (5, (0,))


def test_a_timeout_that_was_undone_does_not_count():
    game = timed()
    game.play(0, OPEN_3, by="clock", after=61)
    assert game.table.timeouts == (1, 0, 0)
    agree(game, after=1)
    assert game.table.timeouts == (0, 0, 0)
    assert left(game) == {0: 64 + 60}


def banks(game):
    return [bank.total_seconds() for bank in game.table.banks]


def pause(game, after, length):
    proposal = game.play(0, Propose("pause"), after=after - 2).version
    game.play(1, AnswerProposal(proposal, True))
    game.play(2, AnswerProposal(proposal, True))
    assert left(game) == {}
    game.play(1, Resume(), after=length)


def test_an_undo_gives_back_the_time_that_the_seat_had_when_it_moved():
    game = timed()
    game.play(0, OPEN_3, after=20)
    game.play(0, Undo(1), after=55)
    assert left(game) == {0: 75 + 40}
    game.play(0, OPEN_3, after=10)
    game.play(1, PASS, after=5)
    agree(game, after=48)
    assert left(game) == {0: 140 + 30}


def test_an_undo_leaves_the_clock_of_a_seat_that_has_been_deciding_all_along():
    game = Offline("power-grid", 3, {"arranged": arranged(3), "fast_bid": True}, turn_seconds=60)
    game.play(0, OPEN_3, after=10)
    game.play(1, PASS, after=20)
    game.play(1, Undo(2), after=15)
    assert left(game) == {0: 70, 1: 45 + 40, 2: 70}


def test_the_bank_pays_for_overtime_only_and_an_undo_refunds_nothing_that_was_used():
    game = timed(bank_seconds=100)
    assert left(game) == {0: 160}
    game.play(0, OPEN_3, after=90)
    game.play(1, PASS, after=59)
    assert banks(game) == [70, 100, 100]
    agree(game, after=1)
    assert left(game) == {0: 152 + 70}
    game.play(0, OPEN_3, after=10)
    with pytest.raises(Refusal):
        game.play(1, PASS, by="clock", after=159)
    game.play(1, PASS, by="clock", after=160)
    assert banks(game) == [60, 0, 100]


def test_neither_the_bank_nor_an_undo_charges_for_downtime():
    game = timed(bank_seconds=100)
    game.play(0, OPEN_3, after=1070, downtime_ms=1_000_000)
    assert banks(game) == [90, 100, 100]
    game.play(0, Undo(1), after=0)
    assert left(game) == {0: 1070 + 90}


@pytest.mark.parametrize("table_version", [1, 2])
def test_a_pause_costs_no_time_even_across_an_undo(table_version):
    game = timed(table_version=table_version)
    pause(game, after=20, length=1000)
    assert left(game) == {0: 1020 + 40}
    game.play(0, OPEN_3, after=10)
    assert left(game) == {1: 1030 + 60}
    game.play(0, Undo(1), after=5)
    assert left(game) == {0: 1035 + 30}


def test_no_clock_runs_at_night():
    game = timed(night=Night("00:01", "07:00"), bank_seconds=30)
    assert left(game) == {0: 7 * 3600 + 30}
    game.play(0, OPEN_3, after=3 * 3600)
    assert (banks(game), left(game)) == ([30, 30, 30], {1: 7 * 3600 + 90})


@pytest.mark.parametrize("night", [Night("22:00", "07:00"), Night("01:00", "05:30"), Night("12:00", "11:00")])
def test_a_clock_ends_where_counting_its_half_hours_says(night):
    step, asleep = timedelta(minutes=30), night.from_ > night.to

    def is_day(time):
        return (f"{time:%H:%M}" >= night.from_) ^ (f"{time:%H:%M}" >= night.to) == asleep

    for start in (START + step * number for number in range(0, 48, 5)):
        daytime = [time for number in range(48 * 12) if is_day(time := start + step * number)]
        for count in range(20):
            assert clock_end(night, start, step * count) == daytime[count]
            assert clock_time(night, start, daytime[count]) == step * count


def test_a_late_move_and_a_safe_undo_give_no_new_turn():
    game = timed(bank_seconds=30)
    game.play(0, OPEN_3, after=91)
    game.play(0, Undo(1), after=1)
    assert left(game)[0] <= 92


def test_a_night_cannot_stretch_a_turn_for_years():
    assert left(timed(night=Night("00:00", "23:59")))[0] < 2 * 86_400
    with pytest.raises(Refusal, match="over 120 days"):
        timed(night=Night("00:00", "23:59"), bank_seconds=86_400)


def rated_and_paused(*, bot=False):
    """Two people, 20 seconds into the first move, and then the seat that must move and the other person's."""
    game = Offline("solus-grid", 3 if bot else 2, undo="off", turn_seconds=60, rated=True)
    (mover,), created = game.table.waiting_on, game.entries[0].events[0]
    other, *spare = (seat for seat in range(len(created.seats)) if seat != mover)
    seats = (
        evolve(each, player=None, bot="steady") if each.seat in spare else each for each in created.seats
    )
    game.begin(evolve(created, seats=tuple(seats)))
    game.play(other, AnswerProposal(game.play(mover, Propose("pause"), after=19).version, True))
    return game, mover, other


def move(game, seat, **how):
    return game.play(seat, game.table.offers(seat)[0].example, **how)


def test_resuming_a_rated_game_does_not_start_an_absent_rivals_clock():
    game, mover, other = rated_and_paused()
    game.play(other, Resume(), after=100)
    assert left(game) == {mover: 120 + GRACE_SECONDS + 40}
    with pytest.raises(Refusal):
        move(game, mover, by="clock", after=GRACE_SECONDS + 39)
    move(game, mover, by="clock", after=GRACE_SECONDS + 40)
    assert (game.table.grace, problems(dump(game.position.record()))) == ({}, [])


def test_a_rivals_clock_waits_past_the_resumers_move_and_runs_once_they_have_moved_themselves():
    game, mover, other = rated_and_paused()
    game.play(mover, Resume(), after=100)
    assert left(game) == {mover: 120 + 40}
    move(game, mover, after=10)
    assert left(game) == {other: 120 + GRACE_SECONDS + 60}
    ordered = Action(game.now, other, "player", game.table.offers(other)[0].example, STANDING_ORDER)
    assert list(game.position.after(ordered).table.grace) == [other]
    move(game, other, after=1000)
    # The setup gives this seat two moves in a row.
    assert left(game) == {other: 1130 + 60}


def test_resigning_during_a_rated_pause_does_not_start_the_last_persons_clock():
    game, mover, other = rated_and_paused(bot=True)
    game.play(other, Resign(), after=100)
    assert left(game) == {mover: 120 + GRACE_SECONDS + 40}
