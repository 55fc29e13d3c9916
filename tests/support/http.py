"""A player who knows only HTTP."""

import json
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import httpx

from tests.support.server import until

ME, OPEN, BOT = {"kind": "me"}, {"kind": "open"}, {"kind": "bot", "bot": "steady"}
OPEN_3, PASS = {"type": "open_auction", "plant": 3, "bid": 3}, {"type": "pass"}
# Otherwise the bot that takes over a resigned seat would race with the test's next request.
STAND_INS_WAIT = {"pace_ms": 60_000}
# Loading certificates would be most of the cost of a client, and everything here is plain HTTP.
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Person:
    """With no token, an anonymous visitor."""

    def __init__(self, server, token=None, id=None):
        self.server, self.token, self.id = server, token, id
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=server.url, headers=headers, timeout=60, verify=_NO_CERTIFICATES)

    @classmethod
    def sign_up(cls, server, name="Ana"):
        player = cls(server).post("/v1/players", name=name)
        return cls(server, player["token"], player["id"])

    def at(self, server):
        return Person(server, self.token, self.id)

    def with_token(self, scope, game=None):
        return Person(self.server, self.post("/v1/tokens", scope=scope, game=game)["token"], self.id)

    def get(self, path, **query):
        return ok(self.http.get(path, params=query))

    def post(self, path, key=None, **body):
        return ok(self.send(path, key, **body))

    def send(self, path, key=None, **body):
        return self.http.post(path, json=body, headers={"Idempotency-Key": key} if key else {})

    def load(self, record, **query):
        return ok(self.http.post("/v1/games/import", json=record, params=query))

    def create(self, *seats, ruleset="solus-grid", **settings):
        """Always deals the same, so that no test passes by luck. `seed=None` gives a secret deal, as `rated` does."""
        if not settings.get("rated"):
            settings.setdefault("seed", "the-usual-deal")
        return self.post("/v1/games", ruleset=ruleset, seats=list(seats or [ME, ME, ME]), **settings)

    def read(self, game, **query):
        return self.get(path(game), **query)

    def entries(self, game, **query):
        page = self.get(path(game, "entries"), **query)
        return page["items"] + (self.entries(game, **query | {"after": page["next"]}) if page["next"] else [])

    def command(self, game, command, **body):
        return self.post(path(game, "commands"), command=command, **body)

    def move(self, game, **body):
        """Plays the first offer's example, and gives the game afterwards."""
        you = self.read(game, **({"seat": body["seat"]} if "seat" in body else {}))["you"]
        return self.command(game, you["offers"][0]["example"], **{"prompt": you["prompt"], **body})["game"]

    def await_game(self, game, condition, seconds=60):
        return until(lambda: condition(now := self.read(game)) and now, seconds, "the awaited game")

    def my_turn(self, game):
        return self.await_game(
            game, lambda now: now["status"] != "playing" or now["you"]["seat"] in now["waiting_on"]
        )

    def play_on(self, game, stop=lambda game: False):
        """Plays this person's seats by their examples until `stop` or the end."""
        game = self.my_turn(game)
        while game["status"] == "playing" and not stop(game):
            game = self.command(game, modest(game), prompt=game["you"]["prompt"])["game"]
            if game["you"]["seat"] not in game["waiting_on"]:
                game = self.my_turn(game)
        return game

    def finished_game(self, **settings):
        game = self.create(BOT, BOT, BOT, **settings)
        return self.await_game(game, lambda now: now["status"] == "finished", 200)

    @contextmanager
    def stream(self, where, resume=None, **query):
        """Gives an iterator of (event, id, data)."""
        where = where if isinstance(where, str) else path(where, "stream")
        headers = {"Last-Event-ID": str(resume)} if resume is not None else {}
        with self.http.stream("GET", where, params=query, headers=headers) as response:
            assert response.status_code == 200, response.read()
            # Named, because collecting the iterator would close the connection.
            stream = frames(response)
            yield stream


def modest(game):
    """An example that starts no bidding war."""
    offers = game["you"]["offers"]
    return offers[-1 if offers[0]["type"] == "bid" else 0]["example"]


def frames(response):
    fields, pending = {}, b""
    for chunk in response.iter_bytes():
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if line:
                name, _, value = line.decode().partition(": ")
                fields[name] = value
            else:
                if "data" in fields:
                    yield fields["event"], fields["id"], json.loads(fields["data"])
                fields = {}


def path(game, *rest):
    return "/".join(["/v1/games", game["id"], *rest])


def ok(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json() if response.content else None


def refusal(response):
    """The status and code of a well-formed problem document."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"]
    return response.status_code, problem["code"]


def table_of(*people, **settings):
    """A started game with one seat for each person, in their order."""
    game = people[0].create(ME, *[OPEN] * len(people[1:]), **STAND_INS_WAIT | settings)
    for person in people[1:]:
        person.post(path(game, "join"), invite=game["invite"])
    return people[0].read(game)


def arranged(seats, **changes):
    """Seat order, plants 3 to 10 on show, and a known deck."""
    deck = [
        13,
        11,
        12,
        14,
        15,
        16,
        17,
        18,
        20,
        21,
        22,
        23,
        24,
        26,
        27,
        28,
        29,
        30,
        31,
        33,
        34,
        35,
        36,
        "stage3",
    ]
    return {"order": list(range(seats)), "market": list(range(3, 11)), "deck": deck, **changes}


def at_once(*requests):
    gate = Barrier(len(requests))
    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(lambda request: (gate.wait(), request())[1], requests))
