"""The rules that docs/leagues.md states."""

import pytest

from domain.ruleset import Refusal
from domain.table.table import Settings
from domain.tournament.events import (
    AbandonTournament,
    ForfeitEntrant,
    StartTournament,
    WithdrawEntrant,
)
from domain.tournament.rounds import game_at, games_expected
from domain.tournament.scoring import points_for
from tests.support.http import arranged
from tests.support.tournaments import ID, OfflineTournament


def refused(action, *arguments, **named):
    with pytest.raises(Refusal) as caught:
        action(*arguments, **named)
    return caught.value.code


def points(tournament):
    return {entrant: each.points for entrant, each in tournament.standings().items()}


def seated(tournament):
    return {each for table in tournament.round.tables for each in table.entrants}


def test_points_fall_evenly_and_every_table_gives_sixty_a_seat():
    assert [[points_for(place, 1, seats) for place in range(1, seats + 1)] for seats in (2, 3, 4, 6)] == [
        [120, 0],
        [120, 60, 0],
        [120, 80, 40, 0],
        [120, 96, 72, 48, 24, 0],
    ]
    for seats in range(2, 8):
        for sharing in range(1, seats + 1):
            rest = sum(points_for(place, 1, seats) for place in range(sharing + 1, seats + 1))
            assert sharing * points_for(1, sharing, seats) + rest == 60 * seats


def test_tied_seats_share_their_places_and_equals_share_a_rank():
    cup = OfflineTournament(4, seats=4, rounds=1).start().score([9, 9, 5, 1].__getitem__)
    assert [(each.rank, each.points) for each in cup.standings().values()] == [
        (1, 100),
        (1, 100),
        (3, 40),
        (4, 0),
    ]
    assert cup.state.status == "finished"


def test_the_tie_breaks_are_the_opponents_points_those_of_the_beaten_wins_and_score():
    cup, beats = OfflineTournament(4, "round_robin").start(), {(0, 1), (0, 3), (1, 2), (1, 3), (2, 0), (3, 2)}
    while not cup.state.over:
        winners = {
            one for table in cup.round.tables for one, other in beats if {one, other} == set(table.entrants)
        }
        cup.score(lambda entrant, winners=winners: 10 * (entrant in winners))
    assert [
        (entrant, each.rank, each.points, each.tiebreak) for entrant, each in cup.standings().items()
    ] == [
        (0, 1, 240, (480, 360, 2, 20)),
        (1, 2, 240, (480, 240, 2, 20)),
        (2, 3, 120, (600, 240, 1, 10)),
        (3, 4, 120, (600, 120, 1, 10)),
    ]


def test_a_swiss_pairs_winners_with_winners_and_has_log2_rounds():
    cup = OfflineTournament(8).start().score()
    assert cup.state.planned_rounds == 3
    assert [{points(cup)[each] for each in table.entrants} for table in cup.round.tables] == [
        {120},
        {120},
        {0},
        {0},
    ]


def test_a_bye_is_worth_a_win_and_an_abandoned_game_nothing():
    cup = OfflineTournament(3, rounds=1).start()
    (bye,) = cup.round.byes
    assert points(cup.score(lambda _: None)) == {each: 120 * (each == bye) for each in range(3)}


def test_a_late_entrant_to_a_swiss_starts_from_nothing_in_the_next_round():
    cup = OfflineTournament(3, seats=4, rounds=2).start().enter(3)
    assert (seated(cup), points(cup)[3]) == ({0, 1, 2}, 0)
    assert seated(cup.score()) == {0, 1, 2, 3}
    assert refused(cup.enter, 4) == "entries_closed"


def test_a_round_robin_takes_no_newcomer_and_gives_a_bye_for_an_opponent_who_has_left():
    cup = OfflineTournament(4, "round_robin").start()
    assert refused(cup.enter, 4) == "entries_closed"
    cup.send(WithdrawEntrant(0)).score()
    assert (len(cup.round.tables), len(cup.round.byes), 0 in seated(cup)) == (1, 1, False)
    assert seated(cup.enter(0).score()) == {0, 1, 2, 3}


def test_one_who_withdraws_keeps_their_points_and_can_come_back_five_times():
    cup = OfflineTournament(3, seats=3, rounds=3).start().send(WithdrawEntrant(0)).score()
    assert (seated(cup), points(cup)[0], cup.standings()[0].left) == ({1, 2}, 120, "withdrawn")
    assert refused(cup.send, WithdrawEntrant(0)) == "not_entered"
    for _ in range(5):
        assert refused(cup.enter(0).enter, 0) == "already_entered"
        cup.send(WithdrawEntrant(0))
    assert refused(cup.enter, 0) == "cannot_return"


def test_one_who_leaves_before_the_start_is_in_no_standings():
    assert list(OfflineTournament(3).send(WithdrawEntrant(1)).start().standings()) == [0, 2]


def test_a_forfeit_comes_last_even_if_it_won_the_game_and_is_for_good():
    cup = OfflineTournament(3, seats=3, rounds=2).start().send(ForfeitEntrant(0)).score()
    assert (points(cup), seated(cup)) == ({0: 0, 1: 120, 2: 60}, {1, 2})
    assert (refused(cup.enter, 0), refused(cup.send, ForfeitEntrant(7))) == (
        "cannot_return",
        "unknown_entrant",
    )


@pytest.mark.parametrize(("most", "still_seated"), [(None, True), (2, False)])
def test_an_absent_entrant_scores_nothing_and_is_dropped_after_max_absences(most, still_seated):
    cup = OfflineTournament(3, seats=3, rounds=4, max_absences=most).start().score(absent=[1])
    assert (points(cup), 1 in seated(cup)) == ({0: 120, 1: 0, 2: 60}, True)
    assert (1 in seated(cup.score(absent=[1]))) == still_seated
    assert still_seated or 1 in seated(cup.enter(1).score())


def test_it_needs_two_entrants_to_start_and_ends_early_without_them():
    assert refused(OfflineTournament(1).start) == "too_few_entrants"
    cup = OfflineTournament(2, rounds=5).start()
    assert refused(cup.send, StartTournament()) == "tournament_started"
    assert (cup.send(WithdrawEntrant(0)).score().state.status, len(cup.state.rounds)) == ("finished", 1)
    assert refused(cup.enter, 0) == "tournament_over"


def test_a_tournament_that_is_called_off_ends_once_its_games_are_counted():
    cup = OfflineTournament(4).start().send(AbandonTournament()).advance()
    assert (cup.state.status, refused(cup.enter, 4)) == ("playing", "tournament_over")
    assert (cup.score(lambda _: None).state.status, len(cup.state.rounds)) == ("abandoned", 1)


def test_solo_games_are_ranked_against_each_other_and_an_absence_comes_last():
    cup = OfflineTournament(4, seats=1, ruleset="solus-lost", rounds=1).start()
    assert points(cup.score([3, 9, 5, 99].__getitem__, absent=[3])) == {1: 120, 2: 80, 0: 40, 3: 0}


@pytest.mark.parametrize(("deals", "seeds"), [("fresh", 6), ("duplicate", 2)])
def test_duplicate_tables_share_a_seed_within_a_round_only(deals, seeds):
    cup = OfflineTournament(6, deals=deals, rounds=2).start().score()
    games = [game_at(cup.state, round, table) for round in cup.state.rounds for table in round.tables]
    assert (len({game.chance_seed for game in games}), {game.seed for game in games}) == (seeds, {None})


@pytest.mark.parametrize(
    "changes",
    [
        {"seeded": True},
        {"settings": Settings("public", "safe", False, 60, (f"tournament:{ID}",))},
        {"options": {"arranged": arranged(2)}},
    ],
)
def test_duplicate_deals_have_no_seed_undo_or_arrangement(changes):
    assert refused(OfflineTournament, 2, deals="duplicate", **changes) == "invalid_settings"
    assert OfflineTournament(2, **changes).start().round.tables


def test_options_that_fit_one_size_of_table_give_byes_in_place_of_smaller_tables():
    cup = OfflineTournament(7, seats=3, options={"arranged": arranged(3)}).start()
    assert ([len(table.entrants) for table in cup.round.tables], len(cup.round.byes)) == ([3, 3], 1)


@pytest.mark.parametrize(
    ("format", "count", "seats"),
    [
        ("swiss", 9, 4),
        ("round_robin", 7, 2),
        ("round_robin", 9, 3),
        ("round_robin", 5, 4),
        ("round_robin", 7, 6),
    ],
)
def test_no_more_games_are_played_than_were_expected(format, count, seats):
    cup = OfflineTournament(count, format, seats)
    expected = games_expected(cup.state)
    cup.start()
    while not cup.state.over:
        cup.score()
    assert expected / 2 < sum(len(round.tables) for round in cup.state.rounds) <= expected
