"""Two separate servers on one database, behind a proxy at 127.0.2.1."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import pytest

from tests.support.caps import needs_linux
from tests.support.http import Person
from tests.support.server import PATIENT, Server
from tests.support.wire import Wire, head

pytestmark = needs_linux
PROXY, LIMIT, SIGN_UPS = "127.0.2.1", 12, 3
_numbers = count(2)


@pytest.fixture(scope="module")
def pair(stores):
    settings = {"database_url": stores.new_database(), "redis_url": stores.redis_url}
    settings |= {"rate_limit": LIMIT, "signup_limit": SIGN_UPS, "trusted_proxies": f"{PROXY}, 127.0.3.0/24"}
    with Server(**settings, **PATIENT) as first, Server(**settings, **PATIENT) as second:
        yield first, second


def statuses(pair, source, requests):
    """Sent several at a time, to each server in turn."""

    def send(server, request):
        with Wire(server, source, request) as wire:
            return wire.answer().status

    with ThreadPoolExecutor(6) as threads:
        return Counter(threads.map(send, cycle(pair), requests))


def asking(times, **headers):
    return [head("GET", "/v1/games?limit=1", **headers)] * times


def test_a_player_has_one_allowance_for_all_servers_addresses_and_tokens_and_spends_nobody_elses(pair):
    ana, ben = Person.sign_up(pair[0]), Person.sign_up(pair[1])
    other_token = ana.with_token("read").token
    assert statuses(pair, "127.0.4.1", asking(5, Authorization=f"Bearer {other_token}")) == {200: 5}
    flood = statuses(pair, "127.0.4.2", asking(40, Authorization=f"Bearer {ana.token}"))
    assert flood == {200: LIMIT - 6, 429: 40 - (LIMIT - 6)}
    assert statuses(pair, "127.0.4.2", asking(2, Authorization=f"Bearer {ben.token}") + asking(2)) == {200: 4}
    assert ben.move(ben.create())["version"] == 2


def test_guessing_tokens_and_signing_up_count_against_the_address_on_all_servers(pair):
    guesses = [asking(1, Authorization=f"Bearer tb_{number}")[0] for number in range(LIMIT + 5)]
    assert statuses(pair, "127.0.4.3", guesses) == {401: LIMIT, 429: 5}
    sign_up = head("POST", "/v1/players", Content_Length=12) + b'{"name":"A"}'
    assert statuses(pair, "127.0.4.4", [sign_up] * 8) == {201: SIGN_UPS, 429: 8 - SIGN_UPS}


def claims(template="{}"):
    """More requests than the limit, each of which claims to be for another address."""
    addresses = (f"192.0.2.{next(_numbers)}" for _ in range(LIMIT + 2))
    return [
        asking(1, X_Forwarded_For=template.format(each), X_Real_IP=each, Forwarded=f"for={each}")[0]
        for each in addresses
    ]


def test_a_forwarded_address_is_believed_only_from_a_configured_proxy(pair):
    for proxy in (PROXY, "127.0.3.9"):
        assert statuses(pair, proxy, claims()) == {200: LIMIT + 2}
    assert statuses(pair, "127.0.4.5", claims()) == {200: LIMIT, 429: 2}


def test_a_client_gains_nothing_by_what_it_puts_before_the_proxys_word(pair):
    assert statuses(pair, PROXY, claims("{}, 198.51.100.1")) == {200: LIMIT, 429: 2}
    assert statuses(pair, PROXY, claims("{}, 198.51.100.1:5000, 127.0.3.9")) == {429: LIMIT + 2}


def test_the_addresses_of_one_ipv6_network_share_an_allowance(pair):
    requests = [asking(1, X_Forwarded_For=f"2001:db8:0:1::{number}")[0] for number in range(LIMIT + 2)]
    assert statuses(pair, PROXY, requests) == {200: LIMIT, 429: 2}
    assert statuses(pair, PROXY, asking(1, X_Forwarded_For="2001:db8:0:2::1")) == {200: 1}
