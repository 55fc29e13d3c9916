"""A standing order whose response is lost is sent again under the same idempotency key."""

from playwright.sync_api import expect

from tests.support.http import table_of
from tests.web import grid


def test_giving_and_withdrawing_an_order_each_keep_their_key_when_retried(visit, ana, ben):
    game = table_of(ana, ben, ruleset="power-grid")
    opener = (ana, ben)[game["waiting_on"][0]]
    opener.command(game, grid.offer(opener.read(game), "open_auction")["example"])
    player = visit(grid.route(game), person=opener)
    player.expect_error("ERR_FAILED")
    sent = []

    def lose_every_first_response(route):
        sent.append((route.request.method, route.request.headers.get("idempotency-key")))
        response = route.fetch()
        if len(sent) % 2:
            route.abort()
        else:
            route.fulfill(response=response)

    player.page.route("**/standing-order*", lose_every_first_response)
    player.page.get_by_role("spinbutton", name="Your bid").fill("30")
    for button in ("Bid up to $30 for me", "Stop"):
        with player.page.expect_response("**/standing-order*") as retried:
            player.click(button)
        assert retried.value.ok
    expect(player.button("Stop")).to_have_count(0)
    give, withdraw = sent[0][1], sent[2][1]
    assert sent == [("PUT", give)] * 2 + [("DELETE", withdraw)] * 2
    assert len({give, withdraw, None}) == 3
