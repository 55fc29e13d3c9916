import signal

from tests.support.http import OPEN_3, PASS, Person, arranged, ok, path, refusal, table_of


def order(person, game, amount):
    return person.http.put(
        path(game, "standing-order"), json={"order": {"type": "bid_up_to", "amount": amount}}
    )


def moves(person, game):
    return [(entry["seat"], entry["command"].get("amount")) for entry in person.entries(game, after=4)]


def test_the_server_raises_by_one_up_to_the_limit_and_then_drops_out(ana, ben, cho, game):
    ana.command(game, OPEN_3)
    ok(order(cho, game, 7))
    ok(order(ana, game, 6))
    ben.command(game, PASS)
    after = ana.await_game(game, lambda now: now["state"]["auction"] is None)
    assert moves(ana, game) == [(1, None), (2, 4), (0, 5), (2, 6), (0, None)]
    assert after["state"]["companies"][2]["plants"] == [3]
    assert "standing_order" not in cho.read(game)["live"]


def test_the_limit_is_shown_to_its_owner_alone(ana, ben, cho, anyone, game):
    ana.command(game, OPEN_3)
    before = [person.read(game) for person in (ana, ben, anyone)]
    assert ok(order(cho, game, 37))["live"]["standing_order"] == {"type": "bid_up_to", "amount": 37}
    assert [person.read(game) for person in (ana, ben, anyone)] == before


def test_an_order_needs_an_open_auction_that_the_seat_is_still_in(ana, ben, game):
    assert refusal(order(ana, game, 9)) == (409, "no_standing_order")
    ana.command(game, OPEN_3)
    assert order(ana, game, "9").json()["errors"][0]["pointer"] == "/order/amount"
    ben.command(game, PASS)
    assert refusal(order(ben, game, 9)) == (409, "no_standing_order")


def test_an_order_lapses_with_its_auction_an_undo_or_its_withdrawal(ana, ben, cho, game):
    def stays_put():
        version = ana.read(game)["version"]
        return ana.read(game, after=version, wait=1)["version"] == version

    ana.command(game, OPEN_3)
    ok(order(cho, game, 20))
    ana.post(path(game, "undo"))
    ana.command(game, OPEN_3)
    ok(order(ana, game, 20))
    assert "standing_order" not in ok(ana.http.delete(path(game, "standing-order")))["live"]
    ben.command(game, PASS)
    assert stays_put()
    cho.command(game, {"type": "bid", "amount": 4})
    assert stays_put()

    ok(order(cho, game, 20))
    ana.command(game, PASS)
    ana.command(game, OPEN_3 | {"plant": 4, "bid": 4})
    assert "standing_order" not in cho.read(game)["live"]


def test_an_order_survives_a_kill_and_is_marked_in_the_record(own_server):
    with own_server() as server:
        ana = Person.sign_up(server)
        game = table_of(ana, ana, ana, options={"arranged": arranged(3)})
        ana.command(game, OPEN_3)
        ok(
            ana.http.put(
                path(game, "standing-order"), json={"seat": 2, "order": {"type": "bid_up_to", "amount": 9}}
            )
        )
        ana = ana.at(server.restart(signal.SIGKILL))
        ana.command(game, PASS)
        ana.await_game(game, lambda now: now["version"] == 6)
        own, ordered = ana.get(path(game, "record"))["entries"][-2:]
        assert own["via"] == ana.get("/v1/tokens")["items"][0]["id"]
        assert (ordered["by"], ordered["via"], ordered["command"]) == (
            "player",
            "standing_order",
            {"type": "bid", "amount": 4},
        )


def test_a_repeated_order_does_not_bid_on_the_next_plant(ana, ben, cho, game, twin):
    def keyed(person, amount):
        body = {"order": {"type": "bid_up_to", "amount": amount}}
        return person.http.put(path(game, "standing-order"), json=body, headers={"Idempotency-Key": "once"})

    ana.command(game, OPEN_3)
    ok(keyed(cho, 20))
    ok(cho.http.delete(path(game, "standing-order"), headers={"Idempotency-Key": "once"}))
    ben.command(game, PASS)
    cho.command(game, PASS)
    version = ben.command(game, OPEN_3 | {"plant": 4, "bid": 4})["game"]["version"]
    assert "standing_order" not in ok(keyed(cho.at(twin), 20))["live"]
    assert refusal(keyed(cho, 21)) == (422, "idempotency_key_reused")
    assert cho.read(game, after=version, wait=1)["version"] == version


def test_a_rivals_undo_spares_an_order_in_the_same_auction(ana, ben, cho, game):
    ana.command(game, OPEN_3)
    ok(order(ana, game, 9))
    ben.command(game, {"type": "bid", "amount": 4})
    ben.post(path(game, "undo"))
    assert ana.read(game)["live"]["standing_order"]["amount"] == 9
    ben.command(game, {"type": "bid", "amount": 5})
    cho.command(game, PASS)
    assert ana.await_game(game, lambda now: now["waiting_on"] == [1])["state"]["auction"]["bid"] == 6


def test_a_move_by_standing_order_says_so_to_its_seat_and_at_the_end_to_all(ana, ben, cho, anyone, game):
    ana.command(game, OPEN_3)
    ok(order(ben, game, 4))
    ana.await_game(game, lambda now: now["waiting_on"] == [2])

    def marks(person):
        return [entry.get("via") for entry in person.entries(game, after=3)[:2]]

    assert (marks(ben), marks(ana), marks(anyone)) == ([None, "standing_order"], [None, None], [None, None])
    for person in (ana, ben):
        person.post(path(game, "resign"))
    cho.post(path(game, "claim"))
    assert marks(anyone) == [None, "standing_order"]


def test_the_via_of_a_revoked_token_can_still_be_looked_up(ana):
    game, token = ana.create(), ana.post("/v1/tokens", scope="play", name="my bot")
    Person(ana.server, token["token"]).move(game)
    ok(ana.http.delete(f"/v1/tokens/{token['id']}"))
    via = ana.get(path(game, "record"))["entries"][1]["via"]
    assert via not in [each["id"] for each in ana.get("/v1/tokens")["items"]]
    (revoked,) = (each for each in ana.get("/v1/tokens", revoked=True)["items"] if "revoked_at" in each)
    assert (revoked["id"], revoked["name"]) == (via, "my bot")
