"""Compressing large answers with gzip. It runs in threads, where zlib does not hold the GIL."""

import asyncio
import re
import zlib
from typing import Final

from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded
from services.sharing.queue import FairQueue

# A smaller answer fits in a connection's first few packets, so the trip to a thread would gain nothing.
LEAST_BYTES: Final = 8 * 1024
_LEVEL: Final = 5
_GZIP_FORMAT: Final = 16 + zlib.MAX_WBITS
_REFUSED: Final = re.compile(r"q\s*=\s*0(\.0*)?")


def accepts_gzip(accept_encoding: str) -> bool:
    codings = (each.partition(";") for each in accept_encoding.lower().split(","))
    allowed = {name.strip(): not _REFUSED.fullmatch(weight.strip()) for name, _, weight in codings}
    return allowed.get("gzip", allowed.get("*", False))


class Compressor:
    def __init__(self, answers: HeavyAnswers) -> None:
        self._answers = answers
        # Two at once, and one for an owner.
        self._queue = FairQueue(2, 1)

    async def gzip(self, body: Encoded, *, keep: bool) -> Encoded:
        """With `keep`, the result is cached for the next reader of the same bytes."""

        async def build() -> Encoded:
            async with self._queue.slot():
                return await asyncio.to_thread(_gzip, body)

        return await (self._answers.once(("gzip", body.digest), build) if keep else build())


def _gzip(body: Encoded) -> Encoded:
    packer = zlib.compressobj(_LEVEL, wbits=_GZIP_FORMAT)
    chunks = [chunk for chunk in (*map(packer.compress, body.chunks), packer.flush()) if chunk]
    return Encoded(chunks, sum(map(len, chunks)), body.digest)
