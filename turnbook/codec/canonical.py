"""The RFC 8785 form of JSON that holds no floats."""

import re
from typing import Any

import msgspec
import rfc8785

_sorted = msgspec.json.Encoder(order="sorted")
_BEYOND_BMP = re.compile(b"[\xf0-\xf4]")


def canonical(value: Any) -> bytes:
    quick = _sorted.encode(value)
    # The RFC sorts keys by UTF-16 unit and msgspec by code point. They differ only beyond U+FFFF.
    try:
        return rfc8785.dumps(value) if _BEYOND_BMP.search(quick) else quick
    except rfc8785.CanonicalizationError:
        # A huge number in an uploaded file has no canonical form. The audit refuses such a file anyway.
        return quick
