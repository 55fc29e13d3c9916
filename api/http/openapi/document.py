"""The OpenAPI document's paths, parameters and responses."""

from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, Final

import attrs

from api.http import forms, problems, routes
from api.http.inputs import IDEMPOTENCY_KEY
from api.http.openapi import docstrings, headers
from api.http.openapi.schemas import Schema, Schemas
from api.http.operations import Operation
from domain.data.annotations import fields_of
from projections.exports import table_names
from turnbook.registry import Registry

_INTRODUCTION: Final = """\
Board games hosted as event logs.

1. `POST /v1/players` gives a token. Send it as `Authorization: Bearer TOKEN`.
2. `POST /v1/games` makes a game.
3. When `waiting_on` holds `you.seat`, choose from `you.offers`. Each offer's `example` is a legal command.
4. `POST /v1/games/{id}/commands` with the command and `you.prompt`.
5. Wait with `GET /v1/games/{id}?after=VERSION&wait=30`, or follow a stream.

Requests are strict: an unknown field or a wrong type is a 400 that names it. Answers are open: ignore fields,
event types and codes that you do not know. A 4xx changes nothing. After a 5xx or no answer, send the request again
with the same `Idempotency-Key`.
"""
_PROBLEMS: Final = {
    400: "`invalid_request`: not JSON, or the wrong shape.",
    401: "`unauthenticated`: no valid token.",
    403: "`forbidden`: not your seat, or not for this token. `banned`: by the operator.",
    404: "`not_found`: no such thing, or a private game that you may not see.",
    409: "The right shape at the wrong moment: `not_your_turn`, `stale_prompt`, `game_over` and others.",
    413: "`too_large`: past a stated limit.",
    422: "Against the rules, with a code for each rule; `idempotency_key_reused`; `invalid_record`.",
    429: "`rate_limited`. See Retry-After.",
    431: "`too_large`: the address and headers.",
    503: "`unavailable`: a store is down or the server is full. See Retry-After.",
}
_OAUTH: Final = {
    "type": "oauth2",
    "description": "With PKCE (S256) and any `client_id`. The token is then sent as a bearer token.",
    "flows": {
        "authorizationCode": {
            "authorizationUrl": "/oauth/authorize",
            "tokenUrl": "/oauth/token",
            "scopes": {
                "read": "See what the player sees.",
                "move": "Also make moves in the games that the player is in.",
                "play": "Also create, join and leave games.",
            },
        }
    },
}
_WHERE: Final = "#/components/schemas/"


@cache
def document(rulesets: Registry) -> dict[str, Any]:
    components: dict[str, Schema] = {}
    requests, answers = (Schemas(components, _WHERE, rulesets, closed=closed) for closed in (True, False))
    paths: dict[str, dict[str, Any]] = {}
    for group in routes.ALL:
        for operation in group.operations:
            described = {"tags": [group.tag], **_operation(operation, requests, answers)}
            paths.setdefault(operation.path, {})[operation.method.lower()] = described
    problem = {problems.MEDIA_TYPE: {"schema": answers.of(problems.Problem)}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Turnbook", "version": version("turnbook"), "description": _INTRODUCTION},
        "tags": [{"name": group.tag} for group in routes.ALL],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.items())),
            "responses": {
                f"Problem{status}": {
                    "description": text,
                    "headers": headers.of_problem(status),
                    "content": problem,
                }
                for status, text in _PROBLEMS.items()
            },
            "headers": headers.components(),
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "oauth": _OAUTH,
                "read_token": {
                    "type": "apiKey",
                    "in": "query",
                    "name": "access_token",
                    "description": "Only a `read` token, for browsers' streams.",
                },
            },
        },
    }


def _operation(operation: Operation, requests: Schemas, answers: Schemas) -> dict[str, Any]:
    summary, _, description = (docstrings.of(operation.handler) or "").partition("\n\n")
    tokens: list[dict[str, Any]] = [{"bearer": []}]
    if operation.method == "GET":
        tokens.append({"read_token": []})
    failures = [status for status in _PROBLEMS if status != 413 or operation.method != "GET"]
    described: dict[str, Any] = {
        "operationId": operation.handler.__name__,
        "summary": summary,
        **({"description": description} if description else {}),
        "security": []
        if operation.policy.token in ("ignored", "unread")
        else tokens
        if operation.policy.token == "required"
        else [{}, *tokens],
        "parameters": _parameters(operation, requests),
        "responses": {
            **_answers(operation, answers),
            **{
                str(status): {"$ref": f"#/components/responses/Problem{status}"}
                for status in (failures if operation.limited else [503])
            },
        },
    }
    if operation.accepted:
        described["responses"]["202"]["content"] = {
            "application/json": {"schema": answers.of(operation.accepted)}
        }
    if operation.minimal:
        text = "`return=minimal` asks for a short answer, whose schema is the response's `x-minimal`."
        described["parameters"].append(_header("Prefer", text))
        # Not a `oneOf`, which would change the type that generated clients give the usual answer.
        described["responses"]["200"]["x-minimal"] = answers.of(operation.minimal)
    if body := operation.takes or operation.hints.get("body"):
        required = any(field.default is attrs.NOTHING for field in fields_of(body))
        described["requestBody"] = {
            "required": required,
            "content": {"application/json": {"schema": requests.of(body)}},
        }
    if form := operation.hints.get("form"):
        # Described like an answer, since a form may hold unknown fields.
        schema = answers.of(form)
        described["requestBody"] = {"required": True, "content": {forms.MEDIA_TYPE: {"schema": schema}}}
        failure = {"application/json": {"schema": answers.of(forms.OAuthFailure)}}
        described["responses"] = _answers(operation, answers) | {
            str(status): {
                "description": "An error in OAuth's form.",
                "headers": headers.of_problem(status),
                "content": failure,
            }
            for status in (400, 429, 503)
        }
    return described


def _parameters(operation: Operation, requests: Schemas) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    if "{id}" in operation.path:
        id = (
            {"enum": list(requests.rulesets)} if operation.policy.subject == "ruleset" else {"format": "uuid"}
        )
        found.append({"name": "id", "in": "path", "required": True, "schema": {"type": "string", **id}})
    if "{table}" in operation.path:
        tables = {"type": "string", "enum": table_names(requests.rulesets.values())}
        found.append({"name": "table", "in": "path", "required": True, "schema": tables})
    if "{line}" in operation.path:
        found.append(
            {"name": "line", "in": "path", "required": True, "schema": {"type": "integer", "minimum": 1}}
        )
    query = operation.hints.get("query")
    for field in fields_of(query) if query else ():
        schema = requests.of(field.type)
        if "anyOf" in schema:
            members = [member for member in schema["anyOf"] if member != {"type": "null"}]
            schema = {"anyOf": members} if members[1:] else members[0]
        required = field.default is attrs.NOTHING
        if field.default is not None and not required:
            schema["default"] = field.default
        description = docstrings.of_field(query, field.name) if query else None
        found.append(
            {"name": field.name, "in": "query", "schema": schema}
            | ({"required": True} if required else {})
            | ({"description": description} if description else {})
        )
    if operation.keyed:
        text = "The same key and body again does nothing twice, on any process and after any restart."
        found.append(_header("Idempotency-Key", text, pattern=f"^{IDEMPOTENCY_KEY}$"))
    if operation.revalidated:
        found.append(_header("If-None-Match", "The ETag of an answer that you have."))
    if "text/event-stream" in operation.media:
        found.append(_header("Last-Event-ID", "The id of the last frame that you had."))
    return found


def _header(name: str, description: str, **limits: str) -> dict[str, Any]:
    return {"name": name, "in": "header", "description": description, "schema": {"type": "string", **limits}}


def _answers(operation: Operation, answers: Schemas) -> dict[str, Any]:
    content: dict[str, Any] = {}
    if operation.reply or not (operation.media or operation.statuses == (204,)):
        content["application/json"] = {"schema": answers.of(operation.reply or operation.hints["return"])}
    for media, frames in operation.media.items():
        content[media] = {"schema": {"type": "string"}}
        if frames:
            # Some tools apply the schema to the whole body and others to each event, so it is left empty.
            content[media] = {
                "schema": {},
                "x-frames": {event: answers.of(data) for event, data in frames.items()},
            }
    cached = (304,) if operation.revalidated else ()
    return {
        str(status): {
            "description": HTTPStatus(status).phrase,
            "headers": headers.of_answer(operation, status),
        }
        | ({} if status in (204, 304) else {"content": content})
        for status in (*operation.statuses, *cached)
    }
