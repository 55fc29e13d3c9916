"""Spectators who resume after every break, as docs/spectating.md tells them to, and keep all that they hear."""

import asyncio
import json
from contextlib import aclosing, suppress

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

_BREAKS = (httpx.TransportError, WebSocketException, OSError)


async def _events(wire, path, headers):
    async with wire.http.stream("GET", wire.urls[wire.pick()] + path, headers=headers) as response:
        fields, pending = {}, b""
        async for chunk in response.aiter_bytes():
            *lines, pending = (pending + chunk).split(b"\n")
            for line in lines if response.is_success else ():
                if line:
                    name, _, value = line.decode().partition(": ")
                    fields[name] = value
                elif fields:
                    yield fields.get("event"), fields.get("id"), json.loads(fields.get("data", "null"))
                    fields = {}


async def by_sse(wire, path, after):
    async with aclosing(_events(wire, f"{path}/stream", {"Last-Event-ID": str(after)})) as events:
        async for event, _, data in events:
            yield event, data


async def by_websocket(wire, path, after):
    url = wire.urls[wire.pick()].replace("http", "ws", 1)
    async with connect(f"{url}{path}/ws?after={after}", proxy=None, max_size=None) as socket:
        async for message in socket:
            frame = json.loads(message)
            yield frame["event"], frame["data"]


async def by_long_poll(wire, path, after):
    while True:
        entries = (await wire.read(f"{path}/entries", after=after, wait=5))["items"]
        for entry in entries:
            after = entry["version"]
            yield "entry", entry
        if not entries:
            now = await wire.read(path)
            if now["status"] == "finished" and now["version"] <= after:
                yield "end", {"status": now["status"], "version": now["version"]}
        await asyncio.sleep(0.3)


STREAMS = by_sse, by_websocket
MEANS = *STREAMS, by_long_poll


async def watch(wire, path, means, heard):
    """Fills `heard` until the end of the game or campaign at that path."""
    while True:
        after = heard["entries"][-1]["version"] if heard["entries"] else 0
        with suppress(*_BREAKS):
            async with aclosing(means(wire, path, after)) as frames:
                async for event, data in frames:
                    if event == "entry":
                        heard["entries"].append(data)
                    elif event == "end":
                        heard["end"] = data
                        return
        heard["resumes"] += 1
        await asyncio.sleep(0.3)


async def hear_endings(wire, player, endings, listening):
    """A player's own stream, for as long as the run lasts."""
    headers = {"Authorization": f"Bearer {player['token']}"}
    while True:
        with suppress(*_BREAKS):
            async with aclosing(_events(wire, "/v1/players/me/stream", headers)) as events:
                async for event, id, data in events:
                    if id:
                        headers["Last-Event-ID"] = id
                        listening.set()
                    if event == "finished":
                        endings.append(data["game"])
        await asyncio.sleep(0.3)


async def read_feed(wire, items):
    """The public feed, for as long as the run lasts."""
    cursor = "0"
    while True:
        page = await wire.read("/v1/feed", cursor=cursor, wait=5)
        items += [[each["game"]["id"], each["type"]] for each in page["items"]]
        cursor = page["next"]
