"""Where an app's authorization code may be sent. No app registers an address, so its form is all that is checked."""

import re
from typing import Final
from urllib.parse import urlencode

_LONGEST: Final = 2000
# Narrower than a URL may be, so that every browser finds the same host in it as we do.
_WEB: Final = re.compile(r"(https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?)([/?].*)?", re.IGNORECASE)
_APP: Final = re.compile(r"([a-z][a-z0-9+-]*(\.[a-z0-9+-]+)+:).*", re.IGNORECASE)
_CHARACTERS: Final = re.compile(r"[A-Za-z0-9._~:/?\[\]@!$&'()*+,;=%-]+")
_LOOPBACK: Final = ("127.0.0.1", "[::1]", "localhost")
ALLOWED: Final = (
    "an https address, an http address on 127.0.0.1, [::1] or localhost, or an app's own scheme with a dot in it. "
    "It cannot hold a user name or a fragment"
)


def destination_of(redirect_uri: str) -> str | None:
    """What the player is shown of the address: its origin, or an app's scheme. None if it is not allowed."""
    if len(redirect_uri) > _LONGEST or not _CHARACTERS.fullmatch(redirect_uri):
        return None
    if web := _WEB.fullmatch(redirect_uri):
        origin = web[1].lower()
        return origin if origin.startswith("https:") or web[2].lower() in _LOOPBACK else None
    app = _APP.fullmatch(redirect_uri)
    return app[1].lower() if app else None


def with_parameters(redirect_uri: str, **parameters: str | None) -> str:
    """Adds to the address's query, and leaves what the app put there as it is."""
    added = urlencode({name: value for name, value in parameters.items() if value is not None})
    return f"{redirect_uri}{'&' if '?' in redirect_uri else '?'}{added}"
