"""Reading a request: its token, query, headers and body, all strictly."""

import asyncio
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import Any, Final

from attrs import evolve

from api.http.connection import ARRIVED
from api.http.incoming import Incoming
from api.wiring import Turnbook
from domain.data.annotations import alternatives, fields_of, is_union, unwrap
from domain.data.faults import Fault, InvalidRequest
from services.errors import Banned, Unauthenticated
from services.players.store import Caller
from turnbook.codec import load
from turnbook.codec.json_text import read_json
from turnbook.errors import TooLarge
from turnbook.registry import Registry

IDEMPOTENCY_KEY: Final = "[ -~]{1,255}"
HOST: Final = r"[A-Za-z0-9._:\[\]-]{1,260}"
# Reading a larger body takes long enough that it must wait for its owner's turn.
_SMALL_BODY_BYTES: Final = 4096
_MINIMAL: Final = re.compile(r'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)
_BOOLEANS: Final = {"true": True, "1": True, "false": False, "0": False}


async def identify(turnbook: Turnbook, request: Incoming, read_token: bool = True) -> Caller | None:
    """Authenticates the request's token, if any, and counts the request against that player or else the address."""
    caller = None
    try:
        if read_token and (header := request.header(b"authorization")):
            scheme, _, token = header.strip().partition(" ")
            if scheme.lower() != "bearer":
                raise Unauthenticated("Send your token as `Authorization: Bearer TOKEN`.")
            caller = await turnbook.tokens.authenticate(token.strip())
        elif read_token and (token := request.parameter("access_token") or ""):
            caller = await turnbook.tokens.authenticate(token)
            if caller.token.scope != "read":
                raise Unauthenticated(
                    "Addresses end up in logs, so only a read token is accepted as access_token."
                )
    except (Unauthenticated, Banned):
        await turnbook.rate_limits.request(None, request.address)
        raise
    await turnbook.rate_limits.request(caller, request.address)
    return caller


def read_query(request: Incoming, kind: type, rulesets: Registry) -> Any:
    """Reads the query string as that attrs type. Unknown and empty parameters are ignored."""
    given, parameters = {}, request.query
    for field in fields_of(kind):
        texts = set(parameters.get(field.name, ()))
        if len(texts) > 1:
            raise InvalidRequest(Fault(field.name, "This parameter is given twice."))
        for text in texts:
            given[field.name] = _typed(text, field.type)
    try:
        return load(given, kind, rulesets=rulesets)
    except InvalidRequest as error:
        raise InvalidRequest(*(evolve(fault, pointer=fault.pointer[1:]) for fault in error.faults)) from None


def _typed(text: str, annotation: Any) -> object:
    bare = unwrap(annotation)[0]
    kinds = [unwrap(member)[0] for member in alternatives(bare)[0]] if is_union(bare) else [bare]
    if int in kinds and re.fullmatch("-?[0-9]{1,18}", text):
        return int(text)
    return _BOOLEANS.get(text.lower(), text) if bool in kinds else text


def read_header(request: Incoming, name: str, pattern: str, meaning: str) -> str | None:
    """The header's value, if any. It must match `pattern`, which `meaning` describes for the error."""
    text = request.header(name.lower().encode())
    if text and not re.fullmatch(pattern, text):
        raise InvalidRequest(Fault(name, f"Expected {meaning}."))
    return text or None


async def read_bytes(request: Incoming, most: int, turnbook: Turnbook) -> bytes:
    declared = request.header(b"content-length")
    if declared.isdecimal() and int(declared) > most:
        raise _too_large(most)
    if ARRIVED in request.scope["state"]:
        return await _received(request, most)
    seconds = turnbook.limits.send_seconds
    try:
        with turnbook.admission.receiving(request.address):
            async with asyncio.timeout(seconds):
                return await _received(request, most)
    except TimeoutError:
        raise InvalidRequest(Fault("", f"The body did not arrive within {seconds} seconds.")) from None


async def _received(request: Incoming, most: int) -> bytes:
    body = bytearray()
    while (message := await request.receive())["type"] == "http.request":
        body += message["body"]
        if len(body) > most:
            raise _too_large(most)
        if not message.get("more_body"):
            return bytes(body)
    raise InvalidRequest(Fault("", "The body did not arrive whole."))


def _too_large(most: int) -> TooLarge:
    return TooLarge(f"The body is too large: the limit here is {most} bytes.")


async def read_body(request: Incoming, kind: type, turnbook: Turnbook) -> Any:
    """Reads the JSON body as that type. No body counts as `{}`. Content-Type is ignored, so plain `curl -d` works."""
    limits = turnbook.limits
    body = await read_bytes(request, limits.max_body_bytes, turnbook)
    if len(body) > _SMALL_BODY_BYTES:
        await turnbook.slices.turn()
    try:
        text = body.decode().removeprefix("\ufeff") or "{}"
    except UnicodeDecodeError:
        raise InvalidRequest(Fault("", _why_not_utf8(request, body))) from None
    return load(read_json(text, limits.max_nesting, "The body"), kind, rulesets=turnbook.rulesets)


def _why_not_utf8(request: Incoming, body: bytes) -> str:
    coding = "gzip" if body.startswith(b"\x1f\x8b") else request.header(b"content-encoding").lower()
    if coding in ("gzip", "deflate", "br", "zstd"):
        return f"The body is compressed with {coding}. Send it uncompressed, with no Content-Encoding."
    if body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "The body is not JSON: it is not UTF-8 but UTF-16, as Windows PowerShell saves files."
    return "The body is not JSON: it is not UTF-8."


def prefers_minimal(request: Incoming) -> bool:
    """Whether the request has `Prefer: return=minimal`, as RFC 7240 defines it."""
    return (text := request.header(b"prefer")) != "" and _MINIMAL.search(text) is not None
