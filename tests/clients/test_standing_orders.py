"""A retried standing order is recognised by its idempotency key."""

import pytest

from tests.support.http import OPEN_3, PASS, arranged

ORDER = {"type": "bid_up_to", "amount": 20}


@pytest.fixture
def client(connect, proxy, ana):
    return connect(proxy.url, ana.token)


@pytest.fixture
def game(ana):
    """The game as it was before seat 0 opened an auction, so its prompt is stale."""
    game = ana.create(options={"arranged": arranged(3)})
    ana.command(game, OPEN_3)
    return game


def test_each_call_has_its_own_key_and_keeps_it_across_retries(client, proxy, game):
    proxy.faults += [("cut", 0), (None, None), ("cut", 0)]
    assert client.give_standing_order(game, ORDER, seat=0)["live"]["standing_order"] == ORDER
    assert "standing_order" not in client.withdraw_standing_order(game, seat=0)["live"]
    give, give_again, withdraw, withdraw_again = proxy.header("idempotency-key")
    assert (give_again, withdraw_again) == (give, withdraw)
    assert len({give, withdraw, None}) == 3


def test_a_repeated_order_does_not_apply_to_the_next_auction(client, ana, game):
    client.give_standing_order(game, ORDER, seat=0, idempotency_key="limit")
    ana.command(game, PASS)
    ana.command(game, PASS)
    ana.command(game, {"type": "open_auction", "plant": 4, "bid": 4})
    repeated = client.give_standing_order(game, ORDER, seat=0, idempotency_key="limit")
    assert "standing_order" not in repeated["live"]
