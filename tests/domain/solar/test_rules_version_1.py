"""A game or a campaign of rules version 1 keeps the rules that version 2 corrected."""

from domain.games.solar.commands import Outpost
from tests.support.solar import BND, SOLAR, Scene, legacy
from tests.support.solar_campaign import RULES, Chronicle
from turnbook.codec import dump


def test_a_one_off_cannot_interrupt_an_action():
    scene = Scene(2, 19, version=1).give(0, projects=("slingshot",)).take("trade")
    assert scene.refusal(0, "use_project", project="slingshot") == "wrong_phase"


def test_a_step_is_skipped_whatever_project_is_held():
    scene = (
        Scene(2, 1, 19, version=1).give(0, projects=("outpost_creation",)).table(bonuses={"earth": "assign"})
    )
    assert "step_skipped" in scene.take("peacekeeping").play(0, "remove_worker", hub="earth").tags


def test_the_last_call_is_one_window_in_which_anyone_may_borrow():
    scene = Scene(2, 7, 8, campaign=legacy(2, ["extra_vote", "prestige"]), version=1)
    assert scene.give(0, niven=0).idle_round().waiting == (0, 1)
    assert scene.play(0, "ready", extra_vote=BND).play(0, "borrow", power="ore")[0].ore == 2


def test_the_build_cards_credits_may_be_taken_alone_and_a_preview_agrees():
    scene = Scene(version=1).table(outpost_cards={"build": "b", "assign": "a", "move": "a"}).take("outpost")
    command = Outpost("build", build=False)
    assert SOLAR.preview(scene.view(0), scene.content, 0, command).credits == 2
    assert (scene.play(0, command)[0].reserve, scene[0].credits) == (0, 3)


def test_the_token_is_not_passed_after_the_last_round():
    scene = Scene(3, version=1).give(0, niven=0).idle_round()
    assert [each.seat for each in scene.game.outcome.ranking] == [1, 2, 0]


def test_the_content_is_as_it_was():
    assert "rules_version" not in dump(Scene(version=1).content)


def test_a_campaigns_bot_decides_as_it_did_since_an_audit_asks_it_again():
    chronicle = Chronicle(version=1).play(games=4).ticks(0, zone_2=5).decide(0, "name_city")
    assert RULES.bot_move(chronicle.saga, 0).power == "two_agendas"
    assert chronicle.settle().saga.chosen == "sky_hooks_5"
