"""A server lives on with its cache while Postgres goes back in time. It must believe the database."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from infra.embedded import EmbeddedServers
from tests.support.campaigns import at, found, order
from tests.support.cluster import Cluster
from tests.support.http import ME, OPEN_3, Person, arranged, ok, path
from tests.support.server import Server, turnbook, until
from tests.support.stores import scratch_dir

# An idle server runs about ten a second. One that spins runs hundreds.
MOST_STATEMENTS_A_SECOND = 50


@pytest.fixture(scope="module")
def cluster():
    with scratch_dir() as folder, Cluster(folder) as running:
        yield running


@pytest.fixture(scope="module")
def server(cluster):
    with (
        scratch_dir() as folder,
        EmbeddedServers(folder, postgres=False) as own,
        Server(database_url=cluster.url, redis_url=own.redis_url, bot_processes=1) as running,
    ):
        yield running


@pytest.fixture(scope="module")
def failed_over(cluster, server):
    """Each test has a log of its own, which no request has touched since the failover."""
    ana = Person.sign_up(server)
    to_hide, to_order, to_idle, moved = (ana.create(options={"arranged": arranged(3)}) for _ in range(4))
    campaign = found(ana, ME, ME)
    for game in (to_order, to_idle):
        ana.command(game, OPEN_3)
    cluster.add_standby(synchronous=False)
    cluster.cut_replication()

    watch_three_times(server, cluster, to_hide, to_order, to_idle)
    set_lineups(ana, campaign, 3)
    lost = open_auction(ana, moved)
    cluster.fail_over()
    recovered(ana)
    return SimpleNamespace(
        ana=ana,
        to_hide=to_hide,
        to_order=to_order,
        to_idle=to_idle,
        moved=moved,
        lost=lost,
        campaign=campaign,
    )


def watch_three_times(server, cluster, *games):
    """Each change in a game's count of watchers raises its revision, and adds no entry."""
    anyone = Person(server)

    def counted(total):
        until(
            lambda: cluster.sql("SELECT sum(watchers) FROM games") == [(total,)], what="the watchers' count"
        )
        for game in games:
            anyone.read(game)

    for _ in range(3):
        with ExitStack() as streams:
            for game in games:
                next(streams.enter_context(anyone.stream(game)))
            counted(len(games))
        counted(0)


def set_lineups(host, campaign, count):
    for _ in range(count):
        ok(order(host, campaign, "set_lineup"))


def recovered(person):
    until(lambda: person.http.get("/health").is_success, what="recovery")


def stored_hashes(cluster, log):
    """By version."""
    return dict(cluster.sql(f"SELECT version, hash FROM entries WHERE game_id = '{log['id']}'"))


def open_auction(host, game):
    """The same request each time. With a seat and a prompt, the server may decide it from its cache."""
    body = {"command": OPEN_3, "seat": 0, "prompt": game["you"]["prompt"]}
    return host.post(path(game, "commands"), "key", **body)["entry"]


def give_order(host, game):
    """For the seat whose turn it is."""
    body = {"order": {"type": "bid_up_to", "amount": 4}}
    ok(host.http.put(path(game, "standing-order"), json=body))


def assert_next_command_leaves_no_gap(cluster, host, campaign):
    assert list(stored_hashes(cluster, campaign)) == [1]
    entry = ok(order(host, campaign, "abandon"))["entry"]
    assert sorted(stored_hashes(cluster, campaign)) == [1, 2]
    assert stored_hashes(cluster, campaign)[2] == entry["hash"]
    assert host.get(at(campaign, "audit"))["valid"]


def test_a_campaign_gets_no_gap_from_going_back_to_a_file_copy(cluster, ana):
    campaign = found(ana, ME, ME)
    cluster.copy_files()
    recovered(ana)
    set_lineups(ana, campaign, 3)
    cluster.restore_files()
    recovered(ana)
    assert_next_command_leaves_no_gap(cluster, ana, campaign)


def test_a_campaign_gets_no_gap_from_a_failover(cluster, failed_over):
    assert_next_command_leaves_no_gap(cluster, failed_over.ana, failed_over.campaign)


def test_hiding_a_game_takes_effect_after_a_failover(cluster, failed_over, anyone):
    game = failed_over.to_hide
    hidden = turnbook("hide", "game", game["id"], database_url=cluster.url)
    assert hidden.returncode == 0, hidden.stderr
    assert anyone.http.get(path(game)).status_code == 404


def test_the_retry_of_a_move_that_a_failover_lost_lands_anew(cluster, failed_over):
    ana, game = failed_over.ana, failed_over.moved
    assert list(stored_hashes(cluster, game)) == [1]
    entry = open_auction(ana, game)
    assert stored_hashes(cluster, game).get(2) == entry["hash"] != failed_over.lost["hash"]


def test_a_standing_order_after_a_failover_does_not_make_the_server_spin(cluster, failed_over):
    def statements():
        return cluster.sql("SELECT xact_commit FROM pg_stat_database WHERE datname = 'turnbook'")[0][0]

    before, began = statements(), time.monotonic()
    give_order(failed_over.ana, failed_over.to_idle)
    # A busy connection reports its count once a second.
    time.sleep(2.5)
    assert 0 < statements() - before < MOST_STATEMENTS_A_SECOND * (time.monotonic() - began)


def test_a_standing_order_after_a_failover_is_played(failed_over):
    ana, game = failed_over.ana, failed_over.to_order
    give_order(ana, game)
    played = ana.get(path(game, "entries"), after=2, wait=20)["items"]
    assert [entry["command"] for entry in played] == [{"type": "bid", "amount": 4}]
