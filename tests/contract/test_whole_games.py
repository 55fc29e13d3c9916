"""Every answer of a whole game has the shape that /openapi.json gives it, with no field left undocumented."""

import re
from functools import cache

import httpx
import jsonschema_rs
import pytest
from openapi_spec_validator import validate

from api.http.openapi.document import document
from tests.support.http import ME
from tests.support.rulesets import RULESETS
from tests.support.server import until
from turnbook_client import ApiError, Client


def closed(schema):
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    # A record's events are documented only by their `type`.
    shut = schema.get("type") == "object" and "as it is stored" not in schema.get("description", "")
    return ({"additionalProperties": False} if shut else {}) | {
        key: closed(each) for key, each in schema.items()
    }


@cache
def validator(*steps):
    pointer = "/".join(step.replace("/", "~1").replace("{", "%7B").replace("}", "%7D") for step in steps)
    return jsonschema_rs.Draft202012Validator(
        {**closed(document(RULESETS)), "$ref": f"#/{pointer}"}, validate_formats=True
    )


def check(value, *steps):
    errors = [
        f"{error.instance_path}: {error.message[-300:]}" for error in validator(*steps).iter_errors(value)
    ]
    assert not errors, (steps, errors, value)


def check_response(response):
    method, status = response.request.method.lower(), str(response.status_code)
    media, paths = response.headers["content-type"].partition(";")[0], document(RULESETS)["paths"]
    path = response.url.path
    path = path if path in paths else re.sub(r"^(/v1/\w+)/[^/]+", r"\1/{id}", path)
    described = paths[path][method]["responses"][status]
    where = (
        described["$ref"].split("/")[1:]
        if "$ref" in described
        else ["paths", path, method, "responses", status]
    )
    if "json" in media:
        response.read()
        check(response.json(), *where, "content", media, "schema")
    else:
        assert media in described["content"]


def check_frame(path, frame):
    stream = ("paths", path, "get", "responses", "200", "content", "text/event-stream", "x-frames")
    check(frame["data"], *stream, frame["event"])


def test_the_served_document_is_valid_openapi(anyone):
    assert anyone.get("/openapi.json") == document(RULESETS)
    validate(document(RULESETS))


def test_the_check_can_fail(anyone, finished):
    game = anyone.read(finished)
    for wrong in ({"version": "1"}, {"surprise": 1}, {"state": game["state"] | {"round": None}}):
        with pytest.raises(AssertionError):
            check(game | wrong, "components", "schemas", "Game")


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_every_answer_of_a_whole_game_is_as_documented(server, ruleset):
    with httpx.Client(event_hooks={"response": [check_response]}) as http:
        client = Client(server.url, http=http, timeout=120)
        client.sign_up("Checker")
        bots = [{"kind": "bot", "bot": ruleset.stand_in}] * (ruleset.min_seats - 1)
        game = client.create_game(ruleset.id, [ME, *bots], seed="contract", tags=[ruleset.id])
        check_frame("/v1/players/me/stream", next(client.stream_notices()))

        def advised(game, _):
            # Where seats move at once, the bot goes first, so that the seed decides the whole game.
            until(lambda: game["waiting_on"] == [0] or client.get_game(game)["waiting_on"] == [0])
            command = client.get_advice(game)["command"]
            client.preview_command(game, command)
            return command

        game = client.play_game(game, advised)
        assert game["status"] == "finished"
        for frame in client.stream_game(game, after=0, states=True, seat="none"):
            check_frame("/v1/games/{id}/stream", frame)
        assert len(list(client.list_entries(game, states=True, reveal=True))) == game["version"]
        for read in (client.get_game_content, client.get_stats, client.get_stats_csv, client.audit_game):
            read(game)
        for read in (client.get_ruleset, client.get_ruleset_content, client.get_rules):
            read(ruleset.id)
        client.get_game(game, at=game["version"] // 2, reveal=True)
        assert len(list(client.list_games(host="me"))) == 1
        fork = client.fork_game(game, [ME] * ruleset.min_seats, at=game["version"] // 2)
        client.undo(client.send_command(fork, fork["you"]["offers"][0]["example"])["game"], ask=True)
        client.get_record(game)
        client.abandon_game(client.import_record(client.get_record(fork)))
        with pytest.raises(ApiError, match="game_over"):
            client.resign(game)
