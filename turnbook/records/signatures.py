"""Signing a receipt, and checking its signature. Apart from `receipts`, since the audit needs no cryptography."""

from collections.abc import Mapping
from typing import Any, Final

from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import OKPKey

from domain.ruleset import Refusal
from turnbook.codec import encode
from turnbook.records.receipts import Claims, Receipt

ALGORITHM: Final = "Ed25519"


def sign(claims: Claims, key: OKPKey) -> str:
    """A compact JWS. The same claims and key always give the same text."""
    header = {"alg": ALGORITHM, "kid": key.thumbprint()}
    return jws.serialize_compact(header, encode(claims), key, algorithms=[ALGORITHM])


def verify(receipt: str, key_set: Mapping[str, Any]) -> Receipt:
    """Reads a signed receipt. Raises `Refusal` unless a key of the server's /.well-known/jwks.json signed it."""
    parsed = Receipt.parse(receipt)
    try:
        kid = jws.extract_compact(receipt.encode()).headers().get("kid")
        key = next((each for each in key_set["keys"] if each.get("kid") == kid), None)
        if key is None:
            raise Refusal("invalid_receipt", "The receipt names a key that is not among those given.")
        jws.deserialize_compact(receipt, OKPKey.import_key(key), algorithms=[ALGORITHM])
    # joserfc raises the built-in errors for a header or a key of the wrong shape.
    except (JoseError, ValueError, KeyError, TypeError, AttributeError):
        raise Refusal("invalid_receipt", "The receipt's signature does not hold.") from None
    return parsed
