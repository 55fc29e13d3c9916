"""Masking names in everything that is sent: those that the operator has hidden, and those of deleted players."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, Final, Protocol, TypeVar

from projections.history import History, Named
from projections.masking import UNMASKED, Mask
from services.tasks import forever
from services.times import from_millis, now
from turnbook.codec import encode

T = TypeVar("T")
_REFRESH_SECONDS: Final = 2
# A deletion's time is taken before it commits, so each refresh looks this far behind the last one.
_OVERLAP: Final = timedelta(minutes=1)


class ModerationStore(Protocol):
    async def hidden_names(self) -> list[str]: ...
    async def deleted_since(self, time: datetime) -> list[str]: ...


class Masking:
    """A deleted player's names are masked only in the logs that they were in, so their namesakes keep theirs."""

    def __init__(self, store: ModerationStore) -> None:
        self._store = store
        # Replaced, never changed, so a cache can tell by identity whether it is still current.
        self.mask = UNMASKED
        self.deleted: set[str] = set()
        self._deleted_as_of = from_millis(0)

    async def run(self) -> None:
        await forever(self.refresh, _REFRESH_SECONDS)

    async def refresh(self) -> None:
        if (names := tuple(await self._store.hidden_names())) != self.mask.names:
            self.mask = Mask(names)
        asked_at = now()
        self.deleted.update(await self._store.deleted_since(self._deleted_as_of - _OVERLAP))
        self._deleted_as_of = asked_at

    def encode(self, value: object) -> bytes:
        """The value as JSON, with the operator's hidden names masked."""
        return encode(self.mask.apply(value))

    def of(self, history: History[Any, Any]) -> Mask:
        """The mask for one log: the operator's, and the names under which deleted players sat in it."""
        return self._among(history.people()) if self.deleted else self.mask

    def erase(self, history: History[Any, Any], view: T) -> T:
        """A view of that log without its deleted players' names."""
        return view if (mask := self.of(history)) is self.mask else mask.apply(view)

    def erase_among(self, people: Iterable[Named], view: T) -> T:
        """Like `erase`, for a list's row, which is shown without opening its log."""
        return mask.apply(view) if self.deleted and (mask := self._among(people)) is not self.mask else view

    def _among(self, people: Iterable[Named]) -> Mask:
        # A name belongs to its first holder, so that nobody can blank another's by taking it and leaving.
        holders = {each.name: each.player for each in reversed(list(people)) if each.player}
        names = [name for name, player in holders.items() if player in self.deleted]
        return _widened(self.mask, frozenset(names)) if names else self.mask


@lru_cache(maxsize=1024)
def _widened(mask: Mask, names: frozenset[str]) -> Mask:
    return Mask([*mask.names, *sorted(names)])
