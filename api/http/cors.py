"""Which other origins' pages may call the API. Litestar answers preflight requests from the same settings."""

from litestar.config.cors import CORSConfig

from api.http.answers import Headers
from api.http.incoming import Incoming


def cors_config(origins: str) -> CORSConfig:
    # Browsers never send a token by themselves, so another origin's page can act only with one that it was given.
    return CORSConfig(
        allow_origins=[origin.strip() for origin in origins.split(",")],
        allow_methods=["GET", "POST", "PUT", "DELETE"],
        allow_headers=[
            "Authorization",
            "Cache-Control",
            "Idempotency-Key",
            "If-None-Match",
            "Last-Event-ID",
            "Prefer",
        ],
        expose_headers=["Content-Disposition", "ETag", "Location", "Preference-Applied", "Retry-After"],
        max_age=7200,
    )


def cors_headers(config: CORSConfig, request: Incoming) -> Headers:
    """The headers that let the request's origin read the answer."""
    if not (origin := request.header(b"origin")):
        return []
    headers = dict(config.simple_headers)
    # A browser that sends cookies accepts only its own origin here, not `*`.
    if config.is_origin_allowed(origin) and (request.header(b"cookie") or not config.is_allow_all_origins):
        headers |= {"Access-Control-Allow-Origin": origin, "Vary": "Origin"}
    return [(name.lower().encode(), value.encode("latin-1")) for name, value in headers.items()]
