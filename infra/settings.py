"""Settings, each from a TURNBOOK_* variable. docs/operating.md lists them."""

import os
import re
from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

import attrs
from attrs import field, frozen

from infra.cores import usable_cores
from services.limits import Limits


class SettingsError(Exception):
    pass


@frozen
class Settings:
    database_url: str = field(default="", repr=False)
    redis_url: str = field(default="", repr=False)
    signup_key: str = field(default="", repr=False)
    public_url: str = ""
    cors_origins: str = "*"
    trusted_proxies: str = ""
    webhook_allow: str = ""
    tv_table: str = ""
    tv_pace_ms: int = 1500
    tv_frame_ancestors: str = ""
    content_dir: str = ""
    log_level: str = "info"
    pool_size: int = 10
    prepared_statements: int = 1
    bot_processes: int = max(1, min(8, usable_cores() - 1))
    limits: Limits = Limits()


_MAY_BE_ZERO = (
    "rate_limit",
    "signup_limit",
    "chat_limit",
    "tv_pace_ms",
    "cache_mb",
    "cache_entries",
    "prepared_statements",
)
_ORIGIN = re.compile(r"https?://[A-Za-z0-9._:\[\]-]+/?")
_ANCESTOR = re.compile(r"\*|https?://[A-Za-z0-9.*:-]+")
_LEVELS = ("debug", "info", "warning", "error")


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    settings = Settings(**_given(Settings, environment), limits=Limits(**_given(Limits, environment)))
    if settings.log_level.lower() not in _LEVELS:
        raise SettingsError(f"TURNBOOK_LOG_LEVEL must be one of {', '.join(_LEVELS)}.")
    if settings.public_url and not _ORIGIN.fullmatch(settings.public_url):
        raise SettingsError(
            "TURNBOOK_PUBLIC_URL must be an address with no path, such as https://games.example.org."
        )
    if not all(map(_ANCESTOR.fullmatch, settings.tv_frame_ancestors.replace(",", " ").split())):
        raise SettingsError("TURNBOOK_TV_FRAME_ANCESTORS must be *, or origins such as https://example.org.")
    try:
        networks_in(settings.webhook_allow)
    except ValueError as error:
        raise SettingsError(
            f"TURNBOOK_WEBHOOK_ALLOW must be networks with commas between: {error}."
        ) from None
    return settings


def networks_in(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    return tuple(ip_network(each.strip(), strict=False) for each in text.split(",") if each.strip())


def _given(cls: type[Settings | Limits], environment: Mapping[str, str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for each in attrs.fields(cls):
        variable = f"TURNBOOK_{each.name.upper()}"
        text = environment.get(variable, "").strip()
        if text and each.type is str:
            given[each.name] = text
        elif text and each.type is int:
            least = 0 if each.name in _MAY_BE_ZERO else 1
            if not (text.isascii() and text.isdigit() and int(text) >= least):
                raise SettingsError(f"{variable} must be a whole number of at least {least}, not {text!r}.")
            given[each.name] = int(text)
    return given
