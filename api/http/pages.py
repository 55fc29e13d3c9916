"""Answers from Litestar's routes. They go out as the API's do, so they are revalidated and compressed alike."""

import asyncio
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final

from litestar import Request
from litestar.exceptions import NotFoundException
from litestar.types import ASGIApp, Receive, Scope, Send

from api.http.answers import Answer
from api.http.incoming import Incoming
from services.sharing.encoded import Encoded, as_encoded
from services.sharing.turns import current_owner

_MEDIA: Final = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
AnyRequest = Request[Any, Any, Any]


def page(
    request: AnyRequest, body: Encoded, media_type: str, headers: Mapping[str, str] | None = None
) -> ASGIApp:
    turnbook = request.app.state.turnbook

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        incoming, answer = Incoming(scope, receive), Answer(body, media_type, headers=headers)
        current_owner.set(incoming.address)
        # Names carry no version, so each use is revalidated and an upgrade never mixes old files with new.
        await answer.negotiate(incoming, turnbook.compressor, b"no-cache")
        await answer.send(incoming, send, turnbook.slices, [])

    return respond


async def file_page(
    request: AnyRequest, file: Path | None, headers: Mapping[str, str] | None = None
) -> ASGIApp:
    if file is None:
        raise NotFoundException
    body = await asyncio.to_thread(lambda: as_encoded(file.read_bytes()))
    return page(request, body, _MEDIA[file.suffix], headers)


def files_in(root: Path, folders: Iterable[str]) -> dict[str, Path]:
    """The files that may be served, by URL path. Requests are looked up here, so none can name another file."""
    return {
        f"/{file.relative_to(root).as_posix()}": file
        for folder in folders
        for file in (root / folder).rglob("*")
        if file.suffix in _MEDIA
    }
