"""Sending an answer's head and body in one system call. uvicorn writes them apart, which costs a tenth of a command."""

import asyncio
from typing import Final

# The key of the connection's `Cork` in a request's state.
CORK: Final = "turnbook.cork"


class Cork:
    """Stands in for the transport in uvicorn's response cycle. Inside `with cork:`, writes are held and then joined."""

    __slots__ = ("_held", "_transport", "is_closing")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._held: list[bytes] | None = None
        self.is_closing = transport.is_closing

    def __enter__(self) -> None:
        self._held = []

    def __exit__(self, *_: object) -> None:
        held, self._held = self._held, None
        if held and not self._transport.is_closing():
            self._transport.write(b"".join(held))

    def write(self, data: bytes) -> None:
        if self._held is None:
            self._transport.write(data)
        else:
            self._held.append(data)

    def close(self) -> None:
        self.__exit__()
        self._transport.close()
