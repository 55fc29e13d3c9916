"""Which other origins' pages may call the API."""

from typing import Final

from litestar.config.cors import CORSConfig

from api.http.answers import Answer, Headers
from api.http.incoming import Incoming
from domain.data.faults import Fault, InvalidRequest

_VARY: Final = (b"vary", b"Origin")


class Cors:
    def __init__(self, origins: str) -> None:
        # Browsers never send a token by themselves, so another origin's page can act only with one that it was given.
        self._config = CORSConfig(
            allow_origins=[origin.strip() for origin in origins.split(",")],
            allow_methods=["GET", "HEAD", "POST", "PUT", "DELETE"],
            allow_headers=[
                "Authorization",
                "Cache-Control",
                "Idempotency-Key",
                "If-None-Match",
                "Last-Event-ID",
                "Prefer",
            ],
            expose_headers=[
                *("Allow", "Content-Disposition", "ETag", "Location", "Preference-Applied", "Retry-After"),
                "WWW-Authenticate",
            ],
            max_age=7200,
        )
        self._simple = [
            (key.lower().encode(), text.encode()) for key, text in self._config.simple_headers.items()
        ]
        self._open_to_all = self._config.is_allow_all_origins

    def headers(self, request: Incoming) -> Headers:
        """The headers that let the request's origin read the answer."""
        if origin := request.header(b"origin"):
            return self.headers_for(origin, has_cookie=bool(request.header(b"cookie")))
        return [] if self._open_to_all else [_VARY]

    def headers_for(self, origin: str, *, has_cookie: bool = False) -> Headers:
        """`origin` is empty if the request was refused before that header was read."""
        # A browser that sends cookies accepts only its own origin here, not `*`.
        if self._open_to_all and not has_cookie:
            return self._simple
        if not self._config.is_origin_allowed(origin):
            return [_VARY]
        name = b"access-control-allow-origin"
        return [*(each for each in self._simple if each[0] != name), (name, origin.encode("latin-1")), _VARY]

    def preflight(self, request: Incoming) -> Answer:
        """Raises `InvalidRequest` if the page may not send the request that it asks about."""
        if not self._config.is_origin_allowed(request.header(b"origin")):
            raise InvalidRequest(
                Fault("Origin", "This server does not take requests from pages of that origin.")
            )
        granted = self._config.preflight_headers
        for kind, name in (
            ("Method", "Access-Control-Allow-Methods"),
            ("Headers", "Access-Control-Allow-Headers"),
        ):
            asking = f"Access-Control-Request-{kind}"
            if _items(request.header(asking.lower().encode())) - _items(granted[name]):
                raise InvalidRequest(Fault(asking, f"Expected only these: {granted[name]}."))
        # `headers` adds those about the origin.
        rest = {
            key: text for key, text in granted.items() if key not in ("Access-Control-Allow-Origin", "Vary")
        }
        return Answer(b"", status=204, headers=rest)


def _items(header: str) -> set[str]:
    return {each.strip().lower() for each in header.split(",")} - {""}
