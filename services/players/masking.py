"""Keeping the list of hidden names up to date, and applying it to everything that is sent."""

from typing import Final, Protocol

from projections.masking import UNMASKED, Mask
from services.tasks import forever
from turnbook.codec import encode

_REFRESH_SECONDS: Final = 2


class ModerationStore(Protocol):
    async def hidden_names(self) -> list[str]: ...


class Masking:
    def __init__(self, store: ModerationStore) -> None:
        self._store = store
        # Replaced, never changed, so a cache can tell by identity whether it is still current.
        self.mask = UNMASKED

    async def run(self) -> None:
        await forever(self.refresh, _REFRESH_SECONDS)

    async def refresh(self) -> None:
        if (names := tuple(await self._store.hidden_names())) != self.mask.names:
            self.mask = Mask(names)

    def encode(self, value: object) -> bytes:
        return encode(self.mask.apply(value))
