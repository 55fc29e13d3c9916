"""/openapi.json, and the page at /docs to try it on."""

import asyncio
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from litestar import Router, route
from litestar.types import ASGIApp

from api.http.incoming import Incoming
from api.http.openapi import selection
from api.http.pages import AnyRequest, file_page, files_in, page
from services.games.rulesets import find
from services.sharing.encoded import Encoded, as_encoded
from turnbook.codec import encode
from turnbook.registry import Registry

_PAGE: Final = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Turnbook API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/files/swagger-ui.css">
<div id="page"></div>
<script src="/docs/files/swagger-ui-bundle.js"></script>
<script>
const url = "/openapi.json" + location.search;
SwaggerUIBundle({url, dom_id: "#page", validatorUrl: null, defaultModelsExpandDepth: 0});
</script>
</html>
"""


@cache
def _encoded(rulesets: Registry, only: str | None) -> Encoded:
    return as_encoded(encode(selection.of_one(rulesets, only) if only else selection.of_all(rulesets)))


@cache
def _files() -> dict[str, Path]:
    # Found without importing it: only its files are needed.
    package = find_spec("swagger_ui")
    assert package is not None
    return files_in(Path(str(package.origin)).parent / "static", ["."])


@route("/openapi.json", http_method=["GET", "HEAD"])
async def openapi_json(request: AnyRequest) -> ASGIApp:
    turnbook = request.app.state.turnbook
    with turnbook.admission:
        await turnbook.rate_limits.request(None, Incoming(request.scope, request.receive).address)
        asked = request.query_params.get("ruleset")
        only = None if asked is None else find(turnbook.rulesets, asked).id
        return page(request, await asyncio.to_thread(_encoded, turnbook.rulesets, only), "application/json")


@route("/docs", http_method=["GET", "HEAD"])
async def docs_page(request: AnyRequest) -> ASGIApp:
    return page(request, as_encoded(_PAGE.encode()), "text/html")


@route("/docs/files/{name:path}", http_method=["GET", "HEAD"])
async def docs_file(request: AnyRequest, name: str) -> ASGIApp:
    return await file_page(request, _files().get(name))


def docs_router() -> Router:
    return Router("/", route_handlers=[openapi_json, docs_page, docs_file])
