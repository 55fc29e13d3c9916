"""Large JSON answers, which are encoded an item at a time and never joined into one piece."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Final

from domain.evolving import frozen
from services.sharing.slices import Job

_CHUNK_BYTES: Final = 128 * 1024


@frozen
class Encoded:
    chunks: Sequence[bytes]
    size: int
    digest: str
    """A hash of all the bytes, for an ETag."""


def digest_of(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:24]


def as_encoded(body: bytes) -> Encoded:
    return Encoded([body], len(body), digest_of(body))


async def with_items(job: Job, shell: bytes, field: str, items: Iterable[bytes | Encoded]) -> Encoded:
    """Fills an array into JSON. `shell` is the whole answer, encoded with that field's array empty."""
    # Inside a JSON string every quote is escaped, so only the field itself can match.
    before, opening, after = shell.rpartition(b'"%b":[' % field.encode())
    assert after.startswith(b"]")
    chunks, pending, digest = list[bytes](), bytearray(before + opening), hashlib.sha256()

    def flush() -> None:
        chunks.append(bytes(pending))
        digest.update(pending)
        pending.clear()

    for number, item in enumerate(items):
        if number:
            pending += b","
        if isinstance(item, Encoded):
            flush()
            chunks += item.chunks
            digest.update(item.digest.encode())
        else:
            pending += item
            if len(pending) >= _CHUNK_BYTES:
                flush()
        await job.pause()
    pending += after
    flush()
    return Encoded(chunks, sum(map(len, chunks)), digest.hexdigest()[:24])
