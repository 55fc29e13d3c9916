from api.http import policies
from api.http.operations import Call, Routes
from api.http.routes.games import Nothing
from services.accounts.accounts import AccountRequest, AccountStatus, SavedAccount
from services.accounts.sessions import DeviceLink, SignIn
from services.players.players import NewPlayer

route = Routes("Accounts")


@route("GET", "/v1/players/me/account", policies.PLAYER)
async def get_account(call: Call) -> AccountStatus:
    """Whether you have an account, and how many recovery codes are left.

    Needs an owner token.
    """
    return await call.turnbook.accounts.status(call.caller)


@route("PUT", "/v1/players/me/account", policies.PLAYER)
async def save_account(call: Call, body: AccountRequest) -> SavedAccount:
    """Make your guest player an account, or change its handle or password.

    Needs an owner token. Your games and ratings stay yours.
    """
    return await call.turnbook.accounts.save(call.caller, body, call.request.address)


@route("POST", "/v1/sessions", policies.NO_TOKEN, statuses=(201,))
async def sign_in(call: Call, body: SignIn) -> NewPlayer:
    """Sign in, and get a new owner token.

    A wrong handle and a wrong password get the same 401.
    """
    return await call.turnbook.sessions.sign_in(body, call.request.address)


@route("POST", "/v1/device-links", policies.PLAYER, statuses=(201,))
async def create_device_link(call: Call, body: Nothing) -> DeviceLink:
    """Make a link that signs one more device in as you, within ten minutes.

    Needs an owner token. It works for guests too.
    """
    return await call.turnbook.sessions.link(call.caller, call.origin)
