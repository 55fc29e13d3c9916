"""Whether Redis can be reached, and allows what Turnbook asks of it."""

import asyncio
from contextlib import suppress
from secrets import token_hex
from typing import Any, Final

from redis.exceptions import AskError

from infra.diagnosis import Finding
from infra.pubsub.bus import REDIS_ERRORS, RedisBus, connect
from infra.redaction import without_password
from services.tasks import wait

_ERRORS: Final = (*REDIS_ERRORS, ValueError, TypeError)
_MEANWHILE: Final = "Until then play goes on, streams lag, and each process counts rates by itself."
_SECONDS: Final = 3


async def examine(url: str) -> Finding:
    try:
        redis: Any = connect(url)
    except _ERRORS as error:
        fact = f"TURNBOOK_REDIS_URL cannot be used: {without_password(str(error), url)}"
        return Finding(
            "fail", "redis", fact, "Give it as redis://HOST:PORT, with a password's symbols %-escaped."
        )
    try:
        await redis.ping()
        if refused := await _refused(redis):
            advice = (
                "Every node must run, and allow scripts and the keys and channels turnbook:*. "
                f"The URL must lead to a primary, and a cluster needs Redis 7 or Valkey. {_MEANWHILE}"
            )
            return Finding("fail", "redis", f"It answers, but {refused}.", advice)
        return Finding("ok", "redis", f"{await _version(redis)} answers, carries messages and runs scripts.")
    except _ERRORS as error:
        advice = f"Check TURNBOOK_REDIS_URL, and that the server runs. {_MEANWHILE}"
        return Finding("fail", "redis", f"Cannot connect: {without_password(str(error), url)}", advice)
    finally:
        await redis.aclose()


async def _refused(redis: Any) -> str | None:
    prefix = f"turnbook:doctor-{token_hex(8)}:"
    try:
        # A cluster node checks permissions before it redirects, so a redirect means that scripts are allowed.
        with suppress(AskError):
            await redis.eval("return redis.call('TTL', KEYS[1])", 1, prefix)
    except _ERRORS:
        return "it refuses the scripts that count rates"
    bus, heard = RedisBus(redis, prefix), asyncio.Event()
    # The listener gets None once the subscription is active. Only then is the test message published.
    bus.listen("echo", lambda version: bus.publish("echo", 1) if version is None else heard.set())
    running = asyncio.create_task(bus.run())
    await wait(heard, _SECONDS)
    await wait(bus.tried, _SECONDS)
    all_connected = bus.connected
    running.cancel()
    await asyncio.wait([running], timeout=_SECONDS)
    if not heard.is_set():
        return "a message published there does not come back"
    return None if all_connected else "not every node of its cluster does"


async def _version(redis: Any) -> str:
    try:
        info = await redis.info("server")
    except _ERRORS:
        return "It"
    for name in ("valkey", "redis"):
        if version := info.get(f"{name}_version"):
            return f"{name.title()} {version}"
    return "It"
