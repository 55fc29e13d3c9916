import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.http import Person, path
from tests.support.tournaments import at, create, own_game, rush, rush_round, seated
from tests.web import grid
from tests.web.visitor import LAPTOP, SMALL_PHONE, person_at


def route(tournament):
    return f"#/tournaments/{tournament['id']}"


def people(server, *names):
    return [Person.sign_up(server, name) for name in names]


def link(visitor, name):
    return visitor.page.get_by_role("link", name=name, exact=True)


def shown(visitor, text):
    expect(visitor.page.get_by_text(text)).to_be_visible()


def downloaded(visitor, button):
    with visitor.page.expect_download() as download:
        visitor.click(button)
    return download.value.path().read_text(encoding="utf-8-sig")


def kept_receipts(visitor):
    visitor.page.wait_for_function("() => localStorage['turnbook.receipts']")
    return [
        each["receipt"] for each in visitor.page.evaluate("JSON.parse(localStorage['turnbook.receipts'])")
    ]


def test_two_newcomers_hold_a_private_tournament_and_take_away_its_results(visit):
    host = visit()
    link(host, "Tournaments").click()
    link(host, "New tournament").click()
    host.page.get_by_label("Name", exact=True).fill("Winter Cup")
    host.page.get_by_label("Game", exact=True).select_option(label="Solus Grid")
    host.page.get_by_label("Who can take part").select_option(label="Secret links only")
    host.page.get_by_label("Deck").select_option(index=1)
    host.click("Open for entries")
    host.page.get_by_role("dialog").get_by_label("Your name").fill("Ana")
    host.click("Continue")
    host.click("Enter")
    shown(host, "You have entered.")
    expect(host.page.locator(".terms")).not_to_contain_text("Deck: Base")
    expect(host.button("Start the tournament")).to_be_disabled()

    leaked = host.page.get_by_label("Link for entrants", exact=True).input_value()
    host.click("Make new links")
    host.page.get_by_role("dialog").get_by_role("button", name="Make new links").click()
    expect(host.page.get_by_label("Link for entrants", exact=True)).not_to_have_value(leaked)

    onlooker = visit(host.page.get_by_label("Link for spectators", exact=True).input_value())
    shown(onlooker, "Entry is by invitation.")
    guest = visit(host.page.get_by_label("Link for entrants", exact=True).input_value())
    guest.page.get_by_label("Your name").fill("Ben")
    guest.click("Enter")
    shown(guest, "You have entered.")
    assert "?" not in guest.page.url
    host.click("Start the tournament")

    expect(guest.page).to_have_title("Round 1 of 1 · Winter Cup · Turnbook")
    link(guest, "Go to your game").click()
    link(onlooker, "Watch: Table 1").click()
    expect(onlooker.page.locator(".table")).to_be_visible()
    guest.click("Menu")
    expect(guest.button("Resign")).to_be_visible()
    expect(guest.button("Pause")).to_have_count(0)
    guest.click("Close")

    ana, ben = person_at(host), person_at(guest)
    game = rush(ben.read({"id": guest.game_id}), [ben, ana])
    for visitor in (guest, onlooker):
        visitor.page.get_by_role("dialog").get_by_role("link", name="Back to the tournament").click()
    for visitor in (host, guest, onlooker):
        shown(visitor, "Ben wins the tournament.")
    expect(host.page.locator(".entrants tbody tr")).to_have_text(
        [re.compile("^1Ben120"), re.compile("^2Ana you0")]
    )

    # The host never opened the game, and has its receipt from the notice.
    assert kept_receipts(host) == kept_receipts(guest) == [game["live"]["receipt"]]
    assert downloaded(guest, "Your receipts").split() == [game["live"]["receipt"]]
    expect(onlooker.button("Your receipts")).to_have_count(0)
    results = csv.DictReader(downloaded(host, "Results as CSV").splitlines())
    assert {row["player"]: row["place"] for row in results} == {ben.id: "1", ana.id: "2"}
    assert [each["game"] for each in json.loads(downloaded(onlooker, "The record"))["games"]] == [game["id"]]


@pytest.mark.long
def test_the_form_makes_a_tournament_of_each_ruleset(visit, server):
    ana = Person.sign_up(server, "Ana")
    host = visit(person=ana)
    for ruleset in ana.get("/v1/rulesets")["items"]:
        host.go("#/tournaments/new").page.get_by_label("Name", exact=True).fill("Cup")
        host.page.get_by_label("Game", exact=True).select_option(label=ruleset["name"])
        host.page.get_by_label("Duplicate deals").check()
        host.click("Open for entries")
        shown(host, f"{ruleset['name']} · Swiss · duplicate deals · 0 entrants")


@pytest.mark.long
def test_an_entrant_of_a_private_tournament_can_watch_another_table(visit, server):
    host, *entrants = people(server, "Host", "Ana", "Ben", "Cy", "Di")
    entrant = visit(route(create(host, *entrants, visibility="private")), person=entrants[0])
    entrant.page.get_by_role("link", name="Watch: Table").click()
    entrant.menu("Tournament")
    shown(entrant, "You are seated in round 1.")


@pytest.mark.long
def test_a_duplicate_round_is_sealed_until_it_ends(visit, server):
    entrants = people(server, "Ana", "Ben", "Cy", "Di", "Ed")
    cup = create(entrants[0], *entrants, deals="duplicate", rounds=2)
    game = next(filter(None, (own_game(person, cup) for person in entrants)))
    player, onlooker = visit(route(cup), person=seated(game, entrants)[0]), visit(route(cup))
    expect(onlooker.page.get_by_text("Sealed", exact=True)).to_have_count(2)
    expect(player.page.get_by_text("Sealed", exact=True)).to_have_count(1)
    shown(onlooker, "Sitting out: ")

    # Any request that the seal refuses would be a console error.
    rush(game, entrants)
    player.go(grid.route(game))
    player.click("Results")
    link(player, "Watch the replay").click()
    shown(player, "Audited once the round ends")
    expect(player.page.get_by_role("button", name=re.compile("Analyse|Play on|Save"))).to_have_count(0)

    other = next(each for each in cup["rounds"][0]["games"] if each["id"] != game["id"])
    rush(next(g for p in entrants if (g := own_game(p, cup)) and g["id"] == other["id"]), entrants)
    shown(onlooker, "Round 2 of 2")
    onlooker.page.get_by_label("Round", exact=True).select_option(label="Round 1")
    expect(onlooker.page.get_by_role("link", name="Replay: Table")).to_have_count(2)
    player.page.reload()
    expect(player.button("✓ Audit passed")).to_be_visible()


@pytest.mark.long
def test_entrants_come_and_go_and_the_host_calls_it_off(visit, server):
    ana, ben, cy = people(server, "Ana", "Ben", "Cy")
    cup = create(ana, ben, cy, start=False, name="Comings and goings", rounds=3, pace_ms=2000)
    host, entrant = visit("#/tournaments", person=ana), visit(route(cup), person=ben)
    host.page.get_by_role("region", name="You host").get_by_text("Comings and goings").click()
    entrant.click("Withdraw")
    shown(host, "· 1 entrant")
    entrant.click("Come back")
    shown(entrant, "You have entered.")
    host.click("Add bot")
    expect(entrant.page.locator(".entrants tbody tr")).to_have_count(3)
    expect(entrant.button("Call off")).to_have_count(0)

    host.click("Start the tournament")
    host.click("Take out: Ben")
    host.click("Take out")
    shown(entrant, "The host has taken you out")
    host.click("Call off")
    host.click("Call it off")
    shown(entrant, "The tournament was called off.")
    assert ana.get(at(cup))["status"] == "abandoned"


@pytest.mark.long
def test_a_replay_is_audited_against_the_receipt_that_the_browser_kept(visit, server):
    ana, ben = people(server, "Ana", "Ben")
    game, other = (rush_round(create(ana, ana, ben), [ana, ben])[0] for _ in range(2))
    kept = [{"game": game["id"], "receipt": other["live"]["receipt"]}]
    player = visit(grid.route(game, "/replay"), person=ana, stored={"receipts": kept})
    player.click("✗ Audit failed")
    expect(player.page.locator("pre")).to_contain_text(other["live"]["receipt"])
    assert kept_receipts(player) == [other["live"]["receipt"], ana.get(path(game, "receipt"))["receipt"]]


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "size"), [("retro", SMALL_PHONE), ("classic", LAPTOP)], ids=["phone", "laptop"]
)
def test_the_pages_fit_and_axe_finds_nothing_serious(visit, server, axe, style, size):
    entrants = people(server, "W" * 60, "Ben", "Cy", "Di", "Ed", "Flo", "Gus")
    host = entrants[0]
    waiting = create(host, entrants[1], start=False, name="W" * 60)
    playing, finished = (create(host, *entrants, table_seats=3, rounds=rounds) for rounds in (3, 1))
    rush_round(playing, entrants)
    rush_round(finished, entrants)
    visitor = visit(person=host, size=size, stored={"style": style})
    pages = {
        "#/tournaments": "You host",
        "#/tournaments/new": "Clock and spectators",
        route(waiting): "Open for entries",
        route(playing): "Round 2 of 3",
        route(finished): "without trusting the server",
    }
    for page, text in pages.items():
        shown(visitor.go(page), text)
