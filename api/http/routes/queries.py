"""Query parameters that several routes share."""

from typing import Annotated, Literal

from attrs import frozen

from domain.shapes import Between
from services.fields import Key

Version = Annotated[int, Between(0, 2**31 - 1)]
Wait = Annotated[int, Between(0, 86_400)]
LONGEST_WAIT = 60


@frozen
class WatchQuery:
    watch: Key | None = None
    """A private game's watch key."""


@frozen
class ViewQuery(WatchQuery):
    seat: int | Literal["none"] | None = None
    """Which of your seats to see as; `none` for a spectator's view. By default the first that is waited for.

    In a finished game it may be any seat.
    """


@frozen
class SeatQuery:
    seat: int | None = None
    """By default the first of your seats that is waited for."""


@frozen
class LogPageQuery(WatchQuery):
    after: Version = 0
    limit: Annotated[int, Between(1, 1000)] = 1000
