"""The hash chain. docs/records.md specifies it."""

import hashlib
import hmac
from collections.abc import Mapping
from typing import Any

from turnbook.codec import canonical


def commitment_of(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def link(key: bytes, previous: str, body: bytes) -> str:
    """An entry's hash, from the previous entry's hash and its own canonical JSON."""
    return hmac.digest(key, previous.encode() + body, "sha256").hex()


def seal(key: bytes, previous: str, entry: Mapping[str, Any]) -> tuple[bytes, str]:
    """The bytes to store for an entry's JSON, and their hash."""
    body = canonical(entry)
    return body, link(key, previous, body)


def unhashed(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entry.items() if name != "hash"}


def expected_hash(key: bytes, before: Mapping[str, Any] | None, entry: Mapping[str, Any]) -> str:
    """The hash that a record's entry should have. Empty if the entry has no canonical form."""
    try:
        return seal(key, str(before.get("hash")) if before else "", unhashed(entry))[1]
    except (ValueError, OverflowError):
        return ""
