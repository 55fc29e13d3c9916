"""What /metrics reports. With several workers they share a folder, so that any of them reports for all."""

import asyncio
import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from time import monotonic, thread_time
from typing import Final

from attrs import frozen
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from services.log.outbox import Backlog, Topic

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60)
_TICK_SECONDS: Final = 0.25

REQUESTS: Final = Histogram(
    "turnbook_request_seconds", "Time to answer a request that succeeded", ["operation"], buckets=_SECONDS
)
PROBLEMS: Final = Counter("turnbook_problems", "Requests that were refused or failed", ["code"])
COMMANDS: Final = Counter("turnbook_commands", "Entries added to running games' logs", ["ruleset", "by"])
STREAMS: Final = Gauge("turnbook_streams", "Open SSE and WebSocket streams", multiprocess_mode="livesum")
LOOP_LAG: Final = Histogram(
    "turnbook_loop_lag_seconds",
    "How late a worker's timer fires, which every request waits too",
    buckets=_SECONDS,
)
COLLECTIONS: Final = Histogram(
    "turnbook_gc_seconds",
    "Processor time of a garbage collection, which stops the event loop",
    buckets=_SECONDS,
)
_commands: Final = cache(COMMANDS.labels)


def count_command(ruleset: str, by: str) -> None:
    _commands(ruleset, by).inc()


def _time_collections() -> list[float]:
    """A list that gains each collection's length. A collection can start inside a metric's lock, so it takes none."""
    lengths, began = list[float](), 0.0

    def note(phase: str, _: object) -> None:
        nonlocal began
        if phase == "start":
            began = thread_time()
        else:
            lengths.append(thread_time() - began)

    gc.callbacks.append(note)
    return lengths


async def watch_loop() -> None:
    collections = _time_collections()
    while True:
        began = monotonic()
        await asyncio.sleep(_TICK_SECONDS)
        while collections:
            COLLECTIONS.observe(collections.pop())
        LOOP_LAG.observe(max(0, monotonic() - began - _TICK_SECONDS))


@frozen(eq=False)
class Stores:
    """Read at each scrape, and the same whichever worker or machine is asked."""

    backlogs: Mapping[Topic, Backlog] | None
    """None if Postgres did not answer."""
    redis: bool

    def collect(self) -> Iterator[GaugeMetricFamily]:
        up = GaugeMetricFamily("turnbook_store_up", "Whether a store is reached", labels=["store"])
        up.add_metric(["postgres"], self.backlogs is not None)
        up.add_metric(["redis"], self.redis)
        due = GaugeMetricFamily(
            "turnbook_due_games", "Logs with due work that nobody has claimed", labels=["lane"]
        )
        lag = GaugeMetricFamily("turnbook_due_lag_seconds", "How long the oldest has waited", labels=["lane"])
        failing = GaugeMetricFamily(
            "turnbook_failing_work", "Work whose last attempt failed", labels=["lane"]
        )
        for lane, backlog in (self.backlogs or {}).items():
            due.add_metric([lane], backlog.due)
            failing.add_metric([lane], backlog.failing)
            lag.add_metric([lane], backlog.seconds)
        yield from (up, due, lag, failing)


@frozen(eq=False)
class _Workers:
    """The usual `process_*` metrics, which prometheus_client leaves out when there are several processes."""

    pids: Sequence[int]

    def collect(self) -> Iterator[Metric]:
        families: dict[str, Metric] = {}
        for pid in map(str, self.pids):
            for own in ProcessCollector(pid=pid.__str__, registry=None).collect():
                family = families.setdefault(own.name, Metric(own.name, own.documentation, own.type))
                for sample in own.samples:
                    family.add_sample(sample.name, {"pid": pid}, sample.value)
        return iter(families.values())


def report(stores: Stores) -> bytes:
    registry = CollectorRegistry()
    registry.register(stores)
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        registry.register(_Workers(list(_living_workers(Path(folder)))))
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)
    return generate_latest(REGISTRY) + generate_latest(registry)


def _living_workers(folder: Path) -> Iterator[int]:
    """Also removes the gauges of workers that were killed, which would otherwise count their streams for ever."""
    for file in folder.glob("gauge_live*.db"):
        worker = int(file.stem.rpartition("_")[2])
        try:
            os.kill(worker, 0)
        except ProcessLookupError:
            mark_process_dead(worker)  # type: ignore[no-untyped-call]
        else:
            yield worker
