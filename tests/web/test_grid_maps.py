"""The map picker, and the controls that Power Grid's maps add to the table."""

import pytest
from playwright.sync_api import expect

from tests.support.http import ME
from tests.web import grid
from tests.web.visitor import PHONE


def at_offer(person, board, kind, wanted=lambda offer: True):
    game = person.create(ME, ME, ruleset="power-grid", seed="web", options={"map": board})
    return person.play_on(game, lambda now: (offer := grid.offer(now, kind)) and wanted(offer))


def sent(player, person, game, button):
    prompt = player.next_prompt()
    button.click()
    player.next_prompt(prompt)
    return grid.last_command(person, game, game["you"]["seat"])


@pytest.mark.long
def test_a_map_is_picked_by_its_picture_and_rivals_money_is_hidden(visit, anyone, axe):
    player = visit("#/new/power-grid")
    page = player.page
    expect(page.locator(".grid-maps svg")).to_have_count(24)
    page.get_by_label("Manhattan").check()
    page.get_by_text("Special rules of Manhattan").click()
    expect(page.get_by_text("Each city has one space.")).to_be_visible()
    page.get_by_label("Hidden money").check()
    player.check_access()
    player.click("Start game")

    options = anyone.read({"id": player.game_id})["options"]
    assert (options["map"], options["regions"], options["hidden_money"]) == ("manhattan", ["manhattan"], True)
    expect(page.locator(".city.blocked")).to_have_count(28)
    expect(page.get_by_role("img", name="Money hidden")).to_have_count(2)
    player.click("Rules of this map")
    expect(page.get_by_role("dialog")).to_contain_text("On the printed board the players choose them.")


@pytest.mark.long
def test_fuel_is_bought_from_the_north_from_storage_and_one_unit_at_a_time(visit, ana):
    game = at_offer(ana, "korea", "buy_fuel", lambda offer: offer["room"]["coal"])
    player = visit(grid.route(game), person=ana)
    box = player.page.locator(".decision")
    box.get_by_label("North").check()
    box.get_by_role("spinbutton", name="Coal").fill("2")
    command = sent(player, ana, game, player.button("Buy for $2"))
    assert (command["market"], command["fuel"]) == ("north", {"coal": 2})

    game = at_offer(
        ana, "south-africa", "buy_fuel", lambda offer: offer.get("storage_prices") and offer["money"] >= 8
    )
    player.go(grid.route(game))
    box.get_by_role("spinbutton", name="Stored coal").fill("1")
    command = sent(player, ana, game, player.button("Buy for $8"))
    assert (command["from_storage"], command["fuel"]) == (1, {"coal": 1})

    game = at_offer(ana, "india", "buy_fuel", lambda offer: offer["prices"]["coal"])
    player.go(grid.route(game))
    expect(box).to_contain_text("One unit a turn.")
    assert sent(player, ana, game, box.get_by_role("button", name="1 coal for"))["fuel"] == {"coal": 1}


@pytest.mark.long
def test_a_free_jump_is_chosen_from_a_list_on_a_phone(visit, ana):
    game = at_offer(ana, "japan", "build", lambda offer: offer.get("free_jumps"))
    jump = grid.offer(game, "build")["free_jumps"][-1]["city"]
    player = visit(grid.route(game), person=ana, size=PHONE)
    player.click("Free jump")
    player.page.get_by_role("dialog").get_by_role("button").last.click()
    expect(player.page.locator(".decision")).to_contain_text("(free jump)")
    assert sent(player, ana, game, player.button("Build 1 for $10")) == {
        "type": "build",
        "cities": [jump],
        "free_jump": jump,
    }
