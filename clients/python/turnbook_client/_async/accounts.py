"""The routes of accounts, devices and OAuth. Each method is named after its operationId."""

from collections.abc import AsyncGenerator
from typing import Any

from turnbook_client._async.transport import AsyncTransport
from turnbook_client._pkce import PendingLogin
from turnbook_client._wire import Form, path_to, without_none
from turnbook_client.types import (
    AccessToken,
    AccountStatus,
    AppScope,
    DeviceLink,
    Json,
    NewPlayer,
    Profile,
    RatingChange,
    SavedAccount,
    Token,
)


class AsyncAccountRoutes(AsyncTransport):
    async def find_player(self, handle: str) -> Profile:
        """The player with this handle, in any letter case."""
        return await self._get("/v1/players", handle=handle)

    async def rename_me(self, name: str) -> Profile:
        """Changes your name for the seats that you take from now on. Needs an owner token."""
        return await self._send("PUT", "/v1/players/me", body={"name": name}, idempotent=True)

    async def delete_me(self) -> None:
        """Deletes your player for good, and resigns your games. Needs an owner token."""
        return await self._send("DELETE", "/v1/players/me", idempotent=False)

    def get_rating_history(
        self, player: str, *, ruleset: str | None = None, page_size: int | None = None
    ) -> AsyncGenerator[RatingChange, None]:
        """What each rated game did to a player's rating, newest first."""
        return self._paginate(
            path_to("players", player, "/rating-history"), {"ruleset": ruleset, "limit": page_size}
        )

    async def get_account(self) -> AccountStatus:
        """Your handle, if you have an account, and how many recovery codes are left. Needs an owner token."""
        return await self._get("/v1/players/me/account")

    async def save_account(
        self,
        handle: str,
        password: str,
        *,
        current_password: str | None = None,
        sign_out_others: bool | None = None,
    ) -> SavedAccount:
        """Makes your guest player an account, or changes it. Keep the `recovery_codes`: they are shown only once."""
        body = without_none(
            handle=handle,
            password=password,
            current_password=current_password,
            sign_out_others=sign_out_others,
        )
        return await self._send("PUT", "/v1/players/me/account", body=body, idempotent=False)

    async def sign_in(
        self,
        handle: str | None = None,
        password: str | None = None,
        *,
        recovery_code: str | None = None,
        link_code: str | None = None,
        device: str | None = None,
    ) -> NewPlayer:
        """Gets a new owner token, and uses it from now on.

        Give a `handle` with its `password` or a `recovery_code`, or give a `link_code` alone.
        """
        body = without_none(
            handle=handle, password=password, recovery_code=recovery_code, link_code=link_code, device=device
        )
        player: NewPlayer = await self._send("POST", "/v1/sessions", body=body)
        self.token = player["token"]
        return player

    async def create_device_link(self) -> DeviceLink:
        """Makes a link that signs one more device in as you, within ten minutes. Needs an owner token."""
        return await self._send("POST", "/v1/device-links", body={})

    async def get_current_token(self) -> Token:
        """The details of this client's token, such as its scope and when it expires."""
        return await self._get("/v1/tokens/current")

    async def sign_out(self) -> None:
        """Revokes this client's token, and stops using it."""
        await self._send("DELETE", "/v1/tokens/current", idempotent=False)
        self.token = None

    async def authorize(self, client_id: str, redirect_uri: str, scope: AppScope = "read") -> PendingLogin:
        """Begins OAuth's flow. Send the player's browser to the result's `url`, and keep it for `finish_login`."""
        return PendingLogin.begin(self.url, client_id, redirect_uri, scope)

    async def finish_login(self, pending: PendingLogin, returned_url: str) -> AccessToken:
        """Takes the address that the browser came back to, gets the token, and uses it from now on."""
        granted = await self.exchange_code(
            pending.code_in(returned_url), pending.verifier, pending.redirect_uri, pending.client_id
        )
        self.token = granted["access_token"]
        return granted

    async def exchange_code(
        self, code: str, code_verifier: str, redirect_uri: str, client_id: str
    ) -> AccessToken:
        """Trades an authorization code for a token. `finish_login` does this for you."""
        form = Form(code=code, code_verifier=code_verifier, redirect_uri=redirect_uri, client_id=client_id)
        return await self._send("POST", "/oauth/token", body=Form(form, grant_type="authorization_code"))

    async def revoke_access(self, token: str) -> None:
        """Revokes any token that you hold."""
        await self._send("POST", "/oauth/revoke", body=Form(token=token), idempotent=True)

    async def get_oauth_metadata(self) -> Json:
        """The server's OAuth metadata, as RFC 8414 has it."""
        return await self._get("/.well-known/oauth-authorization-server")

    async def get_consent(self, **request: str) -> Json:
        """What an app asks for. Pass the query of its `/oauth/authorize` address. It is for consent pages."""
        return await self._get("/v1/authorizations", **request)

    async def approve_app(self, **request: Any) -> Json:
        """Allows an app's request, and gives the `url` that takes the code to it. Needs an owner token."""
        return await self._send("POST", "/v1/authorizations", body=request)
