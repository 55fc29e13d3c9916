"""A client for Turnbook's API. Values are plain JSON, and `turnbook_client.types` describes them."""

from turnbook_client._async.client import AsyncClient
from turnbook_client._errors import ApiError, LoginFailed, TurnbookError, Unreachable
from turnbook_client._pkce import PendingLogin
from turnbook_client._sync.client import Client

__all__ = ["ApiError", "AsyncClient", "Client", "LoginFailed", "PendingLogin", "TurnbookError", "Unreachable"]
