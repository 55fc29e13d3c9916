"""OAuth's conventions, which its token routes follow in place of ours: forms in, and `{error}` out."""

import base64
from contextlib import suppress
from typing import Any, Final
from urllib.parse import parse_qsl, unquote_plus

from attrs import frozen

from api.http import problems
from api.http.answers import JSON, Answer
from api.http.incoming import Incoming
from api.http.inputs import read_bytes
from api.wiring import Turnbook
from domain.data.annotations import fields_of
from domain.ruleset import Refusal
from services.errors import OAuthError
from turnbook.codec import encode, load

MEDIA_TYPE: Final = "application/x-www-form-urlencoded"
_MOST_BYTES: Final = 16 * 1024


@frozen
class OAuthFailure:
    error: str
    error_description: str


async def read_form(request: Incoming, kind: type, turnbook: Turnbook) -> Any:
    """Reads a form as that attrs type, whose fields are all text. Unknown and empty fields are ignored."""
    body = await read_bytes(request, _MOST_BYTES, turnbook)
    if body.lstrip().startswith(b"{"):
        raise OAuthError("invalid_request", f"The body is JSON. Send a form, as {MEDIA_TYPE}.")
    known, given = {each.name for each in fields_of(kind)}, {}
    for name, value in parse_qsl(body.decode(errors="replace")):
        if name in given:
            raise OAuthError("invalid_request", f"{name} is given twice.")
        if name in known:
            given[name] = value
    if "client_id" in known and "client_id" not in given:
        given["client_id"] = _basic_user(request)
    return load(given, kind)


def _basic_user(request: Incoming) -> str:
    """Many libraries send the client's id as HTTP Basic's user name unless told otherwise."""
    scheme, _, credentials = request.header(b"authorization").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return unquote_plus(base64.b64decode(credentials).decode().rpartition(":")[0])
    return ""


def failure_of(error: Exception) -> Answer:
    status, _, headers = problems.problem_of(error)
    if not isinstance(error, Refusal):
        code = "server_error"
    elif status in (429, 503):
        code = "temporarily_unavailable"
    else:
        status, code = 400, error.code if isinstance(error, OAuthError) else "invalid_request"
    detail = error.detail if isinstance(error, Refusal) else "Something went wrong on our side."
    return Answer(encode(OAuthFailure(code, detail)), JSON, status, {**headers, "Pragma": "no-cache"})
