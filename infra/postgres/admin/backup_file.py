"""A backup's file: gzip around a header, each table in Postgres's COPY text, and a digest of it all.

docs/operating.md specifies it. It holds only data, so a restore never runs SQL from the file.
"""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Annotated, Any, Final

import msgspec

FORMAT_VERSION: Final = 1
_FIRST_LINE: Final = re.compile(rb"turnbook-backup ([1-9][0-9]{0,8})(\r?)\n")
_END_OF_ROWS: Final = b"\\.\n"
_CHUNK: Final = 256 * 1024
_GZIP: Final = b"\x1f\x8b"
_LOOKALIKES: Final = {
    rb"PGDMP|--\r?\n-- PostgreSQL": "It is a dump by pg_dump, which pg_restore or psql loads.",
    rb"\s*\{": "It is JSON. If it is a game's record, POST /v1/games/import loads it.",
    rb"PK\x03\x04|BZh|\xfd7zXZ|\x28\xb5\x2f\xfd": "It is an archive of another kind. Unpack it first.",
    rb"\x1f\x8b": "It is compressed twice. Unpack it once.",
    rb"\xff\xfe|\xef\xbb\xbf|\x1f\xef\xbf\xbd": "Something has saved it as text, as > does in PowerShell.",
}


class BadBackup(Exception):
    """The message names the cause."""


class Table(msgspec.Struct, frozen=True):
    name: str
    columns: tuple[str, ...]


class Header(msgspec.Struct, frozen=True):
    release: str
    schema: Annotated[int, msgspec.Meta(ge=1)]
    taken_at: Annotated[datetime, msgspec.Meta(tz=True)]
    tables: tuple[Table, ...]
    """In the file's order. No table references a later one."""


class BackupWriter:
    """Give `add` each table of the header in turn, and then call `finish`."""

    def __init__(self, file: IO[bytes], header: Header) -> None:
        self.rows: dict[str, int] = {}
        self._file = file
        # Not GzipFile, which would end a failed backup with a valid trailer when it is collected.
        self._gzip = zlib.compressobj(level=3, wbits=16 + zlib.MAX_WBITS)
        self._digest = hashlib.sha256()
        self._write(b"turnbook-backup %d\n%b\n" % (FORMAT_VERSION, msgspec.json.encode(header)))

    def add(self, table: Table, rows: Iterable[bytes | memoryview]) -> None:
        count, chunk = 0, bytearray()
        for row in rows:
            count += 1
            chunk += row
            if len(chunk) >= _CHUNK:
                self._write(chunk)
                chunk.clear()
        self._write(chunk + _END_OF_ROWS)
        self.rows[table.name] = count

    def finish(self) -> None:
        self._write(b"sha256 %b\n" % self._digest.hexdigest().encode())
        self._file.write(self._gzip.flush())
        self._file.flush()

    def _write(self, data: bytes | bytearray) -> None:
        self._digest.update(data)
        self._file.write(self._gzip.compress(data))


class BackupReader:
    """Reads in one pass and in bounded memory. Nothing read can be trusted until `finish` has returned."""

    def __init__(self, file: IO[bytes]) -> None:
        self.rows: dict[str, int] = {}
        magic = file.read(len(_GZIP))
        source: Any = _PrefixedStream(magic, file)
        if magic == _GZIP:
            source = gzip.GzipFile(fileobj=io.BufferedReader(source))
        self._lines = io.BufferedReader(source, _CHUNK)
        self._digest = hashlib.sha256()
        self.header = self._read_header()
        self._chunks = self._read_tables()

    def table(self) -> Iterator[bytes]:
        """The next table's rows, in chunks that may end within a row."""
        return iter(lambda: next(self._chunks), b"")

    def finish(self) -> None:
        """Skips whatever has not been read, and verifies the checksum."""
        for _ in self._chunks:
            pass
        expected = b"sha256 %b\n" % self._digest.hexdigest().encode()
        with _explained():
            last, beyond = self._lines.readline(len(expected)), self._lines.read(1)
        if last != expected:
            raise _cut_off() if expected.startswith(last) else _damaged("its checksum does not match")
        if beyond:
            raise _damaged("it goes on after its end")

    def _read_header(self) -> Header:
        with _explained():
            first = self._lines.readline(64)
            if not (found := _FIRST_LINE.fullmatch(first)):
                raise _not_a_backup(first + self._lines.read(64))
            if int(found[1]) > FORMAT_VERSION:
                raise BadBackup(
                    f"The backup has the newer format version {int(found[1])}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade Turnbook to restore it."
                )
            if found[2]:
                raise _damaged("its line ends were changed to CRLF")
            second = self._lines.readline(_CHUNK)
        if len(second) < _CHUNK and not second.endswith(b"\n"):
            raise _cut_off()
        self._digest.update(first + second)
        try:
            return msgspec.json.decode(second, type=Header)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise _damaged("its header cannot be read") from None

    def _read_tables(self) -> Iterator[bytes]:
        """An empty chunk ends each table."""
        with _explained():
            for table in self.header.tables:
                count, chunk, between_rows = 0, bytearray(), True
                while (piece := self._lines.readline(_CHUNK)) != _END_OF_ROWS or not between_rows:
                    if not piece:
                        raise _cut_off()
                    between_rows = piece.endswith(b"\n")
                    count += between_rows
                    chunk += piece
                    if len(chunk) >= _CHUNK:
                        self._digest.update(chunk)
                        yield bytes(chunk)
                        chunk.clear()
                self._digest.update(chunk + _END_OF_ROWS)
                self.rows[table.name] = count
                if chunk:
                    yield bytes(chunk)
                yield b""


class _PrefixedStream(io.RawIOBase):
    """A stream with the bytes that were read to detect gzip put back in front, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = start, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data, self._start = self._start or self._rest.read(len(buffer)), b""
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except EOFError:
        raise _cut_off() from None
    except (gzip.BadGzipFile, zlib.error):
        raise _damaged("it does not decompress") from None


def _not_a_backup(start: bytes) -> BadBackup:
    if not start:
        return BadBackup("The file is empty.")
    if any(whole.startswith(start) for whole in (_GZIP, b"turnbook-backup %d" % FORMAT_VERSION)):
        return _cut_off()
    hints = (hint for pattern, hint in _LOOKALIKES.items() if re.match(pattern, start))
    return BadBackup(" ".join(["This is not a Turnbook backup.", *hints]))


def _cut_off() -> BadBackup:
    return BadBackup("The backup is cut off: it stops before its end.")


def _damaged(how: str) -> BadBackup:
    return BadBackup(f"The backup is damaged: {how}.")
