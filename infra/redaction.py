"""Keeping the password of a store's URL out of what is printed."""

import re
from urllib.parse import unquote

_NAMED = re.compile(r"password\s*=\s*('(?:\\.|[^'])*'?|[^&]*?(?=\s+\w+\s*=|&|$))", re.IGNORECASE)
# Up to the last @, as a password may hold one that should have been escaped.
_BEFORE_HOST = re.compile(r"^(?:[\w+]+:/+)?[^:]*:(.*)@", re.DOTALL)


def without_password(text: str, url: str) -> str:
    """Masks the URL's password in the text, and each piece of it too, since drivers quote pieces of a bad URL."""
    passwords = [*_NAMED.findall(url), *_BEFORE_HOST.findall(url)]
    passwords += [unquote(password) for password in passwords]
    parts = {part for password in passwords for part in re.split(r"[\s@/:?#&=,'\[\]]+", password)}
    for secret in sorted({*passwords, *parts} - {""}, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text, flags=re.IGNORECASE)
    return text
