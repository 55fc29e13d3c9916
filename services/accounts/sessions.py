"""Signing in on another device: by password, recovery code or device link."""

import asyncio
from datetime import datetime, timedelta
from typing import Annotated, Final

import segno
from attrs import field

from domain.data.faults import Fault, InvalidRequest
from domain.evolving import evolve, frozen
from domain.shapes import Between, Name
from services.accounts.accounts import TypedSecret
from services.accounts.codes import code_hash, new_code
from services.accounts.guessing import Guessing, remember_address
from services.accounts.passwords import Passwords
from services.accounts.store import AccountStore, CodeStore, Session
from services.errors import Unauthenticated
from services.players.players import NewPlayer
from services.players.store import Caller, Player
from services.players.tokens import hashed, new_secret, new_token, require_not_banned
from services.players.visitor import require_owner
from services.sharing.queue import FairQueue
from services.times import now

_LINK_LASTS: Final = timedelta(minutes=10)
_OPERATORS_LINK_LASTS: Final = timedelta(hours=24)
_RESET_WITHIN: Final = timedelta(hours=1)


@frozen
class SignIn:
    """Either `handle` with `password` or `recovery_code`, or `link_code` alone."""

    handle: Annotated[str, Between(1, 256)] | None = field(default=None, repr=False)
    password: TypedSecret | None = field(default=None, repr=False)
    recovery_code: TypedSecret | None = field(default=None, repr=False)
    link_code: TypedSecret | None = field(default=None, repr=False)
    device: Name | None = None
    """The new token's name."""


@frozen
class DeviceLink:
    code: str = field(repr=False)
    """For `link_code`. Whoever sends it first becomes you."""
    url: str = field(repr=False)
    """The web client's page that uses the code."""
    expires_at: datetime
    qr: tuple[str, ...] = field(repr=False)
    """The URL as a QR code with no border: a string for each row, in which 1 is dark."""


class Sessions:
    def __init__(
        self, accounts: AccountStore, codes: CodeStore, passwords: Passwords, guessing: Guessing
    ) -> None:
        self._accounts = accounts
        self._codes = codes
        self._passwords = passwords
        self._guessing = guessing
        self._drawing = FairQueue(slots=1)

    async def sign_in(self, request: SignIn, address: str) -> NewPlayer:
        await self._guessing.sign_in(address)
        secret = new_secret()
        session = Session(new_token("owner", request.device), hashed(secret))
        match request:
            case SignIn(str(handle), str(password), None, None):
                player = await self._by_password(handle.strip(), password, session, address)
            case SignIn(str(handle), None, str(code), None):
                player = await self._by_recovery_code(handle.strip(), code, session)
            case SignIn(None, None, None, str(code)):
                player = await self._by_link(code, session)
            case _:
                detail = "Send `handle` with either `password` or `recovery_code`, or send `link_code` alone."
                raise InvalidRequest(Fault("", detail))
        await remember_address(self._accounts, player.id, address)
        return NewPlayer(player, secret)

    async def link(self, caller: Caller, origin: str) -> DeviceLink:
        require_owner(caller)
        until = now() + _LINK_LASTS
        return await self._link(
            caller.player.id, caller.token.id, min(until, caller.token.expires_at or until), origin
        )

    async def operators_link(self, player: str, origin: str) -> DeviceLink:
        """A link for a player who has lost everything else. Like a recovery code, it lets them set a new password."""
        return await self._link(player, None, now() + _OPERATORS_LINK_LASTS, origin)

    async def _link(self, player: str, made_by: str | None, expires_at: datetime, origin: str) -> DeviceLink:
        code = new_code()
        # A browser sends nothing after the #, so the code reaches no server's log.
        url = f"{origin}/#/link?code={code}"
        async with self._drawing.slot():
            qr = await asyncio.to_thread(segno.make_qr, url)
        await self._codes.add(code_hash(code), player, made_by, expires_at, None)
        return DeviceLink(code, url, expires_at, tuple("".join(map(str, row)) for row in qr.matrix))

    async def _by_password(self, handle: str, password: str, session: Session, address: str) -> Player:
        account = await self._accounts.with_handle(handle)
        await self._guessing.password(handle, account, address)
        if await self._passwords.verify(account.password_hash if account else None, password) and account:
            require_not_banned(account.banned)
            if await self._accounts.sign_in(account, session):
                return account.player
        raise Unauthenticated("That handle and password do not match.")

    async def _by_recovery_code(self, handle: str, code: str, session: Session) -> Player:
        account = await self._accounts.with_handle(handle)
        # First, so that a refusal does not use the code up.
        require_not_banned(account is not None and account.banned)
        if account and await self._accounts.recover(account.player.id, code_hash(code), _resetting(session)):
            return account.player
        raise Unauthenticated("That handle and recovery code do not match, or the code has been used.")

    async def _by_link(self, code: str, session: Session) -> Player:
        link = await self._codes.find(code_hash(code))
        if link and link.grant is None and link.expires_at > now():
            require_not_banned(link.banned)
            session = _resetting(session) if link.by_operator else session
            if await self._codes.trade(code_hash(code), link.player.id, session):
                return link.player
        raise Unauthenticated(
            "This link is mistyped, used or out of date. Make a new one on your other device."
        )


def _resetting(session: Session) -> Session:
    return evolve(session, may_reset_until=now() + _RESET_WITHIN)
