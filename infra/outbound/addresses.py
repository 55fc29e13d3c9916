"""Which addresses a webhook may reach."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Final

from services.webhooks.store import NotSent

Networks = Sequence[IPv4Network | IPv6Network]
# Takes a host's name, and gives its addresses. It raises OSError if there are none.
Resolver = Callable[[str], Sequence[str]]

NOT_PUBLIC: Final = "That address is not public, and this server's operator has not allowed it."
# All public IPv6 is in this range. That leaves out the forms that wrap an IPv4 address, except 6to4 and Teredo.
_GLOBAL_UNICAST: Final = ip_network("2000::/3")
# Some releases of Python call parts of these global.
_SPECIAL: Final = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"))
)


def may_reach(address: IPv4Address | IPv6Address, allowed: Networks) -> bool:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


def checked_addresses(host: str, resolve: Resolver, allowed: Networks) -> list[str]:
    """The host's addresses that may be reached. Connect only to these: asking again could give another answer."""
    try:
        found = resolve(host)
    except (OSError, UnicodeError):
        raise NotSent("The host's name was not found.") from None
    if not (reachable := [each for each in dict.fromkeys(found) if may_reach(ip_address(each), allowed)]):
        raise NotSent(NOT_PUBLIC)
    return reachable


def look_up(host: str, flags: int = 0) -> list[str]:
    """The system's resolver. It blocks."""
    return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM, flags=flags)]


def spelt_out(host: str) -> list[str]:
    """The addresses of a host that needs no look-up: `localhost`, or a number in any form, such as 127.1."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return ["127.0.0.1", "::1"]
    try:
        return look_up(host, socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return []
