"""Every error as an RFC 9457 problem document."""

from http import HTTPStatus
from typing import Annotated, Any, Final

import structlog
from attrs import frozen
from litestar import Response
from litestar.connection import ASGIConnection
from litestar.exceptions import HTTPException

from api.http import metrics
from api.http.answers import Answer
from domain.data.faults import Fault, InvalidRequest
from domain.ruleset import Refusal, WrongMoment
from domain.shapes import OnlyIfSet
from services.errors import Forbidden, NotFound, RateLimited, Unauthenticated, Unavailable
from turnbook.codec import encode
from turnbook.errors import TooLarge

log = structlog.get_logger()
MEDIA_TYPE: Final = "application/problem+json"
_STATUS: Final[dict[type[Refusal], int]] = {
    InvalidRequest: 400,
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    WrongMoment: 409,
    TooLarge: 413,
    RateLimited: 429,
    Unavailable: 503,
}
# RFC 9110's names. Python has had them only since 3.13.
_RENAMED: Final = {413: "Content Too Large", 414: "URI Too Long", 422: "Unprocessable Content"}
_ROUTING: Final = {
    404: ("not_found", "There is no such route. /openapi.json lists them all."),
    405: ("method_not_allowed", "This route does not take that method."),
}


@frozen
class Problem:
    """A 4xx changed nothing. After a 5xx or no answer, retry with the same Idempotency-Key."""

    type: str
    title: str
    status: int
    code: str
    """Stable, for programs. New ones may be added."""
    detail: str
    """A sentence for a person."""
    errors: Annotated[tuple[Fault, ...] | None, OnlyIfSet()] = None
    """With `invalid_request`: each thing that is wrong."""


def problem_response(_: ASGIConnection[Any, Any, Any, Any], error: Exception) -> Response[bytes]:
    """For the routes that Litestar serves."""
    status, body, headers = problem_of(error)
    return Response(body, status_code=status, headers=headers, media_type=MEDIA_TYPE)


def problem_answer(error: Exception) -> Answer:
    status, body, headers = problem_of(error)
    return Answer(body, MEDIA_TYPE, status, headers)


def problem_of(error: Exception) -> tuple[int, bytes, dict[str, str]]:
    """The status, the body and the headers."""
    headers: dict[str, str] = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if isinstance(error, Refusal):
        status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)
        code, detail = error.code, error.detail
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status = error.status_code
        code, detail = _ROUTING.get(status, ("invalid_request", error.detail))
        headers |= error.headers or {}
    else:
        log.error("request_failed", exc_info=error)
        status, code, detail = 500, "internal_error", "Something went wrong on our side. It has been logged."
    if isinstance(error, RateLimited | Unavailable):
        headers["Retry-After"] = str(error.retry_after)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    log.debug("refused", status=status, code=code)
    body = document(status, code, detail, error.faults if isinstance(error, InvalidRequest) else None)
    return status, body, headers


def document(status: int, code: str, detail: str, faults: tuple[Fault, ...] | None = None) -> bytes:
    metrics.PROBLEMS.labels(code).inc()
    title = _RENAMED.get(status) or HTTPStatus(status).phrase
    return encode(Problem("about:blank", title, int(status), code, detail, faults))
