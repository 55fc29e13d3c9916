"""Codes that people read and type: recovery codes and device links."""

import re
import secrets
from typing import Final

from services.players.tokens import hashed

# Crockford's base 32 has no letters that are mistaken for digits. Sixteen of them are 80 bits.
_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS: Final = str.maketrans("OIL", "011")


def new_code() -> str:
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))


def code_hash(typed: str) -> bytes:
    """Letter case, spaces and dashes do not matter."""
    return hashed(re.sub(r"[\W_]", "", typed).upper().translate(_MISREADINGS))
