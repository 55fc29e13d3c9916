"""An app gets a token through a player's consent."""

import pytest
from authlib.integrations.requests_client import OAuth2Session
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata

from services.accounts.redirects import destination_of
from tests.support.accounts import ASKED, code_from, exchange, query_of
from tests.support.http import ME, Person, path, refusal
from tests.support.operating import query


def failure(response):
    assert (response.status_code, response.headers["content-type"]) == (400, "application/json")
    assert response.json()["error_description"].isascii()
    return response.json()["error"]


@pytest.mark.parametrize("secret", [None, "some libraries insist on one"])
def test_authlib_completes_the_flow_from_the_metadata_alone(ana, anyone, server, secret):
    metadata = anyone.get("/.well-known/oauth-authorization-server")
    AuthorizationServerMetadata(metadata).validate()
    back, verifier = "http://127.0.0.1:9/back", "x" * 64
    with OAuth2Session(
        "app", secret, scope="read move", redirect_uri=back, code_challenge_method="S256"
    ) as app:
        url, state = app.create_authorization_url(metadata["authorization_endpoint"], code_verifier=verifier)
        assert anyone.http.get(url).headers["content-type"].startswith("text/html")
        # What the consent page's button does.
        returned = ana.post("/v1/authorizations", **query_of(url))["url"]
        assert query_of(returned)["iss"] == metadata["issuer"] == server.url
        token = app.fetch_token(
            metadata["token_endpoint"], authorization_response=returned, state=state, code_verifier=verifier
        )
        assert token["scope"] == "move"
        assert app.get(f"{server.url}/v1/players/me").json()["id"] == ana.id
        assert app.revoke_token(metadata["revocation_endpoint"], token["access_token"]).status_code == 200
        assert app.get(f"{server.url}/v1/players/me").status_code == 401


def test_the_player_sees_the_app_and_can_revoke_it(ana, server):
    game = ana.create()
    answer = exchange(server, code_from(ana, scope="move"), unknown="ignored")
    assert (answer.headers["cache-control"], answer.headers["pragma"]) == ("no-store", "no-cache")
    app = Person(server, answer.json()["access_token"])
    assert app.move(game)["version"] == 2
    assert refusal(app.send(path(game, "resign"))) == (403, "forbidden")
    assert refusal(app.send("/v1/games", ruleset="solus-grid", seats=[ME, ME])) == (403, "forbidden")
    listed = ana.get("/v1/tokens")["items"][1]
    assert (listed["name"], listed["app"], listed["scope"]) == ("Example app", "https://app.example", "move")
    assert listed["expires_at"]
    ana.http.delete(f"/v1/tokens/{listed['id']}")
    assert app.http.get("/v1/players/me").status_code == 401


def test_a_second_use_of_a_code_revokes_its_token(ana, server, twin):
    code = code_from(ana)
    app = Person(server, exchange(server, code).json()["access_token"])
    assert failure(exchange(server, code, code_verifier="w" * 43)) == "invalid_grant"
    assert app.get("/v1/players/me")
    assert failure(exchange(twin, code)) == "invalid_grant"
    assert app.http.get("/v1/players/me").status_code == 401


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"code_verifier": "w" * 43}, "invalid_grant"),
        ({"code_verifier": ASKED["code_challenge"]}, "invalid_grant"),
        ({"code_verifier": "é"}, "invalid_grant"),
        ({"code_verifier": ""}, "invalid_request"),
        ({"redirect_uri": "https://app.example/back"}, "invalid_grant"),
        ({"client_id": "Another app"}, "invalid_grant"),
        ({"client_id": ["a", "b"]}, "invalid_request"),
        ({"client_id": "\0"}, "invalid_request"),
        ({"grant_type": "password"}, "unsupported_grant_type"),
    ],
)
def test_a_request_that_does_not_match_gives_nothing_and_spoils_nothing(ana, server, wrong, error):
    code = code_from(ana)
    assert failure(exchange(server, code, **wrong)) == error
    assert len(ana.get("/v1/tokens")["items"]) == 1
    assert exchange(server, code).json()["scope"] == "read"


def test_an_expired_code_gives_nothing(ana, server):
    code = code_from(ana)
    query(
        server.settings["database_url"],
        "UPDATE one_time_codes SET expires_at = now() - interval '1 ms' WHERE player = %s",
        ana.id,
    )
    assert failure(exchange(server, code)) == "invalid_grant"


def test_a_code_and_a_device_link_cannot_stand_in_for_each_other(ana, anyone, server):
    link = ana.post("/v1/device-links")["code"]
    for typed in (link, link.replace("-", "")):
        assert failure(exchange(server, typed)) == "invalid_grant"
    assert anyone.send("/v1/sessions", link_code=code_from(ana)).status_code == 401


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"scope": "play owner"}, "invalid_scope"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"code_challenge": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
    ],
)
def test_a_bad_request_can_only_be_refused(ana, wrong, error):
    consent = ana.get("/v1/authorizations", **ASKED | wrong)
    assert (consent["scope"], query_of(consent["refuse_url"])["error"]) == (None, error)
    assert refusal(ana.send("/v1/authorizations", **ASKED | wrong)) == (400, "invalid_request")


def test_both_answers_keep_the_apps_query_and_state(ana, server):
    common = {"kept": "1", "state": "a b&c", "iss": server.url}
    assert query_of(ana.get("/v1/authorizations", **ASKED)["refuse_url"]) == common | {
        "error": "access_denied"
    }
    assert query_of(ana.post("/v1/authorizations", **ASKED)["url"]).items() > common.items()


def test_the_consent_page_never_redirects_and_cannot_be_framed_or_read_by_another_origin(anyone):
    for asked in (ASKED, ASKED | {"scope": "owner"}, {}):
        page = anyone.http.get("/oauth/authorize", params=asked, headers={"Origin": "https://app.example"})
        assert page.status_code == 200
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
        assert "access-control-allow-origin" not in page.headers


def test_the_token_routes_say_when_they_are_sent_json_and_forgive_an_unknown_token(anyone):
    assert "Send a form" in anyone.send("/oauth/token", code="x").json()["error_description"]
    assert anyone.http.post("/oauth/revoke", data={"token": "unknown"}).status_code == 200


@pytest.mark.parametrize(
    ("uri", "shown"),
    [
        ("https://App.example:8443/a?b=c", "https://app.example:8443"),
        ("http://127.0.0.1:50123/", "http://127.0.0.1:50123"),
        ("http://[::1]:1", "http://[::1]:1"),
        ("http://localhost/", "http://localhost"),
        ("org.example.app:/back", "org.example.app:"),
        ("http://app.example/", None),
        ("http://127.0.0.1.evil.example/", None),
        ("https://good.example@evil.example/", None),
        ("https://good.example\\@evil.example/", None),
        ("https://аpp.example/", None),
        ("https://app.example/#fragment", None),
        ("https://app.example/\n", None),
        ("javascript:alert(1.5)", None),
        ("data:text/html,a.b", None),
        ("/relative", None),
    ],
)
def test_where_a_code_may_be_sent(uri, shown):
    assert destination_of(uri) == shown
