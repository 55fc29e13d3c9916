"""Signing receipts. All processes share the keys in Postgres, and each keeps the newest in memory."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Final, Protocol

from attrs import field
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from joserfc.jwk import OKPKey

from domain.evolving import frozen
from projections.game import GameSummary
from projections.history import require_version
from services.errors import Unavailable
from services.games.repository import OpenGame
from services.tasks import forever
from turnbook.records.receipts import Claims
from turnbook.records.signatures import ALGORITHM, sign

REFRESH_SECONDS: Final = 5


@frozen
class StoredKey:
    number: int
    created_at: datetime
    private: bytes | None = field(repr=False)
    """Erased when the key is retired."""
    public: bytes | None
    """Set when the key is retired."""

    def public_half(self) -> Ed25519PublicKey:
        if self.private is None:
            return Ed25519PublicKey.from_public_bytes(self.public or b"")
        return Ed25519PrivateKey.from_private_bytes(self.private).public_key()


class KeyStore(Protocol):
    async def keys(self) -> Sequence[StoredKey]:
        """Newest first."""

    async def rotate(self, retired: int, public: bytes, private: bytes) -> None:
        """Retires the key with that number, and adds the next. Does nothing if it is retired already."""


@frozen
class PublicKey:
    """A JSON Web Key."""

    kty: str
    crv: str
    x: str
    kid: str
    """The key's thumbprint, as RFC 7638 defines it."""
    alg: str
    use: str


@frozen
class KeySet:
    keys: tuple[PublicKey, ...]
    """The one that signs now, and then every retired one, newest first."""


@frozen
class SignedReceipt:
    receipt: str
    """A compact JWS over `game`, `version`, `hash`, `commitment` and `time`."""


class Receipts:
    def __init__(self, store: KeyStore) -> None:
        self._store = store
        self._private: bytes | None = None

    async def run(self) -> None:
        await forever(self.refresh, REFRESH_SECONDS)

    async def refresh(self) -> None:
        if not (keys := await self._store.keys()):
            # If several processes start together on a new database, one key is stored and all read that one.
            await self._store.rotate(0, b"", _new_key())
            keys = await self._store.keys()
        self._private = keys[0].private

    async def at(self, game: OpenGame, version: int | None) -> SignedReceipt:
        """For that version, or the newest. `game` is the copy that the visitor was handed."""
        version = game.history.version if version is None else version
        require_version("game", game.history.version, version)
        if self._private is None:
            await self.refresh()
        if self._private is None:
            raise Unavailable("This server has no signing key. Its operator can run `turnbook doctor`.")
        return SignedReceipt(_signed(_claims_at(game, version), self._private))

    def last(self, game: OpenGame | GameSummary) -> str | None:
        """For the newest version. None only if this process has not yet been able to read the key."""
        if isinstance(game, GameSummary):
            claims = Claims(game.id, game.version, game.hash, game.commitment, game.updated_at)
        else:
            claims = _claims_at(game, game.history.version)
        return None if self._private is None else _signed(claims, self._private)

    async def key_set(self) -> KeySet:
        return KeySet(tuple(map(as_jwk, await self._store.keys())))

    async def stored_keys(self) -> Sequence[StoredKey]:
        return await self._store.keys()

    async def rotate(self) -> None:
        newest = next(iter(await self._store.keys()), None)
        number, public = (newest.number, newest.public_half().public_bytes_raw()) if newest else (0, b"")
        await self._store.rotate(number, public, _new_key())


def _new_key() -> bytes:
    return Ed25519PrivateKey.generate().private_bytes_raw()


def _claims_at(game: OpenGame, version: int) -> Claims:
    step = game.history.step(version)
    return Claims(game.id, version, step.hash, game.commitment, step.entry.time)


def as_jwk(stored: StoredKey) -> PublicKey:
    key = OKPKey.import_key(stored.public_half())
    return PublicKey("OKP", "Ed25519", str(key["x"]), key.thumbprint(), ALGORITHM, "sig")


@lru_cache(maxsize=1024)
def _signed(claims: Claims, private: bytes) -> str:
    """Kept, because everyone at a game that has just ended asks for the same one."""
    return sign(claims, _signing_key(private))


@lru_cache(maxsize=1)
def _signing_key(private: bytes) -> OKPKey:
    return OKPKey.import_key(Ed25519PrivateKey.from_private_bytes(private))
