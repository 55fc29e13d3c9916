"""What just happened and what to do now are on a phone's screen, in the player's words."""

import re

from playwright.sync_api import expect

from domain.ruleset import Event
from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, arranged, path, table_of
from tests.web import grid
from tests.web.visitor import LAPTOP, SMALL_PHONE
from turnbook.registry import installed

OUR_WORDS = re.compile(r"version|seat \d|UUID|/name|\d{4} seconds|-1 point", re.IGNORECASE)


def in_sight(player, text):
    expect(player.page.locator(".decision").get_by_text(text).first).to_be_in_viewport(ratio=1)


def test_a_sale_a_refused_undo_and_a_lapsed_one_show_without_the_log(visit, ana, ben, cho):
    game = table_of(ana, ben, cho, options={"arranged": arranged(3)})
    ana.command(game, OPEN_3)
    ben.command(game, {"type": "bid", "amount": 4})
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE)

    def ask():
        player.click("Undo")
        player.click("Ask them")
        return ben.await_game(game, lambda now: now["undo_request"])["undo_request"]["id"]

    ben.post(path(game, "undo/answer"), id=ask(), accept=False)
    in_sight(player, "refused the undo")
    expect(player.button("Undo")).to_have_count(0)
    cho.command(game, {"type": "bid", "amount": 5})
    player.next_prompt()
    ask()
    ana.command(game, PASS)
    in_sight(player, "has lapsed, because a move was made")
    ben.command(game, PASS)
    in_sight(player, "Cho buys plant 3 for $5.")
    player.click("Dismiss")
    expect(player.page.locator(".setback")).to_have_count(0)
    request = ask()
    for other in (ben, cho):
        other.post(path(game, "undo/answer"), id=request, accept=True)
    in_sight(player, "Ana takes back 2 moves")
    assert not OUR_WORDS.search(player.page.locator("main").text_content())


def test_a_timeout_is_told_with_its_cost_and_no_dialog_hides_the_clock(visit, ana):
    game = ana.create(ME, BOT, BOT, options={"arranged": arranged(3)}, turn_seconds=1, pace_ms=60_000)
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE)
    in_sight(
        player, re.compile("You ran out of time, so a bot chose: .* 2 more times in a row loses the seat")
    )

    game = ana.create(ME, BOT, BOT, options={"arranged": arranged(3)}, turn_seconds=5400)
    player.go(grid.route(game)).at_version(game["version"])
    player.menu("How to play")
    dialog = player.page.get_by_role("dialog")
    expect(dialog.get_by_role("timer")).to_be_in_viewport()
    expect(dialog).to_contain_text("Each decision has 1 hour 30 minutes.")


def test_undo_is_not_offered_where_it_would_be_refused(visit, ana):
    game = ana.create(ME, ruleset="solus-lost", seed="home-152", undo="safe")
    player = visit(grid.route(game), person=ana, stored={"primed.solus-lost": True})
    player.at_version(ana.move(game)["version"])
    expect(player.button("Hint")).to_be_visible()
    expect(player.button("Undo")).to_have_count(0)
    ana.move(game)
    expect(player.button("Undo")).to_be_visible()


def test_each_folder_knows_which_of_its_events_reveal(visit):
    def descendants(kind):
        return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]

    assert all(installed().values())  # which imports each game's events
    page = visit().page
    for folder in ("grid", "lost", "solar"):
        own = [each for each in descendants(Event) if each.__module__.startswith(f"domain.games.{folder}.")]
        listed = page.evaluate(
            f"import('/web/games/{folder}/index.js').then((got) => [...got.default.revealing])"
        )
        assert set(listed) == {each.tag for each in own if each.reveals}


def test_refusals_are_in_the_players_words_and_a_waiting_room_says_reconnecting(visit, ana):
    player = visit("#/games/oops", size=SMALL_PHONE)
    player.expect_error("status of 40[04]|ERR_FAILED")
    expect(player.page.locator("main")).to_contain_text("There is nothing at this link.")
    player.page.route("**/stream*", lambda route: route.abort())
    player.go(grid.route(ana.create(ME, OPEN, ruleset="power-grid", options={"edition": "recharged"})))
    expect(player.page.locator(".terms")).to_contain_text("EditionRecharged")
    player.page.get_by_role("textbox", name="Your name").fill("A\u202eB")
    player.click("Join game")
    expect(player.page.locator(".toast")).to_contain_text("That name cannot be used. It needs text without")
    expect(player.page.get_by_text("Reconnecting…")).to_be_visible()


def test_a_phone_shows_every_city_on_offer_and_a_laptop_every_fuel(visit, ana, finished):
    game = grid.fork_before(
        ana, finished, lambda entry: entry["command"].get("cities") and entry["state"]["round"] > 3
    )
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE)
    player.next_prompt()
    for each in grid.offer(game, "build")["cities"]:
        expect(grid.city(player, each["city"])).to_be_in_viewport(ratio=1)
    player.page.set_viewport_size(LAPTOP)
    player.click("Hint")
    expect(player.page.locator(".hint")).to_be_visible()
    expect(player.page.locator('[data-fuel="uranium"]')).to_be_in_viewport(ratio=1)
    assert player.page.locator(".for-sale .demand").evaluate_all(
        "rows => rows.every(row => row.scrollWidth <= row.clientWidth)"
    )
