"""Offers that stand for a range: the fields `min` and `max` bound the one number of their example that is not fixed."""

from typing import Any, Final

import attrs

_MOST_LISTED: Final = 50


def open_number(offer: Any) -> str | None:
    """The command's field that the range is for. A field that the offer repeats, such as a lot's number, is fixed."""
    if not all(type(getattr(offer, bound, None)) is int for bound in ("min", "max")):
        return None
    values = attrs.asdict(offer.example, recurse=False)
    names = [
        name for name, value in values.items() if type(value) is int and getattr(offer, name, None) != value
    ]
    return names[0] if len(names) == 1 else None


def commands_in(offer: Any) -> list[Any]:
    """The example, or each command of the offer's range. A long range gives its ends and numbers spread between."""
    if (name := open_number(offer)) is None:
        return [offer.example]
    spread = (
        offer.min + (offer.max - offer.min) * step // (_MOST_LISTED - 1) for step in range(_MOST_LISTED)
    )
    numbers = sorted({getattr(offer.example, name), *spread})
    return [attrs.evolve(offer.example, **{name: number}) for number in numbers]


def is_offered(command: Any, offer: Any) -> bool:
    if (name := open_number(offer)) is None or type(command) is not type(offer.example):
        return bool(command == offer.example)
    number = getattr(command, name)
    in_range = type(number) is int and offer.min <= number <= offer.max
    return in_range and command == attrs.evolve(offer.example, **{name: number})
