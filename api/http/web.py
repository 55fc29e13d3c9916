"""The web client: its page at /, and its files under /web."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, Final

from litestar import Request, Response, Router, route
from litestar.exceptions import NotFoundException

_POLICY: Final = "; ".join(
    (
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        # The browser then refuses innerHTML and its like, so no name can become markup.
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    )
)
_HEADERS: Final = {
    # File names carry no version, so each use is revalidated and an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_MEDIA: Final = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FOLDERS: Final = ("shell", "games", "styles")


def _root() -> Path:
    """A wheel carries the client inside the `api` package."""
    here = Path(__file__).parent.parent
    return here / "web_client" if (here / "web_client").is_dir() else here.parent / "clients" / "web"


def _send(request: Request[Any, Any, Any], file: Path) -> Response[bytes]:
    body = file.read_bytes()
    tag = f'"{sha256(body).hexdigest()[:24]}"'
    fresh = tag in request.headers.get("If-None-Match", "")
    return Response(
        b"" if fresh else body,
        status_code=304 if fresh else 200,
        media_type=_MEDIA[file.suffix],
        headers=_HEADERS | {"ETag": tag},
    )


@cache
def _files() -> dict[str, Path]:
    """The files that may be served, by URL path. Requests are looked up here, so none can name another file."""
    root = _root()
    return {
        f"/{file.relative_to(root).as_posix()}": file
        for folder in _FOLDERS
        for file in (root / folder).rglob("*")
        if file.suffix in _MEDIA
    }


def web_router() -> Router:
    @route("/", http_method=["GET", "HEAD"], sync_to_thread=True)
    def page(request: Request[Any, Any, Any]) -> Response[bytes]:
        return _send(request, _root() / "index.html")

    @route("/web/{name:path}", http_method=["GET", "HEAD"], sync_to_thread=True)
    def asset(request: Request[Any, Any, Any], name: str) -> Response[bytes]:
        if name not in _files():
            raise NotFoundException
        return _send(request, _files()[name])

    return Router("/", route_handlers=[page, asset])
