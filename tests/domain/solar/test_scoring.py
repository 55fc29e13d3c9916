import tomllib

import pytest

from domain.games.solar import scoring, tables
from tests.support.solar import BND, PG, PP, SOLAR, UF, WUP, A, E, G, L, P, Scene


def under(party, seats=2, **options):
    return Scene(seats, **options).table(party=party)


def zone_one(scene, rosas_outposts):
    scene.hubs(earth=[A, A, L, P, G]).give(0, outposts=(1,) * 3, bases=("mars",)).at(0, "io")
    scene.give(1, outposts=(1,), bases=("moon", "venus"))
    return (
        scene.give(2, outposts=(1,) * rosas_outposts, bases=("mercury",)).at(2, "io").count().view().zones[0]
    )


def winner(scene):
    return scene.count().game.outcome.ranking[0].seat


def test_building_ones_last_outpost_ends_the_game_after_that_rounds_action_phase():
    scene = Scene().give(0, niven=1).fill(1, "move").play(0, "assign", to_leave=[PG, PP])
    assert (scene.game.ending, scene.waiting) == ("last_outpost", (1,))
    scene.play(1, "assign").play(1, "take_job", job="move").play(1, "move", ship="xerxes", to="eros")
    assert scene.tags[-2:] == ["votes_counted", "game_ended"]
    assert (scene.scores[1].ore, scene.waiting, scene.offers()) == (2, (), [])
    assert scene.refusal(0, "assign") == "game_over"


def test_the_last_outpost_may_be_built_in_the_action_phase_and_x_outposts_do_not_count():
    assert (
        Scene().give(0, x_outposts=1).take("hire_lobbyist").play(0, "assign_outposts", zones=[1]).game.ending
        is None
    )
    assert (
        Scene().give(0, niven=1).step("outpost").play(0, "outpost", card="build").game.ending
        == "last_outpost"
    )


def test_a_third_empty_employment_card_ends_the_game():
    assert Scene().stock(general=0, algorithm=1).take("hire_algorithm").game.ending is None
    assert Scene().stock(general=0, pilot=0, algorithm=1).take("hire_algorithm").game.ending == "employment"


def test_a_trigger_once_met_stays_met():
    scene = Scene().give(0, niven=1).play(0, "assign", to_leave=[PG]).give(0, niven=5)
    assert scene.play(1, "assign").game.phase == "over"


def test_seats_that_never_do_anything_are_scored_after_the_last_round():
    scene = Scene()
    while scene.waiting:
        scene.idle_round()
    assert (scene.game.round, scene.game.ending) == (tables.LAST_ROUND, "last_round")


def test_the_most_votes_wins_the_election():
    election = Scene().give(0, ballots=(BND, WUP)).give(1, ballots=(BND,)).count().game.election
    assert (election.government, election.votes) == (BND, {WUP: 1, UF: 0, BND: 2})


def test_on_a_tie_the_party_in_power_stays_even_if_it_was_not_among_the_tied():
    election = Scene().give(0, ballots=(BND, WUP)).count().game.election
    assert (election.government, election.tied) == (UF, True)


def test_an_election_with_no_votes_is_a_tie():
    assert under(WUP).count().game.election.government == WUP


@pytest.mark.parametrize(("party", "points"), [(BND, (6, 2, 1)), (UF, (3, 4, 1)), (WUP, (3, 2, 2))])
def test_each_party_doubles_one_source_of_points(party, points):
    scene = (
        under(party).hubs(hensler=[A], ufss=[A], ceres=[A]).give(0, bases=("mars",), funding=1, military=1)
    )
    score = scene.count().scores[0]
    assert (score.bases, score.funding, score.military) == points


def test_two_credits_score_one_point_rounded_down_and_each_ore_two():
    score = Scene().give(0, credits=7, ore=3).at(0, "io").count().scores[0]
    assert (score.credits, score.ore, score.total) == (3, 6, 9)


def test_a_base_in_zone_two_with_hensler_at_five_scores_seven():
    assert Scene().hubs(hensler=[G] * 5).give(0, bases=("europa",)).count().scores[0].bases == 7


@pytest.mark.parametrize(("value", "tokens", "points"), [(5, 1, 2), (4, 2, 4), (4, 1, 2)])
def test_a_military_token_scores_half_of_ceres_rounded_down(value, tokens, points):
    assert Scene().hubs(ceres=[G] * value).give(0, military=tokens).count().scores[0].military == points


@pytest.mark.parametrize(
    ("workers", "tokens", "points"), [([G, G, G, A], 1, 5), ([A, A, G, P, L], 1, 7), ([A, A], 2, 8)]
)
def test_a_funding_token_scores_the_value_of_the_ufss(workers, tokens, points):
    assert under(WUP).hubs(ufss=workers).give(0, funding=tokens).count().scores[0].funding == points


def test_three_funding_tokens_at_five_score_thirty_under_the_federalists():
    assert Scene().hubs(ufss=[G] * 5).give(0, funding=3).count().scores[0].funding == 30


def test_an_algorithm_has_a_worker_value_of_two_and_anyone_else_one():
    assert Scene().hubs(earth=[A, A, L, P, G]).game.hub_value("zone", 1) == 7


def test_a_base_three_outposts_and_the_starting_ship_are_seven_presence():
    scene = Scene().give(0, bases=("mars",), outposts=(1, 1, 1), reserve=4)
    assert scoring.presence(scene.game, 0) == {1: 7, 2: 0}


@pytest.mark.parametrize(("workers", "points"), [([L, L, E], 3), ([A, A], 4)])
def test_the_most_presence_in_a_zone_scores_its_hubs_value(workers, points):
    assert Scene().hubs(jupiter=workers).at(0, "io").count().scores[0].presence == points


def test_players_tied_for_first_each_score_in_full_with_the_megastructure_and_leave_no_second():
    zone = zone_one(Scene(3), 5)
    assert (zone.presence, zone.points) == ((5, 7, 7), (0, 12, 12))


def test_second_place_scores_half_the_value_rounded_down_and_none_of_the_five():
    assert zone_one(Scene(3), 4).points == (0, 12, 3)


def test_content_may_round_second_place_up():
    content = tomllib.loads(SOLAR.content_file())
    content["counts"]["second_place"] = "round_up"
    assert zone_one(Scene(3, content=content), 4).points == (0, 12, 4)


def test_players_tied_for_second_each_score_it():
    assert Scene(3).hubs(earth=[A, A]).give(0, outposts=(1,)).count().view().zones[0].points == (9, 2, 2)


def test_two_players_have_no_second_place():
    assert Scene().hubs(earth=[A, A]).give(0, outposts=(1,)).count().view().zones[0].points == (9, 0)


def test_no_presence_takes_no_place():
    assert Scene(3).hubs(jupiter=[A, A]).count().view().zones[1].points == (0, 0, 0)
    assert Scene(3).hubs(jupiter=[A, A]).at(1, "io").count().view().zones[1].points == (0, 4, 0)


def test_the_most_points_wins():
    assert winner(Scene(3).give(2, ore=1)) == 2


def test_a_tied_game_goes_to_presence_in_zone_one():
    scene = Scene(3, megastructure="iptc_upgrade").give(2, outposts=(1,))
    assert (winner(scene), {score.total for score in scene.scores}) == (2, {0})


@pytest.mark.parametrize(("first", "order"), [(0, [1, 2, 0]), (2, [0, 1, 2])])
def test_a_further_tie_goes_to_whoever_is_nearest_to_receiving_the_first_player_token(first, order):
    ranking = Scene(3, first_player=first).count().game.outcome.ranking
    assert [(each.seat, each.place) for each in ranking] == list(zip(order, [1, 2, 3], strict=True))


def test_the_running_score_doubles_nothing_and_leaves_out_secret_cards():
    scene = Scene(2, 6).hubs(ufss=[A]).give(0, funding=2, influence=("principled",))
    assert (scene.view(0).corporations[0].score.total, scene.count().scores[0].total) == (4 + 5, 8 + 5 + 2)


def test_the_token_is_passed_after_the_last_round_before_it_breaks_a_tie():
    scene = Scene(3).give(0, niven=0).idle_round()
    assert scene.game.first == 1
    assert [each.seat for each in scene.game.outcome.ranking] == [2, 0, 1]
