"""Making a guest an account, and changing its handle and password."""

from typing import Annotated, Final

from attrs import field

from domain.evolving import frozen
from domain.ruleset import WrongMoment
from domain.shapes import Between, Matching
from services.accounts.codes import code_hash, new_code
from services.accounts.guessing import Guessing, remember_address
from services.accounts.passwords import Passwords
from services.accounts.store import Account, AccountStore, Credentials, HandleTaken
from services.errors import WrongPassword
from services.players.store import Caller
from services.players.visitor import require_owner

_RECOVERY_CODES: Final = 8
# ASCII only, so that no handle can pass for another in a different script.
Handle = Annotated[
    str,
    Between(2, 30),
    Matching(
        "[A-Za-z0-9][A-Za-z0-9_-]*", "letters a to z, digits, - and _, beginning with a letter or a digit"
    ),
]
TypedSecret = Annotated[str, Between(1, 256)]


@frozen
class AccountRequest:
    handle: Handle
    """Unique, whatever its letter case."""
    password: Annotated[str, Between(15, 256)] = field(repr=False)
    current_password: TypedSecret | None = field(default=None, repr=False)
    """Needed to change an account, except in the hour after this token was made with a recovery code."""
    sign_out_others: bool = False
    """Revokes every other token: those of your other devices, your apps and your bots. Removes your webhooks too."""


@frozen
class SavedAccount:
    handle: str
    recovery_codes: tuple[str, ...] = field(repr=False)
    """Each signs you in once. They replace any earlier ones, and are shown only this once."""


@frozen
class AccountStatus:
    handle: str | None
    """Null for a guest."""
    recovery_codes_left: int
    needs_current_password: bool
    """Whether a change with this token needs `current_password`."""


class Accounts:
    def __init__(self, store: AccountStore, passwords: Passwords, guessing: Guessing) -> None:
        self._store = store
        self._passwords = passwords
        self._guessing = guessing

    async def status(self, caller: Caller) -> AccountStatus:
        require_owner(caller)
        if (account := await self._store.of(caller.player.id)) is None:
            return AccountStatus(None, 0, False)
        may_reset = await self._store.may_reset(caller.token.id)
        return AccountStatus(account.player.handle, account.recovery_codes_left, not may_reset)

    async def save(self, caller: Caller, request: AccountRequest, address: str) -> SavedAccount:
        require_owner(caller)
        account = await self._store.of(caller.player.id)
        if account and not await self._store.may_reset(caller.token.id):
            await self._require_password(caller, account, request)
        codes = tuple(new_code() for _ in range(_RECOVERY_CODES))
        new = Credentials(
            request.handle, await self._passwords.hash(request.password), [*map(code_hash, codes)]
        )
        replaces = account.password_hash if account else None
        try:
            saved = await self._store.save(
                caller.player.id, caller.token.id, replaces, new, request.sign_out_others
            )
        except HandleTaken:
            raise WrongMoment(
                "handle_taken", f"Someone has the handle {request.handle}. Choose another."
            ) from None
        if not saved:
            raise WrongPassword("The account has just been changed from another device.")
        await remember_address(self._store, caller.player.id, address)
        return SavedAccount(request.handle, codes)

    async def _require_password(self, caller: Caller, account: Account, request: AccountRequest) -> None:
        await self._guessing.current_password(caller.token.id)
        # If `password` is the current one already, accept the request as a retry.
        if not await self._passwords.verify(
            account.password_hash, request.current_password or request.password
        ):
            if request.current_password is None:
                raise WrongPassword("You have an account already. To change it, send `current_password`.")
            raise WrongPassword("That is not your current password.")
