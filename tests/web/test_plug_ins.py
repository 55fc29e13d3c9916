"""Plug-ins in the browser: the generated one from a fresh installation, and one with a table of its own."""

import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support import tournaments
from tests.support.http import ME, Person, path
from tests.support.server import ROOT, Server, environment, until
from tests.support.stores import scratch_dir

RANDOM = {"kind": "bot", "bot": "random"}


def play_by_clicking(player, button):
    prompt = player.next_prompt()
    while prompt:
        player.page.get_by_role("button", name=re.compile(button)).first.click()
        prompt = player.next_prompt(prompt)


@pytest.fixture
def fresh(stores):
    """A server in a new environment, which holds our wheel and the game that its `new-game` wrote."""
    with scratch_dir() as folder, (folder / "log").open("w") as log:
        left_out = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "node_modules", "tests")
        shutil.copytree(ROOT, folder / "source", ignore=left_out)
        variables = environment(
            database_url=stores.new_database(), redis_url=stores.redis_url, port=0, rate_limit=0
        )
        del variables["PYTHONPATH"]
        install = f"""
            {sys.executable} -m venv venv
            venv/bin/pip wheel -q --no-deps ./source
            rm -r source
            venv/bin/pip install -q --no-compile turnbook-*.whl
            venv/bin/turnbook new-game sky-dice
            venv/bin/pip install -q ./sky-dice
            rm -r sky-dice
            venv/bin/turnbook arena -r sky-dice -n 5 -j 1
        """
        subprocess.run(["sh", "-ec", install], cwd=folder, env=variables, check=True)
        server = subprocess.Popen(
            [folder / "venv/bin/turnbook", "serve"], cwd=folder, env=variables, stderr=log
        )
        try:
            url = until(lambda: re.search(r"Turnbook is at (\S+)", (folder / "log").read_text()), 120)[1]
            yield SimpleNamespace(url=url)
        finally:
            server.terminate()
            server.wait(30)


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_generated_game_installs_beside_our_wheel_and_is_played_over_rest_and_in_the_browser(
    fresh, visit, axe
):
    ana = Person.sign_up(fresh, "Ana")
    game = ana.create(ME, ME, ruleset="sky-dice", options={"target": 30})
    assert [hand["secret"] is None for hand in game["state"]["hands"]] == [False, True]
    with ana.stream(path(game, "stream"), after=1) as frames:
        ana.command(game, {"type": "stand"}, seat=0)
        assert (
            next(data for event, _, data in frames if event == "entry")["events"][0]["text"] == "Ana stands."
        )
    ana.post(path(game, "undo"), seat=0)
    assert ana.read(game)["waiting_on"] == [0]
    rated = ana.play_on(ana.create(ME, RANDOM, ruleset="sky-dice", rated=True, turn_seconds=60))
    assert ana.get(path(rated, "audit"))["valid"]
    assert len(ana.get("/v1/rulesets/sky-dice/leaderboard")["items"]) == 2
    timed = ana.create(ME, RANDOM, ruleset="sky-dice", turn_seconds=1)
    ana.await_game(timed, lambda now: now["version"] > 1)
    assert ana.entries(timed)[1]["by"] == "clock"
    cup = tournaments.create(ana, ana, "random", ruleset="sky-dice", format="round_robin")
    while (cup := ana.get(tournaments.at(cup)))["status"] != "finished":
        if own := tournaments.own_game(ana, cup):
            ana.play_on(own)
    assert len(cup["standings"]) == 2
    assert cup["rounds"][0]["games"]
    assert "SkyDiceRolledEvent" in ana.get("/openapi.json", ruleset="sky-dice")["components"]["schemas"]

    player = visit("#/new/sky-dice", at=fresh)
    player.page.get_by_role("spinbutton", name="Target").fill("20")
    player.click("Start game")
    player.next_prompt()
    expect(player.page.locator(".tree").first).to_contain_text("20")
    player.check_access()
    play_by_clicking(player, "^Roll$")
    assert ana.read({"id": player.game_id})["status"] == "finished"
    expect(player.page.get_by_role("log")).to_contain_text("rolls a")


@pytest.fixture(scope="module")
def with_plug_ins(stores):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url}
    with Server(module="tests.support.with_plugin", **settings) as server:
        yield server


def test_a_plug_in_brings_its_own_table_and_its_faults_spare_the_lobby(with_plug_ins, visit):
    player = visit(at=with_plug_ins)
    player.expect_error("No blurb yet")
    expect(player.page.get_by_role("heading", name="Prizes")).to_be_visible()
    player.go("#/new/prizes").click("Start game")
    expect(player.page.locator(".prize")).to_have_css("font-size", "40px")
    play_by_clicking(player, r"^Bid \d")
    expect(player.page.get_by_role("log")).to_contain_text("The bids are")


def test_a_table_that_fails_to_load_gives_way_to_the_plain_one(with_plug_ins, visit):
    player = visit("health", at=with_plug_ins)
    player.page.route(
        "**/prizes/index.js", lambda route: route.fulfill(body="(", content_type="text/javascript")
    )
    player.expect_error("Unexpected end of input|404")
    player.go("#/new/prizes").click("Start game")
    prompt = player.next_prompt()
    expect(player.page.locator(".offer input")).to_have_count(0)
    expect(player.page.locator(".tree-item").last).to_contain_text("Matcher")
    player.click("Bid 3")
    player.next_prompt(prompt)
    expect(player.page.get_by_role("log")).to_contain_text("bids 3")


def test_the_plain_setup_reads_a_default_of_any_type(with_plug_ins, visit):
    def with_more_options(route):
        ruleset = route.fetch().json()
        ruleset["options"]["properties"] |= {
            "motto": {"anyOf": [{"type": "string"}, {"type": "null"}], "description": "Default: `go on`."},
            "heaps": {
                "type": "integer",
                "minimum": 1,
                "maximum": 9,
                "description": "Default: a few. Default: `3`.",
            },
        }
        route.fulfill(json=ruleset)

    player = visit("health", at=with_plug_ins)
    player.page.route("**/v1/rulesets/nim", with_more_options)
    player.expect_error("404")  # /health has no icon
    expect(player.go("#/new/nim").page.get_by_role("spinbutton", name="Heaps")).to_have_value("3")


def test_only_a_tables_own_files_are_served(with_plug_ins):
    anyone = Person(with_plug_ins)
    assert anyone.get("/web/plug-ins.json") == ["prizes"]
    assert (
        "default-src 'none'"
        in anyone.http.get("/web/plug-ins/prizes/index.js").headers["content-security-policy"]
    )
    for name in ("prizes/..%2F__init__.py", "prizes/other.js", "nim/index.js", "absent/index.js"):
        assert anyone.http.get(f"/web/plug-ins/{name}").status_code == 404


@pytest.mark.long
def test_replay_opens_a_file_in_the_browser_with_no_server_running(tmp_path, visit):
    arena = [sys.executable, "-m", "api", "arena", "steady", "rookie", "-n", "1", "--records", tmp_path]
    subprocess.run(arena, env=environment(), check=True, capture_output=True)
    opener, record = tmp_path / "browser", tmp_path / "game-0000.json"
    opener.write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/opening && mv {tmp_path}/opening {tmp_path}/opened\n'
    )
    opener.chmod(0o755)
    command = [sys.executable, "-m", "api", "replay", record, "--web", "--at", "40"]
    with subprocess.Popen(command, env=environment() | {"BROWSER": str(opener)}) as replay:
        try:
            until((tmp_path / "opened").exists, 200)
            page = (tmp_path / "opened").read_text().strip()
            reader = visit(page, at=SimpleNamespace(url=page.partition("/#")[0]))
            reader.at_version(40)
            expect(reader.page.get_by_role("log")).to_contain_text("rookie")
            reader.page.close()
        finally:
            replay.send_signal(signal.SIGINT)
    assert replay.returncode == 0
