"""Every route, tried by every kind of caller."""

from urllib.parse import urlencode

import pytest

from api.http import routes
from tests.support.accounts import ASKED
from tests.support.http import ME, OPEN_3, PASS, Person, arranged, path, refusal, table_of

WHO = ("owner", "opponent", "stranger", "read", "anonymous")
# The owner's `move` token is answered like their read token, except here, where it is answered like the owner.
MOVING = ("/commands", "/undo", "/undo/answer", "/standing-order", "/proposals/answer")
PLAYING = ("/v1/games", "/v1/blocks", "/v1/tournaments")
ORDER = {"seat": 0, "order": {"type": "bid_up_to", "amount": 9}}
CUP = {"name": "Cup", "ruleset": "solus-grid", "format": "swiss", "table_seats": 2, "turn_seconds": 60}
# The owner hosts, holds seat 0 and is on turn; the opponent holds the others; `read` is the owner's read token.
GAME_ROUTES = [
    ("GET", "", None, (200, 200, 200, 200, 200)),
    ("GET", "?seat=0", None, (200, 403, 403, 200, 401)),
    ("GET", "?at=1", None, (200, 200, 200, 200, 200)),
    ("GET", "/content", None, (200, 200, 200, 200, 200)),
    ("GET", "/entries", None, (200, 200, 200, 200, 200)),
    ("GET", "/entries?seat=0", None, (200, 403, 403, 200, 401)),
    ("GET", "/stream", None, (200, 200, 200, 200, 200)),
    ("GET", "/stream?seat=0", None, (200, 403, 403, 200, 401)),
    ("GET", "/stats", None, (200, 200, 200, 200, 200)),
    ("GET", "/advice?seat=0", None, (200, 403, 403, 200, 401)),
    ("GET", "/record", None, (403, 403, 403, 403, 401)),
    ("GET", "/audit", None, (403, 403, 403, 403, 401)),
    ("GET", "/receipt", None, (200,) * 5),
    ("POST", "/fork", {"seats": [ME] * 3}, (403, 403, 403, 403, 401)),
    ("POST", "/preview", {"seat": 0, "command": OPEN_3}, (200, 403, 403, 200, 401)),
    ("POST", "/commands", {"seat": 0, "command": OPEN_3}, (200, 403, 403, 403, 401)),
    ("POST", "/join", {}, (409, 409, 409, 403, 401)),
    ("POST", "/undo", {"seat": 0}, (409, 403, 403, 403, 401)),
    ("POST", "/undo/answer", {"seat": 0, "id": 1, "accept": True}, (409, 403, 403, 403, 401)),
    ("PUT", "/standing-order", ORDER, (409, 403, 403, 403, 401)),
    ("DELETE", "/standing-order", {"seat": 0}, (200, 403, 403, 403, 401)),
    ("PUT", "/pace", {"pace_ms": 5}, (200, 403, 403, 403, 401)),
    ("POST", "/decline", {}, (403, 403, 403, 403, 401)),
    ("POST", "/remove", {"seat": 1}, (409, 403, 403, 403, 401)),
    ("POST", "/fill", {"seat": 1, "bot": "steady"}, (409, 403, 403, 403, 401)),
    ("POST", "/keys", {}, (200, 403, 403, 403, 401)),
    ("POST", "/proposals", {"type": "pause"}, (409, 202, 403, 403, 401)),
    ("POST", "/proposals/answer", {"id": 1, "accept": True}, (409, 409, 403, 403, 401)),
    ("POST", "/resume", {}, (409, 409, 403, 403, 401)),
    ("POST", "/return", {"seat": 0}, (409, 403, 403, 403, 401)),
    ("POST", "/claim", {}, (409, 409, 403, 403, 401)),
    ("POST", "/rematch", {}, (409, 409, 403, 403, 401)),
    ("GET", "/chances", None, (200,) * 5),
    ("GET", "/analysis", None, (409,) * 5),
    ("GET", "/chat", None, (200, 200, 200, 200, 200)),
    ("POST", "/chat", {"text": "Hello"}, (201, 201, 201, 403, 401)),
    ("DELETE", "/chat/1", None, (404, 404, 404, 403, 401)),
    ("POST", "/abandon", {}, (409, 403, 403, 403, 401)),
    ("POST", "/resign", {"seat": 0}, (200, 403, 403, 403, 401)),
]
OTHER_ROUTES = [
    ("POST", "/v1/players", {"name": "New"}, (201, 201, 201, 201, 201)),
    ("GET", "/v1/players/me", None, (200, 200, 200, 200, 401)),
    ("GET", "/v1/players/me/stream", None, (200, 200, 200, 200, 401)),
    ("GET", "/v1/players/{id}", None, (200, 200, 200, 200, 200)),
    ("POST", "/v1/tokens", {"scope": "read"}, (201, 201, 201, 403, 401)),
    ("GET", "/v1/tokens", None, (200, 200, 200, 403, 401)),
    ("DELETE", "/v1/tokens/{id}", None, (204, 404, 404, 403, 401)),
    ("GET", "/v1/tokens/current", None, (200, 200, 200, 200, 401)),
    ("DELETE", "/v1/tokens/current", None, (204, 204, 204, 204, 401)),
    ("GET", "/v1/players?handle=nobody", None, (404,) * 5),
    ("GET", "/v1/players/{id}/rating-history", None, (200,) * 5),
    ("PUT", "/v1/players/me", {"name": "New"}, (200, 200, 200, 403, 401)),
    ("DELETE", "/v1/players/me", None, (204, 204, 204, 403, 401)),
    ("GET", "/v1/players/me/account", None, (200, 200, 200, 403, 401)),
    # The first to ask gets the handle.
    ("PUT", "/v1/players/me/account", {"handle": "access", "password": "x" * 15}, (409, 409, 200, 403, 401)),
    ("POST", "/v1/sessions", {"link_code": "none"}, (401,) * 5),
    ("POST", "/v1/device-links", {}, (201, 201, 201, 403, 401)),
    ("GET", f"/v1/authorizations?{urlencode(ASKED)}", None, (200,) * 5),
    ("POST", "/v1/authorizations", ASKED, (201, 201, 201, 403, 401)),
    ("GET", "/.well-known/oauth-authorization-server", None, (200,) * 5),
    ("GET", "/oauth/authorize", None, (200,) * 5),
    ("POST", "/oauth/token", None, (400,) * 5),
    ("POST", "/oauth/revoke", None, (400,) * 5),
    ("POST", "/v1/webhooks", {"url": "http://127.0.0.1/"}, (422, 422, 422, 403, 401)),
    ("GET", "/v1/webhooks", None, (200, 200, 200, 403, 401)),
    ("DELETE", "/v1/webhooks/{id}", None, (404, 404, 404, 403, 401)),
    ("GET", "/v1/webhooks/{id}/deliveries", None, (404, 404, 404, 403, 401)),
    ("POST", "/v1/webhooks/{id}/test", {}, (404, 404, 404, 403, 401)),
    ("GET", "/v1/tv/stream", None, (200,) * 5),
    ("GET", "/v1/feed?limit=1", None, (200,) * 5),
    ("GET", "/v1/blocks", None, (200, 200, 200, 403, 401)),
    ("PUT", "/v1/blocks/{id}", None, (422, 204, 204, 403, 401)),
    ("DELETE", "/v1/blocks/{id}", None, (204, 204, 204, 403, 401)),
    *(
        ("GET", f"/v1/rulesets{rest}", None, (200,) * 5)
        for rest in ("", "/{id}", "/{id}/rules", "/{id}/content", "/{id}/leaderboard")
    ),
    ("POST", "/v1/games", {"ruleset": "solus-grid", "seats": [ME, ME]}, (201, 201, 201, 403, 401)),
    ("GET", "/v1/games", None, (200, 200, 200, 200, 200)),
    ("GET", "/v1/games?my_turn=true", None, (200, 200, 200, 200, 401)),
    ("POST", "/v1/games/import", {}, (422, 422, 422, 403, 401)),
    ("GET", "/v1/records?limit=1", None, (200, 200, 200, 200, 200)),
    ("GET", "/v1/exports/{table}?tag=none", None, (200,) * 5),
    ("GET", "/.well-known/jwks.json", None, (200,) * 5),
    ("POST", "/v1/tournaments", CUP, (201, 201, 201, 403, 401)),
    ("GET", "/v1/tournaments?player=me", None, (200, 200, 200, 200, 401)),
    ("GET", "/health", None, (200, 200, 200, 200, 200)),
    ("GET", "/health/live", None, (200, 200, 200, 200, 200)),
    ("GET", "/metrics", None, (200, 200, 200, 200, 200)),
]


@pytest.fixture(scope="module")
def people(server):
    return new_people(server)


def new_people(server):
    owner, opponent, stranger = (Person.sign_up(server, name) for name in WHO[:3])
    return dict(zip(WHO, (owner, opponent, stranger, owner.with_token("read"), Person(server)), strict=True))


def statuses(people, method, where, body):
    """The owner goes last, since only what the owner does changes anything."""
    found = {}
    for who in reversed(WHO):
        with people[who].http.stream(method, where, json=body) as response:
            found[who] = response.status_code
    return found


def new_table(people, visibility):
    owner, opponent = people["owner"], people["opponent"]
    return table_of(owner, opponent, opponent, visibility=visibility, options={"arranged": arranged(3)})


def test_the_tables_here_leave_out_no_route():
    tried = {
        (method, "/v1/games/{id}" + rest.split("?")[0].replace("/1", "/{line}"))
        for method, rest, *_ in GAME_ROUTES
    }
    tried |= {(method, where.split("?")[0]) for method, where, *_ in OTHER_ROUTES}
    # A campaign's routes have a table of their own, and so have a tournament's.
    groups = [group for group in routes.ALL if group.tag != "Campaigns"]
    tried.add(("GET", "/v1/campaigns/{id}/stream"))
    every = {(each.method, each.path) for group in groups for each in group.operations}
    assert tried == {each for each in every if not each[1].startswith("/v1/tournaments/{id}")}


@pytest.mark.parametrize(("method", "rest", "body", "expected"), GAME_ROUTES)
@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_games_route_answers_each_caller_as_it_should(people, visibility, method, rest, body, expected):
    expected = dict(zip(WHO, expected, strict=True))
    if visibility == "private":
        expected |= {"stranger": 404, "anonymous": 404}
    assert statuses(people, method, path(new_table(people, visibility)) + rest, body) == expected


@pytest.mark.parametrize(("method", "where", "body", "expected"), OTHER_ROUTES)
def test_every_other_route_answers_each_caller_as_it_should(server, people, method, where, body, expected):
    people = people if method == "GET" else new_people(server)
    owner = people["owner"]
    ids = {
        **dict.fromkeys(("players", "webhooks", "blocks"), owner.id),
        "rulesets": "solus-grid",
        "tokens": owner.post("/v1/tokens", scope="play")["id"],
    }
    where = where.replace("{table}", "results")
    where = where.replace("{id}", ids.get(where.split("/")[2:3][0] if "{id}" in where else "", ""))
    assert statuses(people, method, where, body) == dict(zip(WHO, expected, strict=True))


@pytest.mark.parametrize(("method", "rest", "body", "expected"), GAME_ROUTES)
def test_a_move_token_makes_moves_and_otherwise_only_reads(people, method, rest, body, expected):
    mover = people["owner"].with_token("move")
    with mover.http.stream(method, path(new_table(people, "private")) + rest, json=body) as response:
        assert response.status_code == expected[WHO.index("owner" if rest in MOVING else "read")]


@pytest.mark.parametrize("scope", ["move", "play"])
def test_only_an_owner_token_reaches_the_account(server, scope):
    for method, where, body, expected in OTHER_ROUTES:
        if expected[WHO.index("read")] == 403:
            person = Person.sign_up(server).with_token(scope)
            status = person.http.request(method, where.replace("{id}", person.id), json=body).status_code
            assert (status != 403) == (scope == "play" and where.startswith(PLAYING)), where


def test_a_private_game_is_indistinguishable_from_none(people):
    hidden, stranger = new_table(people, "private"), people["stranger"]
    missing = {"id": "00000000-0000-4000-8000-000000000000"}
    for method, rest, body, _ in GAME_ROUTES:
        for sent in (body, body and {"command": {"type": "nonsense"}}):
            answers = [
                stranger.http.request(method, path(game) + rest, json=sent).json()
                for game in (hidden, missing)
            ]
            assert answers[0] == answers[1], rest


def test_a_watch_key_opens_a_private_game_for_reading_only(people):
    game, stranger = new_table(people, "private"), people["stranger"]
    seen = people["anonymous"].read(game, watch=game["watch_key"])
    assert (seen["you"], "invite" in seen, "watch_key" in seen) == (None, False, False)
    assert refusal(stranger.http.get(path(game), params={"watch": game["invite"]})) == (404, "not_found")
    sent = stranger.http.post(
        path(game, "commands"), params={"watch": game["watch_key"]}, json={"command": PASS}
    )
    assert refusal(sent) == (403, "forbidden")


def test_only_members_see_the_keys_and_a_read_token_no_invite(people):
    game = new_table(people, "public")
    for who, keys in {"opponent": {"invite", "watch_key"}, "read": {"watch_key"}, "stranger": set()}.items():
        listed = people[who].get("/v1/games", player=people["owner"].id, limit=1)["items"][0]
        for shown in (people[who].read(game), people[who].read(game, at=game["version"]), listed):
            assert {"invite", "watch_key"} & set(shown) == keys
    assert people["read"].read(game)["you"] == game["you"]


def test_a_move_token_is_shown_no_invite(people):
    game, mover = new_table(people, "public"), people["owner"].with_token("move")
    assert "invite" not in mover.read(game) | mover.get("/v1/games", player="me", limit=1)["items"][0]


def test_a_save_goes_only_to_the_holder_of_every_human_seat(ana, ben, anyone, finished):
    game = ana.create(ME, ME, ME)
    callers = (ana, ana.with_token("play", game["id"]), ana.with_token("read"), ben, anyone)
    assert [each.http.get(path(game, "record")).status_code for each in callers] == [200, 200, 403, 403, 401]
    assert [each.http.get(path(finished, "record")).status_code for each in callers] == [200] * 5
    assert refusal(ana.http.get(path(ana.create(ME, {"kind": "open"}), "record"))) == (403, "forbidden")


def test_a_play_token_plays_and_cannot_manage_tokens(ana):
    player = ana.with_token("play")
    assert player.move(player.create())["version"] == 2
    assert refusal(player.send("/v1/tokens", scope="owner")) == (403, "forbidden")


def test_a_token_for_one_game_is_a_stranger_everywhere_else(ana):
    own, other, hidden = ana.create(visibility="private"), ana.create(), ana.create(visibility="private")
    guest = ana.with_token("owner", own["id"])
    assert guest.move(own)["version"] == 2
    assert guest.read(other)["you"] is None
    assert refusal(guest.send(path(other, "resign"))) == (403, "forbidden")
    assert refusal(guest.http.get(path(hidden))) == (404, "not_found")
    assert refusal(guest.send("/v1/games", ruleset="solus-grid", seats=[ME, ME])) == (403, "forbidden")
    assert refusal(guest.send("/v1/tokens", scope="owner")) == (403, "forbidden")
    listed = {item["id"]: "invite" in item for item in guest.get("/v1/games", player="me")["items"]}
    assert listed == {own["id"]: True, other["id"]: False}


def test_only_a_read_token_is_accepted_in_the_address(ana, anyone):
    game = ana.create(visibility="private")
    assert anyone.read(game, access_token=ana.with_token("read").token)["you"] == game["you"]
    assert refusal(anyone.http.get(path(game), params={"access_token": ana.token})) == (
        401,
        "unauthenticated",
    )


@pytest.mark.parametrize("header", ["Bearer nonsense", "Basic YTpi", "Bearer", b"Bearer \xff"])
def test_a_bad_token_is_refused_even_where_none_is_needed(anyone, header):
    response = anyone.http.get("/v1/rulesets", headers={"Authorization": header})
    assert (refusal(response), response.headers["www-authenticate"]) == ((401, "unauthenticated"), "Bearer")


def test_a_revoked_token_stops_at_once_everywhere_and_its_streams_end(ana, twin):
    game, token = ana.create(), ana.post("/v1/tokens", scope="read", name="Tablet")
    assert [(each["scope"], each["name"]) for each in ana.get("/v1/tokens")["items"]] == [
        ("owner", None),
        ("read", "Tablet"),
    ]
    assert token["token"] not in ana.http.get("/v1/tokens").text
    here, there = Person(ana.server, token["token"]), Person(twin, token["token"])
    with (
        here.stream(game) as first,
        there.stream(game) as second,
        there.stream("/v1/players/me/stream") as third,
    ):
        assert [next(stream)[0] for stream in (first, second, third)] == ["game", "game", "turn"]
        ana.http.delete(f"/v1/tokens/{token['id']}")
        assert refusal(there.http.get("/v1/players/me")) == (401, "unauthenticated")
        assert [list(stream) for stream in (first, second, third)] == [[], [], []]


def test_a_browser_on_another_origin_is_let_in(anyone):
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,idempotency-key,content-type",
    }
    preflight = anyone.http.options("/v1/games", headers={"Origin": "https://example.org", **asking})
    assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (204, "*")
    refused = anyone.http.get("/v1/players/me", headers={"Origin": "https://example.org"})
    assert refused.headers["access-control-allow-origin"] == "*"
    assert "retry-after" in refused.headers["access-control-expose-headers"].lower()
