"""Writing a file atomically: it appears under its name only once it is complete."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

import click


@contextmanager
def written_whole(path: Path | None, *, mode: int = 0o666, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Opens a file for writing. A failure leaves any earlier file unchanged. None and `-` mean standard output."""
    to_stdout = path is None or str(path) == "-"
    try:
        if path is None or to_stdout:
            yield sys.stdout.buffer
        elif path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
        else:
            with _via_temporary_file(path.resolve(), mode, overwrite) as draft:
                yield draft
    except FileExistsError:
        raise click.ClickException(f"{path} exists. Choose another name, or give --overwrite.") from None
    except OSError as error:
        if to_stdout and isinstance(error, BrokenPipeError):
            raise
        raise click.ClickException(
            f"Cannot write {'to standard output' if to_stdout else path}: {error.strerror}."
        ) from None


@contextmanager
def _via_temporary_file(path: Path, mode: int, overwrite: bool) -> Iterator[IO[bytes]]:
    if not overwrite and path.exists():
        raise FileExistsError
    draft = path.with_name(f".{path.name[:50]}.{token_hex(4)}.partial")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if overwrite:
            draft.replace(path)
        else:
            _rename_unless_taken(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    # Some file systems cannot sync a folder, and we may lack permission to open it.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename_unless_taken(draft: Path, path: Path) -> None:
    try:
        # Unlike a rename, this fails if the name has been taken in the meantime.
        os.link(draft, path)
    except OSError:
        if path.exists():
            raise FileExistsError from None
        # A file system with no hard links.
        draft.rename(path)
