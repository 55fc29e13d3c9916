"""Sending a file that is made as it is sent, so that its size costs no memory."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

import structlog
from litestar.types import Send

from api.http.answers import Headers, Sendable
from api.http.corking import CORK, Cork
from api.http.incoming import Incoming
from api.http.operations import Call
from api.http.streaming import until_gone
from domain.ruleset import Refusal
from services.sharing.slices import Slices
from services.tasks import Signal

log = structlog.get_logger()


class Download(Sendable):
    """It counts as an open stream. If it cannot be finished, the connection is cut, so it cannot pass for whole."""

    status = 200

    def __init__(self, call: Call, pieces: AsyncGenerator[bytes], media_type: str, name: str) -> None:
        call.turnbook.connections.require_room(call.visitor)
        self._call = call
        self._pieces = pieces
        self._headers = [
            (b"content-type", media_type.encode()),
            (b"content-disposition", f'attachment; filename="{name}"'.encode()),
            (b"cache-control", b"no-store"),
            (b"x-content-type-options", b"nosniff"),
            (b"x-accel-buffering", b"no"),
        ]

    async def send(self, request: Incoming, send: Send, slices: Slices, added: Headers) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": [*self._headers, *added]})
        connection = request.scope["state"][CORK]
        if await self._sent_whole(send, connection):
            await send({"type": "http.response.body", "body": b"", "more_body": False})
        else:
            connection.close()
            await until_gone(request.receive)

    async def _sent_whole(self, send: Send, connection: Cork) -> bool:
        try:
            with self._call.turnbook.connections.open(self._call.visitor, Signal()) as stream:
                async with aclosing(self._pieces):
                    async for piece in self._pieces:
                        if stream.ended or connection.is_closing():
                            return False
                        await send({"type": "http.response.body", "body": piece, "more_body": True})
        except Refusal as refusal:
            log.warning("download_failed", cause=refusal.detail)
            return False
        return True
