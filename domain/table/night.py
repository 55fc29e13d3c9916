"""The hours of each day in which no clock runs."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Final

from domain.evolving import frozen
from domain.shapes import Matching

TimeOfDay = Annotated[str, Matching("([01][0-9]|2[0-3]):[0-5][0-9]", "a time of day such as 22:00")]
_DAY: Final = timedelta(days=1)
_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)


@frozen
class Night:
    """In UTC. It may span midnight."""

    from_: TimeOfDay
    to: TimeOfDay

    @property
    def daytime(self) -> timedelta:
        """How long clocks run each day."""
        return _day_of(self)[1]


def clock_time(night: Night | None, start: datetime, end: datetime) -> timedelta:
    """How long a clock runs between two times."""
    return end - start if night is None else _daytime_until(night, end) - _daytime_until(night, start)


def clock_end(night: Night | None, start: datetime, length: timedelta) -> datetime:
    """When a clock that starts at `start` has run for `length`."""
    if night is None:
        return start + length
    dawn, daytime = _day_of(night)
    # A clock that has exactly nothing left at dusk runs out in the morning, so nobody is timed out at night.
    days, rest = divmod(_daytime_until(night, start) + length, daytime)
    return dawn + days * _DAY + rest


def _daytime_until(night: Night, time: datetime) -> timedelta:
    dawn, daytime = _day_of(night)
    days, rest = divmod(time - dawn, _DAY)
    return days * daytime + min(rest, daytime)


def _day_of(night: Night) -> tuple[datetime, timedelta]:
    """The first morning of the epoch, and the length of each day."""
    dusk, dawn = (timedelta(hours=int(text[:2]), minutes=int(text[3:])) for text in (night.from_, night.to))
    return _EPOCH + dawn, (dusk - dawn) % _DAY
