"""Whole games with no pointer: only Tab, Shift+Tab, Enter and Space, once a seed is typed."""

import re

import pytest
from playwright.sync_api import Locator, expect

from tests.support.http import path
from tests.web import grid
from tests.web.solar_clicks import after_the_bots, play_by_clicks
from tests.web.visitor import person_at

# Says which way the wanted control lies from the focus: "here" if it has it, and null if there is none yet.
WAY = """([selector, pattern]) => {
  const words = (each) => each.ariaLabel ?? each.textContent;
  const found = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)].findLast(
    (each) => new RegExp(pattern).test(words(each)) && each.ariaDisabled !== "true");
  if (!found) return null;
  const before = document.activeElement.compareDocumentPosition(found) & Node.DOCUMENT_POSITION_PRECEDING;
  return found === document.activeElement ? "here" : before ? "Shift+Tab" : "Tab";
}"""


def tab_to(player, pattern, selector):
    for _ in range(60):
        key = player.page.wait_for_function(WAY, arg=[selector, pattern]).json_value()
        if key == "here":
            return
        player.page.keyboard.press(key)
    pytest.fail(f"The keyboard does not reach {pattern}.")


def press(player, pattern, selector="button, a"):
    tab_to(player, pattern, selector)
    player.page.keyboard.press("Enter")


def reach_and_press(control):
    """Stands in for `Locator.click`. Space presses a button and also ticks a box."""
    way = """control => control === document.activeElement ? "Space"
      : document.activeElement.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING ? "Shift+Tab"
      : "Tab"
    """
    expect(control).to_be_enabled()
    for _ in range(100):
        control.page.keyboard.press(key := control.evaluate(way))
        if key == "Space":
            return
    pytest.fail(f"The keyboard does not reach {control}.")


@pytest.mark.long
def test_solus_grid_is_played_from_the_lobby_to_its_results(visit, anyone):
    player = visit(stored={"primed.solus-grid": False})
    press(player, "Play Solus Grid")
    press(player, "Clock, undo and spectators", "summary")
    tab_to(player, "^Seed$", "input")
    player.page.keyboard.type("keys")
    press(player, "Start game")
    press(player, "Got it")
    prompt = player.next_prompt()
    while prompt:
        for pattern in grid.sensible(player.page.locator(".decision-body").inner_text())[1]:
            if pattern == grid.A_CITY:
                press(player, "Add city")
                expect(player.page.locator("dialog .menu button").first).to_be_focused()
                player.page.keyboard.press("Enter")
            else:
                press(player, pattern, ".decision-body button")
        prompt = player.next_prompt(prompt)
    game = anyone.read({"id": player.game_id})
    assert game["status"] == "finished"
    assert game["state"]["companies"][0]["cities"]
    press(player, "Watch the replay")
    expect(player.button("✓ Audit passed")).to_be_visible()


@pytest.mark.long
def test_solus_lost_is_played_to_its_end(visit, anyone):
    player = visit("#/new/solus-lost?seed=keys")
    press(player, "Start game")
    press(player, "Got it")
    prompt = player.next_prompt()
    while prompt:
        answers = player.page.locator(".lost-answers .lost-act[aria-disabled=false]").all_text_contents()
        answer = next((each for each in answers if "loses the game" not in each), answers[0])
        press(player, f"^{re.escape(answer)}$", ".lost-act")
        if "loses the game" in answer:
            press(player, "Do it anyway")
        prompt = player.next_prompt(prompt)
    expect(player.page.locator("dialog .standings")).to_be_visible()
    expect(player.page.locator("dialog .place")).to_have_count(0)
    assert anyone.read({"id": player.game_id})["status"] == "finished"


@pytest.mark.long
def test_solar_175_is_played_to_its_end(visit, monkeypatch):
    for action in ("click", "check", "uncheck"):
        monkeypatch.setattr(Locator, action, reach_and_press)
    player = visit("#/new/solar-175?seed=keys", stored={"opponents.solar-175": ["bot:manager"]})
    press(player, "Start game")
    press(player, "Got it")
    person = person_at(player)
    game = after_the_bots(person, {"id": player.game_id})
    content = person.get(path(game, "content"))
    while game["status"] == "playing":
        # After a few rounds of real play, workers on city leave hurry the end.
        if game["state"]["round"] > 3:
            command = game["you"]["offers"][0]["example"]
        else:
            command = person.get(path(game, "advice"), bot="manager")["command"]
        game = play_by_clicks(player, person, game, command, content)
    expect(player.page.locator("dialog .standings")).to_be_visible()
