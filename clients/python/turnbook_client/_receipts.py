"""Keeping the signed receipts that answers carry."""

import json
import logging
from base64 import urlsafe_b64decode
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, Final
from uuid import UUID

log = logging.getLogger("turnbook_client")
_MOST_IN_MEMORY: Final = 10_000


class ReceiptKeeper:
    def __init__(self, folder: str | Path | None) -> None:
        self.by_game: dict[str, str] = {}
        self._folder = None if folder is None else Path(folder)
        self._lock = Lock()

    def note(self, answer: Any) -> None:
        """Takes any answer, or the data of any frame."""
        match answer:
            case (
                {"receipt": str(receipt), "status": _}
                | {"live": {"receipt": str(receipt)}}
                | {"game": {"live": {"receipt": str(receipt)}}}
            ):
                is_last = True
            case {"receipt": str(receipt)}:
                is_last = False
            case _:
                return
        with self._lock, suppress(ValueError, LookupError, TypeError):
            self._keep(receipt, *_subject(receipt), is_last)

    def _keep(self, receipt: str, game: str, version: int, is_last: bool) -> None:
        # The first ending is the evidence, so a server must not be able to replace it, even with a longer game.
        if is_last:
            self.by_game.setdefault(game, receipt)
        if len(self.by_game) > _MOST_IN_MEMORY:
            del self.by_game[next(iter(self.by_game))]
        if self._folder is not None:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with suppress(FileExistsError), (self._folder / f"{game}.{version}.jws").open("x") as file:
                    file.write(receipt)
            except OSError as error:
                # The request itself has succeeded.
                log.warning("The receipt of game %s could not be saved: %s", game, error)


def _subject(receipt: str) -> tuple[str, int]:
    """The game and the version, in a form that is safe in a file's name."""
    claims = json.loads(urlsafe_b64decode(receipt.split(".")[1] + "=="))
    return str(UUID(str(claims["game"]))), int(claims["version"])
