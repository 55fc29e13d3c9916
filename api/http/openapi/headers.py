"""The headers of answers, as the OpenAPI document declares them."""

from typing import Any, Final

from api.http.compression import LEAST_BYTES
from api.http.operations import Operation

_MEANINGS: Final = {
    "Cache-Control": "`private, no-cache` beside an ETag, and otherwise `no-store`.",
    "Content-Disposition": "A name under which to save the file.",
    "Content-Encoding": f"`gzip`, if Accept-Encoding allows it and the answer has {LEAST_BYTES} bytes or more.",
    "ETag": "Send it as If-None-Match, to get 304 while the answer is the same.",
    "Location": "The path of what was made.",
    "Preference-Applied": "`return=minimal`, if the answer is the short one.",
    "Retry-After": "The seconds to wait before trying again.",
    "Vary": "The request's headers on which the answer depends.",
    "WWW-Authenticate": "`Bearer`.",
}
_ALWAYS_SENT: Final = ("Cache-Control", "ETag", "Location", "Retry-After", "WWW-Authenticate")
_OF_PROBLEMS: Final = {401: ("WWW-Authenticate",), 429: ("Retry-After",), 503: ("Retry-After",)}


def components() -> dict[str, Any]:
    return {
        name: {
            "description": meaning,
            "required": name in _ALWAYS_SENT,
            "schema": {"type": "integer" if name == "Retry-After" else "string"},
        }
        for name, meaning in _MEANINGS.items()
    }


def of_answer(operation: Operation, status: int) -> dict[str, Any]:
    names = list(operation.headers)
    if status == 202 and operation.accepted:
        names.append("Retry-After")
    elif operation.revalidated:
        names += ["ETag", "Vary"] if status == 304 else ["ETag", "Vary", "Content-Encoding"]
    if operation.minimal:
        names.append("Preference-Applied")
    return _references(*names)


def of_problem(status: int) -> dict[str, Any]:
    return _references(*_OF_PROBLEMS.get(status, ()))


def _references(*names: str) -> dict[str, Any]:
    return {name: {"$ref": f"#/components/headers/{name}"} for name in sorted({"Cache-Control", *names})}
