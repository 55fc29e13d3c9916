import signal
from collections import Counter

import psycopg
import pytest

from tests.support.http import (
    BOT,
    ME,
    OPEN,
    OPEN_3,
    PASS,
    Person,
    arranged,
    at_once,
    ok,
    path,
    refusal,
    table_of,
)


def test_a_command_answers_with_its_entry_and_the_game_after_it(ana, game):
    played = ana.command(game, OPEN_3, seat=0, prompt=game["you"]["prompt"])
    entry = played["entry"]
    assert (entry["version"], entry["seat"], entry["by"], entry["command"]) == (4, 0, "player", OPEN_3)
    assert entry["events"][0]["text"] == "Ana opens the bidding on plant 3 at $3."
    assert played["game"] == ana.read(game)
    assert (played["game"]["hash"], played["game"]["waiting_on"]) == (entry["hash"], [1])
    assert ana.entries(game)[-1] == entry


def test_each_kind_of_refusal_has_its_status_and_changes_nothing(ana, ben, anyone, game):
    commands = path(game, "commands")
    too_much = ana.send(commands, command=OPEN_3 | {"bid": 51})
    assert refusal(too_much) == (422, "cannot_afford")
    assert too_much.json()["detail"] == "You have $50 and cannot bid $51."
    assert refusal(ben.send(commands, command=OPEN_3)) == (409, "not_your_turn")
    assert refusal(ana.send(commands, command={"type": "build", "cities": []})) == (409, "wrong_phase")
    assert refusal(ana.send(commands, command=OPEN_3, prompt="old")) == (409, "stale_prompt")
    assert refusal(ben.send(commands, command=OPEN_3, seat=0)) == (403, "forbidden")
    assert refusal(ana.send(commands, command=OPEN_3, seat=-1)) == (403, "forbidden")
    assert refusal(anyone.send(commands, command=OPEN_3)) == (401, "unauthenticated")
    assert ana.read(game) == game


def test_a_game_takes_no_move_before_its_start_or_after_its_end(ana):
    game = ana.create(ME, OPEN)
    assert (game["status"], game["state"], game["you"]["offers"]) == ("waiting", None, [])
    assert refusal(ana.send(path(game, "commands"), command=PASS)) == (409, "game_not_started")
    ana.post(path(game, "abandon"))
    assert refusal(ana.send(path(game, "commands"), command=PASS)) == (409, "game_over")


def test_of_fifty_racing_commands_with_one_prompt_on_two_processes_exactly_one_lands(ana, twin, game):
    clients = [ana.at(twin if number % 2 else ana.server) for number in range(50)]
    for client in clients:
        client.read(game)
    body = {"seat": 0, "prompt": game["you"]["prompt"]}
    responses = at_once(
        *(
            lambda client=client, bid=bid: client.send(
                path(game, "commands"), command=OPEN_3 | {"bid": bid}, **body
            )
            for bid, client in enumerate(clients, start=1)
        )
    )
    (winner,) = [response.json() for response in responses if response.is_success]
    assert Counter(refusal(response) for response in responses if response.is_error) == {
        (409, "stale_prompt"): 49
    }
    assert ana.entries(game, after=game["version"]) == [winner["entry"]]


def test_racing_copies_of_one_keyed_command_all_get_the_one_entry(ana, twin, game):
    clients = [ana.at(each) for each in (ana.server, twin) * 5]
    responses = at_once(
        *(
            lambda client=client: client.send(path(game, "commands"), "once", command=OPEN_3)
            for client in clients
        )
    )
    assert [ok(response)["entry"] for response in responses] == ana.entries(game, after=game["version"]) * 10


def test_racing_copies_of_one_keyed_creation_make_one_game(ana, twin):
    clients = [ana.at(each) for each in (ana.server, twin) * 5]
    responses = at_once(
        *(
            lambda client=client: client.send("/v1/games", "once", ruleset="solus-grid", seats=[ME, ME])
            for client in clients
        )
    )
    (made,) = ana.get("/v1/games", host="me")["items"]
    assert {(response.status_code, response.json()["id"]) for response in responses} == {(201, made["id"])}


def test_a_retry_gives_the_first_entry_and_the_game_as_it_is_now(ana, ben, twin, game):
    first = ana.post(path(game, "commands"), "key", command=OPEN_3, prompt=game["you"]["prompt"])
    ben.command(game, PASS)
    reordered = dict(reversed(OPEN_3.items()))
    again = ana.at(twin).post(path(game, "commands"), "key", prompt=game["you"]["prompt"], command=reordered)
    assert again["entry"] == first["entry"]
    assert again["game"]["version"] == first["game"]["version"] + 1


def test_a_key_belongs_to_one_player_one_path_and_one_body(ana, ben, game):
    assert refusal(ana.send(path(game, "commands"), "key", command=PASS)) == (422, "must_buy_plant")
    ana.post(path(game, "commands"), "key", command=OPEN_3)
    assert refusal(ana.send(path(game, "commands"), "key", command=PASS)) == (422, "idempotency_key_reused")
    assert ben.post(path(game, "commands"), "key", command=PASS)["entry"]["seat"] == 1
    assert ana.post(path(game, "resign"), "key")["entry"]["command"] == {"type": "resign"}

    made = [
        each.post("/v1/games", "key", ruleset="solus-grid", seats=[ME, ME])["id"] for each in (ana, ben, ana)
    ]
    assert made[0] == made[2] != made[1]
    assert refusal(ana.send("/v1/games", "key", ruleset="solus-grid", seats=[ME] * 3)) == (
        422,
        "idempotency_key_reused",
    )


def test_a_process_with_a_stale_copy_neither_refuses_wrongly_nor_accepts_wrongly(ana, ben, cho, twin, game):
    ben.at(twin).read(game)
    prompt = ana.command(game, OPEN_3) and ben.read(game)["you"]["prompt"]
    assert refusal(
        ana.at(twin).send(path(game, "commands"), command=OPEN_3, seat=0, prompt=game["you"]["prompt"])
    ) == (409, "stale_prompt")
    ben.command(game, {"type": "bid", "amount": 4}, seat=1, prompt=prompt)
    assert cho.at(twin).command(game, PASS)["entry"]["version"] == game["version"] + 3


def test_a_double_submit_never_ends_the_seats_next_turn(own_server):
    def last_to_build(game):
        return game["state"]["phase"] == "build" and len(game["state"]["done"]) == 2

    with own_server() as server:
        ana = Person.sign_up(server)
        game = ana.play_on(ana.create(), last_to_build)
        body = {
            "command": {"type": "build", "cities": []},
            "seat": game["you"]["seat"],
            "prompt": game["you"]["prompt"],
        }
        first = ana.post(path(game, "commands"), "done", **body)
        assert first["game"]["waiting_on"] == [body["seat"]]

        def counts_once(person):
            version = person.read(game)["version"]
            assert person.post(path(game, "commands"), "done", **body)["entry"] == first["entry"]
            assert refusal(person.send(path(game, "commands"), **body)) == (409, "stale_prompt")
            assert person.read(game)["version"] == version

        counts_once(ana)
        ana = ana.at(server.restart(signal.SIGKILL))
        counts_once(ana)
        ana.play_on(game, last_to_build)
        counts_once(ana)


def test_sealed_bids_sent_at_one_instant_through_two_processes_all_land(ana, ben, cho, server, twin):
    people = [ana, ben, cho, Person.sign_up(server, "Dev")]
    for _ in range(3):
        game = table_of(*people, ruleset="power-grid", options={"fast_bid": True, "arranged": arranged(4)})
        ana.command(game, OPEN_3)
        clients = [person.at(twin if seat % 2 else server) for seat, person in enumerate(people)]
        prompts = [client.read(game)["you"]["prompt"] for client in clients]
        at_once(
            *(
                lambda seat=seat, game=game, clients=clients, prompts=prompts: clients[seat].command(
                    game, {"type": "sealed_bid", "amount": 10 + seat}, seat=seat, prompt=prompts[seat]
                )
                for seat in range(4)
            )
        )
        sales = [
            event for entry in ana.entries(game) for event in entry["events"] if event["type"] == "plant_sold"
        ]
        assert [(sale["seat"], sale["price"]) for sale in sales] == [(3, 13)]


def test_with_several_seats_the_default_is_the_one_waited_for(ana):
    game = ana.create(ME, ME, ME, options={"arranged": arranged(3, order=[2, 0, 1])})
    assert (game["you"]["seat"], game["you"]["seats"]) == (2, [0, 1, 2])
    assert [seat["name"] for seat in game["seats"]] == ["Ana", "Ana 2", "Ana 3"]
    assert len({seat["colour"] for seat in game["seats"]}) == 3
    assert ana.read(game, seat=1)["you"]["offers"] == []
    assert ana.read(game, seat="none")["you"] is None
    assert ana.command(game, OPEN_3)["game"]["you"]["seat"] == 0


def test_a_preview_gives_the_cost_or_the_refusal_and_plays_nothing(ana):
    game = ana.play_on(ana.create(), lambda now: now["state"]["phase"] == "build")
    cities = [each["city"] for each in game["you"]["offers"][0]["cities"]]
    preview = ana.post(path(game, "preview"), command={"type": "build", "cities": cities[:1]})
    assert (preview["cost"], preview["routes"][0]["city"]) == (10, cities[0])
    assert refusal(ana.send(path(game, "preview"), command={"type": "build", "cities": cities})) == (
        422,
        "cannot_afford",
    )
    assert ana.read(game) == game


def test_advice_is_a_legal_command_with_a_reason(ana, ben, game):
    advice = ana.get(path(game, "advice"), bot="expander")
    assert refusal(ana.http.get(path(game, "advice"), params={"bot": "oracle"})) == (422, "unknown_bot")
    assert refusal(ben.http.get(path(game, "advice"))) == (409, "not_your_turn")
    assert ana.read(game) == game
    assert str(advice["command"]["plant"]) in advice["reason"]
    assert (
        ana.command(game, advice["command"], prompt=advice["prompt"])["entry"]["command"] == advice["command"]
    )


def test_a_seed_makes_chance_and_bots_repeatable(ana, finished):
    again = ana.finished_game(seed="finished")
    assert [entry["events"][1:] for entry in ana.entries(again)] == [
        entry["events"][1:] for entry in ana.entries(finished)
    ]
    assert (again["seed"], again["seeded"]) == ("finished", True)
    assert again["commitment"] != finished["commitment"]
    unseeded = [ana.create(ME, ME, ME, seed=None) for _ in range(2)]
    assert not unseeded[0]["seeded"]
    assert ana.get(path(unseeded[0], "content")) != ana.get(path(unseeded[1], "content"))


def test_an_unchanged_game_answers_its_etag_with_304(ana, game):
    tag = ana.http.get(path(game)).headers["etag"]
    unchanged = ana.http.get(path(game), headers={"If-None-Match": f'"other", W/{tag}'})
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    ana.command(game, OPEN_3)
    assert ana.http.get(path(game), headers={"If-None-Match": tag}).status_code == 200


def test_entries_come_in_pages(anyone, finished):
    first = anyone.get(path(finished, "entries"), limit=10)
    assert ([entry["version"] for entry in first["items"]], first["next"]) == (list(range(1, 11)), 10)
    assert anyone.entries(finished, limit=50) == anyone.entries(finished)
    assert anyone.get(path(finished, "entries"), after=finished["version"]) == {"items": [], "next": None}


@pytest.mark.parametrize(
    "statement", ["UPDATE entries SET hash = ''", "DELETE FROM entries", "TRUNCATE entries"]
)
def test_the_database_itself_refuses_to_change_the_log(ana, server, statement):
    ana.create(ME, BOT, OPEN)
    with (
        psycopg.connect(server.settings["database_url"]) as connection,
        pytest.raises(psycopg.Error, match="append-only"),
    ):
        connection.execute(statement)


def test_a_failed_append_leaves_the_game_as_it_was(own_server):
    with own_server() as server, psycopg.connect(server.settings["database_url"], autocommit=True) as admin:
        ana = Person.sign_up(server)
        game = ana.create(options={"arranged": arranged(3)})
        admin.execute(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"
        )
        admin.execute("CREATE TRIGGER fail BEFORE UPDATE ON lobby FOR EACH ROW EXECUTE FUNCTION fail()")
        failed = ana.send(path(game, "commands"), "key", command=OPEN_3)
        assert (refusal(failed), failed.headers["retry-after"]) == ((503, "unavailable"), "1")
        assert ana.read(game) == game
        admin.execute("DROP TRIGGER fail ON lobby")
        assert ana.post(path(game, "commands"), "key", command=OPEN_3)["entry"]["version"] == 2


def test_a_database_that_has_gone_back_is_believed_and_never_gets_a_gap(own_server):
    with own_server() as server, psycopg.connect(server.settings["database_url"], autocommit=True) as admin:
        ana = Person.sign_up(server)
        games, watched = [ana.create()], ana.create()
        games += [ana.move(games[0]) for _ in range(4)]
        for _ in range(4):
            ana.move(watched)
        with ana.stream(watched) as stream:
            next(stream)
            admin.execute("ALTER TABLE entries DISABLE TRIGGER entries_are_append_only")
            admin.execute("DELETE FROM entries WHERE version > 3")
            admin.execute("UPDATE lobby SET version = 3; UPDATE games SET revision = 2")
            assert list(stream) == []
        you = games[-1]["you"]
        body = {"command": you["offers"][0]["example"], "seat": you["seat"], "prompt": you["prompt"]}
        assert refusal(ana.send(path(games[0], "commands"), **body)) == (409, "stale_prompt")
        assert ana.read(games[0]) == games[2]
        assert ana.move(games[0])["version"] == 4
        assert ana.get(path(games[0], "audit"))["valid"]


def test_moves_in_many_games_at_once_each_get_their_own_answer(ana):
    games = [ana.create(options={"arranged": arranged(3)}) for _ in range(20)]
    played = at_once(
        *(
            lambda game=game, bid=bid: ana.command(game, OPEN_3 | {"bid": bid})
            for bid, game in enumerate(games, 1)
        )
    )
    assert [ana.entries(game)[1:] for game in games] == [[each["entry"]] for each in played]
    assert [each["game"]["state"]["auction"]["bid"] for each in played] == list(range(1, 21))
    assert [item["version"] for item in ana.get("/v1/games", host="me")["items"]] == [2] * 20


def test_a_prompt_says_which_of_several_waited_seats_is_meant(ana):
    game = ana.create(ruleset="power-grid", options={"fast_bid": True, "arranged": arranged(3)})
    ana.command(game, OPEN_3)
    assert ana.command(game, PASS, prompt=ana.read(game, seat=2)["you"]["prompt"])["entry"]["seat"] == 2
