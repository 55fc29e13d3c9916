"""The checks of `turnbook doctor`. None of them changes anything."""

from typing import Literal

from attrs import frozen


@frozen
class Finding:
    level: Literal["ok", "warn", "fail"]
    """`fail`: the service would not start, could lose an accepted move, or cannot open some games."""
    subject: str
    fact: str
    advice: str = ""


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
