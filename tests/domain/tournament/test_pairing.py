"""Properties of pairing, for every field from 2 to 200."""

import random
from collections import Counter
from hashlib import sha256
from itertools import combinations, combinations_with_replacement

import pytest

from domain.chance import Chance
from domain.tournament.events import WithdrawEntrant
from domain.tournament.pairing import Seating, circle, meetings, pair, square, table_sizes
from tests.support.tournaments import OfflineTournament

FIELDS = range(2, 201)


def swiss(count, seats, rounds, fewest=2):
    """Each round's order by points, with its seating. The results are random."""
    chance, points, earlier = random.Random(f"{count} {seats}"), Counter(), []
    for number in range(rounds):
        order = sorted(range(count), key=lambda each: -points[each])
        earlier.append(pair(order, table_sizes(count, fewest, seats), earlier, Chance(b"%d" % number)))
        yield order, list(earlier)
        for table in earlier[-1].tables:
            points.update(dict(zip(table, chance.sample(range(len(table)), len(table)), strict=True)))


def repeats(tables, earlier):
    met = {two for seating in earlier for table in seating.tables for two in combinations(sorted(table), 2)}
    return sum(two in met for table in tables for two in combinations(sorted(table), 2))


def every_seating(entrants, sizes):
    if not sizes:
        yield []
        return
    for table in combinations(entrants, sizes[0]):
        for rest in every_seating([each for each in entrants if each not in table], sizes[1:]):
            yield [table, *rest]


def test_tables_differ_by_one_at_most_and_a_bye_is_the_last_resort():
    for count in FIELDS:
        for fewest, most in combinations_with_replacement(range(2, 7), 2):
            sizes = table_sizes(count, fewest, most)
            can_seat = max(min(count, tables * most) for tables in range(count // fewest + 1))
            assert sum(sizes) == can_seat, (count, fewest, most)
            assert all(fewest <= size <= most and sizes[0] - size in (0, 1) for size in sizes)
            assert (len(sizes) - 1) * most < sum(sizes)


def test_a_swiss_seats_everyone_once_and_repeats_nobody_in_a_field_with_room():
    for count in FIELDS:
        seats = 2 + count % 5
        for _, played in swiss(count, seats, 3 if count >= seats**2 else 2):
            tables, byes = played[-1].tables, played[-1].byes
            assert sorted([*byes, *(each for table in tables for each in table)]) == list(range(count))
            assert sorted(map(len, tables), reverse=True) == table_sizes(count, 2, seats)
            assert count < seats * (seats + 1) or not repeats(tables, played[:-1]), (count, seats)


def test_33_entrants_at_tables_of_four_meet_nobody_twice_in_five_rounds():
    *_, (_, played) = swiss(33, 4, 5)
    assert max(meetings(range(33), played).values()) == 1


@pytest.mark.long
@pytest.mark.parametrize("seats", range(2, 7))
def test_five_swiss_rounds_of_every_field_at_every_table_size(seats):
    for count in FIELDS if seats == 2 else FIELDS[seats - 3 :: 4]:
        *_, (_, played) = swiss(count, seats, 5)
        for seating in played:
            assert sorted([*seating.byes, *(each for table in seating.tables for each in table)]) == list(
                range(count)
            )
        assert count < 2 * seats**2 + 2 or max(meetings(range(count), played).values()) == 1, count


@pytest.mark.parametrize(("count", "seats"), [(6, 2), (8, 2), (6, 3), (7, 3), (9, 3), (7, 4), (8, 4), (9, 5)])
def test_a_small_field_gets_as_few_repeats_as_trying_every_seating_would(count, seats):
    for order, played in swiss(count, seats, 3):
        options = every_seating(order, table_sizes(count, 2, seats))
        assert repeats(played[-1].tables, played[:-1]) == min(repeats(each, played[:-1]) for each in options)


def test_without_repeats_the_tables_follow_the_points_and_a_repeat_moves_only_neighbours():
    first = pair(range(8), [2] * 4, [], Chance(b""))
    assert first.tables == ((0, 1), (2, 3), (4, 5), (6, 7))
    second = pair([0, 1, 2, 4, 3, 6, 5, 7], [2] * 4, [first], Chance(b""))
    assert {each for table in second.tables[:2] for each in table} == {0, 1, 2, 4}
    assert list(map(set, second.tables[2:])) == [{3, 6}, {5, 7}]


def test_a_bye_goes_to_the_lowest_who_has_had_none():
    had = []
    for order, played in swiss(7, 2, 7):
        assert played[-1].byes == ([each for each in order if each not in had][-1],)
        had += played[-1].byes


def test_in_a_round_robin_for_two_each_pair_meets_once_and_the_seats_are_shared_out():
    for count in [*FIELDS[:30], 51, 64]:
        played = []
        for _ in range(count - 1 + count % 2):
            played.append(circle(range(count), range(count), played))
        assert meetings(range(count), played) == Counter(combinations(range(count), 2))
        assert sorted(each for seating in played for each in seating.byes) == list(range(count % 2 * count))
        first = Counter(table[0] for seating in played for table in seating.tables)
        assert all(abs(2 * first[each] - (count - 1)) <= 4 for each in range(count)), count


@pytest.mark.parametrize(("count", "seats", "rounds"), [(3, 4, 1), (7, 3, 5), (12, 4, 6)])
def test_a_round_robin_at_larger_tables_ends_when_everyone_has_met(count, seats, rounds):
    tournament = OfflineTournament(count, "round_robin", seats).start()
    while not tournament.state.over:
        tournament.score()
    played = [Seating(tuple(table.entrants for table in each.tables), ()) for each in tournament.state.rounds]
    everyone = set(combinations(range(count), 2))
    assert set(meetings(range(count), played[:-1])) < everyone == set(meetings(range(count), played))
    assert len(played) <= rounds


@pytest.mark.parametrize("side", [3, 4, 5, 7])
def test_at_n_tables_of_n_each_pair_meets_exactly_once(side):
    for count in (side * side, side * side - 1):
        played = []
        for _ in range(side + 1):
            played.append(square(range(count), side, played))
            assert list(map(len, played[-1].tables)) == table_sizes(count, 2, side)
        assert meetings(range(count), played) == Counter(combinations(range(count), 2))


def test_sixteen_at_tables_of_four_need_five_rounds_and_one_who_leaves_is_seated_no_more():
    whole, short = (OfflineTournament(16, "round_robin", 4).start() for _ in range(2))
    short.send(WithdrawEntrant(0))
    for tournament in (whole, short):
        while not tournament.state.over:
            tournament.score()
    seated = {each for round in short.state.rounds[1:] for table in round.tables for each in table.entrants}
    assert (len(whole.state.rounds), seated) == (5, set(range(1, 16)))


@pytest.mark.parametrize("seats", range(2, 7))
def test_those_who_share_one_table_each_get_every_seat_in_turn(seats):
    *_, (_, played) = swiss(seats, seats, seats)
    for seat in range(seats):
        assert sorted(seating.tables[0][seat] for seating in played) == list(range(seats))


def test_the_pairings_are_those_that_stored_tournaments_were_given():
    """An audit pairs each round again. If this fails, raise TOURNAMENT_VERSION and keep the old behaviour."""
    digest = sha256()
    for format, count, seats in (
        ("swiss", 13, 4),
        ("swiss", 9, 2),
        ("round_robin", 5, 2),
        ("round_robin", 7, 3),
        ("round_robin", 15, 4),
    ):
        tournament = OfflineTournament(count, format, seats).start()
        while not tournament.state.over:
            tournament.score(lambda entrant: entrant * 7 % 5)
        for round in tournament.state.rounds:
            digest.update(repr([(table.game, table.entrants) for table in round.tables]).encode())
    assert digest.hexdigest()[:16] == "c70f93dd3f9e223a"
