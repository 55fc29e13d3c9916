"""Chances for spectators, the TV, and a replay's analysis."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.http import ME, OPEN_3, Person, arranged, path, table_of
from tests.support.server import until
from tests.web import grid
from tests.web.visitor import LAPTOP, SMALL_PHONE, person_at


@contextmanager
def other_site(folder, html):
    """Serves one page at another origin, and gives its address."""
    (folder / "index.html").write_text(
        f"<!doctype html><title>Other</title><link rel=icon href=data:,>{html}"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/"
        finally:
            site.shutdown()


def test_a_spectator_sees_chances_and_a_player_does_not(visit, ana):
    game = ana.create(ME, ME, watch_delay_seconds=120)
    watcher = visit(grid.route(game))
    expect(watcher.page.get_by_role("group", name="Chances of winning")).to_contain_text(re.compile(r"\d+%"))
    expect(watcher.page.get_by_text("Delayed by 2 minutes")).to_be_visible()
    player = visit(grid.route(game), person=ana)
    player.next_prompt()
    expect(player.page.locator(".chances")).to_have_count(0)


@pytest.mark.long
def test_the_tv_goes_on_to_the_next_game_and_only_its_bare_view_can_be_framed(
    visit, own_server, axe, tmp_path
):
    with own_server(tv_frame_ancestors="*") as server:
        ana, ben = Person.sign_up(server), Person.sign_up(server, "Ben")
        viewer = visit("#/tv", at=server, size=SMALL_PHONE)
        expect(viewer.page.get_by_text("Waiting for a public game")).to_be_visible()
        game = table_of(ana, ben)
        expect(viewer.page.get_by_role("group", name="Chances of winning")).to_contain_text("Ben")
        viewer.at_version((ana, ben)[game["waiting_on"][0]].move(game)["version"])
        expect(viewer.page.locator(".news")).to_contain_text("places a Consortium marker")
        viewer.check_access()
        viewer.check_width()
        ana.create(ME, ruleset="solus-lost")
        ben.post(path(game, "resign"))
        ana.post(path(game, "claim"))
        expect(viewer.page.locator(".verdict")).to_contain_text("Ana wins")
        expect(viewer.page.locator(".table")).to_have_attribute("data-ruleset", "solus-lost")

        frames = "".join(
            f'<iframe width=1200 height=700 src="{server.url}{each}"></iframe>'
            for each in ("/tv#/account", "/")
        )
        with other_site(tmp_path, frames) as site:
            other = visit(site, at=server, person=ana)
            other.expect_error("A request left for|frame-ancestors")
            bare, refused = (other.page.frame_locator(f"iframe >> nth={each}") for each in (0, 1))
            expect(bare.locator(".table")).to_have_attribute("data-ruleset", "solus-lost")
            expect(bare.locator("header").get_by_role("button")).to_have_count(0)
            expect(refused.locator("#app")).to_have_count(0)
        for each in (viewer, other):
            each.page.close()


def test_the_bare_tv_cannot_be_framed_unless_the_operator_says_so(anyone):
    assert "frame-ancestors 'none'" in anyone.http.get("/tv").headers["content-security-policy"]


@pytest.mark.long
@pytest.mark.parametrize("size", [LAPTOP, SMALL_PHONE], ids=["laptop", "phone"])
def test_a_replay_shows_its_turning_points_and_lets_you_try_the_better_move(visit, ana, ben, axe, size):
    # The pace keeps the resigned seats' bots from moving before the claim.
    game = table_of(ana, ben, ben, options={"arranged": arranged(3)}, pace_ms=60_000)
    ana.command(game, OPEN_3 | {"bid": 50})
    for seat in (1, 2):
        ben.post(path(game, "resign"), seat=seat)
    ana.post(path(game, "claim"))

    learner = visit(grid.route(game, "/replay?at=4"), size=size, stored={"name": "Learner"})
    learner.click("Analyse")
    expect(learner.page.get_by_role("img", name=re.compile("chance of winning"))).to_be_visible()
    moment = until(lambda: ana.get(path(game, "analysis")).get("moments"))[0]
    learner.click("Next turning point")
    learner.at_version(moment["version"] - 1)
    note = learner.page.locator(".moment")
    expect(note).to_contain_text("Better: ")
    expect(note).to_contain_text(moment["reason"])
    learner.check_access()
    learner.check_width()

    learner.click("Try it")
    seat, sheet = learner.page.get_by_label("Seat 2", exact=True), learner.page.get_by_role("dialog")
    seat.select_option(label="A friend, by invite link")
    expect(sheet).to_contain_text("the better move is not made for you")
    seat.select_option(label="Steady (bot)")
    expect(sheet).to_contain_text("It begins with the better move.")
    learner.click("Start from here")
    learner.page.wait_for_url(lambda url: game["id"] not in url)
    person, fork = person_at(learner), {"id": learner.game_id}
    tried = until(lambda: person.entries(fork, after=moment["version"]))[0]
    assert (tried["seat"], tried["command"]) == (0, moment["better"])


@pytest.mark.long
def test_a_click_on_the_map_does_not_change_the_better_move(visit, ana, finished):
    entry = next(each for each in ana.entries(finished) if each["command"].get("cities"))
    moment = {"version": entry["version"], "seat": entry["seat"], "better": entry["command"]}
    analysis = {"points": [], "moments": [moment | {"loss": 50, "reason": "It is cheaper."}]}
    learner = visit(grid.route(finished, f"/replay?at={entry['version'] - 1}"))
    # Which moves the judge finds costly is not the subject here, so it is given a build.
    learner.page.route("**/analysis", lambda route: route.fulfill(json=analysis))
    learner.click("Analyse")
    chosen, cities = learner.page.locator(".city.chosen"), entry["command"]["cities"]
    expect(chosen).to_have_count(len(cities))
    grid.city(learner, cities[0]).click()
    learner.click("Menu")
    expect(learner.page.get_by_role("dialog")).to_be_visible()
    expect(chosen).to_have_count(len(cities))
