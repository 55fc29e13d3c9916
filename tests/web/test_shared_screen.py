"""Pass-and-play: a seat's secrets and moves belong to its person."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.http import ME
from tests.web import grid
from tests.web.visitor import SMALL_PHONE

NAMES = ("Ana", "Ben", "W" * 60)


def sealed_auction(host, bids, seats=3, **settings):
    """Gives the game after those sealed bids, and the seats' names in the order that they bid."""
    named = [ME | {"name": name} for name in NAMES[:seats]]
    game = host.create(*named, ruleset="power-grid", options={"fast_bid": True}, seed="web", **settings)
    game, order = host.move(game), []
    for amount in bids:
        seat = game["waiting_on"][0]
        game = host.command(game, {"type": "sealed_bid", "amount": amount}, seat=seat)["game"]
        order.append(NAMES[seat])
    return game, order


def agree(player, action, *names):
    dialog = player.page.get_by_role("dialog")
    expect(dialog.get_by_role("checkbox")).to_have_count(len(names))
    for name in names:
        expect(dialog.get_by_role("button", name=action, exact=True)).to_be_disabled()
        dialog.get_by_role("checkbox", name=f"{name} agrees").check()
    dialog.get_by_role("button", name=action, exact=True).click()


def test_undo_asks_who_it_is_for_and_needs_the_others_once_bids_are_shown(visit, ana):
    game, (first, second) = sealed_auction(ana, [20, 30], seats=2)
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE)
    expect(player.page.locator(".turn")).to_contain_text(first)
    expect(player.page.locator(".news")).to_contain_text(
        re.compile(rf"{second} buys plant \d+ for \$2[01]\. \w+")
    )
    player.click("Undo")
    player.click(re.compile(f"^I am {second}"))
    expect(player.page.get_by_role("dialog")).to_contain_text("something hidden has been seen")
    player.click("Cancel")
    assert ana.read(game)["version"] == game["version"]
    player.click("Undo")
    player.click(re.compile(f"^I am {second}"))
    agree(player, "Undo", first)
    expect(player.page.locator(".hand-over")).to_contain_text(second)
    assert NAMES[ana.entries(game)[-1]["seat"]] == second


def test_save_and_fork_need_the_others_while_a_bid_is_sealed(visit, ana, axe):
    game, _ = sealed_auction(ana, [37, 29], turn_seconds=600)
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE)
    expect(player.page.locator(".hand-over")).to_contain_text(re.compile(r"W{60}.*\d:\d\d left"))
    player.check_width()
    player.check_access()
    player.click(re.compile("^I am"))
    player.next_prompt()
    player.menu("Save")
    player.check_access()
    with player.page.expect_download():
        agree(player, "Save", "Ana", "Ben")
    player.menu("Replay")
    player.click("Step forward")
    player.page.keyboard.press("End")
    player.at_version(game["version"])
    assert not re.search(r"\$(37|29)", player.page.locator("main").text_content())
    player.click("Play on from here")
    agree(player, "Play on from here", *NAMES)
    expect(player.button("Start from here")).to_be_visible()


def test_resigning_hands_the_screen_over(visit, ana):
    game = ana.create(
        ME | {"name": "Ana"}, ME | {"name": "Ben"}, ruleset="solar-175", options={"sections": [6]}
    )
    player = visit(grid.route(game), person=ana, stored={"primed.solar-175": True})
    player.click("I am Ana")
    player.next_prompt()
    player.menu("Resign")
    player.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(player.button("I am Ben")).to_be_visible()
    expect(player.page.locator(".so-option")).to_have_count(0)


def test_hidden_money_is_handed_over_too(visit, ana):
    game = ana.create(ME, ME, ruleset="power-grid", options={"hidden_money": True})
    player = visit(grid.route(game), person=ana)
    expect(player.page.locator(".hand-over")).to_be_visible()
    expect(player.page.get_by_role("img", name="Money hidden")).to_have_count(2)


@pytest.mark.parametrize(("field", "value"), [("name", "ana "), ("colour", "#d55e00")])
def test_two_people_cannot_start_with_one_name_or_colour(visit, field, value):
    player = visit("#/new/solus-grid", stored={"name": "Ana", "opponents.solus-grid": ["me"]})
    player.page.get_by_label(f"Opponent 1's {field}").fill(value)
    player.click("Start game")
    expect(player.page.locator(".toast")).to_contain_text(f"Two seats have the same {field}.")
