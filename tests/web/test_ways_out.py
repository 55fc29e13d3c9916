import pytest
from playwright.sync_api import expect

from tests.support.campaigns import at, found, order
from tests.support.http import ME, OPEN, OPEN_3, PASS, arranged, path, table_of
from tests.web.visitor import PHONE


@pytest.mark.long
def test_two_friends_pause_resume_redo_and_the_last_one_claims_the_win(visit, ana, ben, cho, axe):
    game = table_of(
        ana, ben, cho, options={"arranged": arranged(3)}, turn_seconds=600, bank_seconds=300, pace_ms=60_000
    )
    host, guest = (
        visit(f"#/games/{game['id']}", person=ana),
        visit(f"#/games/{game['id']}", person=ben, size=PHONE),
    )
    expect(host.page.get_by_role("timer")).to_contain_text("+ 5:00 extra")
    host.menu("Pause")
    guest.click("Agree")
    expect(guest.page.get_by_role("alert")).to_contain_text("Waiting for Cho")
    cho.post(path(game, "proposals/answer"), id=cho.read(game)["proposal"]["id"], accept=True)
    expect(host.page.locator(".turn")).to_have_text("Paused")
    host.check_access()
    guest.click("Resume")
    host.next_prompt()

    cho.post(path(game, "resign"))
    ana.command(game, OPEN_3)
    host.click("Undo")
    host.click("Redo")
    host.click("Ask them")
    expect(guest.page.get_by_role("alert")).to_contain_text("asks to bring back")
    guest.click("Allow")
    guest.next_prompt()
    expect(host.page.locator(".log-scroller del", has_text="opens the bidding")).to_have_count(0)
    ben.command(game, PASS)

    host.menu("Resign")
    host.page.get_by_role("dialog").get_by_role("button", name="Resign", exact=True).click()
    guest.click("Claim the win")
    expect(guest.page.get_by_role("dialog")).to_contain_text("Every other seat has resigned, so Ben wins.")


@pytest.mark.long
def test_the_waiting_room_declines_removes_fills_and_makes_new_links(visit, ana, ben, cho):
    game = ana.create(ME, OPEN | {"player": ben.id}, OPEN, title="Friday night", pace_ms=60_000)
    cho.post(path(game, "join"), name="Ana")
    host, guest = visit(f"#/games/{game['id']}", person=ana, size=PHONE), visit("#/", person=ben)
    guest.page.get_by_role("region", name="Your games").get_by_role("link", name="Friday night").click()
    guest.click("Decline the seat")
    expect(host.page.locator(".seats li")).to_contain_text(["You", "Declined", "Ana (2)"])
    host.click("Remove: seat 3")
    host.click("Remove")
    host.click("Make new links")
    host.page.get_by_role("dialog").get_by_role("button", name="Make new links").click()
    expect(host.page.locator(".toast")).to_have_text("The old links no longer work.")
    assert ana.read(game)["invite"] in host.page.get_by_label("Invite link", exact=True).input_value()
    for seat in (2, 3):
        host.click(f"Add a bot: seat {seat}")
        host.click("Steady")
    expect(host.page.locator(".table")).to_have_attribute("data-status", "playing")


@pytest.mark.long
def test_a_player_who_timed_out_returns_and_an_abandoned_game_says_why_it_is_not_saved(visit, ana, ben):
    game = table_of(ana, ben, turn_seconds=600, visibility="private")
    player = visit(f"#/games/{game['id']}", person=ana)
    player.menu("Abandon")
    player.click("Ask them")
    proposal = ben.await_game(game, lambda now: now["proposal"])["proposal"]
    ben.post(path(game, "proposals/answer"), id=proposal["id"], accept=True)
    expect(player.page.locator(".verdict")).to_contain_text("abandoned")
    player.click("Save")
    expect(player.page.locator(".toast")).to_contain_text("An abandoned game keeps its secrets")

    solo = ana.create(
        ME, ruleset="solus-lost", turn_seconds=2, on_timeout="resign", pace_ms=60_000, visibility="private"
    )
    ana.await_game(solo, lambda now: now["seats"][0]["resigned"])
    player.go(f"#/games/{solo['id']}").click("Take my seat back")
    ana.await_game(solo, lambda now: now["version"] > 2)
    assert ana.entries(solo)[2]["command"] == {"type": "return_to_seat"}
    player.go(f"#/games/{solo['id']}/replay").click("Play on from here")
    player.click("Start from here")
    player.page.wait_for_url(lambda url: solo["id"] not in url)
    assert ana.read({"id": player.game_id})["visibility"] == "private"


def test_a_new_game_takes_a_title_a_bank_and_a_night(visit, anyone):
    player = visit("#/new/solus-grid")
    page = player.page
    page.get_by_text("Clock, undo and spectators").click()
    page.get_by_label("Title").fill("Slow game")
    page.get_by_label("Time for each decision").select_option(label="1 day")
    page.get_by_label("Extra time for the whole game").select_option(label="7 days")
    page.get_by_label("When time runs out").select_option(label="The player loses the seat")
    page.get_by_label("Stop the clocks at night").check()
    page.get_by_label("Until").fill("08:30")
    page.get_by_label("Allow hints").uncheck()
    player.click("Start game")
    game = anyone.read({"id": player.game_id})
    chosen = {"title": "Slow game", "bank_seconds": 604800, "on_timeout": "resign", "advice": False}
    assert {name: game[name] for name in chosen} == chosen
    utc = page.evaluate("new Date(new Date().setHours(8, 30)).toISOString().slice(11, 16)")
    assert game["night"]["to"] == utc
    player.next_prompt()
    expect(player.button("Hint")).to_have_count(0)


@pytest.mark.long
def test_a_campaigns_players_decline_fill_and_agree_to_end_it(visit, ana, ben, cho):
    campaign = found(ana, ME, OPEN | {"player": cho.id}, OPEN)
    order(ben, campaign, "join")
    route = f"#/solar-175/campaigns/{campaign['id']}"
    visit(route, person=cho).click("Decline the seat")
    host, guest = visit(route, person=ana), visit(route, person=ben, size=PHONE)
    expect(host.button("Open up")).to_be_visible()
    guest.click("End the campaign")
    guest.click("Propose it")
    host.click("Decline")
    host.click("Give it to a bot")
    host.page.get_by_role("dialog").get_by_role("button", name="Give it to a bot").click()
    expect(guest.page.locator(".so-list").last).to_contain_text("Director takes a seat")
    assert ana.get(at(campaign))["seats"][1]["bot"] == "director"
