"""Whole games with no pointer: only Tab, Shift+Tab and Enter, once a seed is typed."""

import re

import pytest
from playwright.sync_api import expect

from tests.web import grid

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
