"""Tables that play one game or campaign after another, each with its players and watchers."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from tests.faults import watchers

_ME, _OPEN = {"kind": "me"}, {"kind": "open"}
_ROOKIE, _STEADY, _DIRECTOR = ({"kind": "bot", "bot": name} for name in ("rookie", "steady", "director"))
_PACE_MS = 100
_THINKING_SECONDS = 0.25
_MOST_UNDOS = 6


@dataclass(frozen=True)
class Table:
    ruleset: str
    seats: tuple
    settings: dict = field(default_factory=dict)
    absent: tuple = ()
    """Seats whose players make one move, so that the game is rated, and leave the rest to the clock."""
    campaign_games: int = 0
    """If not 0, the table plays campaigns of this many games."""


SOLO = Table("solus-lost", (_ME,))
CAMPAIGN = Table("solar-175", (_ME, _OPEN), campaign_games=3)
DUEL = Table("solus-grid", (_ME, _OPEN))
TABLES = (
    Table("solus-grid", (_ME, _OPEN, _ROOKIE)),
    Table("power-grid", (_ME, _OPEN, _STEADY), {"options": {"fast_bid": True}, "turn_seconds": 5}),
    Table("solus-grid", (_ME, _OPEN), {"rated": True, "turn_seconds": 2}, absent=(1,)),
    Table("solus-grid", (_ROOKIE, _STEADY)),
    SOLO,
    CAMPAIGN,
    Table("solar-175", (_ME, _DIRECTOR)),
)


class Crowd:
    def __init__(self, wire, dice, tasks, receiver):
        self.wire = wire
        self._receiver = receiver
        self.players, self.watchers, self.endings, self.feed = [], [], [], []
        self.closing = False
        """From then on no game begins, and nobody stops to think."""
        self._dice = dice
        self._tasks = tasks
        self._running = set()

    async def sign_up(self):
        for name in ("Ana", "Ben", "Cho"):
            response = await self.wire.http.post(f"{self.wire.urls[0]}/v1/players", json={"name": name})
            player = response.raise_for_status().json()
            (token,) = (await self.wire.read("/v1/tokens", player))["items"]
            self.players.append(player | {"token_id": token["id"]})
        hook = await self.wire.http.post(
            f"{self.wire.urls[0]}/v1/webhooks",
            json={"url": self._receiver.url},
            headers={"Authorization": f"Bearer {self.players[0]['token']}"},
        )
        hook.raise_for_status()
        self._reader = self._tasks.create_task(watchers.read_feed(self.wire, self.feed))
        listening = asyncio.Event()
        self._listener = self._tasks.create_task(
            watchers.hear_endings(self.wire, self.players[0], self.endings, listening)
        )
        await listening.wait()

    def open_table(self, table, once=False, server=None):
        task = self._tasks.create_task(self._host(table, once, server))
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def finish(self, patience):
        """Waits for the games to end by themselves, unless nothing at all is heard for that long."""
        self.closing, heard = True, None
        while self._running and heard != (heard := sum(len(each["entries"]) for each in self.watchers)):
            await asyncio.wait(self._running, timeout=patience)
        ended = {each["log"] for each in self.watchers if each["kind"] == "games" and each["end"]}
        # Longer, since a webhook that has timed out twice is not tried again for 20 seconds.
        for _ in range(patience * 20):
            fed = {game for game, event in self.feed if event == "finished"}
            if ended <= set(self.endings) & set(self.posted("finished")) & fed:
                break
            await asyncio.sleep(0.2)
        for task in (*self._running, self._listener, self._reader):
            task.cancel()

    def posted(self, event):
        """The games of which the host's webhook has had that notice."""
        return [each.json["data"]["game"] for each in self._receiver.accepted if each.json["type"] == event]

    async def _host(self, table, once, server):
        while True:
            players = self.players[0], self._dice.choice(self.players[1:])
            await (self._host_campaign if table.campaign_games else self._host_game)(table, players, server)
            if once or self.closing:
                return

    async def _host_game(self, table, players, server):
        body = {"ruleset": table.ruleset, "seats": table.seats, "pace_ms": _PACE_MS, **table.settings}
        _, game = await self.wire.post(players[0], None, "create", body, server=server)
        if game:
            await self._play(table, game, players)

    async def _host_campaign(self, table, players, server):
        """Plays its first games and then abandons it, since only an ended campaign gives out its record."""
        post, host = partial(self.wire.post, kind="campaigns"), players[0]
        body = {"ruleset": table.ruleset, "seats": table.seats}
        _, campaign = await post(host, None, "create", body, server=server)
        path = f"/v1/campaigns/{campaign['id']}"
        async with asyncio.TaskGroup() as group:
            group.create_task(self._watch("campaigns", campaign, self._dice.choice(watchers.STREAMS)))
            await post(players[1], campaign, "commands", {"command": {"type": "join"}})
            campaign = await self.wire.read(path, host)
            while len(campaign["games"]) < table.campaign_games and not (self.closing and campaign["games"]):
                if campaign["waiting_on"]:
                    player = players[campaign["waiting_on"][0]]
                    await post(
                        player, campaign, "commands", self._command(await self.wire.read(path, player))
                    )
                else:
                    _, game = await post(host, campaign, "games", {"prompt": campaign["you"]["prompt"]})
                    # After a refusal there may be a game all the same. The checker reports that.
                    game = game or await self.wire.read(f"/v1/games/{(await self.wire.read(path))['game']}")
                    await self._play(table, game, players)
                campaign = await self.wire.read(path, host)
            await post(host, campaign, "commands", {"command": {"type": "abandon"}})

    async def _play(self, table, game, players):
        async with asyncio.TaskGroup() as group:
            for means in self._dice.sample(watchers.MEANS, 2):
                group.create_task(self._watch("games", game, means))
            for seat, wish in enumerate(table.seats):
                if wish["kind"] != "bot":
                    group.create_task(self._sit(table, game, seat, players[seat]))

    async def _watch(self, kind, log, means):
        heard = {
            "log": log["id"],
            "kind": kind,
            "by": means.__name__,
            "entries": [],
            "end": None,
            "resumes": 0,
        }
        self.watchers.append(heard)
        await watchers.watch(self.wire, f"/v1/{kind}/{log['id']}", means, heard)

    async def _sit(self, table, game, seat, player):
        if game["seats"][seat]["open"]:
            await self.wire.post(player, game, "join", {"seat": seat})
        path, undos, earlier = f"/v1/games/{game['id']}", count(), []
        game = await self.wire.read(path, player)
        while game["status"] != "finished" and not game["seats"][seat]["bot"]:
            if seat in table.absent and earlier:
                return
            request, after = game["undo_request"], None
            if request and seat in request["waiting_on"]:
                body = {"id": request["id"], "accept": self._dice.random() < 0.8}
                _, after = await self.wire.post(player, game, "undo/answer", body)
            elif seat in game["waiting_on"] and not game["live"].get("standing_order"):
                await asyncio.sleep(0 if self.closing else self._dice.uniform(0, _THINKING_SECONDS))
                if game["undo"] != "off" and self._dice.random() < 0.06 and next(undos) < _MOST_UNDOS:
                    noted, after = await self.wire.post(player, game, "undo", {"ask": True})
                    if noted["status"] == 202:
                        after = await self.wire.read(path, player, after=after["version"], wait=1)
                else:
                    after = await self._move(player, game, earlier)
            else:
                after = await self.wire.read(path, player, after=game["version"], wait=5)
            game = after or await self.wire.read(path, player)

    async def _move(self, player, game, earlier):
        you, wire, roll = game["you"], self.wire, self._dice.random()
        if roll < 0.05:
            # Two different moves for one decision, one through each process.
            rivals = (wire.post(player, game, "commands", self._command(game), server=n) for n in (0, 1))
            await asyncio.gather(*rivals)
            return None
        if roll < 0.15 and earlier:
            # An old request again: with its key it is a retry, and with a new one it is stale.
            old = self._dice.choice(earlier)
            await wire.post(player, game, old["action"], old["body"], key=old["key"] if roll < 0.12 else None)
        action, body, offer = "commands", self._command(game), you["offers"][0]
        # Not with a clock, which could move for the seat just as its order arrives.
        if offer["type"] == "bid" and not game["turn_seconds"] and self._dice.random() < 0.8:
            order = {"type": "bid_up_to", "amount": offer["min"] + self._dice.randint(-1, 2)}
            action, body = "standing-order", {"order": order, "seat": you["seat"], "prompt": you["prompt"]}
        noted, after = await wire.post(player, game, action, body)
        if action == "standing-order":
            noted["least_bid"] = offer["min"]
        if after:
            earlier.append(noted)
        return after

    def _command(self, log):
        """A request for one of the offers in that view of a game or a campaign."""
        you, offers = log["you"], log["you"]["offers"]
        if offers[0]["type"] == "bid" and self._dice.random() < 0.8:
            # Bidding wars would make games long, and add nothing.
            offers = offers[-1:]
        elif log["ruleset"] == "solar-175":
            # Its first offers end a game in a few rounds.
            offers = offers[:1]
        offer = self._dice.choice(offers)
        return {"command": offer["example"], "seat": you["seat"], "prompt": you["prompt"]}
