"""Accounts, signing in and device links."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
import segno

from tests.support.accounts import (
    PASSWORD,
    account_for,
    code_from,
    exchange,
    new_handle,
    save_account,
    signed_in,
)
from tests.support.http import Person, at_once, ok, path, refusal, table_of
from tests.support.operating import everything_in, query, refused, run, succeeded
from tests.support.server import PATIENT, Server, until

OTHER = "another long passphrase"


@pytest.fixture(scope="module")
def proxied(stores):
    """A server that believes X-Forwarded-For, keeps a full log, and has small limits."""
    settings = {"trusted_proxies": "127.0.0.1", "log_level": "debug", "signin_limit": 14, "max_tokens": 4}
    with Server(
        database_url=stores.new_database(),
        redis_url=stores.redis_url,
        public_url="https://games.example/",
        **settings,
        **PATIENT,
    ) as server:
        yield server


def try_from(server, address, **body):
    return Person(server).http.post("/v1/sessions", json=body, headers={"X-Forwarded-For": address})


def test_a_guest_becomes_an_account_and_keeps_their_games(ana, anyone, twin):
    game = ana.create(visibility="private")
    assert ana.get("/v1/players/me")["handle"] is None
    handle = account_for(ana)["handle"]
    again = signed_in(twin, handle=f" {handle.upper()} ", password=PASSWORD, device="Phone")
    assert (again.id, again.move(game)["version"]) == (ana.id, 2)
    assert anyone.get("/v1/players", handle=handle.lower()) == ana.get("/v1/players/me")
    tokens = again.get("/v1/tokens")["items"]
    assert [(each["name"], each["current"]) for each in tokens] == [(None, False), ("Phone", True)]


def test_a_handle_is_one_players_whatever_its_case(ana, ben):
    handle = new_handle()
    answers = at_once(lambda: save_account(ana, handle), lambda: save_account(ben, handle.lower()))
    assert sorted(each.status_code for each in answers) == [200, 409]
    assert refusal(max(answers, key=lambda each: each.status_code)) == (409, "handle_taken")


@pytest.mark.parametrize(
    ("field", "value"),
    [("handle", "a"), ("handle", "Аna"), ("handle", "a b"), ("password", "fourteen chars")],
)
def test_a_bad_handle_or_password_is_named_and_not_quoted(ana, field, value):
    answer = save_account(ana, **{field: value})
    assert (answer.status_code, answer.json()["errors"][0]["pointer"]) == (400, f"/{field}")
    assert "fourteen" not in answer.text


def test_a_wrong_handle_and_a_wrong_password_get_the_same_answer(ana, anyone):
    handle = account_for(ana)["handle"]
    answers = [anyone.send("/v1/sessions", handle=each, password=OTHER) for each in (handle, new_handle())]
    assert refusal(answers[0]) == (401, "unauthenticated")
    assert answers[0].json() == answers[1].json()


@pytest.mark.parametrize("body", [{}, {"handle": "a"}, {"password": "a"}, {"link_code": "a", "handle": "a"}])
def test_a_sign_in_needs_exactly_one_way(anyone, body):
    assert refusal(anyone.send("/v1/sessions", **body)) == (400, "invalid_request")


def test_a_password_works_however_a_keyboard_spells_it(ana, server):
    handle = account_for(ana, password="caf\u00e9 au lait, twice")["handle"]
    assert signed_in(server, handle=handle, password="cafe\u0301 au lait, twice").id == ana.id


def test_a_change_needs_the_password_and_can_end_the_other_sessions(ana, anyone, server):
    first = account_for(ana)
    handle, link = first["handle"], ana.post("/v1/device-links")
    phone = signed_in(server, handle=handle, password=PASSWORD)
    for wrong in ({}, {"current_password": OTHER}):
        assert refusal(save_account(ana, handle, OTHER, **wrong)) == (403, "wrong_password")
    # A retry of the request that made the account.
    ok(save_account(ana, handle))
    assert phone.get("/v1/players/me")

    ok(save_account(ana, handle, OTHER, current_password=PASSWORD, sign_out_others=True))
    assert refusal(phone.http.get("/v1/players/me")) == (401, "unauthenticated")
    for old in ({"password": PASSWORD}, {"recovery_code": first["recovery_codes"][0]}):
        assert anyone.send("/v1/sessions", handle=handle, **old).status_code == 401
    assert anyone.send("/v1/sessions", link_code=link["code"]).status_code == 401
    assert signed_in(server, handle=handle, password=OTHER).id == ana.get("/v1/players/me")["id"]


def test_a_recovery_code_works_once_and_replaces_the_password_once(ana, anyone, server):
    account = account_for(ana)
    handle, typed = (
        account["handle"],
        account["recovery_codes"][0].lower().replace("-", " ").replace("0", "o"),
    )
    answers = at_once(*[lambda: Person(server).send("/v1/sessions", handle=handle, recovery_code=typed)] * 4)
    assert Counter(each.status_code for each in answers) == {201: 1, 401: 3}
    back = Person(server, next(each.json()["token"] for each in answers if each.is_success))
    status = back.get("/v1/players/me/account")
    assert status == {"handle": handle, "recovery_codes_left": 7, "needs_current_password": False}
    ok(save_account(back, handle, OTHER))
    assert refusal(save_account(back, handle, PASSWORD)) == (403, "wrong_password")


def test_a_device_link_works_once_for_a_guest(ana, anyone, server):
    link = ana.post("/v1/device-links")
    assert link["url"] == f"{server.url}/#/link?code={link['code']}"
    assert [[int(cell) for cell in row] for row in link["qr"]] == list(
        map(list, segno.make_qr(link["url"]).matrix)
    )
    answers = at_once(*[lambda: Person(server).send("/v1/sessions", link_code=link["code"])] * 4)
    assert Counter(each.status_code for each in answers) == {201: 1, 401: 3}
    assert [each.json()["id"] for each in answers if each.is_success] == [ana.id]


def test_a_link_dies_with_time_and_with_the_token_that_made_it(ana, anyone, server):
    maker = ana.with_token("owner")
    codes = [each.post("/v1/device-links")["code"] for each in (ana, maker)]
    ok(maker.http.delete("/v1/tokens/current"))
    assert anyone.send("/v1/sessions", link_code=codes[1]).status_code == 401
    query(
        server.settings["database_url"],
        "UPDATE one_time_codes SET expires_at = now() - interval '1 ms' WHERE player = %s",
        ana.id,
    )
    assert anyone.send("/v1/sessions", link_code=codes[0]).status_code == 401


def test_the_operator_can_let_a_player_back_in(ana, server):
    handle, url = account_for(ana)["handle"], server.settings["database_url"]
    assert "No player" in refused(run("recover", "nobody-at-all", database_url=url))
    for wanted in (ana.id, handle):
        said = succeeded(run("recover", wanted, database_url=url, public_url=server.url)).stdout
        back = signed_in(server, link_code=re.search(rf"{server.url}/#/link\?code=(\S+)", said)[1])
    ok(save_account(back, handle, OTHER))
    assert signed_in(server, handle=handle, password=OTHER).id == ana.id


def test_strangers_can_neither_guess_on_nor_lock_the_owner_out(proxied):
    account = account_for(Person.sign_up(proxied))
    right, wrong = ({"handle": account["handle"], "password": each} for each in (PASSWORD, OTHER))
    assert try_from(proxied, "10.0.0.1", **right).status_code == 201

    assert [try_from(proxied, "10.0.1.0", **wrong).status_code for _ in range(12)] == [401] * 10 + [429] * 2
    assert refusal(try_from(proxied, "10.0.1.0", **right)) == (429, "rate_limited")
    assert try_from(proxied, "10.0.0.2", **right).status_code == 201

    crowd = [try_from(proxied, f"10.0.2.{each}", **wrong).status_code for each in range(40)]
    assert crowd == [401] * 38 + [429] * 2
    assert try_from(proxied, "10.0.0.1", **right).status_code == 201
    code = account["recovery_codes"][0]
    assert try_from(proxied, "10.0.0.3", handle=account["handle"], recovery_code=code).status_code == 201


def test_one_address_cannot_try_many_accounts(proxied):
    answers = [try_from(proxied, "10.0.3.0", handle=new_handle(), recovery_code="x") for _ in range(15)]
    assert [each.status_code for each in answers] == [401] * 14 + [429]
    assert int(answers[-1].headers["retry-after"]) > 60


def test_at_the_limit_of_tokens_a_sign_in_replaces_an_idle_device_and_no_bot(proxied):
    ana = Person.sign_up(proxied)
    handle = account_for(ana)["handle"]
    for scope in ("play", "owner", "read"):
        ana.post("/v1/tokens", scope=scope, name=scope)
    query(proxied.settings["database_url"], "UPDATE tokens SET last_used_at = now() WHERE name IS NULL")
    assert try_from(proxied, "10.0.4.0", handle=handle, password=PASSWORD, device="new").status_code == 201
    assert [each["name"] for each in ana.get("/v1/tokens")["items"]] == [None, "play", "read", "new"]


def test_no_secret_reaches_the_log_or_the_database(proxied):
    ana = Person.sign_up(proxied)
    account, link, code = account_for(ana), ana.post("/v1/device-links"), code_from(ana)
    assert link["url"].startswith("https://games.example/#/link?")
    secrets = [ana.token, PASSWORD, link["code"], code, *account["recovery_codes"]]
    secrets.append(try_from(proxied, "10.0.5.0", link_code=link["code"]).json()["token"])
    secrets.append(exchange(proxied, code).json()["access_token"])
    assert try_from(proxied, "10.0.5.0", handle=PASSWORD, password=account["handle"]).status_code == 401
    kept = proxied.log + str(everything_in(proxied.settings["database_url"]))
    assert "exchange_code" in kept
    assert "$argon2id$" in kept
    assert [each for each in secrets if each in kept or each.replace("-", "") in kept] == []


def test_a_token_shows_its_last_use_and_stops_when_it_expires(ana, server, twin):
    later = f"{datetime.now(UTC) + timedelta(hours=1):%Y-%m-%dT%H:%M:%S}.000Z"
    made = ana.post("/v1/tokens", scope="read", expires_at=later)
    assert (made["expires_at"], made["last_used_at"]) == (later, None)
    reader = Person(twin, made["token"])
    with reader.stream(ana.create()) as frames:
        assert next(frames)[0] == "game"
        until(lambda: ana.get("/v1/tokens")["items"][1]["last_used_at"])
        query(
            server.settings["database_url"], "UPDATE tokens SET expires_at = now() WHERE id = %s", made["id"]
        )
        assert list(frames) == []
    assert "expired" in reader.http.get("/v1/players/me").json()["detail"]
    assert len(ana.get("/v1/tokens")["items"]) == 1
    assert ana.get("/v1/tokens", revoked=True)["items"][1]["revoked_at"]
    assert ana.send("/v1/tokens", scope="read", expires_at="2020-01-01T00:00:00Z").status_code == 400


@pytest.mark.parametrize("scope", ["read", "move", "play"])
def test_any_token_may_revoke_itself(ana, scope):
    holder = ana.with_token(scope, ana.create()["id"])
    ok(holder.http.delete(f"/v1/tokens/{holder.get('/v1/tokens/current')['id']}"))
    assert refusal(holder.http.get("/v1/players/me")) == (401, "unauthenticated")


def test_a_new_name_is_for_new_seats(ana):
    before = ana.create()
    assert ok(ana.http.put("/v1/players/me", json={"name": "Zoë"}))["name"] == "Zoë"
    assert [ana.read(game)["seats"][0]["name"] for game in (before, ana.create())] == ["Ana", "Zoë"]


def test_the_rating_history_ends_in_the_rating_and_keeps_unlisted_games_secret(ana, ben, anyone):
    games = []
    for visibility, loser in (("public", ben), ("unlisted", ben), ("public", ana)):
        game, yet_to_move = table_of(ana, ben, rated=True, turn_seconds=600, visibility=visibility), {0, 1}
        while yet_to_move:
            yet_to_move.discard(seat := game["waiting_on"][0])
            game = (ana, ben)[seat].move(game)
        games.append(loser.post(path(game, "resign"))["game"]["id"])

    where = f"/v1/players/{ana.id}/rating-history"
    changes = ana.get(where)["items"][::-1]
    assert [(each["game"], each["place"]) for each in changes] == list(zip(games, (1, 1, 2), strict=True))
    assert [each["before"] for each in changes] == [1000, *(each["rating"] for each in changes[:2])]
    assert changes[-1]["rating"] == ana.get("/v1/players/me")["ratings"][0]["rating"]
    first = anyone.get(where, limit=2)
    rest = anyone.get(where, cursor=first["next"])
    assert [each["game"] for each in first["items"] + rest["items"]] == [games[2], None, games[0]]
    assert anyone.get(where, ruleset="power-grid") == {"items": [], "next": None}


@pytest.mark.long
def test_strangers_cannot_lock_out_the_address_that_made_the_account(proxied):
    handle = account_for(Person.sign_up(proxied))["handle"]
    tries = [try_from(proxied, f"10.9.0.{each // 2}", handle=handle, password="wrong") for each in range(51)]
    assert [each.status_code for each in tries[-2:]] == [401, 429]
    assert Person(proxied).send("/v1/sessions", handle=handle, password=PASSWORD).status_code == 201


def test_a_ban_uses_up_no_recovery_code(server, ana, anyone):
    account = account_for(ana)
    proof = {"handle": account["handle"], "recovery_code": account["recovery_codes"][0]}
    for banned, status in ((True, 403), (False, 201)):
        query(server.settings["database_url"], f"UPDATE players SET banned = {banned} WHERE id = '{ana.id}'")
        assert anyone.send("/v1/sessions", **proof).status_code == status


def test_a_link_ends_no_later_than_the_token_that_made_it(server, ana):
    soon = f"{datetime.now(UTC) + timedelta(minutes=2):%Y-%m-%dT%H:%M:%S}.000Z"
    token = ana.post("/v1/tokens", scope="owner", expires_at=soon)
    assert Person(server, token["token"]).post("/v1/device-links")["expires_at"] == token["expires_at"]
