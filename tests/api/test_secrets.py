"""Two games that differ only in their secrets must look alike to everyone who may not know them."""

import json
import re
from itertools import takewhile

import psycopg
import redis

from tests.support.http import ME, OPEN, OPEN_3, PASS, Person, arranged, path, refusal, table_of

OWN = {
    "id",
    "game",
    "hash",
    "commitment",
    "time",
    "created_at",
    "updated_at",
    "invite",
    "watch_key",
    "watchers",
}


def comparable(value):
    """Less what any two games differ in."""
    if isinstance(value, dict):
        return {name: comparable(inner) for name, inner in value.items() if name not in OWN}
    return [comparable(inner) for inner in value] if isinstance(value, list) else value


def everything(person, game):
    version = person.read(game)["version"]
    reads = [("", {"at": at}) for at in range(1, version + 1)]
    reads += [
        ("", {}),
        ("", {"reveal": True}),
        ("", {"seat": 0}),
        ("entries", {"states": True}),
        ("entries", {"reveal": True}),
    ]
    reads += [(route, {}) for route in ("content", "stats", "advice", "record", "audit")]
    seen = [person.http.get(path(game, route).rstrip("/"), params=query).json() for route, query in reads]
    for command in ({"type": "sealed_bid", "amount": amount} for amount in (0, 12, 99)):
        seen.append(person.send(path(game, "preview"), command=command).json())
    seen.append(person.send(path(game, "fork"), seats=[ME] * 4).json())
    seen.append(person.send(path(game, "undo"), to=4).json())
    seen.append(person.get("/v1/games", tag=game["tags"][0], limit=1)["items"])
    with person.stream(game, resume=0, states=True) as stream:
        seen += [next(stream) for _ in range(version + 1)]
    return comparable(json.loads(json.dumps(seen)))


def test_no_side_door_tells_the_deck_the_seed_or_a_sealed_bid(server, stores, ana, ben, cho, anyone):
    dev = Person.sign_up(server, "Dev")
    deck = arranged(4)["deck"]
    secrets = [
        ("first seed", deck, {"type": "sealed_bid", "amount": 7}, {"type": "sealed_bid", "amount": 31}),
        (
            "second seed",
            [deck[0], *reversed(deck[1:-1]), "stage3"],
            {"type": "sealed_bid", "amount": 44},
            PASS,
        ),
    ]
    observed = []
    with (
        redis.from_url(stores.redis_url) as client,
        client.pubsub(ignore_subscribe_messages=True) as listener,
    ):
        listener.psubscribe("*")
        for seed, order, first, second in secrets:
            options = {
                "edition": "recharged",
                "fast_bid": True,
                "regions": ["east", "northeast", "northwest", "west"],
            }
            options["arranged"] = arranged(4, deck=order)
            game = table_of(
                ana, ben, cho, dev, ruleset="power-grid", options=options, seed=seed, tags=[ana.id]
            )
            ana.command(game, OPEN_3 | {"bid": 1})
            ana.command(game, first)
            ben.command(game, second)
            observed.append([everything(person, game) for person in (cho, cho.with_token("read"), anyone)])
        # Other tests' games may still be publishing, so there need be no silence to stop at.
        client.publish("the end", "")
        messages = list(takewhile(lambda message: message["channel"] != b"the end", listener.listen()))
    assert observed[0] == observed[1]
    assert any(message["channel"].endswith(game["id"].encode()) for message in messages)
    for message in messages:
        assert re.fullmatch(
            rb"turnbook:[-0-9a-f]+:((game|player|campaign|tournament|echo):[-:0-9a-f]+|feed)",
            message["channel"],
        )
        assert message["data"].isdigit()
    assert [entry["command"] for entry in cho.entries(game)[-2:]] == [{"type": "secret"}] * 2
    assert ben.entries(game)[-1]["command"] == PASS
    assert ana.read(game)["state"]["auction"]["sealed_bids"] == [{"seat": 0, "amount": 44}]
    assert "second seed" not in server.log


def test_a_finished_games_secrets_are_open_on_request(ana, anyone):
    options = {"fast_bid": True, "arranged": arranged(3)}
    game = ana.finished_game(ruleset="power-grid", options=options, seed="open sesame")
    plain, revealed = anyone.entries(game), anyone.entries(game, reveal=True)

    assert game["options"]["arranged"]["deck"] == options["arranged"]["deck"]
    assert plain[0]["events"][0]["chance_seed"] is None
    assert revealed[0]["events"][0]["seed"] == "open sesame"
    assert plain[2]["command"]["type"] == "sealed_bid"
    assert revealed[2]["events"][0]["answer"]["amount"] == plain[2]["command"]["amount"]
    assert anyone.read(game, at=1)["state"]["plant_market"]["deck"] is None
    assert "arranged" not in anyone.read(game, at=1)["options"]
    assert (
        anyone.read(game, at=1, reveal=True)["state"]["plant_market"]["deck"] == options["arranged"]["deck"]
    )


def test_an_abandoned_game_keeps_its_secrets(ana, anyone):
    game = ana.create(ME, ME, OPEN)
    ana.post(path(game, "abandon"))
    assert refusal(anyone.http.get(path(game), params={"reveal": True})) == (409, "game_not_finished")
    assert refusal(ana.http.get(path(game, "record"))) == (403, "forbidden")


def test_no_credential_reaches_a_log_or_is_stored_in_the_clear(own_server):
    with own_server(log_level="debug") as server:
        ana, ben = Person.sign_up(server), Person.sign_up(server)
        game, reader = table_of(ana, ben, visibility="private"), ana.with_token("read")
        Person(server).read(game, watch=game["watch_key"])
        Person(server).read(game, access_token=reader.token)
        with psycopg.connect(server.settings["database_url"]) as connection:
            entries = b"".join(body for (body,) in connection.execute("SELECT body FROM entries")).decode()
            tokens = str(connection.execute("SELECT * FROM tokens").fetchall())
        assert '"operation": "get_game"' in server.log
        for secret in (ana.token, ben.token, reader.token, game["invite"], game["watch_key"]):
            assert secret not in entries + tokens + server.log


def test_a_waiting_fork_shows_no_seats_secrets_to_someone_passing_through(ana, ben, cho):
    game = ana.create(ruleset="power-grid", options={"fast_bid": True, "arranged": arranged(3)})
    ana.command(game, OPEN_3)
    ana.command(game, {"type": "sealed_bid", "amount": 37})
    fork = ana.post(path(game, "fork"), seats=[OPEN, OPEN, ME])

    def knows_the_bid(person):
        seen = [person.read(fork, at=at) for at in range(1, person.read(fork)["version"] + 1)]
        return '"amount": 37' in json.dumps([seen, person.entries(fork, states=True)])

    assert ben.post(path(fork, "join"), invite=fork["invite"], seat=0)["game"]["you"]["seat"] == 0
    assert not knows_the_bid(ben)
    ben.post(path(fork, "resign"))
    for person in (cho, ben):
        person.post(path(fork, "join"), invite=fork["invite"])
    assert (knows_the_bid(cho), knows_the_bid(ben)) == (True, False)
