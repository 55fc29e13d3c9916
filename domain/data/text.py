"""Turning a file's bytes into text, however an editor or a shell has saved it."""

from typing import Final

from charset_normalizer import from_bytes

# Without this list, Western names are taken for other code pages and garbled.
_ENCODINGS: Final = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"),
    "cp1252",
]


def text_of(data: bytes) -> str | None:
    """None if the bytes are not text in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # No text is too unusual to accept, and a charset named inside the text is only text.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    # The library can rank Windows-1252 first for valid UTF-8 with unusual names, which would garble our own files.
    is_utf8 = any(match.encoding == "utf_8" for match in matches)
    text = next((str(match) for match in matches if not (is_utf8 and match.encoding == "cp1252")), None)
    return None if text is None or "\0" in text else text
