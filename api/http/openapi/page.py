"""/openapi.json, and the page at /docs to try it on."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from litestar import Request, Response, Router, get
from litestar.static_files import create_static_files_router

from api.http.openapi.document import document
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
SwaggerUIBundle({url: "/openapi.json", dom_id: "#page", validatorUrl: null, defaultModelsExpandDepth: 0});
</script>
</html>
"""


@cache
def _encoded(rulesets: Registry) -> bytes:
    return encode(document(rulesets))


@get("/openapi.json", sync_to_thread=True)
def openapi_json(request: Request[Any, Any, Any]) -> Response[bytes]:
    return Response(_encoded(request.app.state.turnbook.rulesets), media_type="application/json")


@get("/docs", sync_to_thread=False)
def docs_page() -> Response[str]:
    return Response(_PAGE, media_type="text/html")


def docs_router() -> Router:
    # Found without importing it: only its files are needed.
    package = find_spec("swagger_ui")
    assert package is not None
    files = create_static_files_router(
        "/docs/files", directories=[Path(str(package.origin)).parent / "static"]
    )
    return Router("/", route_handlers=[openapi_json, docs_page, files])
