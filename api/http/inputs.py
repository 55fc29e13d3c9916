"""Reading a request: its token, query, headers and body, all strictly."""

import asyncio
import re
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Any, Final

from attrs import evolve
from litestar import Request
from litestar.connection import ASGIConnection

from api.http.connection import ARRIVED
from api.wiring import Turnbook
from domain.data.annotations import alternatives, fields_of, is_union, unwrap
from domain.data.faults import Fault, InvalidRequest
from services.errors import Banned, Unauthenticated
from services.players.store import Caller
from turnbook.codec import load
from turnbook.codec.json_text import read_json
from turnbook.errors import TooLarge
from turnbook.registry import Registry

Connection = ASGIConnection[Any, Any, Any, Any]
IDEMPOTENCY_KEY: Final = "[ -~]{1,255}"
_BOOLEANS: Final = {"true": True, "1": True, "false": False, "0": False}


def address_of(connection: Connection) -> str:
    """The client's address, for limits. For IPv6 it is the /64, within which a client can change address at will."""
    host = connection.client.host if connection.client else "unknown"
    if ":" in host:
        with suppress(ValueError):
            address = IPv6Address(host)
            return str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))
    return host


async def identify(turnbook: Turnbook, connection: Connection) -> Caller | None:
    """Authenticates the request's token, if any, and counts the request against that player or else the address."""
    caller = None
    try:
        if header := connection.headers.get("authorization"):
            scheme, _, token = header.strip().partition(" ")
            if scheme.lower() != "bearer":
                raise Unauthenticated("Send your token as `Authorization: Bearer TOKEN`.")
            caller = await turnbook.players.authenticate(token.strip())
        elif token := connection.query_params.get("access_token", ""):
            caller = await turnbook.players.authenticate(token)
            if caller.token.scope != "read":
                raise Unauthenticated(
                    "Addresses end up in logs, so only a read token is accepted as access_token."
                )
    except (Unauthenticated, Banned):
        await turnbook.rate_limits.request(None, address_of(connection))
        raise
    await turnbook.rate_limits.request(caller, address_of(connection))
    return caller


def read_query(connection: Connection, kind: type, rulesets: Registry) -> Any:
    """Reads the query string as that attrs type. Unknown and empty parameters are ignored."""
    given, parameters = {}, connection.query_params
    for field in fields_of(kind):
        texts = {text for text in parameters.getall(field.name, []) if text}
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


def read_header(connection: Connection, name: str, pattern: str, meaning: str) -> str | None:
    """The header's value, if any. It must match `pattern`, which `meaning` describes for the error."""
    text = connection.headers.get(name)
    if text and not re.fullmatch(pattern, text):
        raise InvalidRequest(Fault(name, f"Expected {meaning}."))
    return text or None


async def read_bytes(request: Request[Any, Any, Any], most: int, turnbook: Turnbook) -> bytes:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > most:
        raise _too_large(most)
    if ARRIVED in request.scope["state"]:
        return await _received(request, most)
    seconds = turnbook.limits.send_seconds
    try:
        with turnbook.admission.receiving(address_of(request)):
            async with asyncio.timeout(seconds):
                return await _received(request, most)
    except TimeoutError:
        raise InvalidRequest(Fault("", f"The body did not arrive within {seconds} seconds.")) from None


async def _received(request: Request[Any, Any, Any], most: int) -> bytes:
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


async def read_body(request: Request[Any, Any, Any], kind: type, turnbook: Turnbook) -> Any:
    """Reads the JSON body as that type. No body counts as `{}`. Content-Type is ignored, so plain `curl -d` works."""
    limits = turnbook.limits
    body = await read_bytes(request, limits.max_body_bytes, turnbook)
    try:
        text = body.decode().removeprefix("\ufeff") or "{}"
    except UnicodeDecodeError:
        raise InvalidRequest(Fault("", "The body is not JSON: it is not UTF-8.")) from None
    return load(read_json(text, limits.max_nesting, "The body"), kind, rulesets=turnbook.rulesets)
