"""The bus and the counters themselves. No polling stands behind them here, so what is heard came through Valkey."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

import pytest
from redis.crc import key_slot

from infra.pubsub.bus import RedisBus, connect
from infra.pubsub.counters import RedisCounters
from tests.scaling.loops import in_a_loop
from tests.scaling.valkey import QUICK_TIMEOUT_MS, SLOTS, cluster, set_node_timeout, single

NAMES = [f"game:{number}" for number in range(30)]


def held_by(number):
    return [name for name in NAMES if key_slot(name.encode()) * 3 // SLOTS == number]


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@contextmanager
def impatient():
    """For a request that is meant to get no answer."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("infra.pubsub.connection._ANSWER_SECONDS", 0.5)
        yield


class Process:
    def __init__(self, redis):
        self.bus, self.counters = RedisBus(redis, ""), RedisCounters(redis, "")
        self.heard = defaultdict(list)

    async def listen(self, names):
        for name in names:
            self.bus.listen(name, partial(lambda name, version: self.heard[name].append(version), name))
        await eventually(lambda: all(self.heard[name] for name in names))

    async def hears(self, other, names, version):
        """Published again and again, since messages may be lost while the cluster changes."""

        def heard():
            for name in names:
                other.bus.publish(name, version)
            return all(version in self.heard[name] for name in names)

        await eventually(heard)

    async def count(self, name):
        return (await self.counters.hit(name, 60))[0]


@asynccontextmanager
async def process(url):
    redis = connect(url)
    made = Process(redis)
    task = asyncio.create_task(made.bus.run())
    try:
        await made.bus.tried.wait()
        yield made
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        await redis.aclose()


async def share(one, two, name):
    """Whether the two count together."""
    counts = [await who.count(name) for who in (one, two, one, two)]
    return counts == list(range(counts[0], counts[0] + 4))


async def come_to_share(one, two, name):
    async with asyncio.timeout(30):
        while not await share(one, two, name):  # noqa: ASYNC110
            await asyncio.sleep(0.1)


@pytest.fixture(scope="module")
def shared_cluster():
    with cluster() as nodes:
        yield nodes


@pytest.fixture(params=["single", "cluster"])
def nodes(request):
    if request.param == "cluster":
        yield request.getfixturevalue("shared_cluster")
    else:
        with single() as node:
            yield [node]


@in_a_loop
async def test_each_message_is_heard_once_and_travels_through_one_node(nodes):
    async with process(nodes[0].url) as one, process(nodes[-1].url) as two:
        assert one.bus.connected
        await two.listen(NAMES)
        for version, name in enumerate(NAMES):
            one.bus.publish(name, version)
        await eventually(lambda: all(two.heard[name][-1] is not None for name in NAMES))
        assert [list(filter(lambda v: v is not None, two.heard[name])) for name in NAMES] == [
            [version] for version in range(len(NAMES))
        ]
        if len(nodes) == 1:
            assert (nodes[0].calls("eval"), nodes[0].calls("publish")) == (1, len(NAMES))
        else:
            assert [set(node.client.pubsub_shardchannels()) for node in nodes] == [
                set(held_by(number)) for number in range(3)
            ]
            assert [node.calls("publish") for node in nodes] == [0, 0, 0]
        for name in NAMES:
            two.bus.ignore(name)
        await eventually(
            lambda: (
                not any(node.client.pubsub_shardchannels() or node.client.pubsub_channels() for node in nodes)
            )
        )


@in_a_loop
async def test_hits_at_once_each_get_a_count_of_their_own_and_every_count_ends(nodes):
    names = [f"requests:{odd}" for odd in ("a b", "{x}", "é", "1 2", *range(8))]
    async with process(nodes[0].url) as one, process(nodes[-1].url) as two:
        hits = [(who, name) for _ in range(10) for who in (one, two) for name in names]
        answers = await asyncio.gather(*(who.counters.hit(name, 60) for who, name in hits))
    for name in names:
        counts = [count for (_, each), (count, _) in zip(hits, answers, strict=True) if each == name]
        assert sorted(counts) == list(range(1, 21))
        assert counts[::2] == sorted(counts[::2])
    assert all(0 < left <= 60 for _, left in answers)
    assert sum(node.calls("incrby") for node in nodes) == 2 * len(names)
    assert [0 < node.client.ttl(key) <= 60 for node in nodes for key in node.client.scan_iter()] == [
        True
    ] * len(names)


@in_a_loop
async def test_a_connection_that_the_server_closed_while_idle_costs_no_count_or_message():
    with single() as node:
        async with process(node.url) as one, process(node.url) as two:
            await two.listen(["game"])
            await two.hears(one, ["game"], 1)
            assert await share(one, two, "name")
            node.client.client_kill_filter(_type="normal")
            await asyncio.sleep(0.1)
            assert await one.count("name") == 5
            one.bus.publish("game", 2)
            await eventually(lambda: 2 in two.heard["game"])


@in_a_loop
async def test_only_the_first_hit_waits_for_a_frozen_server():
    with single() as node:
        async with process(node.url) as one, process(node.url) as two:
            with node.frozen(), impatient():
                assert await one.count("name") == 1
                for count in range(2, 10):
                    await asyncio.sleep(0.1)
                    # Counted in turns of the loop, which a slow machine does not change.
                    hit = asyncio.create_task(one.count("name"))
                    for _ in range(10):
                        await asyncio.sleep(0)
                    assert hit.result() == count
            await come_to_share(one, two, "name")


@in_a_loop
async def test_a_user_who_may_run_no_script_and_no_cluster_command_still_streams():
    with single() as node:
        node.ask("ACL", "SETUSER", "plain", "on", ">se/cret", "~*", "&*", "+@all", "-@scripting", "-cluster")
        url = node.url.replace("//", "//plain:se%2Fcret@")
        async with process(url) as one, process(url) as two:
            await two.listen(["game"])
            one.bus.publish("game", 2)
            await eventually(lambda: 2 in two.heard["game"])
            assert [await one.count("name"), await one.count("name"), await two.count("name")] == [1, 2, 1]


@in_a_loop
async def test_a_cluster_whose_slot_moves_whose_node_hangs_and_whose_node_dies():
    with cluster() as nodes:
        first, second, third = nodes
        async with process(first.url) as one, process(first.url) as two:
            await two.listen(NAMES)
            moved, *stayed = held_by(0)
            for node in (second, first, third):
                node.ask("CLUSTER", "SETSLOT", key_slot(moved.encode()), "NODE", second.id)
            await two.hears(one, NAMES, 1)
            assert moved in second.client.pubsub_shardchannels()
            assert [two.heard[name].count(None) for name in (moved, stayed[0])] == [2, 1]

            for node in nodes:
                node.client.config_set("cluster-require-full-coverage", "no")
            with third.frozen():
                stuck = asyncio.create_task(one.count(held_by(2)[0]))
                one.bus.publish(held_by(2)[0], 2)
                await two.hears(one, stayed, 2)
                assert await share(one, two, stayed[0])
                assert not stuck.done()
                with impatient():
                    assert await two.count(held_by(2)[0]) == 1
            await stuck

            set_node_timeout(nodes, QUICK_TIMEOUT_MS)
            first.kill()
            await eventually(lambda: not one.bus.connected)
            await two.hears(one, held_by(1) + held_by(2), 3)
            assert [await who.count(stayed[1]) for who in (one, one, two)] == [1, 2, 1]
            async with process(f"{first.url}?addr=127.0.0.1:{second.port}") as late:
                await two.hears(late, held_by(1), 4)

            first.start()
            await two.hears(one, NAMES, 5)
            await come_to_share(one, two, stayed[1])
            await eventually(lambda: one.bus.connected and two.bus.connected)


@in_a_loop
async def test_a_replica_takes_over_the_channels_and_counts_of_the_node_that_the_url_names():
    with cluster(replica=True) as nodes:
        async with process(nodes[0].url) as one, process(nodes[0].url) as two:
            await two.listen(NAMES)
            nodes[0].kill()
            await two.hears(one, NAMES, 1)
            assert set(nodes[3].client.pubsub_shardchannels()) == set(held_by(0))
            await come_to_share(one, two, held_by(0)[0])
            await eventually(lambda: one.bus.connected and two.bus.connected)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://127.0.0.1?addr=nowhere", "HOST:PORT"),
        ("redis://127.0.0.1?addr=a:b", "Port"),
        ("redis://127.0.0.1?colour=red", "unknown option: 'colour'"),
    ],
)
def test_a_url_that_cannot_work_says_why(url, cause):
    with pytest.raises(ValueError, match=cause):
        connect(url)


@in_a_loop
async def test_the_client_still_answers_for_the_node_that_it_names(shared_cluster):
    redis = connect(f"{shared_cluster[1].url}?addr=127.0.0.1:{shared_cluster[0].port}")
    assert await redis.ping()
    assert (await redis.info())["tcp_port"] == shared_cluster[1].port
    await redis.aclose()
