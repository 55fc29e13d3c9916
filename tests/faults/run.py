"""One run: games under a schedule of faults, and then the evidence for the checker."""

import asyncio
import time
from random import Random

from tests.faults.crowd import TABLES, Crowd
from tests.faults.faults import NEED_A_VOLUME, STRIKES, until
from tests.faults.rig import open_rig
from tests.faults.wire import Wire

_STEP_SECONDS = 120
_SILENCE_SECONDS = 20


def run(steps, seed, tables=TABLES, module="api", say=print, play_out=True):
    """Without `play_out`, the games are left as they stand after the last fault."""
    return asyncio.run(_run(steps, Random(seed), tables, module, say, play_out))


async def _run(steps, dice, tables, module, say, play_out):
    own_volume = any(fault.kind in NEED_A_VOLUME for step in steps for fault in step)
    async with open_rig(module, own_volume) as rig:
        wire, struck, began = Wire([server.url for server in rig.servers], dice), [], time.time()
        async with wire.http:
            async with asyncio.TaskGroup() as tasks:
                crowd = Crowd(wire, dice, tasks, rig.receiver)
                async with asyncio.timeout(_STEP_SECONDS):
                    await crowd.sign_up()
                    for table in tables:
                        crowd.open_table(table)
                    await _play_resumes(wire)
                for step in steps:
                    say(f"{time.time() - began:5.0f} s, fault {len(struck) + 1}:", *step)
                    struck += await _take(step, rig, crowd)
                say(f"{time.time() - began:5.0f} s: the games play to their end")
                await crowd.finish(_SILENCE_SECONDS if play_out else 0)
            evidence = {
                "faults": struck,
                "seconds": time.time() - began,
                "requests": wire.requests,
                "failures": list(wire.failures),
                "watchers": crowd.watchers,
                "endings": crowd.endings,
                "posted_endings": crowd.posted("finished"),
                "feed": crowd.feed,
            }
            say(f"{time.time() - began:5.0f} s: reading the records")
            async with asyncio.timeout(_STEP_SECONDS + len(crowd.watchers)):
                return evidence | await _aftermath(rig, wire)


async def _take(step, rig, crowd):
    async def strike(fault):
        began = time.time()
        await STRIKES[fault.kind](rig, crowd, fault)
        return {"kind": fault.kind, "server": fault.server, "began": began, "ended": time.time()}

    try:
        async with asyncio.timeout(_STEP_SECONDS):
            async with asyncio.TaskGroup() as group:
                strikes = [group.create_task(strike(fault)) for fault in step]
            lifted = time.time()
            await _play_resumes(crowd.wire)
    except TimeoutError:
        logs = "\n".join(log[-2000:] for log in rig.logs())
        raise AssertionError(
            f"{step} did not strike, or play did not resume.\n{rig.news[-3:]}\n{logs}"
        ) from None
    return [each.result() | {"recovery": time.time() - lifted} for each in strikes]


async def _play_resumes(wire):
    before = list(wire.accepted)
    await until(lambda: all(now > then for now, then in zip(wire.accepted, before, strict=True)))


async def _aftermath(rig, wire):
    live = await _projections(wire)
    created = [each for each in wire.requests if "kind" in each]
    games = {each["log"] for each in created if each["kind"] == "games"} | {
        row["id"] for row in live["lobby"]
    }
    games |= {each["started"] for each in wire.requests if "started" in each}
    campaigns = {each["log"] for each in created if each["kind"] == "campaigns"}
    found = {
        "games": {id: await _log(wire, f"/v1/games/{id}") for id in games},
        "campaigns": {id: await _log(wire, f"/v1/campaigns/{id}") for id in campaigns},
        "live": live,
        "logged_errors": rig.logged_errors(),
    }
    await asyncio.to_thread(rig.rebuild_projections)
    return found | {"rebuilt": await _projections(wire)}


async def _log(wire, path):
    """All that the API gives of a game or a campaign. A part that it refuses is None."""
    held = {}
    for part in ("", "/record", "/audit"):
        response = await wire.get(path + part)
        held[part[1:] or "view"] = response.json() if response.is_success else None
    if held["view"]:
        held["entries"] = await _pages(wire, f"{path}/entries", "after")
    return held


async def _projections(wire):
    lobby = await _pages(wire, "/v1/games", "cursor")
    rulesets = sorted({row["ruleset"] for row in lobby})
    return {
        "lobby": [{name: row[name] for name in row if name != "live"} for row in lobby],
        "ratings": [
            row for id in rulesets for row in await _pages(wire, f"/v1/rulesets/{id}/leaderboard", "cursor")
        ],
    }


async def _pages(wire, path, cursor):
    page = await wire.read(path)
    items = page["items"]
    while page["next"]:
        page = await wire.read(path, **{cursor: page["next"]})
        items += page["items"]
    return items
