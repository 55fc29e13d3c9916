"""The saved player, the first page, and privacy."""

import json
import re

from playwright.sync_api import expect

from tests.support.http import BOT, ME, OPEN, OPEN_3, arranged, path, table_of
from tests.web import grid
from tests.web.visitor import SMALL_PHONE, person_at


def test_a_401_destroys_no_player(visit, ana):
    ana.create(title="Mine")
    player = visit(person=ana)
    page, mine = player.page, player.page.get_by_role("region", name="Your games")
    player.expect_error("status of 401")
    expect(mine).to_contain_text("Mine")

    def forget(token):
        """As a server on other data would, answers 401 to this token."""

        def answer(route):
            headers = route.request.headers
            unknown = headers.get("authorization") == f"Bearer {token}"
            route.continue_(headers=headers | {"authorization": "Bearer tb_unknown"} if unknown else None)

        page.unroute("**/v1/**")
        page.route("**/v1/**", answer)
        page.reload()

    forget(ana.token)
    expect(page.get_by_role("alert")).to_contain_text("This server does not know your player")
    assert person_at(player).token == ana.token
    page.get_by_label("Play Solus Grid").click()
    player.click("Start game")
    player.next_prompt()
    newcomer = person_at(player)
    assert newcomer.id != ana.id

    player.go("#/")
    forget(newcomer.token)
    expect(mine).to_contain_text("Mine")
    assert person_at(player).token == ana.token
    assert newcomer.token in page.evaluate("localStorage['turnbook.earlier-players']")


def test_games_that_wait_for_the_player_come_first(visit, ana, ben, axe):
    options = {"arranged": arranged(3)}

    def with_ben(title, first, second, **settings):
        game = first.create(ME, OPEN, BOT, options=options, title=title, pace_ms=60_000, **settings)
        return second.post(path(game, "join"))["game"]

    with_ben("No hurry", ana, ben)
    with_ben("Urgent", ana, ben, turn_seconds=600)
    asked = with_ben("Second thoughts", ben, ana)
    ben.command(asked, OPEN_3)
    ana.command(asked, {"type": "bid", "amount": 4})
    ben.post(path(asked, "undo"), ask=True)
    with_ben("W" * 60, ben, ana, turn_seconds=259200)
    ana.create(BOT, BOT, BOT, title="Only watched", pace_ms=60_000, visibility="unlisted")
    for _ in range(7):
        ana.post(path(ana.create(ME, OPEN), "abandon"))

    player = visit(person=ana, size=SMALL_PHONE)
    rows = player.page.get_by_role("region", name="Your games").get_by_role("link")
    expected = [
        r"^Urgent.*Your turn.*To play: Ana\d+:\d\d left",
        "^Second thoughts.*Undo asked",
        "^No hurry.*Your turn",
        "^Only watched.*Watch",
        r"^W{60}.*To play: Ben[23] days \d+ h left",
    ]
    expect(rows).to_have_text([re.compile(each) for each in expected])
    expect(rows.nth(1)).to_be_in_viewport(ratio=1)
    player.check_width()
    player.check_access()


def test_a_rematch_and_a_loaded_save_stay_private(visit, ana, ben, tmp_path):
    game = table_of(ana, ben, visibility="private", undo="off", turn_seconds=900, options={"map": "usa"})
    player = visit(grid.route(game), person=ana)
    player.at_version(game["version"])
    ben.post(path(game, "resign"))
    player.click("Claim the win")
    player.page.get_by_role("link", name="Play again").click()
    player.click("Start game")
    player.page.wait_for_url(re.compile("#/games/"))
    rematch = ana.read({"id": player.game_id})
    assert (rematch["visibility"], rematch["undo"], rematch["turn_seconds"]) == ("private", "off", 900)
    assert (rematch["options"]["map"], rematch["seats"][1]["open"]) == ("usa", True)
    expect(player.page.locator(".terms")).to_contain_text(
        re.compile("MapUSA.*Who can watchOnly with a secret linkUndoNever.*15 minutes")
    )

    (tmp_path / "save.json").write_text(json.dumps(ana.get(path(ana.create(visibility="private"), "record"))))
    with player.page.expect_file_chooser() as chooser:
        player.click("Load")
    chooser.value.set_files(tmp_path / "save.json")
    player.next_prompt()
    assert ana.read({"id": player.game_id})["visibility"] == "private"
    player.click("New game")
    expect(player.page.locator("summary small")).to_contain_text("only with a secret link")


def test_a_page_with_a_link_is_in_the_header_and_in_a_tables_menu(visit, ana):
    watcher = visit(grid.route(ana.create()), size=SMALL_PHONE)
    watcher.click("Menu")
    watcher.page.get_by_role("link", name="Sign in").click()
    expect(watcher.page.get_by_role("heading", level=1)).to_have_text("Sign in")
    links = watcher.page.get_by_role("navigation").get_by_role("link")
    expect(links).to_contain_text(["TV", "Sign in"])
    watcher.check_width()
