import json
import re

import pytest
from playwright.sync_api import expect

from tests.web import grid
from tests.web.visitor import PHONE


def save(player, file):
    with player.page.expect_download() as download:
        player.click("Save")
    download.value.save_as(file)
    return json.loads(file.read_text())


def load(player, file):
    with player.page.expect_file_chooser() as chooser:
        player.click("Load")
    chooser.value.set_files(file)
    player.page.get_by_role("textbox", name="Your name").fill("Dee")
    player.click("Continue")


@pytest.mark.long
def test_a_newcomer_plays_saves_loads_and_replays_a_game_that_another_browser_follows(
    visit, anyone, axe, tmp_path
):
    player = visit(stored={"primed.solus-grid": False})
    page = player.page
    page.get_by_label("Play Solus Grid").click()
    page.get_by_label("Company name").fill("Volt & Co")
    page.get_by_label("Your colour").fill("#aa00ff")
    for region in page.locator('.regions [aria-pressed="true"]').all_inner_texts():
        player.click(region)
    for region in ("West", "Northwest", "Southwest"):
        player.click(region)
    page.get_by_text("Clock, undo and spectators").click()
    page.get_by_label("Seed").fill("an evening")
    player.check_access()
    player.click("Start game")
    expect(page.get_by_role("dialog")).to_contain_text("when someone owns 17")
    player.check_access()
    player.click("Got it")
    game = anyone.read({"id": player.game_id})
    assert (game["seats"][0]["name"], game["seats"][0]["colour"]) == ("Volt & Co", "#aa00ff")

    player.menu("Share")
    watcher = visit(page.get_by_label("Link for spectators", exact=True).input_value(), size=PHONE)
    player.click("Close")
    expect(watcher.page.locator(".decision")).to_contain_text("Watching")

    made, saved, prompt = [], None, player.next_prompt()
    while prompt:
        made.append(grid.decide(player))
        prompt = player.next_prompt(prompt)
        if len(made) == 12:
            saved = save(player, tmp_path / "save.json")
            watcher.at_version(saved["version"])
            companies = page.locator(".panel.left").inner_text()
            page.reload()
            assert player.next_prompt() == prompt
    assert set(made) == {"open_auction", "bid", "pass", "scrap_plant", "buy_fuel", "build", "power"}

    game = anyone.read(game)
    winner = game["seats"][game["outcome"]["ranking"][0]["seat"]]["name"]
    for each in (player, watcher):
        expect(each.page.get_by_role("dialog").get_by_role("heading")).to_have_text(f"{winner} wins!")
        each.at_version(game["version"])
    assert watcher.page.get_by_role("log", include_hidden=True).text_content() == (
        page.get_by_role("log", include_hidden=True).text_content()
    )
    player.check_access()

    page.get_by_role("link", name="Watch the replay").click()
    expect(player.button("✓ Audit passed")).to_be_visible()
    page.get_by_role("slider", name="Move").press("End")
    player.at_version(game["version"])
    expect(page.locator(".timeline h2")).to_have_text(f"{winner} wins!")

    stranger = visit()
    load(stranger, tmp_path / "save.json")
    prompt = stranger.next_prompt()
    assert anyone.read({"id": stranger.game_id})["origin"]["version"] == saved["version"]
    assert stranger.page.locator(".panel.left").inner_text() == companies
    assert grid.decide(stranger) == made[12]
    assert stranger.next_prompt(prompt)


def test_a_file_that_is_no_record_is_refused_by_name(visit, tmp_path):
    (tmp_path / "notes.json").write_text("shopping")
    player = visit()
    player.expect_error("status of 4")
    load(player, tmp_path / "notes.json")
    expect(player.page.locator(".toast")).to_have_text(re.compile(r"notes.json was not loaded\. .*JSON"))
