"""The benchmark at toy size, whose times mean nothing, and the checks on which its verdicts rest."""

import asyncio
import json
import math
import os
import shutil
import subprocess
import sys

import pytest
import uvloop
from attrs import evolve

from api.cli.bench.rounds import Round
from api.cli.bench.tables import seated
from api.cli.bench.wire import Site
from tests.benchmarks.service.__main__ import PARTS
from tests.benchmarks.service.crowd import Crowd, Watcher
from tests.benchmarks.service.findings import Findings
from tests.benchmarks.service.paced import at_pace
from tests.benchmarks.service.rig import Invalid, Service
from tests.support.server import ROOT, environment
from tests.support.stores import scratch_dir


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="The benchmark reads /proc.")
@pytest.mark.timeout(600)
def test_every_part_runs_and_leaves_nothing_behind(tmp_path):
    with scratch_dir() as scratch:
        command = [sys.executable, "-m", "tests.benchmarks.service", "--size", "toy", "--scratch", scratch]
        done = subprocess.run(
            [*command, "--baseline", ROOT, "--json", tmp_path / "report"],
            cwd=ROOT,
            env=environment(),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert not list(scratch.iterdir())
    report = json.loads((tmp_path / "report").read_text())

    assert report["stores"]["fsync"] == report["stores"]["synchronous_commit"] == "on"
    assert tuple(report["parts"]) == PARTS
    for part in report["parts"].values():
        assert part["targets"]
        assert all(math.isfinite(figure["median"]) for figure in part["figures"].values())
        for name, target in part["targets"].items():
            assert name in done.stdout
            if "boardgame.io" not in name or shutil.which("npm") or os.environ.get("CI"):
                assert target["met"] is not None, part["notes"]
    # Postgres rightly scans tables this small, which shows that a scan would be seen.
    assert report["parts"]["stored"]["targets"]["tables scanned at 40 games"]["median"] > 0


def test_an_acknowledged_command_that_is_not_stored_fails_the_run(server):
    async def played():
        async with seated(service.site, 1) as (table,):
            await table.step()
        return table

    service = Service(Site(server.url), server.process.pid, server.settings["database_url"])
    table = uvloop.run(played())
    service.require_stored([table])
    true = table.game
    for table.receipts in ([evolve(true, version=true.version + 1)], [evolve(true, hash="0" * 64)]):
        with pytest.raises(Invalid, match="not stored"):
            service.require_stored([table])


@pytest.mark.parametrize(
    ("frames", "sound"),
    [
        ("entry 5, entry 6, game 6", True),
        ("entry 6, game 6", False),
        ("entry 5, entry 5, entry 6, game 6", False),
        ("entry 6, entry 5, game 6", False),
        ("entry 5, game 6", False),
    ],
)
def test_a_watcher_notices_a_lost_repeated_or_misplaced_entry(frames, sound):
    async def watch():
        crowd = Crowd()
        watcher = Watcher(crowd, 4)
        text = "".join(
            "event: {}\nid: {}\ndata: {{}}\n\n".format(*each.split()) for each in frames.split(",")
        )
        for byte in f"HTTP/1.1 200 OK\r\n\r\n{text}".encode():
            watcher.data_received(bytes([byte]))
        return crowd.fault is None and watcher.shown == 6

    assert uvloop.run(watch()) == sound


def test_a_stall_counts_against_every_paced_command_that_it_held_up():
    class StallsOnce:
        stall = 0.2

        async def step(self):
            await asyncio.sleep(self.stall)
            self.stall = 0

        async def prepare(self):
            pass

    played, _ = uvloop.run(at_pace([StallsOnce()], rate=100, seconds=0.1))
    assert played.count == 10
    assert played.latencies[0] >= 0.1


def test_percentiles_are_by_nearest_rank():
    played = Round(2, [n / 1000 for n in range(1, 201)])
    assert [played.rate, played.ms(50), played.ms(99), played.ms(100)] == pytest.approx([100, 100, 198, 200])


def test_a_target_is_judged_by_the_median_of_each_rounds_ratio():
    findings = Findings()
    for ours, theirs in ((10, 1), (20, 10), (300, 100)):
        findings.add("ours", ours)
        findings.add("theirs", theirs)
    ratios = findings.ratios("ours", "theirs")
    findings.target("a", ratios, at_least=3)
    findings.target("b", ratios, at_least=3.1)
    findings.target("c", ratios, at_most=2.9)
    findings.target("d", findings.ratios("ours", "absent"), at_most=1)
    verdicts = [line.rpartition(": ")[2] for line in findings.verdicts()]
    assert verdicts == ["met", "MISSED", "MISSED", "not measured"]
