"""What an app keeps while a player is at the consent page."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from turnbook_client._errors import LoginFailed


@dataclass(frozen=True)
class PendingLogin:
    url: str
    """The consent page."""
    client_id: str
    redirect_uri: str
    state: str
    verifier: str = field(repr=False)

    @classmethod
    def begin(cls, server: str, client_id: str, redirect_uri: str, scope: str) -> "PendingLogin":
        state, verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(48)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        query = {
            "response_type": "code",
            "client_id": client_id,
            "redirect_uri": redirect_uri,
            "scope": scope,
            "state": state,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
        }
        return cls(f"{server}/oauth/authorize?{urlencode(query)}", client_id, redirect_uri, state, verifier)

    def is_answered_by(self, returned_url: str) -> bool:
        """False for an address that someone else has made up."""
        return secrets.compare_digest(_query_of(returned_url).get("state", "").encode(), self.state.encode())

    def code_in(self, returned_url: str) -> str:
        if not self.is_answered_by(returned_url):
            raise LoginFailed("That address is not the answer to this login.")
        query = _query_of(returned_url)
        if "code" not in query:
            raise LoginFailed(query.get("error_description", "The player did not allow it."))
        return query["code"]


def _query_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))
