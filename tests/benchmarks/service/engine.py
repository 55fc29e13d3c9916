"""The engine with no server: recorded games replayed, with the offers of each decision."""

import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path

from api.cli.bench.recordings import recordings
from tests.benchmarks.service.rig import worker
from tests.support.server import ROOT

GAMES = 16


def moves_of(recording):
    return ((seat, json.loads(bytes(command))) for seat, _, command in recording.moves)


async def measure(rig, findings):
    chosen = recordings()[: min(GAMES, rig.size.games)]
    games = [(each.ruleset, each.seed, list(moves_of(each))) for each in chosen]
    async with AsyncExitStack() as stack:
        engines = {}
        for name, root in {"Turnbook": ROOT, **({"baseline": rig.baseline} if rig.baseline else {})}.items():
            command = sys.executable, "-P", Path(__file__).with_name("replaying.py")
            engines[name] = await stack.enter_async_context(worker(name, *command, PYTHONPATH=str(root)))
            await engines[name].ask(games=games)
        for _ in range(rig.size.rounds):
            for name, engine in engines.items():
                findings.add(f"{name}, decisions a second", (await engine.ask(games=games))["rate"])
    ratios = findings.ratios("Turnbook, decisions a second", "baseline, decisions a second")
    findings.target("decisions a second, over the baseline's", ratios, at_least=1.8)
