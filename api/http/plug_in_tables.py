"""The web tables that plug-ins bring: a folder `web/` with an `index.js`, beside the module of the ruleset's class."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from litestar import route
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from api.http.pages import AnyRequest, file_page, files_in, page
from services.sharing.encoded import as_encoded
from turnbook.codec import encode
from turnbook.registry import Registry, is_plug_in


def routes(headers: Mapping[str, str]) -> list[HTTPRouteHandler]:
    @route("/web/plug-ins.json", http_method=["GET", "HEAD"])
    async def listing(request: AnyRequest) -> ASGIApp:
        ids = list(_table_files(request.app.state.turnbook.rulesets))
        return page(request, as_encoded(encode(ids)), "application/json")

    # As deep as the folders in /web/games, so that a table imports the shell in the same way.
    @route("/web/plug-ins/{id:str}/{name:path}", http_method=["GET", "HEAD"])
    async def asset(request: AnyRequest, id: str, name: str) -> ASGIApp:
        files = _table_files(request.app.state.turnbook.rulesets).get(id, {})
        return await file_page(request, files.get(name), headers)

    return [listing, asset]


@cache
def _table_files(rulesets: Registry) -> dict[str, dict[str, Path]]:
    """For each plug-in that has a table, its files by URL path."""
    found = {}
    for id, ruleset in rulesets.items():
        module = sys.modules.get(type(ruleset).__module__)
        # A module outside any package has no folder of its own.
        if is_plug_in(ruleset) and module and module.__package__ and module.__file__:
            files = files_in(Path(module.__file__).with_name("web"), ["."])
            if "/index.js" in files:
                found[id] = files
    return found
