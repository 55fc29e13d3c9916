"""A player on several devices, their profile, and an app's consent page."""

import re
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.accounts import ASKED, PASSWORD, account_for, new_handle
from tests.support.http import Person, path, table_of
from tests.web import grid
from tests.web.visitor import SMALL_PHONE, person_at
from turnbook_client import Client, LoginFailed
from turnbook_client.login import log_in


def fill(visitor, **fields):
    for label, text in fields.items():
        visitor.page.get_by_label(label.replace("_", " "), exact=True).fill(text)


def check(visitor):
    visitor.check_access()
    visitor.check_width()


@pytest.mark.long
def test_a_guest_goes_on_from_a_phone_makes_an_account_and_signs_in_after_clearing_the_browser(visit, axe):
    desktop = visit("#/new/solus-grid")
    fill(desktop, Company_name="Zoë")
    desktop.click("Start game")
    game = {"id": desktop.game_id}
    desktop.go("#/account").click("Add a device")
    expect(desktop.page.get_by_role("img", name="The link as a QR code")).to_be_visible()
    link = desktop.page.get_by_role("textbox", name="Link for your other device").input_value()
    check(desktop)

    phone = visit(link, size=SMALL_PHONE)
    expect(phone.button("Sign in here")).to_be_visible()
    assert "code" not in phone.page.url
    check(phone)
    phone.click("Sign in here")
    phone.page.get_by_role("region", name="Your games").get_by_role("link").click()
    prompt, before = phone.next_prompt(), person_at(phone).read(game)["version"]
    phone.click("Hint")
    phone.click("Do that")
    phone.next_prompt(prompt)
    assert person_at(desktop).read(game)["version"] > before

    phone.go("#/account")
    fill(phone, Handle=(handle := new_handle()), Password=PASSWORD)
    check(phone)
    phone.click("Make an account")
    expect(phone.page.locator(".codes li")).to_have_count(8)
    # The codes are shown only once, so a stray press beside them does not close them.
    phone.page.mouse.click(1, 1)
    phone.click("I have kept them")
    expect(phone.page.get_by_role("region", name="Devices").get_by_role("listitem")).to_have_count(2)
    assert PASSWORD not in phone.page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    desktop.expect_error("status of 401")
    desktop.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    desktop.go("#/").page.reload()
    desktop.page.get_by_role("link", name="Sign in").click()
    fill(desktop, Handle=handle.upper())
    desktop.page.locator("input[type=password]").fill("not the right password")
    desktop.click("Sign in")
    expect(desktop.page.get_by_text("That handle and password do not match.")).to_be_visible()
    check(desktop)
    desktop.page.locator("input[type=password]").fill(PASSWORD)
    desktop.click("Sign in")
    expect(desktop.page.get_by_role("region", name="Your games").get_by_role("link")).to_have_attribute(
        "href", grid.route(game)
    )


@pytest.mark.long
def test_a_recovery_code_leads_to_a_new_password_and_a_guest_in_the_browser_is_kept(visit, ana, ben):
    account = account_for(ana)
    browser = visit("#/sign-in", person=ben)
    browser.page.get_by_label("Recovery code").check()
    fill(browser, Handle=account["handle"], Code=account["recovery_codes"][0])
    browser.click("Sign in")
    fill(browser, New_password="a new and longer password")
    browser.page.get_by_label("Sign out my other devices").check()
    browser.click("Save")
    browser.click("I have kept them")
    assert ana.http.get("/v1/players/me").status_code == 401
    browser.expect_error("status of 401")
    browser.click("Sign out")
    expect(browser.page.get_by_role("heading", name="Pull up a chair")).to_be_visible()
    assert person_at(browser).id == ben.id


@pytest.mark.long
def test_renaming_revoking_and_deleting(visit, ana):
    bot = ana.post("/v1/tokens", scope="play", name="<b>Bot</b>")
    browser = visit("#/account", person=ana)
    fill(browser, Your_name="Anabel")
    browser.click("Rename")
    expect(browser.page.get_by_role("navigation").get_by_role("link", name="Anabel")).to_be_visible()
    browser.click("Revoke: <b>Bot</b>")
    browser.click("Revoke")
    expect(browser.page.get_by_text("<b>Bot</b>")).to_have_count(0)
    assert Person(ana.server, bot["token"]).http.get("/v1/players/me").status_code == 401
    browser.expect_error("status of 401")
    browser.click("Delete my player")
    expect(browser.page.get_by_role("dialog")).to_contain_text("record")
    browser.click("Delete for good")
    expect(browser.page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
    assert ana.token not in browser.page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.long
def test_a_profile_shows_ratings_and_games_and_invites_by_handle(visit, ana, ben, axe):
    handle = account_for(ben)["handle"]
    game, yet_to_move = table_of(ana, ben, rated=True, turn_seconds=600), {0, 1}
    while yet_to_move:
        yet_to_move.discard(seat := game["waiting_on"][0])
        game = (ana, ben)[seat].move(game)
    ana.post(path(game, "resign"))
    rating = ben.get("/v1/players/me")["ratings"][0]["rating"]

    browser = visit(f"#/players/@{handle}", person=ana, size=SMALL_PHONE)
    expect(browser.page.get_by_role("region", name="Solus Grid")).to_contain_text(f"{rating} · rank")
    expect(browser.page.get_by_role("img", name="Rating by rated games")).to_be_visible()
    expect(browser.page.get_by_role("region", name="Games").get_by_role("link")).to_have_count(1)
    check(browser)
    browser.click("Invite to a game")
    browser.page.get_by_role("link", name="Solus Grid", exact=True).click()
    browser.click("Start game")
    assert ben.read({"id": browser.game_id})["seats"][1]["kept_for"] == ben.id


@pytest.mark.long
@pytest.mark.parametrize("answer", ["Allow", "Refuse"])
def test_an_app_is_let_in_only_by_a_click_after_signing_in(visit, server, ana, axe, answer):
    handle, pages = account_for(ana)["handle"], SimpleQueue()
    with Client(server.url) as app, ThreadPoolExecutor(1) as thread:
        granted = thread.submit(log_in, app, "<i>Official</i>", "move", open_url=pages.put, timeout=90)
        browser = visit(pages.get(timeout=30), size=SMALL_PHONE)
        browser.expect_error(r"A request left for http://127\.0\.0\.1|status of 404")
        expect(browser.page.locator(".destination")).to_have_text(re.compile(r"^http://127\.0\.0\.1:\d+$"))
        expect(browser.page.get_by_text("It calls itself “<i>Official</i>”")).to_be_visible()
        check(browser)
        browser.page.get_by_role("main").get_by_role("link", name="Sign in").click()
        fill(browser, Handle=handle)
        browser.page.locator("input[type=password]").fill(PASSWORD)
        browser.click("Sign in")
        expect(browser.page.get_by_text("You are Ana.")).to_be_visible()
        assert not granted.done()
        browser.click(answer)
        if answer == "Allow":
            assert (granted.result(30)["scope"], app.get_me()["id"]) == ("move", ana.id)
        else:
            assert isinstance(granted.exception(30), LoginFailed)


def test_an_address_that_is_not_allowed_gets_no_button(visit, ana):
    asked = ASKED | {"redirect_uri": "javascript:alert(1)"}
    browser = visit("#/", person=ana)
    browser.expect_error("status of 400")
    browser.go(f"oauth/authorize?{urlencode(asked)}")
    expect(browser.page.get_by_text("That app's address cannot be used")).to_be_visible()
    expect(browser.button("Allow")).to_have_count(0)


@pytest.mark.long
def test_a_page_never_acts_for_a_player_whom_another_tab_signed_in(visit, ana, ben):
    browser = visit("#/account", person=ana)
    browser.click("Delete my player")
    # A tab hears of another tab's changes, but not of its own, nor while it is frozen.
    other = {"id": ben.id, "name": "Ben", "token": ben.token}
    browser.page.evaluate("other => localStorage['turnbook.player'] = JSON.stringify(other)", other)
    browser.click("Delete for good")
    expect(browser.page.get_by_role("heading", level=1)).to_contain_text("Ben")
    assert [each.get("/v1/players/me")["name"] for each in (ana, ben)] == ["Ana", "Ben"]

    tab = browser.context.new_page()
    tab.goto(ana.post("/v1/device-links")["url"])
    tab.get_by_role("button", name="Sign in here").click()
    expect(browser.page.get_by_role("heading", level=1)).to_contain_text("Ana")


@pytest.mark.long
def test_signing_out_ends_every_token_of_that_player_in_the_browser(visit, ana):
    account_for(ana)
    browser = visit(ana.post("/v1/device-links")["url"], person=ana)
    browser.expect_error("status of 401")
    browser.click("Sign in here")
    browser.page.wait_for_url("**/#/")
    browser.go("#/account").click("Sign out")
    expect(browser.page.get_by_role("link", name="Sign in")).to_be_visible()
    assert ana.http.get("/v1/players/me").status_code == 401
