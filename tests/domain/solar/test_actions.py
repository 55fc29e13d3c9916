import pytest

from domain.games.solar import tables
from domain.games.solar.pieces import Space
from tests.support.solar import BND, PG, PP, A, E, G, L, P, Scene


def showing(card, side):
    scene = Scene(3)
    return scene.table(outpost_cards={**scene.game.outpost_cards, card: side}).step("outpost")


def test_each_job_takes_the_workers_that_the_rulebook_lists():
    letters = {G: "G", P: "P", E: "E", L: "L"}
    assert {
        job.id: " ".join("/".join(map(letters.get, space)) for space in job.spaces)
        for job in tables.JOBS.values()
    } == {
        "move": "P",
        "outpost": "G E",
        "trade": "P L",
        "hire_general": "E L",
        "hire_engineer": "G P L",
        "hire_pilot": "G E L",
        "hire_algorithm": "P E G",
        "hire_lobbyist": "P G",
        "peacekeeping": "G/P",
        "fund": "E",
        "vote": "L",
    }


def test_the_starting_ship_moves_up_to_three_cards_diagonals_included():
    scene = Scene().take("move")
    assert scene.refusal(0, "move", ship="xerxes", to="callisto") == "out_of_range"
    assert scene.play(0, "move", ship="xerxes", to="ganymede")[0].ships == {"xerxes": "ganymede"}


def test_a_move_ends_on_another_card():
    assert Scene().at(0, "mars").take("move").refusal(0, "move", ship="xerxes", to="mars") == "already_there"


def test_a_card_with_two_ships_of_any_owners_can_be_crossed_but_not_stopped_on():
    scene = Scene(3).at(0, "mercury").take("move")
    assert scene.refusal(0, "move", ship="xerxes", to="earth") == "location_full"
    # The only way from Mercury to Iptc in three steps is through Earth.
    assert scene.play(0, "move", ship="xerxes", to="iptc")[0].ships == {"xerxes": "iptc"}
    assert scene.at(1, "mars").take("move").play(0, "move", ship="xerxes", to="mars").waiting == (1,)


def test_arriving_where_ore_lies_takes_one():
    scene = Scene(3).take("move").play(0, "move", ship="xerxes", to="eros")
    assert (scene[0].ore, scene.game.mines["eros"]) == (1, 1)
    assert (
        scene.table(mines={"eros": 0})
        .at(0, "sun")
        .take("move")
        .play(0, "move", ship="xerxes", to="eros")[0]
        .ore
        == 1
    )


@pytest.mark.parametrize(("side", "outposts", "credits", "flipped"), [("a", 2, 1, "b"), ("b", 1, 2, "a")])
def test_the_build_card_gives_outposts_and_credits_and_flips(side, outposts, credits, flipped):
    scene = showing("build", side).play(0, "outpost", card="build")
    assert (scene[0].reserve, scene[0].niven, scene[0].credits) == (outposts, 13 - outposts, 1 + credits)
    assert scene.game.outpost_cards["build"] == flipped


def test_the_build_cards_credits_do_not_come_without_its_outposts():
    scene = showing("build", "b")
    assert scene.offers(0, "outpost")[0].must_build
    assert scene.refusal(0, "outpost", card="build", build=False) == "wrong_fields"


def test_with_no_outpost_left_to_build_the_build_card_still_pays():
    assert (
        showing("build", "b").give(0, niven=0).play(0, "outpost", card="build", build=False)[0].credits == 3
    )


@pytest.mark.parametrize(("side", "right", "wrong"), [("a", [1, 2], [2, 2]), ("b", [2, 2], [1, 2])])
def test_the_assign_card_sends_two_to_different_zones_or_to_one(side, right, wrong):
    scene = showing("assign", side).give(0, reserve=3)
    assert scene.refusal(0, "outpost", card="assign", zones=wrong) == "wrong_zones"
    own = scene.play(0, "outpost", card="assign", zones=right)[0]
    assert (list(own.outposts), own.reserve) == (right, 1)


def test_only_reserve_outposts_can_be_assigned_and_only_to_zones_in_play():
    scene = showing("assign", "b").give(0, reserve=1)
    assert scene.refusal(0, "outpost", card="assign", zones=[1, 1]) == "not_enough_outposts"
    assert scene.refusal(0, "outpost", card="assign", zones=[3]) == "unknown_zone"
    assert scene.refusal(0, "outpost", card="build", zones=[1]) == "wrong_fields"


def test_up_to_two_includes_none_and_still_flips_the_card():
    assert showing("assign", "a").play(0, "outpost", card="assign").game.outpost_cards["assign"] == "b"


def test_a_zone_holds_any_number_of_outposts():
    scene = showing("assign", "b").give(0, reserve=2, outposts=(1,) * 15).give(1, outposts=(1,) * 17)
    assert scene.play(0, "outpost", card="assign", zones=[1, 1])[0].outposts == (1,) * 17


def test_the_move_card_moves_two_assigned_outposts_of_any_owners():
    scene = showing("move", "a").give(1, outposts=(1,), reserve=5).give(2, outposts=(2,))
    one, other = {"owner": 1, "from": 1, "to": 2}, {"owner": 2, "from": 2, "to": 1}
    assert scene.refusal(0, "outpost", card="move", moves=[one, one]) == "not_enough_outposts"
    assert scene.refusal(0, "outpost", card="move", moves=[one | {"owner": 4}]) == "not_enough_outposts"
    assert scene.refusal(0, "outpost", card="move", moves=[one | {"to": 1}]) == "already_there"
    scene.play(0, "outpost", card="move", moves=[one, other])
    assert (scene[1].outposts, scene[2].outposts) == ((2,), (1,))


def test_the_move_cards_other_side_is_a_hub_move_and_then_an_extra_draw():
    scene = showing("move", "b").hubs(earth=[A, G]).give(0, bag=(P,)).play(0, "outpost", card="move")
    trip = {"from": "earth", "to": "ceres"}
    assert scene.refusal(0, "hub_move", worker=P, **trip) == "worker_not_available"
    assert scene.refusal(0, "hub_move", worker=A, **trip | {"to": "mars"}) == "unknown_hub"
    scene.play(0, "hub_move", worker=A, **trip)
    assert (scene.game.hubs["earth"], scene.game.hubs["ceres"]) == ((G,), (A,))
    assert scene.offered() == ["take_bonus", "skip"]
    assert scene.play(0, "take_bonus").offers()[0].worker == P


def test_an_extra_worker_must_be_placed_at_once_and_can_be_used_this_round():
    scene = Scene().give(0, leave=(P,)).trade("bank", "draw")
    assert (scene[0].credits, scene.offered()) == (0, ["place_drawn"])
    assert scene.refusal(0, "place_drawn", job="vote") == "wrong_worker"
    scene.play(0, "place_drawn", job="move").play(1, "take_job", job="outpost", waive=True)
    assert (scene.game.round, [offer.job for offer in scene.offers()]) == (1, ["move"])


def test_an_extra_worker_with_one_space_goes_there_and_with_none_goes_to_city_leave():
    def crowded():
        scene = (
            Scene()
            .give(0, bag=(PG,))
            .fill(0, "outpost", G)
            .fill(0, "hire_engineer", G)
            .fill(0, "hire_pilot", G)
        )
        return scene.fill(0, "hire_algorithm", None, None, G)

    assert crowded().trade("bank", "draw")[0].board[Space("hire_lobbyist", 1)] == PG
    own = crowded().fill(0, "hire_lobbyist", None, G).trade("bank", "draw")[0]
    assert (own.leave, own.reserve) == ((PG,), 0)


def test_the_banks_draw_needs_a_worker_to_draw_and_a_credit():
    assert Scene().trade_refusal("bank", "draw") == "nobody_to_draw"
    assert "draw" not in [offer.option for offer in Scene().step("trade").offers(0, "trade")]
    assert Scene().give(0, bag=(P,), credits=0).trade_refusal("bank", "draw") == "cannot_afford"


@pytest.mark.parametrize(("before", "after"), [(1, 2), (11, 12), (21, 22), (29, 29)])
def test_the_bank_gives_one_credit_and_nobody_holds_more_than_29(before, after):
    assert Scene().give(0, credits=before).trade("bank", "credit")[0].credits == after


def test_rio_astro_sells_ore_for_three_credits_while_it_has_any():
    scene = Scene().give(0, credits=4).trade("rio_astro", "buy")
    assert (scene[0].credits, scene[0].ore, scene.game.rio_ore) == (1, 1, 25)
    assert scene.trade_refusal("rio_astro", "buy") == "cannot_afford"
    assert scene.give(0, credits=9).table(rio_ore=0).trade_refusal("rio_astro", "buy") == "sold_out"


def test_rio_astro_buys_ore_for_three_credits_and_any_above_29_are_lost():
    scene = Scene().give(0, ore=2, credits=25).table(rio_ore=0).trade("rio_astro", "sell")
    assert (scene[0].credits, scene.game.rio_ore) == (28, 1)
    assert (scene.trade("rio_astro", "sell")[0].credits, scene[0].ore) == (29, 0)
    assert scene.trade_refusal("rio_astro", "sell") == "not_enough_ore"


def test_one_trade_is_one_transaction_with_only_its_own_fields():
    scene = Scene().take("trade")
    assert scene.refusal(0, "trade", card="bank", option="credit", slot=1) == "wrong_fields"
    assert scene.refusal(0, "trade", card="bank", option="sell") == "unknown_option"
    assert scene.play(0, "trade", card="bank", option="credit").waiting == (1,)


def test_a_base_on_mars_costs_a_credit_and_an_ore_and_the_move_slot_offers_a_move():
    scene = Scene().at(0, "mars").give(0, ore=1).trade("hensler", "build", location="mars", slot=0)
    assert (scene[0].credits, scene[0].ore, scene[0].bases, scene.game.rio_ore) == (0, 0, ("mars",), 27)
    assert scene.offered() == ["move", "skip"]


@pytest.mark.parametrize(("location", "price"), [("europa", 2), ("titan", 3)])
def test_bases_cost_more_in_outer_zones(location, price):
    scene = Scene(2, 1).at(0, location).give(0, ore=1, credits=9)
    assert (scene.trade("hensler", "build", location=location, slot=0)[0].credits, scene[0].ore) == (
        9 - price,
        0,
    )


def test_a_base_needs_a_ship_a_free_site_a_base_on_the_board_and_the_price():
    def refused(location="mars", slot=0, **own):
        scene = Scene().at(0, location).give(1, bases=("moon",)).give(0, **{"ore": 1} | own)
        return scene.trade_refusal("hensler", "build", location=location, slot=slot)

    assert refused(ships={"xerxes": "earth"}) == "no_ship_there"
    assert refused("sun") == "not_a_base_location"
    assert refused("moon") == "base_already_built"
    assert refused(slots=(1,)) == "wrong_slot"
    assert refused(credits=0) == "cannot_afford"
    assert refused(ore=0) == "not_enough_ore"


@pytest.mark.parametrize(
    ("slot", "offered", "credits"), [(1, ["trade", "skip"], 0), (2, ["outpost", "skip"], 0), (3, [], 2)]
)
def test_the_uncovered_slot_gives_its_bonus_that_turn(slot, offered, credits):
    scene = Scene().at(0, "mars").give(0, ore=1).trade("hensler", "build", location="mars", slot=slot)
    assert (scene.offered(), scene[0].credits) == (offered, credits)


def test_a_spare_base_costs_two_credits_and_needs_a_free_slot():
    scene = Scene().give(0, credits=9)
    assert scene.trade_refusal("hensler", "buy", slot=0) == "wrong_slot"
    scene.give(0, slots=()).trade("hensler", "buy", slot=3).trade("hensler", "buy", slot=0)
    assert (scene[0].credits, scene[0].slots) == (5, (0, 3))
    assert scene.trade_refusal("hensler", "buy", slot=1) == "sold_out"


def test_with_both_spares_a_player_builds_six_bases_and_a_refilled_slot_pays_again():
    scene = Scene().give(0, credits=20, ore=6)
    for location, slot in zip(
        ["mars", "moon", "venus", "mercury", "europa", "callisto"], [0, 1, 2, 3, 3, 3], strict=True
    ):
        if slot not in scene[0].slots:
            scene.trade("hensler", "buy", slot=slot)
        scene.at(0, location).trade("hensler", "build", location=location, slot=slot)
    assert (len(scene[0].bases), scene[0].credits) == (6, 20 - 8 - 4 + 6)


@pytest.mark.parametrize(
    ("worker", "bonus"), [(G, "trade"), (E, "outpost"), (P, "move"), (L, "assign_outposts"), (A, None)]
)
def test_a_hired_worker_goes_to_city_leave_and_brings_its_bonus(worker, bonus):
    before = Scene().game.employment[worker]
    scene = Scene().take(f"hire_{worker}")
    assert (scene[0].leave.count(worker), scene.game.employment[worker]) == (1, before - 1)
    assert scene.offered() == ([bonus, "skip"] if bonus else [])


def test_an_empty_employment_card_still_gives_its_bonus():
    scene = Scene().stock(general=0).take("hire_general")
    assert (G in scene[0].leave, scene.offered()) == (False, ["trade", "skip"])


def test_once_the_algorithms_are_gone_their_job_is_a_hub_move():
    scene = Scene().stock(algorithm=1).hubs(ufss=[G]).take("hire_algorithm")
    assert scene.offered() == []
    assert scene.take("hire_algorithm").offered() == ["hub_move", "skip"]


def test_a_lobbyist_puts_one_x_outpost_on_the_map_and_raises_the_allowance():
    scene = Scene().give(0, reserve=2).take("hire_lobbyist")
    assert scene.refusal(0, "assign_outposts", zones=[2, 2]) == "not_enough_outposts"
    own = scene.play(0, "assign_outposts", zones=[2])[0]
    assert (own.outposts, own.x_outposts, own.allowance, own.reserve, own.niven) == ((2,), 3, 5, 2, 13)
    assert scene.give(0, x_outposts=0).take("hire_lobbyist").waiting == (1,)


def test_a_bonus_may_be_skipped_but_the_hire_stands():
    own = Scene().take("hire_lobbyist", PP, PG).play(0, "skip")[0]
    assert (own.x_outposts, own.leave) == (4, (L, PG, PP))


@pytest.mark.parametrize("worker", [G, P, A])
def test_peacekeeping_sends_the_worker_to_any_hub_for_good_and_gives_a_military_token(worker):
    scene = Scene().give(0, military=30).take("peacekeeping", worker).play(0, "remove_worker", hub="jupiter")
    assert (scene.game.hubs["jupiter"], scene[0].military, len(scene[0].pool)) == ((worker,), 31, 4)


def test_funding_pays_an_ore_to_rio_astro_for_one_of_25_tokens():
    scene = Scene().give(0, ore=2).take("fund").play(0, "remove_worker", hub="ufss")
    assert (scene[0].ore, scene[0].funding, scene.game.rio_ore, scene.game.funding_tokens) == (1, 1, 27, 24)
    assert scene.game.hubs["ufss"] == (E,)


def test_with_no_funding_token_left_there_is_no_action():
    scene = Scene().give(0, ore=1).table(funding_tokens=0).take("fund")
    assert (scene.waiting, scene[0].ore, scene[0].leave) == ((1,), 1, (E,))


def test_voting_sends_the_lobbyist_to_a_hub_and_casts_one_ballot():
    scene = Scene().take("vote")
    assert scene.refusal(0, "remove_worker", hub="earth") == "wrong_fields"
    scene.play(0, "remove_worker", hub="earth", party=BND)
    assert (scene.game.hubs["earth"], scene[0].ballots) == ((L,), (BND,))
    assert scene.take("peacekeeping").refusal(0, "remove_worker", hub="earth", party=BND) == "wrong_fields"


def test_the_hubs_are_one_for_each_zone_hensler_the_ufss_and_ceres():
    assert set(Scene().game.hubs) == {"earth", "jupiter", "hensler", "ufss", "ceres"}
