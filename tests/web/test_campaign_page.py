"""The campaign page: its stream, inviting and joining, and a whole campaign to its end."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import at, between_games, found, order, rush
from tests.support.http import ME, OPEN, ok, path
from tests.web.visitor import SMALL_PHONE


def test_a_spectator_sees_the_end_and_downloads_the_record(visit, ana):
    campaign = found(ana, ME, ME, visibility="private")
    watcher = visit(f"#/solar-175/campaigns/{campaign['id']}?watch={campaign['watch_key']}")
    expect(watcher.page.get_by_role("heading", name="Next: game 1")).to_be_visible()
    expect(watcher.button("Download the record")).to_have_count(0)
    ok(order(ana, campaign, "abandon"))
    with watcher.page.expect_download() as saved:
        watcher.click("Download the record")
    assert json.loads(saved.value.path().read_text()) == ana.get(at(campaign, "record"))


def test_a_newcomer_keeps_a_players_view_after_joining(visit, ana):
    campaign = found(ana, ME, ME, OPEN)
    guest = visit(f"#/solar-175/campaigns/{campaign['id']}?invite={campaign['invite']}")
    guest.page.get_by_role("textbox", name="Your name").fill("Dee")
    guest.click("Join the campaign")
    players = guest.page.get_by_text("Players", exact=True)
    expect(players).to_be_visible()
    ana.post(at(campaign, "games"))
    expect(guest.page.get_by_role("link", name="Resume the game")).to_be_visible()
    expect(players).to_be_visible()


@pytest.mark.long
def test_the_host_is_led_to_invite_the_friend_who_then_waits_out_a_game(visit, ana, ben):
    campaign = found(ana, ME, OPEN, ME)
    host = visit(person=ana, size=SMALL_PHONE, stored={"primed.solar-175": True})
    host.page.get_by_role("link", name="Yours to start").click()
    link = host.page.get_by_role("textbox", name="Invite link")
    expect(link).to_be_in_viewport(ratio=1)
    expect(host.button("Add a bot")).to_have_count(0)
    invite = link.input_value()
    host.click("Start game 1 without them")
    host.click("Start without them")
    game = {"id": host.game_id}

    guest = visit(invite, person=ben)
    expect(guest.page.locator(".so-now")).to_contain_text("You can join here as soon as this game has ended.")
    ana.post(path(game, "abandon"))
    guest.page.get_by_role("textbox", name="Your name").fill("Ben")
    guest.page.get_by_label("Corporation").select_option(label="Orange")
    guest.click("Join the campaign")
    mark = guest.page.locator(".so-standing", has_text="Ben").locator(".seat-shape")
    expect(mark).to_have_attribute("fill", "#ee8434")
    expect(host.go("#/solar-175/campaigns").page.locator(".game-row")).to_contain_text("0 games")
    host.go(f"#/games/{ana.post(at(campaign, 'games'))['id']}")
    mark = host.page.locator(".so-corporation", has_text="Ben").locator(".seat-shape")
    expect(mark).to_have_attribute("fill", "#ee8434")


@pytest.mark.long
def test_a_campaign_is_taken_through_its_pages_to_its_end(visit, ana, axe):
    campaign = found(ana, ME | {"name": "Ana"}, ME | {"name": "Ben"}, seed="saga")
    route = f"#/solar-175/campaigns/{campaign['id']}"
    player = visit(route, person=ana, size=SMALL_PHONE, stored={"primed.solar-175": True})
    page, now = player.page, player.page.locator(".so-now")
    while not campaign["outcome"]:
        offers = campaign["you"]["offers"]
        if not offers:
            player.click(f"Start game {len(campaign['games']) + 1}")
            game = {"id": player.game_id}
            player.go(route)
            rush(ana.read(game), ana)
            if len(campaign["games"]) == 0:
                player.go(f"#/games/{game['id']}").click("Results")
                results = page.get_by_role("dialog")
                expect(results).to_contain_text(re.compile("score double.*A tie goes to presence in zone 1"))
                expect(results.get_by_role("link", name="Play again")).to_have_count(0)
                results.get_by_role("link", name="Continue the campaign").click()
        else:
            expect(now.get_by_role("heading", level=3)).to_have_text([each["text"] for each in offers])
            if offers[0]["type"] != "name_city":
                wanted = offers[0]["example"].get("id") or offers[0]["example"]["power"]
                cards = campaign["state"]["megastructures"] + campaign["state"]["powers"]
                name = next(card["name"] for card in cards if card["id"] == wanted)
                now.locator(".so-option").filter(has=page.get_by_text(name, exact=True)).click()
            with page.expect_response("**/commands") as sent:
                now.locator(".primary").first.click()
            assert sent.value.json()["entry"]["command"]["type"] == offers[0]["type"]
        campaign = between_games(ana, campaign)

    winner = campaign["seats"][campaign["outcome"]["ranking"][0]["seat"]]["name"]
    expect(now.get_by_role("heading")).to_contain_text(winner)
    expect(now).to_contain_text(re.compile(r"after \d+ games\. .*campaign points"))
    expect(page.locator("main")).not_to_contain_text(re.compile(r"(\d+)\. Section \1"))
    player.check_width()
    player.check_access()
