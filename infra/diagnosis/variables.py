"""Checking the TURNBOOK_* variables for unknown names, and for values that cannot work or would be ignored."""

import ipaddress
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Final

import attrs

from infra.diagnosis import Finding
from infra.settings import Settings, SettingsError, networks_in, read_settings
from services.limits import Limits

_PREFIX: Final = "TURNBOOK_"
_SETTINGS: Final = {
    f"{_PREFIX}{name.upper()}" for name in (*attrs.fields_dict(Settings), *attrs.fields_dict(Limits))
} - {"TURNBOOK_LIMITS"}
# Read by the built-in servers, and by compose.yaml.
_OTHERS: Final = {"TURNBOOK_CACHE_DIR", "TURNBOOK_CONDA_CHANNEL", "TURNBOOK_PUBLISH"}
# Kubernetes sets these for each Service whose name begins with turnbook.
_SERVICE_LINK: Final = re.compile(
    r"\w+_(SERVICE_(HOST|PORT(_\w+)?)|PORT_\d+_(TCP|UDP|SCTP)(_(PROTO|PORT|ADDR))?)"
)
_STORES: Final = ("DATABASE_URL", "REDIS_URL")


def usable_settings(environment: Mapping[str, str]) -> tuple[Settings, list[Finding]]:
    """The settings, and a finding for each bad value. A bad value gets its default, so the other checks can run."""
    good, findings = {}, []
    for name in sorted(_SETTINGS & set(environment)):
        try:
            read_settings({name: environment[name]})
            good[name] = environment[name]
        except SettingsError as error:
            findings.append(
                Finding("fail", "settings", str(error), "Correct it, or unset it for the default.")
            )
    return read_settings(good), findings


def unknown_variables(environment: Mapping[str, str], flags: Collection[str]) -> Iterator[Finding]:
    """Warns of misspelt variables, without showing their values. `flags` are the variables of command options."""
    known = {*_SETTINGS, *_OTHERS, *flags}
    for name in sorted(set(environment) - known):
        if _SERVICE_LINK.fullmatch(name) or f"{name.removesuffix('_PORT')}_SERVICE_HOST" in environment:
            continue
        prefix, _, rest = name.upper().partition("_")
        if get_close_matches(prefix, ["TURNBOOK"], cutoff=0.85) and not rest.startswith("TEST_"):
            near = get_close_matches(rest, [each.removeprefix(_PREFIX) for each in known], n=1)
            advice = (
                f"Did you mean {_PREFIX}{near[0]}?" if near else "Unset it. docs/operating.md lists them all."
            )
            yield Finding("warn", "settings", f"{name} is not a setting, and is ignored.", advice)
        elif name in _STORES and not environment.get(_PREFIX + name):
            fact = f"{name} is ignored, so the built-in server is used."
            yield Finding("warn", "settings", fact, f"If it is meant for Turnbook, name it {_PREFIX}{name}.")


def doubtful_values(settings: Settings) -> Iterator[Finding]:
    if settings.trusted_proxies == "*":
        fact = (
            "TURNBOOK_TRUSTED_PROXIES is *, so any client can choose its own address and escape its limits."
        )
        yield Finding("warn", "settings", fact, "Name the proxy's address or network.")
    else:
        for proxy in _items(settings.trusted_proxies):
            try:
                ipaddress.ip_network(proxy)
            except ValueError:
                fact = f"TURNBOOK_TRUSTED_PROXIES has {proxy!r}, which no connection's address will match."
                yield Finding("warn", "settings", fact, "Give an address, or a network such as 10.0.0.0/8.")
    for origin in _items(settings.cors_origins):
        if not re.fullmatch(r"\*|null|[\w+.*-]+://[^/\s]+", origin):
            fact = f"TURNBOOK_CORS_ORIGINS has {origin!r}, which no page's origin will match."
            yield Finding(
                "warn", "settings", fact, "Give a scheme and a host, with no path: https://example.com"
            )
    if settings.trusted_proxies and not settings.public_url:
        fact = "There is a proxy and no TURNBOOK_PUBLIC_URL, so links and OAuth go by the Host header."
        yield Finding("warn", "settings", fact, "Set it to the address that players use.")
    if any(network.prefixlen == 0 for network in networks_in(settings.webhook_allow)):
        fact = "TURNBOOK_WEBHOOK_ALLOW lets any player's webhook reach every address, this machine's too."
        yield Finding("warn", "settings", fact, "Name only the networks of your own receivers.")
    if not settings.limits.rate_limit:
        advice = "Unset TURNBOOK_RATE_LIMIT if strangers can reach the service."
        yield Finding("warn", "settings", "Rate limits are off.", advice)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
