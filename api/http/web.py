"""The web client: its page at /, and its files under /web."""

from functools import cache
from pathlib import Path
from typing import Final

from litestar import Router, route
from litestar.types import ASGIApp

from api.http import plug_in_tables
from api.http.answers import Answer
from api.http.pages import AnyRequest, file_page, files_in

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
_HEADERS: Final = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"}
_FOLDERS: Final = ("shell", "games", "styles")


def _root() -> Path:
    """A wheel carries the client inside the `api` package."""
    here = Path(__file__).parent.parent
    return here / "web_client" if (here / "web_client").is_dir() else here.parent / "clients" / "web"


@cache
def _files() -> dict[str, Path]:
    return files_in(_root(), _FOLDERS)


def page_answer() -> Answer:
    """The client's page, for a route that shows it at another path."""
    return Answer((_root() / "index.html").read_bytes(), "text/html", 200, _HEADERS)


def web_router(tv_frame_ancestors: str = "") -> Router:
    """`tv_frame_ancestors` are the origins that may put /tv in a frame."""
    ancestors = " ".join(tv_frame_ancestors.replace(",", " ").split()) or "'none'"
    framed = _POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {ancestors}")

    @route("/tv", http_method=["GET", "HEAD"])
    async def tv(request: AnyRequest) -> ASGIApp:
        return await file_page(
            request, _root() / "index.html", _HEADERS | {"Content-Security-Policy": framed}
        )

    @route("/", http_method=["GET", "HEAD"])
    async def index(request: AnyRequest) -> ASGIApp:
        return await file_page(request, _root() / "index.html", _HEADERS)

    @route("/web/{name:path}", http_method=["GET", "HEAD"])
    async def asset(request: AnyRequest, name: str) -> ASGIApp:
        return await file_page(request, _files().get(name), _HEADERS)

    return Router("/", route_handlers=[index, tv, asset, *plug_in_tables.routes(_HEADERS)])
