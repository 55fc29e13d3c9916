"""What each unlockable section does to a game. Their triggers are in test_campaign_unlocks.py."""

import pytest
from attrs import evolve

from domain.games.solar import scoring
from domain.games.solar.pieces import Space
from tests.support.solar import BND, PP, SOLAR, UF, WUP, A, E, G, L, P, Scene, legacy


def bonus(name, *sections):
    scene = Scene(2, 1, *sections)
    return scene.table(bonuses={**scene.game.bonuses, "earth": name})


def conscript(scene):
    return scene.take("peacekeeping").play(0, "remove_worker", hub="earth")


def rich(*sections, seats=2):
    return Scene(seats, *sections).give(0, credits=20)


def with_power(power, *sections):
    return Scene(
        2, 7, *sections, campaign=legacy(powers=[power, "capital" if power == "prestige" else "prestige"])
    )


def indebted(*debts):
    return Scene(2, 8, campaign=legacy(debts=debts))


@pytest.mark.parametrize(
    ("section", "zone", "hub"), [(1, 3, "saturn"), (3, 4, "uranus"), (8, 5, "neptune"), (10, 6, "pluto")]
)
def test_sections_1_3_8_and_10_each_open_a_zone_that_scores_like_any_other(section, zone, hub):
    scene = Scene(2, section).hubs(**{hub: [A, G]}).give(0, reserve=1).step("assign_outposts", "hub")
    assert scene.content.zones == (1, 2, zone)
    assert scene.play(0, "assign_outposts", zones=[zone]).count().view().zones[2].points == (3, 0)


def test_section_1_deals_a_bonus_to_each_hub_and_leaves_the_spares_unused():
    deals = [Scene(2, 1, seed=seed).game.bonuses for seed in range(5)]
    assert all(len(set(deal.values())) == len(deal) == 6 for deal in deals)
    assert len({tuple(deal.values()) for deal in deals}) == 5
    assert Scene().game.bonuses == {}


def test_a_hub_bonus_is_optional_comes_after_the_action_and_pays_every_time():
    scene = conscript(bonus("two_credits"))
    assert (scene[0].military, scene.offered()) == (1, ["take_bonus", "skip"])
    assert scene.play(0, "skip")[0].credits == 1
    assert conscript(conscript(scene).play(0, "take_bonus")).play(0, "take_bonus")[0].credits == 5


@pytest.mark.parametrize(
    ("name", "field", "value"), [("credit_a", "credits", 2), ("build", "reserve", 1), ("ore", "ore", 1)]
)
def test_hub_bonuses_that_hand_something_over(name, field, value):
    assert getattr(conscript(bonus(name)).play(0, "take_bonus")[0], field) == value


@pytest.mark.parametrize(
    ("name", "kind"),
    [("assign", "assign_outposts"), ("move", "move"), ("trade", "trade"), ("draw", "take_bonus")],
)
def test_hub_bonuses_that_are_actions(name, kind):
    assert conscript(bonus(name).give(0, reserve=1, bag=(P,))).offered() == [kind, "skip"]


def test_a_hub_move_gives_no_bonus():
    scene = bonus("two_credits").hubs(ufss=[G]).step("hub_move")
    assert scene.play(0, "hub_move", worker=G, to="earth", **{"from": "ufss"}).waiting == (1,)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_section_2_stocks_two_neds_a_player(seats):
    assert Scene(seats, 2).view().neds == 2 * seats
    assert rich().trade_refusal("neds", "hire", job="trade", space=0) == "section_not_in_play"


def test_a_ned_costs_two_credits_gives_no_bonus_and_is_not_in_the_pool():
    scene = rich(2).trade("neds", "hire", job="hire_general", space=1)
    assert (scene[0].credits, scene.game.neds, len(scene[0].pool), scene.waiting) == (18, 3, 4, (1,))


def test_with_neds_on_two_spaces_a_pilot_hires_an_algorithm_and_a_third_ned_is_refused():
    scene = rich(2).trade("neds", "hire", job="hire_algorithm", space=1)
    scene.trade("neds", "hire", job="hire_algorithm", space=2).take("hire_algorithm", PP)
    assert (scene[0].leave, list(scene[0].board.values())) == ((A, PP), ["ned", "ned"])
    assert scene.trade_refusal("neds", "hire", job="hire_algorithm", space=0) == "ned_fills_job"


@pytest.mark.parametrize("job", ["vote", "fund", "peacekeeping", "move"])
def test_a_ned_cannot_go_on_a_job_of_one_space_or_on_a_ship(job):
    assert rich(2).trade_refusal("neds", "hire", job=job, space=0) == "ned_fills_job"


def test_a_ned_needs_an_empty_space():
    assert rich(2).fill(0, "trade", P).trade_refusal("neds", "hire", job="trade", space=0) == "space_taken"


def test_a_ned_job_can_be_taken_again_in_the_same_round_if_it_is_refilled():
    scene = rich(2).take("trade", P, "ned").play(0, "trade", card="bank", option="draw")
    scene.play(0, "place_drawn", job="trade").play(1, "take_job", job="outpost", waive=True)
    assert (scene.game.round, scene.offers()[0].job) == (1, "trade")


def test_a_ned_moves_for_two_credits_only_once_the_card_is_empty():
    scene, trip = (
        rich(2).fill(0, "trade", "ned"),
        {"from": {"job": "trade"}, "to": {"job": "outpost", "space": 1}},
    )
    assert scene.trade_refusal("neds", "move", **trip) == "neds_not_sold_out"
    assert scene.table(neds=0).trade_refusal("neds", "hire", job="outpost", space=0) == "sold_out"
    scene.trade("neds", "move", **trip)
    assert (scene[0].board, scene[0].credits, scene.game.neds) == ({Space("outpost", 1): "ned"}, 18, 0)


def test_section_3_lets_a_hub_move_swap_two_bonuses_instead():
    scene = Scene(2, 1, 3).step("hub_move")
    before = scene.game.bonuses
    after = scene.play(0, "hub_move", swap=["earth", "ufss"]).game.bonuses
    assert after == {**before, "earth": before["ufss"], "ufss": before["earth"]}
    without = Scene(2, 1).hubs(ufss=[G]).step("hub_move")
    assert without.refusal(0, "hub_move", swap=["earth", "ufss"]) == "section_not_in_play"


def test_section_4_leases_a_ship_onto_any_location_with_its_ore_and_its_presence():
    scene = rich(4).trade("white_star", "lease", ship="manchester", location="psyche")
    assert (scene[0].credits, scene[0].ore, scoring.presence(scene.game, 0)) == (16, 1, {1: 2, 2: 3})
    assert scene.trade_refusal("white_star", "lease", ship="manchester", location="io") == "sold_out"
    assert scene.trade_refusal("white_star", "lease", ship="kraken", location="io") == "sold_out"
    assert (
        rich().trade_refusal("white_star", "lease", ship="manchester", location="io") == "section_not_in_play"
    )


def test_the_two_ship_limit_binds_a_newly_leased_ship():
    assert rich(4).trade_refusal("white_star", "lease", ship="vaguard", location="earth") == "location_full"


def test_a_job_moves_only_its_own_ship_at_its_own_range_and_a_bonus_moves_any():
    scene = (
        rich(4).trade("white_star", "lease", ship="vaguard", location="sun").fill(0, "move", ship="vaguard")
    )
    scene.acting().play(0, "take_job", job="move", ship="vaguard")
    assert scene.refusal(0, "move", ship="xerxes", to="mars") == "wrong_ship"
    assert scene.play(0, "move", ship="vaguard", to="callisto")[0].ships["vaguard"] == "callisto"
    assert [offer.ship for offer in scene.take("hire_pilot").offers(0, "move")] == ["xerxes", "vaguard"]


def test_a_ship_sells_back_at_its_price_frees_its_worker_and_can_be_leased_again():
    scene = (
        rich(4).trade("white_star", "lease", ship="vaguard", location="sun").fill(0, "move", ship="vaguard")
    )
    scene.trade("white_star", "sell", ship="vaguard")
    assert (scene[0].credits, scene[0].leave, scene[0].board, list(scene[0].ships)) == (
        20,
        (P,),
        {},
        ["xerxes"],
    )
    assert "vaguard" in scene.view().ships_for_lease
    assert scene.trade_refusal("white_star", "sell", ship="xerxes") == "cannot_sell_starting_ship"


def test_a_remote_builder_on_europa_builds_on_mars_and_ganymede_at_their_prices():
    scene = rich(4).give(0, ore=3, ships={"xerxes": "earth", "nautilus": "europa"})
    assert scene.trade("hensler", "build", location="mars", slot=0)[0].credits == 19
    assert scene.trade("hensler", "build", location="ganymede", slot=1)[0].credits == 17
    assert scene[0].ships["nautilus"] == "europa"
    assert scene.trade_refusal("hensler", "build", location="callisto", slot=2) == "no_ship_there"


@pytest.mark.parametrize(
    ("section", "title"),
    [
        (5, "The DRUM Defence Cannon"),
        (14, "Saitama Slums"),
        (17, "Rioting in Yurushi"),
        (18, "Mining Disaster"),
    ],
)
def test_sections_5_14_17_and_18_show_a_title_and_change_no_rule(section, title):
    plain, told = Scene(), Scene(2, section)
    assert [(each.title, each.content) for each in told.content.printed.sections] == [(title, "story")]
    for scene in (plain, told):
        scene.finish(lambda scene, seat: scene.advice(seat).command)
    assert evolve(told.game, rules=plain.game.rules) == plain.game


def test_section_6_deals_two_cards_each_and_everyone_keeps_one_at_once():
    scene = Scene(5, 6)
    assert len({card for own in scene.game.corporations for card in own.dealt}) == 10
    assert scene.waiting == (0, 1, 2, 3, 4)
    assert scene.refusal(0, "keep_influence", card=scene[1].dealt[0]) == "card_not_dealt"
    for seat in (3, 0, 4, 2, 1):
        scene.play(seat, "keep_influence", card=scene[seat].dealt[1])
    assert (scene[2].influence, scene.game.phase) == (scene[2].dealt[1:], "assign")


@pytest.mark.parametrize(("party", "points"), [(BND, 5), (UF, 0)])
def test_an_early_supporter_scores_five_only_if_its_party_wins(party, points):
    scene = Scene(2, 6).give(0, influence=("early_dawn",), ballots=(party,))
    assert scene.count().scores[0].influence_cards == points


@pytest.mark.parametrize(
    ("card", "points"),
    {
        "principled": 3,
        "hawk": 2,
        "prospector": 4,
        "settler": 2,
        "admiral": 2,
        "technocrat": 2,
        "explorer": 2,
        "agitator": 1,
    }.items(),
)
def test_influence_cards_score_what_they_count_and_are_never_doubled(card, points):
    scene = Scene(2, 6, 12).give(0, influence=(card,), funding=3, military=2, ore=4, bases=("mars",))
    scene.give(0, outposts=(2,) * 5, bag=(A,)).fill(0, "trade", A)
    assert scene.count().scores[0].influence_cards == points


def test_section_7_outside_a_campaign_has_powers_picked_in_seat_order_each_once():
    scene = Scene(3, 7, first_player=2)
    assert scene.refusal(1, "pick_power", power="capital") == "not_your_turn"
    assert (
        scene.play(0, "pick_power", power="capital").refusal(1, "pick_power", power="capital")
        == "power_taken"
    )
    scene.play(1, "pick_power", power="prestige").play(2, "pick_power", power="extra_vote")
    assert scene.game.phase == "assign"


def test_prestige_adds_two_points():
    assert [score.total for score in with_power("prestige").give(1, credits=1).count().scores] == [7, 5]


def test_capital_adds_three_starting_credits():
    assert [own.credits for own in with_power("capital", 16).game.corporations] == [5, 2]


def test_two_agendas_keeps_and_scores_both_cards_without_being_asked():
    scene = with_power("two_agendas", 6)
    assert (scene.waiting, scene[0].influence) == ((1,), scene[0].dealt)
    assert scene.give(0, influence=("admiral", "explorer")).count().scores[0].influence_cards == 3


def test_free_funding_saves_the_ore_once_a_game():
    scene = with_power("free_funding").take("fund")
    assert scene.refusal(0, "remove_worker", hub="ufss") == "not_enough_ore"
    assert scene.play(0, "remove_worker", hub="ufss", free=True)[0].funding == 1
    scene.give(0, ore=1).take("fund")
    assert scene.refusal(0, "remove_worker", hub="ufss", free=True) == "power_not_available"


@pytest.mark.parametrize(("vote", "government"), [(BND, BND), (None, UF)])
def test_the_extra_vote_is_optional_and_comes_just_before_the_count(vote, government):
    scene = with_power("extra_vote").give(0, niven=0).idle_round()
    assert (scene.game.phase, scene.waiting) == ("last_call", (0,))
    assert scene.play(0, "ready", extra_vote=vote).game.election.government == government


def test_cheap_bases_cost_one_credit_less_down_to_nothing():
    scene = with_power("cheap_bases").give(0, ore=2)
    assert scene.at(0, "europa").trade("hensler", "build", location="europa", slot=0)[0].credits == 0
    assert scene.at(0, "mars").trade("hensler", "build", location="mars", slot=1)[0].credits == 0


def test_section_8_lets_a_seat_borrow_at_any_time_and_nobody_waits_for_it():
    scene = indebted().acting().play(1, "borrow", power="credits").play(1, "borrow", power="ore")
    scene.play(1, "borrow", power="outposts")
    assert (scene[1].credits, scene[1].ore, scene[1].reserve, scene.waiting) == (6, 2, 2, (0,))


def test_each_use_of_a_debt_costs_more_and_its_boxes_last_the_campaign():
    scene = indebted("credits")
    costs = [scene.play(0, "borrow", power="credits").events[0].campaign_points for _ in range(2)]
    assert (costs, scene.refusal(0, "borrow", power="credits")) == ([2, 3], "debt_not_available")


def test_there_are_no_debts_outside_a_campaign_or_before_setup_ends():
    assert Scene(2, 8).refusal(0, "borrow", power="ore") == "debt_not_available"
    assert Scene(2, 6, 8, campaign=legacy()).refusal(0, "borrow", power="ore") == "wrong_phase"


def test_a_step_that_a_debt_could_make_legal_waits_and_then_offers_it():
    scene = indebted().take("fund")
    assert scene.offered() == ["skip", "borrow"]
    assert scene.play(0, "borrow", power="ore").offered() == ["remove_worker", "skip", "borrow"]
    assert indebted("ore", "ore", "ore").take("fund").waiting == (1,)


def test_the_last_call_is_for_just_those_with_a_free_box_or_the_extra_vote():
    scene = indebted(*["credits", "ore", "outposts"] * 3).give(0, niven=0).idle_round()
    assert scene.waiting == (1,)
    assert scene.refusal(1, "ready", extra_vote=BND) == "power_not_available"
    assert scene.play(1, "borrow", power="ore").play(1, "ready").scores[1].ore == 4


def test_nobody_can_borrow_once_the_extra_vote_is_known():
    powers = ["extra_vote", "prestige", "capital"]
    scene = Scene(3, 7, 8, campaign=legacy(3, powers)).give(0, niven=0).idle_round()
    assert (scene.waiting, scene.refusal(0, "ready", extra_vote=BND)) == ((1, 2), "not_your_turn")
    assert scene.play(1, "ready").offers(1) == []
    assert scene.refusal(1, "borrow", power="ore") == "not_your_turn"
    scene.play(2, "ready").play(0, "borrow", power="ore").play(0, "ready", extra_vote=BND)
    assert scene.game.election.government == BND


def test_section_12_lets_a_ballot_be_spoiled_and_adds_two_influence_cards():
    assert Scene().take("vote").refusal(0, "remove_worker", hub="ufss", spoil=True) == "section_not_in_play"
    assert Scene(2, 12).take("vote").play(0, "remove_worker", hub="ufss", spoil=True)[0].ballots == (
        "spoiled",
    )
    assert [len(Scene(2, *sections).game.rules.influence) for sections in ([6], [6, 12])] == [10, 12]


def test_the_rebellion_takes_power_only_if_spoiled_ballots_outnumber_the_best_party():
    def election(*ballots):
        result = Scene(2, 12).give(0, ballots=ballots).count().game.election
        return result.government, result.party

    assert election("spoiled", "spoiled", BND, WUP) == ("rebellion", UF)
    assert election("spoiled", BND) == (BND, BND)
    assert election("spoiled", BND, WUP) == (UF, UF)


def test_the_rebellion_doubles_all_presence_scores_each_credit_and_doubles_nothing_else():
    scene = Scene(3, 6, 12, 15).hubs(earth=[A, G], ufss=[A]).give(2, loans=(4,)).at(2, "io")
    scene.give(
        0,
        ballots=("spoiled",),
        outposts=(1,),
        credits=7,
        funding=1,
        power="prestige",
        influence=("sympathiser",),
    )
    first, second, third = scene.count().scores
    assert (first.presence, second.presence, third.unpaid_loans) == (16, 2, -3)
    assert (first.credits, first.funding, first.power, first.influence_cards) == (7, 2, 2, 5)


def test_section_13_gives_two_votes_to_each_of_the_scarcest_unions():
    assert Scene(2, 13).stock(general=2, engineer=2, pilot=4).count().game.election.votes == {
        WUP: 2,
        UF: 2,
        BND: 0,
    }
    assert Scene(2, 13).stock(pilot=9, lobbyist=0).count().game.election.government == BND
    assert Scene().stock(pilot=9).count().game.election.government == UF


def test_union_votes_count_against_spoiled_ballots_like_any_other():
    assert (
        Scene(2, 12, 13).stock(general=1).give(0, ballots=("spoiled",) * 2).count().game.election.government
        == WUP
    )


def test_section_15_lends_any_token_and_a_player_may_hold_several():
    scene = Scene(2, 15).trade("bank", "loan", token=8).trade("bank", "loan", token=3)
    assert (scene[0].credits, scene[0].loans, scene.game.loans) == (12, (8, 3), (4, 5, 6, 10))
    assert scene.trade_refusal("bank", "loan", token=8) == "sold_out"
    assert Scene().trade_refusal("bank", "loan", token=8) == "unknown_option"


def test_loans_are_repaid_without_interest_before_credits_score():
    assert Scene(2, 15).give(0, credits=12, loans=(8,)).count().scores[0].credits == 2


def test_each_credit_of_a_loan_not_repaid_loses_a_point_and_a_total_may_be_negative():
    score = Scene(2, 15).give(0, credits=1, loans=(10,)).count().scores[0]
    assert (score.credits, score.unpaid_loans, score.total) == (0, -9, -4)


def test_section_16_starts_everyone_with_two_credits():
    assert [own.credits for own in Scene(3, 16).game.corporations] == [2, 2, 2]


def test_section_19_gives_any_project_for_free_and_outpost_creation_builds_three_at_once():
    scene = Scene(2, 19).trade("wotherbys", "take", project="outpost_creation")
    assert (scene[0].credits, scene.offered()) == (1, ["end_turn", "use_project"])
    assert "outpost_creation" not in scene.view().project_deck
    scene.play(0, "use_project", project="outpost_creation")
    assert (scene[0].niven, scene[0].reserve, scene.waiting) == (10, 3, (1,))
    assert "outpost_creation" in scene.view().project_deck


def test_a_one_off_is_played_before_or_after_the_action_and_does_not_use_it():
    scene = Scene(2, 19).give(0, projects=("windfall", "slingshot")).fill(0, "trade").acting()
    assert scene.play(0, "use_project", project="windfall")[0].credits == 5
    scene.play(0, "take_job", job="trade")
    assert (
        scene.play(0, "skip").play(0, "end_turn").refusal(0, "use_project", project="slingshot")
        == "not_your_turn"
    )


def test_a_one_off_may_interrupt_an_action_which_then_goes_on():
    scene = Scene(2, 19).give(0, projects=("slingshot",), ore=2, credits=2).at(0, "mars")
    scene.trade("hensler", "build", location="mars", slot=1).play(0, "use_project", project="slingshot")
    assert [step.kind for step in scene.game.steps] == ["move", "trade"]
    scene.play(0, "move", ship="xerxes", to="venus")
    scene.play(0, "trade", card="hensler", option="build", location="venus", slot=3)
    assert scene[0].bases == ("mars", "venus")


def test_a_step_that_a_held_project_could_make_legal_is_not_skipped():
    def sent_to_earth(project):
        scene = Scene(2, 1, 19).give(0, projects=(project,)).table(bonuses={"earth": "assign"})
        return scene.take("peacekeeping").play(0, "remove_worker", hub="earth")

    assert sent_to_earth("windfall").offered() == ["end_turn", "use_project"]
    scene = sent_to_earth("outpost_creation")
    assert scene.offered() == ["skip", "use_project"]
    scene.play(0, "use_project", project="outpost_creation").play(0, "assign_outposts", zones=[2])
    assert scene[0].outposts == (2,)


@pytest.mark.parametrize(
    ("project", "kind"),
    [("deployment", "assign_outposts"), ("slingshot", "move"), ("secondment", "hub_move")],
)
def test_one_offs_that_are_actions(project, kind):
    scene = Scene(2, 19).give(0, projects=(project,), reserve=5).hubs(ufss=[E, L]).fill(0, "trade").acting()
    assert scene.play(0, "use_project", project=project).offered() == [kind, "skip"]
    assert getattr(scene.offers()[0], "most", 3) == 3


def test_permanent_projects_stay_and_work_all_game():
    scene = Scene(2, 19).give(0, projects=("ion_drives", "drone_crews", "preferred_client"), ore=1)
    assert scene.trade("bank", "credit")[0].credits == 3
    assert scene.trade("hensler", "build", location="mars", slot=0).play(
        0, "move", ship="xerxes", to="io"
    ).waiting == (1,)


def test_with_the_project_deck_empty_there_is_no_action():
    scene = Scene(2, 19)
    scene.give(1, projects=tuple(scene.game.rules.projects))
    assert scene.trade_refusal("wotherbys", "take", project="windfall") == "sold_out"
    assert "wotherbys" not in [offer.card for offer in scene.offers(0, "trade")]


def test_the_rules_without_spoilers_keep_the_campaign_and_name_nothing_that_it_unlocks():
    text = SOLAR.rules_without_spoilers()
    assert "## The campaign" in text
    assert [word for word in ("NED", "Rebellion", "loan", "project", "lease", "borrow") if word in text] == []


def test_the_rules_text_lists_every_section():
    assert all(f"\n| {number} | " in SOLAR.rules_text() for number in range(1, 20))
