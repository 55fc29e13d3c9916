"""axe, and the width of a phone, on each page and dialog that no other test checks in both styles."""

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import found
from tests.support.http import ME, OPEN, Person
from tests.support.operating import tamper
from tests.support.server import PATIENT, Server
from tests.web import grid
from tests.web.visitor import LAPTOP, SMALL_PHONE


@pytest.fixture(scope="module")
def server(stores):
    """On the shared server, the lobby and the TV would show whatever other tests have left there."""
    with Server(database_url=stores.new_database(), redis_url=stores.redis_url, **PATIENT) as running:
        yield running


@pytest.fixture(scope="module")
def finished(server):
    return Person.sign_up(server, "Host").finished_game(seed="finished")


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "size"), [("retro", SMALL_PHONE), ("classic", LAPTOP)], ids=["phone", "laptop"]
)
def test_axe_finds_nothing_serious(visit, server, finished, axe, style, size):
    host = Person.sign_up(server, "W" * 60)
    primed = {"primed.solus-lost": True, "primed.solar-175": True}
    player = visit(person=host, size=size, stored=primed | {"style": style})
    player.expect_error("status of 404")
    tables = [
        host.create(ruleset="power-grid"),
        host.create(ME, ruleset="solus-lost"),
        host.create(ME, ME, ruleset="solar-175"),
    ]
    campaign = found(host, ME, OPEN, ME)
    pages = {
        **{f"#/new/{ruleset['id']}": ["Rules"] for ruleset in host.get("/v1/rulesets")["items"]},
        grid.route(host.create(ME, OPEN)): ["Add a bot: seat 2"],
        **{grid.route(game): ["Menu"] for game in tables},
        grid.route(finished): ["Results"],
        grid.route(finished, "/replay?at=60"): ["✓ Audit passed", "Play on from here"],
        "#/solar-175/campaigns": [],
        f"#/solar-175/campaigns/{campaign['id']}": ["Start game 1 without them"],
        **{f"#/{name}": [] for name in ("tv", "account", "sign-in", "notifications", f"players/{host.id}")},
        "#/games/nothing": [],
        "#/": ["Ratings in Solus Grid"],
    }

    def check():
        player.check_access()
        player.check_width()

    for route, dialogs in pages.items():
        player.go(route).page.reload()
        # The TV shows a waiting page until its stream has named a game.
        expect(player.page.locator(".table" if route == "#/tv" else "header.bar")).to_be_visible()
        player.page.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true; })")
        check()
        for tab in player.page.locator(".tabs button:visible").all()[1:]:
            tab.click()
            check()
        for name in dialogs:
            player.click(name)
            expect(player.page.get_by_role("dialog")).to_be_visible()
            check()
            player.click("Close")


@pytest.mark.long
def test_a_failed_audit_says_what_is_wrong(visit, server, ana, axe):
    game = ana.play_on(ana.create(ME, ruleset="solus-lost", seed="audit", visibility="unlisted"))
    statement = "UPDATE entries SET hash = repeat('0', 64) WHERE game_id = %s AND version = 5"
    tamper(server.settings["database_url"], statement, game["id"])
    viewer = visit(grid.route(game, "/replay"), size=SMALL_PHONE)
    viewer.click("✗ Audit failed")
    dialog = viewer.page.get_by_role("dialog")
    expect(dialog).to_contain_text("do not rely on this replay")
    expect(dialog.get_by_role("listitem").first).to_contain_text("Move 5: ")
    viewer.check_access()
