"""The comparison names each kind of break, and lets additions pass."""

from copy import deepcopy
from functools import reduce
from operator import getitem

import click
import pytest

from tests.release.comparing import losses
from tests.release.surface import command_line, error_codes, http_api, metrics, python_name, settings
from tests.support.http import Person

GONE = object()
TEXT = {"type": "string"}
LIST = ("paths", "/v1/campaigns", "get")
SCHEMAS = ("components", "schemas")
REQUEST, ANSWER = (*SCHEMAS, "NewCampaignGameInput"), (*SCHEMAS, "CampaignSeat")
UNDO, PACE = (*REQUEST, "properties", "undo"), (*REQUEST, "properties", "pace_ms")
MAPPING = (*SCHEMAS, "Game", "discriminator", "mapping")


@pytest.fixture(scope="module")
def document(server):
    return Person(server).get("/openapi.json")


def after_changing(document, where, value):
    changed = deepcopy(document)
    holder, key = reduce(getitem, where[:-1], changed), where[-1]
    if value is GONE:
        del holder[key]
    else:
        holder[key] = value(holder[key]) if callable(value) else value
    return "\n".join(losses(http_api(document), http_api(changed)))


def adding(*items):
    return lambda old: [*old, *items]


@pytest.mark.parametrize(
    ("where", "value", "message"),
    [
        (LIST, GONE, "GET /v1/campaigns is gone"),
        ((*LIST, "operationId"), "other", "id was 'list_campaigns' and is 'other'"),
        ((*LIST, "parameters", 0), GONE, "query limit is gone"),
        ((*LIST, "parameters", 0, "required"), True, "query limit is now required"),
        (
            (*LIST, "parameters"),
            adding({"in": "query", "name": "new", "required": True, "schema": TEXT}),
            "query new is new and required",
        ),
        ((*LIST, "responses", "304"), GONE, "304 is gone"),
        (ANSWER, GONE, "CampaignSeat is gone"),
        ((*ANSWER, "properties", "name"), GONE, ".name is gone"),
        ((*ANSWER, "properties", "seat"), TEXT, ".seat > integer is gone"),
        ((*ANSWER, "properties", "name"), {"anyOf": [TEXT, {"type": "null"}]}, ".name may now be null"),
        ((*ANSWER, "required"), [], ".name is no longer required"),
        ((*MAPPING, "solar-175"), GONE, "solar-175 is gone"),
        ((*SCHEMAS, "Solar175Game", "properties", "ruleset", "const"), "solar", "has lost 'solar-175'"),
        ((*UNDO, "enum"), ["consent", "off"], "has lost 'safe'"),
        ((*UNDO, "pattern"), "^o", "has a new limit, pattern"),
        ((*PACE, "maximum"), 5, "and is 5"),
        ((*PACE, "minimum"), 5, "minimum was 0 and is 5"),
        ((*REQUEST, "required"), ["undo"], ".undo is now required"),
        (
            REQUEST,
            lambda old: old | {"properties": old["properties"] | {"new": TEXT}, "required": ["new"]},
            ".new is new and required",
        ),
    ],
)
def test_a_break_in_the_api_is_named(document, where, value, message):
    assert message in after_changing(document, where, value)


@pytest.mark.parametrize(
    ("where", "value"),
    [
        (("paths", "/v1/campaigns"), lambda old: old | {"put": old["post"]}),
        ((*LIST, "summary"), "Other words"),
        ((*LIST, "parameters"), adding({"in": "query", "name": "new", "schema": TEXT | {"maxLength": 3}})),
        ((*SCHEMAS, "NewInput"), {"type": "object", "properties": {"new": TEXT}, "required": ["new"]}),
        ((*REQUEST, "properties", "new"), TEXT | {"maxLength": 3}),
        (
            ANSWER,
            lambda old: (
                old | {"properties": old["properties"] | {"new": TEXT}, "required": [*old["required"], "new"]}
            ),
        ),
        ((*MAPPING, "chess"), "#/components/schemas/ChessGame"),
        ((*UNDO, "enum"), adding("new")),
        ((*PACE, "maximum"), lambda old: old + 1),
        ((*PACE, "maximum"), GONE),
    ],
)
def test_an_addition_to_the_api_passes(document, where, value):
    assert after_changing(document, where, value) == ""


def test_flags_arguments_and_variables_are_compared():
    def lost(*parameters):
        then = [click.Argument(["file"]), click.Option(["-p", "--port"], envvar="PORT")]
        trees = (
            {"command line": command_line(click.Command("x", params=[*each]))} for each in (then, parameters)
        )
        return [line.removeprefix("command line > turnbook > ") for line in losses(*trees)]

    file, port = click.Argument(["file"]), click.Option(["-p", "--port"], envvar="PORT")
    assert lost(file, port, click.Option(["--new"])) == []
    assert lost(port) == ["argument 1 is gone"]
    assert lost(file, click.Option(["--port"])) == ["--port > variables is gone", "-p is gone"]
    assert lost(file, port, click.Option(["--new"], required=True)) == ["--new is new and required"]


def test_a_methods_parameters_are_compared():
    def lost(method):
        return "\n".join(losses(python_name(lambda self, game, seat=None: None), python_name(method)))

    assert lost(lambda self, game, seat=None, new=1: None) == ""
    assert "game= is gone" in lost(lambda self, id, seat=None: None)
    assert "seat= > place was 2 and is 3" in lost(lambda self, game, new=1, seat=None: None)
    assert "new= is new and required" in lost(lambda self, game, seat=None, *, new: None)


def test_a_setting_counts_as_read_only_if_it_changes_the_settings():
    assert settings("`TURNBOOK_POOL_SIZE`, `TURNBOOK_UNREAD`") == {
        "TURNBOOK_POOL_SIZE": {"read_settings": True},
        "TURNBOOK_UNREAD": {},
    }


def test_a_code_must_be_in_both_the_manual_and_the_source():
    known = ["stale_prompt", "game_over", "never_raised"]
    assert list(error_codes("`stale_prompt`, `never_raised`", known)) == ["stale_prompt"]


def test_a_renamed_metric_is_named():
    then, now = (metrics(f"# TYPE turnbook_{name} gauge\n") for name in ("streams", "connections"))
    assert list(losses(then, now)) == ["turnbook_streams is gone"]
