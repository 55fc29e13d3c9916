"""One row of a game's log."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Final, Literal

from domain.evolving import frozen
from domain.ruleset import Command, Event
from domain.shapes import PLAIN_TEXT, Between, Matching, OnlyIfSet

By = Literal["player", "bot", "clock", "system"]
Id = Annotated[str, Matching("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "a UUID in lower case")]
Hex32 = Annotated[str, Matching("[0-9a-f]{64}", "64 lower-case hex digits")]
STANDING_ORDER: Final = "standing_order"


@frozen
class Action:
    """A command, with who sent it and when."""

    time: datetime
    seat: int | None
    by: By
    command: Command
    via: Annotated[Annotated[str, Between(1, 60), PLAIN_TEXT] | None, OnlyIfSet()] = None
    """The id of the token used, or `standing_order`."""
    deadline: Annotated[datetime | None, OnlyIfSet()] = None
    """The one that was missed, when the clock acts."""
    downtime_ms: Annotated[Annotated[int, Between(1, 10**12)] | None, OnlyIfSet()] = None
    """How long the service was down during the timed decision that this entry ends or pauses."""


@frozen(kw_only=True)
class Entry(Action):
    version: int
    events: tuple[Event, ...]
    chance: Annotated[Mapping[str, int] | None, OnlyIfSet()] = None
    """For each stream that this entry drew from, its count of draws afterwards."""
