from api.http import policies
from api.http.operations import Call, Routes
from api.http.routes.games import Nothing
from api.http.routes.queries import LONGEST_WAIT, Wait
from domain.evolving import frozen
from services.lobby.feed import FeedCursor, FeedLimit, FeedPage
from services.sharing.encoded import Encoded
from services.webhooks.store import Delivery
from services.webhooks.webhooks import DeliveryList, NewWebhook, WebhookList, WebhookRequest

route = Routes("Notices")


@frozen
class FeedQuery:
    cursor: FeedCursor | None = None
    """By default the feed's beginning. `now` is its end."""
    limit: FeedLimit = 100
    wait: Wait = 0
    """The most seconds to wait for an item if there is none yet, of which up to 60 count."""


@route("POST", "/v1/webhooks", policies.PLAYER, keyed=True, statuses=(201,))
async def create_webhook(call: Call, body: WebhookRequest) -> NewWebhook:
    """Have your notices posted to an address, at least once each.

    Needs an owner token. The address must be public, unless the operator has allowed its network.
    """
    return await call.turnbook.webhooks.create(call.caller, body, call.key, call.origin)


@route("GET", "/v1/webhooks", policies.PLAYER)
async def list_webhooks(call: Call) -> WebhookList:
    """List your webhooks.

    Needs an owner token.
    """
    return await call.turnbook.webhooks.of(call.caller)


@route("DELETE", "/v1/webhooks/{id}", policies.PLAYER, statuses=(204,))
async def delete_webhook(call: Call) -> None:
    """Delete a webhook, with whatever it has yet to deliver.

    Needs an owner token.
    """
    await call.turnbook.webhooks.remove(call.caller, call.id)


@route("GET", "/v1/webhooks/{id}/deliveries", policies.PLAYER)
async def list_deliveries(call: Call) -> DeliveryList:
    """A webhook's last 200 deliveries, newest first.

    Needs an owner token.
    """
    return await call.turnbook.webhooks.deliveries(call.caller, call.id)


@route("POST", "/v1/webhooks/{id}/test", policies.PLAYER, keyed=True, statuses=(202,))
async def test_webhook(call: Call, body: Nothing) -> Delivery:
    """Queue a delivery whose `type` is `test`. It is tried once, and the deliveries show how that went.

    Needs an owner token.
    """
    return await call.turnbook.webhooks.test(call.caller, call.id, call.key)


@route("GET", "/v1/feed", policies.ANYONE, reply=FeedPage)
async def read_feed(call: Call, query: FeedQuery) -> Encoded:
    """Public games as they are created, started and finished, oldest first.

    A reader that keeps `next` gets every item exactly once.
    """
    turnbook = call.turnbook
    position = await turnbook.feed.position(query.cursor)
    if not query.wait:
        return await turnbook.feed.page(position, query.limit)
    turnbook.connections.require_room(call.visitor)
    with turnbook.admission.aside(call.request.address):
        seconds = min(query.wait, LONGEST_WAIT)
        return await turnbook.feed.await_page(position, query.limit, call.visitor, seconds)
