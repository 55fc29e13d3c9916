"""Several people: invites, undo, a shared screen, clocks, and leaving."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.http import BOT, ME, OPEN, Person, path
from tests.web import grid


@pytest.mark.long
def test_an_invite_link_seats_a_stranger_in_a_private_game(visit, axe):
    host = visit("#/new/power-grid")
    host.page.get_by_label("Recharged").check()
    host.page.get_by_label("Opponent 1", exact=True).select_option(label="A friend, by invite link")
    host.page.get_by_text("Clock, undo and spectators").click()
    host.page.get_by_label("Who can watch").select_option(label="Only with a secret link")
    host.click("Start game")
    guest = visit(host.page.get_by_label("Invite link", exact=True).input_value())
    guest.page.get_by_label("Your name").fill("Ben")
    guest.check_access()
    guest.click("Join game")
    for each in (host, guest):
        expect(each.page.locator('[data-seat="1"] h2')).to_contain_text("Ben")
        expect(each.page.locator(".grid-status")).to_contain_text("Step 1")
        expect(each.page.locator(".city")).to_have_count(21)
    expect(guest.page.locator('[data-seat="1"] h2')).to_contain_text("you")
    assert "invite" not in guest.page.url

    stranger = visit(f"#/games/{host.game_id}")
    stranger.expect_error("404")
    expect(stranger.page.get_by_role("heading")).to_have_text("That did not open")


@pytest.mark.long
def test_an_undo_is_done_at_once_or_put_to_the_other_player(visit, ana, ben, axe):
    game = ana.create(ME, OPEN, ruleset="power-grid", seed="web")
    game = ben.post(path(game, "join"))["game"]
    first, second = (ana, ben) if game["waiting_on"] == [0] else (ben, ana)
    asker, other = visit(grid.route(game), person=first), visit(grid.route(game), person=second)
    asker.expect_error("409")

    def open_auction():
        asker.at_version(first.read(game)["version"])
        grid.decide(asker)
        other.next_prompt()

    open_auction()
    asker.click("Undo")
    asker.next_prompt()
    expect(other.page.locator(".log del")).to_contain_text(["opens the bidding"])

    open_auction()
    other.click(re.compile(r"^Bid \$"))
    asker.next_prompt()
    bid = first.read(game)["state"]["auction"]["bid"]
    for answer in ("Refuse", "Allow"):
        if answer == "Allow":
            # A refused undo cannot be asked for again before the next move.
            for bidder, following in ((asker, other), (other, asker)):
                bidder.click(re.compile(r"^Bid \$"))
                following.next_prompt()
        asker.click("Undo")
        asker.click("Ask them")
        expect(other.page.get_by_role("alert")).to_contain_text("asks to undo")
        other.check_access()
        other.click(answer)
        for each in (other, asker):
            expect(each.page.get_by_role("alert")).to_have_count(0)
        assert first.read(game)["state"]["auction"]["bid"] == bid


def test_a_shared_screen_hides_a_sealed_bid_from_the_next_player(visit, ana):
    seats = [ME | {"name": name} for name in ("Ana", "Ben", "Cho")]
    game = ana.create(*seats, ruleset="power-grid", options={"fast_bid": True}, seed="web")
    player = visit(grid.route(game), person=ana)
    prompt = player.next_prompt()
    grid.decide(player)
    for turn, amount in enumerate((37, 29, 23)):
        if turn:
            expect(player.page.locator(".hand-over")).to_be_visible()
            player.click(re.compile("^I am"))
        prompt = player.next_prompt(prompt)
        assert not re.search(r"\$(37|29)", player.page.locator("main").inner_text())
        player.page.get_by_role("spinbutton", name="Your bid").fill(str(amount))
        player.click(f"Bid ${amount} in secret")
    player.next_prompt(prompt)
    opener = game["seats"][game["you"]["seat"]]["name"]
    expect(player.page.get_by_role("log")).to_contain_text(re.compile(rf"{opener} buys plant \d+ for \$29"))


def test_clock_speed_resigning_and_abandoning(visit, ana):
    game = ana.my_turn(ana.create(ME, BOT, BOT, turn_seconds=600))
    player = visit(grid.route(game), person=ana)
    expect(player.page.get_by_role("timer")).to_have_text(re.compile(r"[89]:\d\d left"))
    player.page.get_by_label("Speed").select_option(label="Slow")
    ana.await_game(game, lambda now: now["live"]["pace_ms"] == 2000)
    player.menu("Resign")
    player.page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(player.page.locator('[data-seat="0"] h2')).to_contain_text("resigned")
    player.menu("Abandon")
    player.page.get_by_role("dialog").get_by_role("button", name="Abandon").click()
    expect(player.page.locator(".decision")).to_contain_text("This game was abandoned.")
    assert ana.read(game)["status"] == "abandoned"


def test_names_stay_text_in_any_script(visit, server):
    names = ["<img src=x onerror=alert(1)>", "شركة الكهرباء (1)", "電力" * 30]
    host = Person.sign_up(server, names[0])
    game = grid.position(host, "build", seats=[ME | {"name": name} for name in names])
    player = visit(person=host)
    player.page.get_by_role("region", name="Your games").get_by_role("link", name=names[0]).click()
    player.next_prompt()
    assert sorted(player.page.locator(".grid-company bdi").all_text_contents()) == sorted(names)
    expect(player.page.get_by_role("log")).to_contain_text(f"{names[0]} buys plant")
    expect(player.page.get_by_role("log").locator("bdi").first).to_have_text(names[1])
    assert player.page.locator("img").count() == 0
    assert player.page.locator(".panel.left").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    assert player.game_id == game["id"]


@pytest.mark.long
def test_a_key_is_asked_for_a_restart_is_ridden_out_and_the_lobby_lists_each_game(visit, own_server):
    with own_server(signup_key="sesame") as server:
        forgotten = {"player": {"id": "gone", "name": "", "token": "tb_unknown"}}
        player = visit("#/new/solus-grid", at=server, stored=forgotten)
        player.expect_error("status of 40[13]|net::ERR_")
        player.click("Start game")
        for key, said in (("barley", "Ask whoever runs it"), ("sesame", "not accepted")):
            expect(player.page.get_by_role("dialog")).to_contain_text(said)
            player.page.get_by_label("Sign-up key").fill(key)
            player.click("Continue")
        prompt, game = player.next_prompt(), {"id": player.game_id}

        watcher = visit(at=server)
        watcher.expect_error("net::ERR_")
        watcher.page.get_by_role("region", name="Live").get_by_role("link").click()
        watcher.at_version(Person(server).read(game)["version"])
        server.stop()
        expect(watcher.page.get_by_text("Reconnecting…")).to_be_visible()
        server.start()
        grid.decide(player)
        player.next_prompt(prompt)
        watcher.at_version(Person(server).read(game)["version"])
        expect(watcher.page.get_by_text("Reconnecting…")).to_have_count(0)
        assert watcher.page.get_by_role("log").inner_text() == player.page.get_by_role("log").inner_text()

        host = Person(server, Person(server).post("/v1/players", name="Cho", signup_key="sesame")["token"])
        host.create(ME, OPEN)
        watcher.go("#/").page.get_by_role("region", name="Open").get_by_role("link", name="Cho").click()
        expect(watcher.button("Join game")).to_be_visible()
        for each in (player, watcher):
            each.page.close()
