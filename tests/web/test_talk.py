"""Chat, rematches, and being told that it is your turn."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.http import OPEN_3, Person, arranged, path, table_of
from tests.support.receivers import Ntfy, Receiver
from tests.web import grid
from tests.web.visitor import SMALL_PHONE

# Headless Chromium shows no notifications and has no speaker, so the page's calls are counted.
LISTENING = """
window.shown = [];
window.Notification = class { static permission = "granted"; constructor(title) { shown.push(title); } };
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (time) { tones++; start.call(this, time); };
"""


def say(visitor, text):
    visitor.page.get_by_role("textbox", name="Message").fill(text)
    visitor.click("Send")
    expect(visitor.page.get_by_role("textbox", name="Message")).to_have_value("")


def expect_lines(visitor, *lines):
    expect(visitor.page.locator(".said")).to_have_text(list(lines))


@pytest.mark.long
def test_two_players_and_a_watcher_chat_in_their_own_rooms_and_start_one_rematch(visit, ana, ben, cho, axe):
    game = table_of(ana, ben)
    first, watcher = (visit(grid.route(game), person=each) for each in (ana, cho))
    second = visit(grid.route(game), person=ben, size=SMALL_PHONE)
    for each in (first, watcher):
        each.click("Chat")
    say(first, "<b>Good luck</b>")
    expect(watcher.page.get_by_text("The players can read this once the game is over.")).to_be_visible()
    say(watcher, "Buy the 4")
    second.click("Log 1")
    second.click("Chat 1")
    say(second, "You too")
    for player in (first, second):
        expect_lines(player, "Ana: <b>Good luck</b>", "Ben: You too")
    expect_lines(watcher, "Cho: Buy the 4")
    second.check_access()
    second.check_width()

    first.page.locator(".said").get_by_role("button", name="Ana").click()
    first.click("Delete this line")
    expect_lines(second, "Ben: You too")

    ben.post(path(game, "resign"))
    ana.post(path(game, "claim"))
    first.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    say(first, "Again?")
    expect_lines(second, "Cho (watching): Buy the 4", "Ben: You too", "Ana: Again?")
    first.click("Rematch")
    second.page.get_by_role("dialog").get_by_role("button", name="Join the rematch").click()
    for player in (first, second):
        expect(player.page.locator(".table")).to_have_attribute("data-status", "playing")
    assert first.game_id == second.game_id != game["id"]
    expect_lines(watcher, "Cho: Buy the 4")

    first.go(grid.route(game, "/replay"))
    expect_lines(first, "Cho (watching): Buy the 4", "Ben: You too")
    first.page.locator(".said").get_by_role("button", name="Cho").click()
    first.click("Block")
    first.click("Block")
    expect_lines(first, "Ben: You too")


@pytest.mark.long
def test_the_tab_a_sound_and_a_notification_say_that_it_is_your_turn_and_that_time_is_low(visit, ana, ben):
    browser = visit(person=ben, stored={"sound": True, "notify": True})
    page, icon = browser.page, browser.page.locator("link[rel=icon]")
    browser.context.add_init_script(LISTENING)
    page.reload()
    page.get_by_role("heading", name="Pull up a chair").click()
    other_tab = browser.context.new_page()
    other_tab.goto(f"{page.url}notifications")
    expect(icon).to_have_attribute("href", re.compile("icon.svg"))

    game = table_of(ana, ben, ana, turn_seconds=16, options={"arranged": arranged(3)})
    ana.command(game, OPEN_3)
    expect(page).to_have_title("1 waiting for you · Turnbook")
    expect(icon).to_have_attribute("href", re.compile("icon-due.svg"))
    page.wait_for_function("() => shown.length && tones")
    assert page.evaluate("shown") + other_tab.evaluate("shown") == ["Your turn"]
    assert page.evaluate("tones") + other_tab.evaluate("tones") == 2

    # Reading the other tab has activated it, so it could make the next sound in this one's place.
    other_tab.close()
    browser.go(grid.route(game))
    # The title lasts four seconds, so it is looked for in every frame.
    page.wait_for_function("() => document.title.startsWith('Time is low')")
    page.wait_for_function("() => tones === 4")
    # The player is looking at the game, so no notification is needed.
    assert page.evaluate("shown") == ["Your turn"]


@pytest.mark.long
def test_a_webhook_is_set_up_and_tested(visit, own_server, axe):
    with own_server(webhook_allow="127.0.0.1") as server, Receiver(Ntfy()) as receiver:
        browser = visit("#/notifications", at=server, person=Person.sign_up(server), size=SMALL_PHONE)
        browser.page.get_by_label("Address").fill(receiver.url)
        browser.expect_error("status of 503")

        def lose_the_answer(route):
            route.fetch()
            route.fulfill(status=503, headers={"Retry-After": "60"})

        browser.page.route("**/v1/webhooks", lose_the_answer, times=1)
        browser.click("Add the webhook")
        expect(browser.page.locator(".toast")).to_be_visible()
        browser.click("Add the webhook")
        expect(browser.button("Test")).to_have_count(1)
        browser.click("Test")
        expect(browser.page.get_by_role("dialog")).to_contain_text("Delivered")
        assert b"This webhook works" in receiver.accepted[0].body
        browser.click("Close")
        assert "secret-path" not in browser.page.content() + browser.page.evaluate(
            "JSON.stringify(sessionStorage)"
        )
        browser.check_access()
        browser.check_width()
        browser.page.close()


@pytest.mark.long
def test_a_line_that_was_deleted_while_the_tab_was_hidden_goes_when_it_is_shown(visit, ana, ben):
    game = table_of(ana, ben)
    first, _ = (ben.post(path(game, "chat"), text=text) for text in ("Oops", "Hello"))
    player = visit(grid.route(game), person=ana)
    player.click("Chat")
    expect_lines(player, "Ben: Oops", "Ben: Hello")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    player.page.evaluate(hide, True)
    ben.http.delete(path(game, "chat", str(first["id"])))
    player.page.evaluate(hide, False)
    expect_lines(player, "Ben: Hello")
