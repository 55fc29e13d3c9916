"""The rules of HTTP that hold on every route and every error."""

import gzip
import json

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from api.http import routes
from api.http.compression import accepts_gzip
from tests.support.http import ME, OPEN, Person, path, refusal
from tests.support.wire import Wire, head

ORIGIN = {"Origin": "https://example.org"}
H2C = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2_Settings": "AAMAAABkAAQAAP__"}
PAGES = ["/", "/web/shell/main.js", "/docs", "/docs/files/swagger-ui.css", "/openapi.json", "/health/live"]


def assert_common_headers(headers):
    assert headers["access-control-allow-origin"] == "*"
    assert headers["x-content-type-options"] == "nosniff"
    assert "no-" in headers["cache-control"]


@pytest.mark.parametrize("upgrade", [H2C, {"Connection": "Upgrade", "Upgrade": "websocket"}])
@pytest.mark.parametrize("framing", ["together", "later", "chunked"])
def test_a_request_that_offers_an_upgrade_keeps_its_body_and_its_connection(
    server, ana, ben, upgrade, framing
):
    game, body = ana.create(OPEN, ME, OPEN), b'{"seat":2,"name":"Other"}'
    length = {"Transfer_Encoding": "chunked"} if framing == "chunked" else {"Content_Length": len(body)}
    first = head("POST", path(game, "join"), Authorization=f"Bearer {ben.token}", **upgrade, **length)
    rest = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body) if framing == "chunked" else body
    with Wire(server, data=first if framing == "later" else first + rest) as wire:
        if framing == "later":
            assert not wire.has_news(0.1)
            wire.sendall(rest)
        seats = json.loads(wire.answer().read())["game"]["seats"]
        assert (seats[0]["open"], seats[2]["name"]) == (True, "Other")
        wire.sendall(head("GET", path(game), **upgrade))
        assert json.loads(wire.answer().read())["version"] == 2


def test_a_body_that_looks_like_a_request_is_not_served_as_one(server):
    inner = head("GET", "/health")
    with Wire(server, data=head("POST", "/v1/players", Content_Length=len(inner), **H2C) + inner) as wire:
        assert wire.refusal() == (400, "invalid_request")
        assert not wire.has_news(0.1)


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (head("GET", "/v1/games", **ORIGIN, Cookie="a" * 40_000), 431, "too large"),
        (head("GET", "/v1/games?" + "a" * 40_000, **ORIGIN), 431, "too large"),
        (head("GET", "/v1/games?tag=two words", **ORIGIN), 400, "not valid HTTP"),
        (
            head("POST", "/v1/players", **ORIGIN, Transfer_Encoding="chunked") + b"zz\r\n",
            400,
            "not valid HTTP",
        ),
        (head("CONNECT", "turnbook.invalid:443", **ORIGIN), 400, "no proxy"),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, "HTTP/1.1"),
        (head("GET", "/nothing", **ORIGIN), 404, "no such route"),
        (head("GET", "/docs/files/nothing.js", **ORIGIN), 404, "no such route"),
        (head("PATCH", "/v1/games", **ORIGIN), 405, "method"),
        (head("POST", "/openapi.json", **ORIGIN), 405, "method"),
        (head("GET", "/v1/players/me", **ORIGIN), 401, "token"),
        (head("OPTIONS", "/v1/games", **ORIGIN, Access_Control_Request_Method="PATCH"), 400, "Expected only"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_every_error_is_a_problem_document_that_another_origin_can_read(server, data, status, words):
    with Wire(server, data=data) as wire:
        answer = wire.answer()
        problem = json.loads(answer.read())
    assert (answer.status, problem["status"]) == (status, status)
    assert answer.headers["content-type"] == "application/problem+json"
    assert words in problem["detail"]
    assert status != 405 or "GET" in answer.headers["allow"]
    assert_common_headers(answer.headers)


def test_a_websocket_to_an_unknown_path_gets_a_problem_document(server):
    with pytest.raises(InvalidStatus) as denied:
        connect(f"{server.url.replace('http', 'ws')}/v1/nothing/ws", proxy=None)
    assert json.loads(denied.value.response.body)["code"] == "not_found"


def test_titles_are_those_of_rfc_9110_on_every_python(ana):
    too_large = ana.http.post("/v1/games", content=b" " * 300_000)
    against_the_rules = ana.send("/v1/games", ruleset="solus-grid", seats=[ME])
    titles = [each.json()["title"] for each in (too_large, against_the_rules)]
    assert titles == ["Content Too Large", "Unprocessable Content"]


def test_options_and_405_name_every_method_of_each_path(anyone):
    allowed = {page: {"GET", "HEAD", "OPTIONS"} for page in PAGES}
    for operation in (each for group in routes.ALL for each in group.operations):
        allowed.setdefault(operation.path.replace("{id}", "x").replace("{line}", "1"), {"OPTIONS"}).update(
            operation.methods
        )
    assert allowed["/v1/games"] == {"GET", "HEAD", "OPTIONS", "POST"}
    for where, methods in allowed.items():
        for answer, status in (
            (anyone.http.options(where, headers=ORIGIN), 204),
            (anyone.http.patch(where), 405),
        ):
            assert (answer.status_code, set(answer.headers["allow"].split(", "))) == (status, methods), where


@pytest.mark.parametrize("where", [*PAGES, "/v1/rulesets/", "/v1//rulesets/solus-grid/rules"])
def test_every_page_has_head_an_etag_and_the_common_headers(anyone, where):
    got, headed = (anyone.http.request(method, where, headers=ORIGIN) for method in ("GET", "HEAD"))
    assert (got.status_code, headed.status_code, headed.content) == (200, 200, b"")
    assert {**got.headers, "date": ""} == {**headed.headers, "date": ""}
    again = anyone.http.get(where, headers={"If-None-Match": got.headers["etag"], **ORIGIN})
    assert (again.status_code, again.headers["etag"]) == (304, got.headers["etag"])
    assert_common_headers(got.headers)
    assert_common_headers(again.headers)


def test_with_chosen_origins_every_answer_varies_by_origin_and_the_document_is_rate_limited(own_server):
    with own_server(cors_origins="https://example.org", rate_limit=4) as server:
        http, asking = Person(server).http, {"Access-Control-Request-Method": "POST"}
        for origin, allowed in (
            ("https://example.org", "https://example.org"),
            ("https://other.example", None),
        ):
            answers = [
                http.get(each, headers={"Origin": origin}) for each in ("/openapi.json", "/health", "/none")
            ]
            answers.append(http.get("/", headers={"Origin": origin, "X-Filler": "a" * 40_000}))
            answers.append(http.options("/v1/games", headers={"Origin": origin, **asking}))
            assert [each.status_code for each in answers] == [200, 200, 404, 431, 204 if allowed else 400]
            assert {each.headers.get("access-control-allow-origin") for each in answers} == {allowed}
            assert all("Origin" in each.headers["vary"] for each in answers)
            assert "Accept-Encoding" in answers[0].headers["vary"]
        assert [http.head("/openapi.json").status_code for _ in range(3)] == [200, 200, 429]


def test_large_answers_are_compressed_for_those_who_accept_it(anyone, finished):
    for where in (path(finished, "entries?states=true"), path(finished, "record"), "/openapi.json"):
        plain = anyone.http.get(where, headers={"Accept-Encoding": "gzip;q=0, identity"})
        with anyone.http.stream("GET", where, headers={"Accept-Encoding": "gzip"}) as packed:
            sent = b"".join(packed.iter_raw())
        assert gzip.decompress(sent) == plain.content
        assert int(packed.headers["content-length"]) == len(sent) < len(plain.content) / 4
        assert (plain.headers.get("content-encoding"), packed.headers["content-encoding"]) == (None, "gzip")
        assert plain.headers["vary"] == packed.headers["vary"] == "Accept-Encoding"
        assert packed.headers["etag"] == f"W/{plain.headers['etag']}"
    for where in ("/health", path(finished, "stream?after=0")):
        assert "content-encoding" not in anyone.http.get(where, headers={"Accept-Encoding": "gzip"}).headers


def test_accept_encoding_is_read_with_its_weights():
    assert all(map(accepts_gzip, ["gzip", "br, GZIP;q=0.5", "*", "deflate,gzip ; q=1"]))
    assert not any(map(accepts_gzip, ["", "identity", "br", "gzip;q=0", "*, gzip; q=0.000", "*;q=0"]))


def test_stats_say_that_they_vary_by_accept(anyone, finished):
    answers = [
        anyone.http.get(path(finished, "stats"), headers={"Accept": each}) for each in ("text/csv", "*/*")
    ]
    assert all("Accept" in each.headers["vary"].split(", ") for each in answers)
    assert len({each.headers["etag"] for each in answers}) == 2


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (gzip.compress(b'{"name":"Ada"}', mtime=0), "compressed with gzip"),
        ('{"name":"Ada"}'.encode("utf-16"), "UTF-16"),
        (b"{name:Ada}", "A shell may have changed them"),
        (b"'{name:", "A shell may have changed them"),
        (rb"{\"name\":\"Ada\"}", "A shell may have changed them"),
        (b"{'name':'Ada'}", "double quotes, not single"),
        ("{“name”:“Ada”}".encode(), "curly quotes"),
    ],
)
def test_a_body_that_a_tool_has_changed_is_refused_with_the_cause(anyone, body, words):
    answer = anyone.http.post("/v1/players", content=body)
    assert refusal(answer) == (400, "invalid_request")
    assert words in answer.json()["detail"]


def test_the_document_declares_the_headers_that_are_sent(ana, anyone, finished):
    document, game = anyone.get("/openapi.json"), ana.create()
    move = {"json": {"command": game["you"]["offers"][0]["example"]}, "headers": {"Prefer": "return=minimal"}}
    for person, method, where, id, how in [
        (ana, "post", "/v1/games", "", {"json": {"ruleset": "solus-grid", "seats": [ME, ME]}}),
        (ana, "post", "/v1/games/{id}/commands", game["id"], move),
        (ana, "get", "/v1/games/{id}/record", finished["id"], {}),
        (ana, "get", "/v1/games/{id}/stats", finished["id"], {"params": {"format": "csv"}}),
        (ana, "get", "/v1/games/{id}", finished["id"], {"headers": {"If-None-Match": "*"}}),
        (anyone, "get", "/v1/players/me", "", {}),
    ]:
        answer = person.http.request(method, where.replace("{id}", id), **how)
        declared = document["paths"][where][method]["responses"][str(answer.status_code)]
        if "$ref" in declared:
            declared = document["components"]["responses"][declared["$ref"].rpartition("/")[2]]
        sent = set(answer.headers) - {"date", "content-type", "content-length", "x-content-type-options"}
        assert len(sent) > 1
        assert sent <= {name.lower() for name in declared["headers"]}, where
    assert "Retry-After" in document["components"]["responses"]["Problem429"]["headers"]


def test_a_websocket_that_has_had_the_end_is_accepted_and_closed_normally(server, finished):
    with connect(f"{server.url.replace('http', 'ws')}{path(finished, 'ws')}?after=end", proxy=None) as socket:
        assert (list(socket), socket.close_code) == ([], 1000)
