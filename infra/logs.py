"""Logs as JSON lines on standard error."""

import logging
import re
import secrets
import sys
from contextvars import ContextVar
from typing import Final

import structlog
from structlog.typing import EventDict, Processor

# uvicorn logs a WebSocket's whole address, and its query may hold a token or a watch key.
_QUERY = re.compile(r"\?[^\s\"]+")


# What each log line says of the request being served. One dict costs far less than a context variable for each field.
request_fields: Final[ContextVar[dict[str, str | None] | None]] = ContextVar("request_fields", default=None)


def _with_request(_: object, __: str, event: EventDict) -> EventDict:
    if (fields := request_fields.get()) is None:
        return event
    # Most requests log nothing, so their id is made only when a line needs it.
    fields.setdefault("request", secrets.token_hex(8))
    return {**fields, **event}


def _without_queries(_: object, __: str, event: EventDict) -> EventDict:
    event["event"] = _QUERY.sub("", str(event["event"]))
    return event


def configure_logs(level: str) -> None:
    shared: list[Processor] = [
        _with_request,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    number = logging.getLevelNamesMapping()[level.upper()]
    structlog.configure(
        processors=[*shared, structlog.processors.JSONRenderer()],
        wrapper_class=structlog.make_filtering_bound_logger(number),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    renderer = structlog.processors.JSONRenderer()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=[*shared, _without_queries])
    )
    logging.basicConfig(handlers=[handler], level=max(number, logging.WARNING), force=True)
