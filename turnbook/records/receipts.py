"""Receipts: a version of a log with its hash, bare or signed by the server. docs/records.md specifies them."""

import re
from base64 import urlsafe_b64decode
from datetime import datetime
from typing import Annotated, Final

from domain.evolving import frozen
from domain.ruleset import Refusal
from domain.shapes import Between
from domain.table.entry import Hex32, Id
from turnbook.codec import decode, load

BARE: Final = "[1-9][0-9]{0,8}:[0-9a-fA-F]{64}"
SIGNED: Final = r"[A-Za-z0-9_-]{1,300}\.[A-Za-z0-9_-]{1,1000}\.[A-Za-z0-9_-]{86}"


@frozen
class Claims:
    """What a signed receipt says."""

    game: Id
    version: Annotated[int, Between(1, 10**9)]
    hash: Hex32
    commitment: Hex32
    time: datetime
    """Of the entry with that version."""


@frozen
class Receipt:
    """A version and its hash, as the server showed them during play. A signed one also names its game."""

    version: int
    hash: str
    game: str | None = None
    commitment: str | None = None

    @staticmethod
    def parse(text: str) -> "Receipt":
        """Reads `VERSION:HASH`, or a signed receipt without checking its signature. Raises `Refusal`."""
        if re.fullmatch(BARE, text):
            version, digest = text.split(":")
            return Receipt(int(version), digest.lower())
        try:
            if not re.fullmatch(SIGNED, text):
                raise ValueError
            claims = load(decode(urlsafe_b64decode(text.split(".")[1] + "==")), Claims)
        except (ValueError, Refusal):
            detail = "A receipt is either signed by a server, or a version, a colon and that version's 64-digit hash."
            raise Refusal("invalid_receipt", detail) from None
        return Receipt(claims.version, claims.hash, claims.game, claims.commitment)
