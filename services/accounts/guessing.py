"""Limits on guessing a password, which a stranger cannot turn into a lock-out."""

import hashlib
import hmac
from typing import Final

from services.accounts.store import Account, AccountStore
from services.errors import RateLimited
from services.limits import Limits
from services.players.rate_limits import Counters

_WINDOW_SECONDS: Final = 15 * 60
_FROM_ONE_PLACE: Final = 10
_FROM_NEW_ADDRESSES: Final = 50
_ADDRESSES_KEPT: Final = 20


class Guessing:
    def __init__(self, counters: Counters, limits: Limits) -> None:
        self._counters = counters
        self._limits = limits

    async def sign_in(self, address: str) -> None:
        """Counts any attempt to sign in against its address."""
        await self._count(f"signins:{address}", self._limits.signin_limit, "from your address")

    async def password(self, handle: str, account: Account | None, address: str) -> None:
        """Counts a password against its handle. A handle that nobody has is treated alike."""
        # People type passwords into the wrong field, so Redis gets only a digest.
        name = hashlib.sha256(handle.lower().encode()).hexdigest()[:24]
        await self._count(f"passwords:{name}:{address}", _FROM_ONE_PLACE, "at this handle from your address")
        # An address that has signed in before is spared the shared limit, which a crowd of strangers could use up.
        if account is None or _digest(account, address) not in account.known_addresses:
            where = "at this handle from new addresses. A device link or a recovery code still works"
            await self._count(f"passwords:{name}", _FROM_NEW_ADDRESSES, where)

    async def current_password(self, token: str) -> None:
        """Counts a password that is sent with a token, which might have been stolen."""
        await self._count(f"passwords:{token}", _FROM_ONE_PLACE, "with this token")

    async def _count(self, name: str, most: int, where: str) -> None:
        count, seconds = await self._counters.hit(name, _WINDOW_SECONDS)
        if count > most:
            raise RateLimited(
                f"There have been too many tries {where}. Wait {-(-seconds // 60)} min.", seconds
            )


async def remember_address(store: AccountStore, player: str, address: str) -> None:
    """Notes an address from which the player has signed in, or has set their password."""
    if account := await store.of(player):
        known = list(dict.fromkeys([_digest(account, address), *account.known_addresses]))
        await store.set_known_addresses(player, known[:_ADDRESSES_KEPT])


def _digest(account: Account, address: str) -> bytes:
    return hmac.digest(account.salt, f"address/{address}".encode(), "sha256")[:16]
