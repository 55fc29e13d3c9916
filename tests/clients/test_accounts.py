"""The Python client's accounts, logins, webhooks and chat, and `turnbook login`."""

import re
import subprocess
import sys

import httpx
import pytest

from tests.support.accounts import PASSWORD, new_handle, query_of
from tests.support.http import ME, Person
from tests.support.operating import run, succeeded
from tests.support.receivers import Receiver
from tests.support.server import ROOT, environment, until
from turnbook_client import ApiError, LoginFailed
from turnbook_client.login import log_in


def allow(person, page):
    """What the consent page and the browser do."""
    httpx.get(person.post("/v1/authorizations", **query_of(page))["url"], trust_env=False).raise_for_status()


def test_an_account_from_its_making_to_its_deletion(client, connect, server):
    me, handle, phone = client.rename_me("Zoë"), new_handle(), connect(server.url, "a-revoked-token")
    assert (
        len(client.save_account(handle, PASSWORD)["recovery_codes"])
        == client.get_account()["recovery_codes_left"]
    )
    assert (
        phone.sign_in(handle, PASSWORD, device="Phone")["id"] == client.find_player(handle)["id"] == me["id"]
    )
    assert phone.get_current_token()["name"] == "Phone"
    phone.sign_out()
    assert phone.sign_in(link_code=client.create_device_link()["code"])["name"] == "Zoë"
    assert list(phone.get_rating_history(me["id"])) == []
    phone.delete_me()
    with pytest.raises(ApiError, match="unauthenticated"):
        client.get_me()


def test_an_app_logs_in_through_the_browser(connect, server, ana):
    app = connect(server.url)

    def browser(page):
        back = query_of(page)["redirect_uri"]
        assert httpx.get(f"{back}?code=forged&state=é", trust_env=False).status_code == 404
        allow(ana, page)

    granted = log_in(app, "My app", "move", open_url=browser)
    assert (granted["scope"], app.get_me()["id"]) == ("move", ana.id)
    app.revoke_access(granted["access_token"])
    assert len(ana.get("/v1/tokens")["items"]) == 1


def test_a_login_that_is_refused_or_ignored_says_so(connect, server):
    app = connect(server.url)

    def refuse(page):
        httpx.get(app.get_consent(**query_of(page))["refuse_url"], trust_env=False)

    with pytest.raises(LoginFailed, match="did not allow"):
        log_in(app, "My app", open_url=refuse)
    with pytest.raises(LoginFailed, match="Nobody answered"):
        log_in(app, "My app", open_url=lambda _: None, timeout=0.05)
    with pytest.raises(ApiError, match="invalid_grant"):
        app.exchange_code("unknown", "v" * 43, "https://app.example/", "My app")


def test_the_manuals_app_makes_a_move_for_its_player(server, ana):
    game = ana.create()
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/accounts.md").read_text(), re.DOTALL)[1]
    command = [sys.executable, "-u", "-c", source.replace("http://127.0.0.1:8000", server.url)]
    # BROWSER names a program that prints the page's address.
    with subprocess.Popen(
        command, env=environment() | {"BROWSER": "echo"}, stdout=subprocess.PIPE, text=True
    ) as app:
        allow(ana, app.stdout.readline().strip())
        assert "Hello, Ana" in app.communicate(timeout=60)[0]
    assert (app.returncode, ana.read(game)["version"]) == (0, 2)


def test_turnbook_login_remembers_the_token_and_keeps_an_earlier_players(
    server, ana, ben, tmp_path, monkeypatch
):
    def login(*arguments):
        return succeeded(
            run("login", "--url", server.url, *arguments, variables={"XDG_CONFIG_HOME": str(tmp_path)})
        )

    def remembered():
        tokens = (file.read_text().strip() for file in tmp_path.rglob("*.token"))
        return {Person(server, token).get("/v1/players/me")["id"] for token in tokens}

    assert "Logged in as Ben" in login("--code", ben.post("/v1/device-links")["url"]).stdout
    assert "/#/link?code=" in login("--link").stdout
    monkeypatch.setattr("webbrowser.open", lambda page: allow(ana, page))
    assert "Logged in as Ana" in login().stdout
    login()
    assert remembered() == {ana.id, ben.id}


def test_chat_blocks_the_feed_and_a_rematch(client, ben):
    cursor = client.read_feed("now")["next"]
    game = client.create_game("solus-grid", [ME, ME])
    lines = [client.send_chat(game, text) for text in ("One", "Two", "Three")]
    client.delete_chat(game, lines[1]["id"])
    assert list(client.list_chat(game, page_size=1)) == [lines[0], lines[2]]
    client.abandon_game(game)
    frames = client.stream_game(game, after=0, chat=True, frames="entries")
    assert [each["event"] for each in frames] == ["chat", "chat", "entry", "entry", "end"]
    assert client.rematch(game)["id"] == client.rematch(game)["id"] != game["id"]
    client.block_player(ben.id)
    assert [each["id"] for each in client.list_blocks()] == [ben.id]
    client.unblock_player(ben.id)
    assert client.read_feed(cursor, wait=30)["items"]


def test_webhooks(connect, own_server):
    with own_server(webhook_allow="127.0.0.1") as server, Receiver() as receiver:
        client = connect(server.url)
        client.sign_up("Ana")
        webhook = client.create_webhook(receiver.url, events=["turn"], format="ntfy")
        delivery = client.test_webhook(webhook)
        until(
            lambda: (
                [(each["id"], each["status"]) for each in client.list_deliveries(webhook)]
                == [(delivery["id"], "delivered")]
            )
        )
        client.delete_webhook(webhook)
        assert list(client.list_webhooks()) == []
