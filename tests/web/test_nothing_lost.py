"""What a person has entered outlasts a rival's move, a hint and a reload, and one press makes one thing."""

import re

from playwright.sync_api import expect

from tests.support.http import OPEN_3, arranged, table_of
from tests.web import grid
from tests.web.visitor import SMALL_PHONE, person_at


def test_a_typed_limit_outlasts_a_rival_a_hint_and_a_reload(visit, ana, ben, cho):
    game = table_of(ana, ben, cho, options={"arranged": arranged(3)})
    ana.command(game, OPEN_3)
    player = visit(grid.route(game), person=cho)
    field = player.page.get_by_role("spinbutton", name="Your bid")
    field.fill("17")
    ben.command(game, {"type": "bid", "amount": 4})
    player.next_prompt()
    expect(field).to_have_value("17")
    expect(field).to_be_focused()
    player.click("Hint")
    expect(field).not_to_have_value("17")
    player.click("Close the hint")
    expect(field).to_have_value("17")
    player.page.reload()
    player.click("Bid $17")
    ana.await_game(game, lambda now: now["state"]["auction"]["bid"] == 17)
    expect(field).to_have_value("18")


def test_a_turn_that_comes_does_not_hide_a_message_that_is_being_typed(visit, ana, ben, cho):
    game = table_of(ana, ben, cho, options={"arranged": arranged(3)})
    player = visit(grid.route(game), person=ben, size=SMALL_PHONE)
    player.click("Log")
    player.click("Chat")
    message = player.page.get_by_role("textbox", name="Message")
    message.fill("Good")
    ana.command(game, OPEN_3)
    player.next_prompt()
    expect(player.button("Log")).to_have_attribute("aria-pressed", "true")
    player.page.keyboard.type(" luck")
    expect(message).to_have_value("Good luck")


def test_chosen_cities_outlast_a_reload_and_arrow_keys_add_none(visit, ana):
    player = visit(grid.route(grid.position(ana, "build")), person=ana)
    player.button("Add city").press("ArrowDown")
    player.click("Add city")
    player.page.keyboard.press("ArrowDown")
    expect(player.page.locator(".city.chosen")).to_have_count(0)
    player.page.keyboard.press("Enter")
    expect(player.button("Build 1 for $10")).to_be_enabled()
    player.page.reload()
    expect(player.button("Build 1 for $10")).to_be_enabled()


def test_a_half_made_assignment_outlasts_a_reload_and_a_rivals(visit, ana, ben):
    game = table_of(ana, ben, ruleset="solar-175")
    player = visit(grid.route(game), person=ana, stored={"primed.solar-175": True})
    player.click("Fill Trade")
    expect(player.page.locator(".so-commit")).to_contain_text("Rivals see it as soon as you confirm.")
    player.at_version(ben.command(game, {"type": "assign"})["game"]["version"])
    player.page.reload()
    expect(player.page.locator(".so-placed")).to_have_text([re.compile("Trade")] * 2)


def test_the_new_game_form_outlasts_a_reload_and_a_seed_gives_one_zone(visit):
    def zone(visitor):
        expect(visitor.button("Start game")).to_be_visible()
        return visitor.page.locator('.regions [aria-pressed="true"]').all_inner_texts()

    player = visit("#/new/solus-grid")
    page = player.page
    page.get_by_label("Company name").fill("Volt")
    page.get_by_label("USA").check()
    page.get_by_text("Clock, undo and spectators").click()
    zones = []
    for seed in ("a", "b", "c", "d", "a"):
        page.get_by_label("Seed").fill(seed)
        zones.append(zone(player))
    assert zones[0] == zones[-1]
    assert len(set(map(tuple, zones))) > 1
    page.get_by_label("Rated").check()
    expect(page.locator("summary small")).to_contain_text("3 minutes a decision")
    page.get_by_label("Rated").uncheck()
    page.reload()
    expect(page.locator("summary small")).to_contain_text("No clock")
    expect(page.get_by_label("Company name")).to_have_value("Volt")
    assert zone(player) == zones[0]


def test_start_after_lost_answers_and_a_reload_makes_one_game(visit, ana):
    player = visit("#/new/solus-grid", person=ana)
    player.expect_error("status of 503")

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=503, headers={"Retry-After": "60"})

    player.page.route("**/v1/games", lose_the_answer)
    player.click("Start game")
    expect(player.page.locator(".toast")).to_be_visible()
    player.page.unroute("**/v1/games")
    player.page.reload()
    player.click("Start game")
    opened = player.game_id
    assert [game["id"] for game in ana.get("/v1/games", host="me")["items"]] == [opened]


def test_a_double_click_forks_once_under_the_visitors_own_name(visit, finished):
    player, posts = visit(grid.route(finished, "/replay?at=40")), []
    player.page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    player.click("Play on from here")
    player.page.get_by_label("Seat 2", exact=True).select_option(label="Rookie (bot)")
    player.page.get_by_role("textbox", name="Name for seat 1").fill("Dee")
    # A stray press beside the dialog leaves its form open.
    player.page.mouse.click(1, 1)
    player.button("Start from here").evaluate("button => { button.click(); button.click(); }")
    player.page.wait_for_url(lambda url: finished["id"] not in url)
    person = person_at(player)
    assert [url.rsplit("/", 1)[1] for url in posts[:3] if "preview" not in url] == ["players", "fork"]
    assert person.get("/v1/players/me")["name"] == "Dee"
    assert [seat["name"] for seat in person.read({"id": player.game_id})["seats"]] == [
        "Dee",
        "Rookie",
        "Steady",
    ]


def test_undo_takes_back_the_whole_of_a_standing_order(visit, ana, ben):
    game = table_of(ana, ben, ruleset="power-grid", seed="web")
    opener, bidder = (ana, ben) if game["waiting_on"] == [0] else (ben, ana)
    opened = opener.move(game)
    least = opened["state"]["auction"]["bid"] + 1
    player = visit(grid.route(game), person=bidder)
    player.page.get_by_role("spinbutton", name="Your bid").fill("30")
    player.click("Bid up to $30 for me")
    opener.my_turn(game)
    opener.command(game, {"type": "bid", "amount": least + 1})
    player.at_version(opener.my_turn(game)["version"])
    player.click("Undo")
    player.click("Ask them")
    assert opener.await_game(game, lambda now: now["undo_request"])["undo_request"]["to"] == opened["version"]
