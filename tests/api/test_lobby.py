from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support import operating
from tests.support.http import BOT, ME, OPEN, PASS, Person, at_once, path, refusal, table_of


def ids(person, **query):
    return [item["id"] for item in person.get("/v1/games", **query)["items"]]


def test_the_lobby_filters_newest_first(ana, ben, anyone):
    waiting = ana.create(ME, OPEN, tags=[ana.id, "blitz"])
    playing = ana.create(ruleset="power-grid", tags=[ana.id])
    organised = ana.create(OPEN | {"player": ben.id}, OPEN, tags=[ana.id])
    assert ids(anyone, tag=ana.id) == [organised["id"], playing["id"], waiting["id"]]
    assert ids(anyone, tag=ana.id, status="waiting") == [organised["id"], waiting["id"]]
    assert ids(anyone, tag=ana.id, ruleset="power-grid") == [playing["id"]]
    assert ids(anyone, player=ana.id) == [playing["id"], waiting["id"]]
    assert ids(ben, player="me") == [organised["id"]]
    assert ids(anyone, host=ana.id, tag="blitz") == [waiting["id"]]
    assert (ids(ana, my_turn=True), ids(ben, my_turn=True)) == ([playing["id"]], [])


def test_an_item_is_the_game_less_its_state_and_you(ana):
    game = ana.move(ana.create(turn_seconds=600))
    (item,) = ana.get("/v1/games", player="me")["items"]
    # An outage moves the deadline, and a stalled machine can record one between any two reads.
    assert item | {"state": game["state"], "you": game["you"]} in (game, ana.read(game))
    assert not {"state", "you"} & set(item)


def test_a_cursor_gives_each_game_once_while_new_ones_arrive(ana):
    made, seen, cursor = [ana.create(ME, OPEN)["id"] for _ in range(7)], [], ""
    while cursor is not None:
        page = ana.get("/v1/games", host="me", limit=3, cursor=cursor)
        seen, cursor = seen + [item["id"] for item in page["items"]], page["next"]
        ana.create(ME, OPEN)
    assert seen == made[::-1]
    assert refusal(ana.http.get("/v1/games?cursor=7")) == (400, "invalid_request")


@pytest.mark.parametrize("visibility", ["unlisted", "private"])
def test_a_hidden_game_is_listed_only_for_its_members_who_ask_for_it(ana, ben, visibility):
    game = ana.create(visibility=visibility, tags=[ana.id])
    assert game["id"] not in ids(ana) + ids(ben, player=ana.id) + ids(ben, tag=ana.id)
    assert ids(ana, tag=ana.id) == ids(ana, player="me") == ids(ana, my_turn=True) == [game["id"]]


def test_games_show_their_watchers_from_every_process_and_the_lobby_sorts_by_them(ana, ben, anyone, twin):
    games = [ana.create(tags=[ana.id]) for _ in range(3)]
    with ExitStack() as streams:
        for watcher, game in (
            (anyone, games[0]),
            (anyone.at(twin), games[0]),
            # More tabs of one player, or of one address, are no more watchers.
            *[(ben, games[0]), (ben.at(twin), games[0]), (anyone, games[1])] * 2,
            (anyone, games[1]),
            (ana, games[2]),
        ):
            next(streams.enter_context(watcher.stream(game)))
        ana.await_game(games[0], lambda now: now["live"]["watchers"] == 2)
        ana.await_game(games[1], lambda now: now["live"]["watchers"] == 1)
        first = anyone.get("/v1/games", tag=ana.id, sort="watchers", limit=1)
        rest = ids(anyone, tag=ana.id, sort="watchers", cursor=first["next"])
        assert [first["items"][0]["id"], *rest] == [game["id"] for game in games]
    ana.await_game(games[0], lambda now: now["live"]["watchers"] == 0)


def test_joining_takes_the_lowest_open_seat_and_the_last_join_starts_the_game(ana, ben, cho):
    game = ana.create(OPEN, ME, OPEN)
    joined = ben.post(path(game, "join"), name="Ampere")
    assert (joined["entry"]["seat"], joined["game"]["status"], joined["game"]["seats"][0]["name"]) == (
        0,
        "waiting",
        "Ampere",
    )
    assert refusal(cho.send(path(game, "join"), seat=1)) == (409, "seat_taken")
    assert refusal(cho.send(path(game, "join"), seat=3)) == (422, "unknown_seat")
    started = cho.post(path(game, "join"))["game"]
    assert (started["status"], [seat["player"] for seat in started["seats"]]) == (
        "playing",
        [ben.id, ana.id, cho.id],
    )
    assert refusal(Person.sign_up(ana.server).send(path(game, "join"))) == (409, "game_started")


def test_of_many_racing_for_the_last_seat_one_gets_it(ana, server, twin):
    game = ana.create(ME, ME, OPEN)
    rivals = [Person.sign_up(each) for each in (server, twin) * 5]
    responses = at_once(*(lambda rival=rival: rival.send(path(game, "join")) for rival in rivals))
    assert Counter(response.status_code for response in responses) == {200: 1, 409: 9}
    (winner,) = [rival for rival, response in zip(rivals, responses, strict=True) if response.is_success]
    assert [seat["player"] for seat in ana.read(game)["seats"]] == [ana.id, ana.id, winner.id]
    assert ana.read(game)["version"] == 2


@pytest.mark.parametrize(
    ("visibility", "refused"), [("unlisted", (403, "forbidden")), ("private", (404, "not_found"))]
)
def test_a_hidden_game_is_joined_by_invite_or_by_a_kept_seat(ana, ben, cho, visibility, refused):
    game = ana.create(ME, OPEN, OPEN | {"player": cho.id}, visibility=visibility)
    assert refusal(ben.send(path(game, "join"))) == refused
    assert refusal(ben.send(path(game, "join"), invite=game["watch_key"])) == refused
    assert refusal(ben.send(path(game, "join"), invite=game["invite"], seat=2)) == (409, "seat_kept")
    assert cho.post(path(game, "join"))["entry"]["seat"] == 2
    assert ben.post(path(game, "join"), invite=game["invite"])["game"]["status"] == "playing"


def test_leaving_before_the_start_frees_the_seat_and_shuts_a_private_game(ana, ben):
    game = ana.create(ME, OPEN, OPEN, visibility="private")
    ben.post(path(game, "join"), invite=game["invite"])
    with ben.stream(game) as stream:
        next(stream)
        left = ben.post(path(game, "resign"), "bye")
        assert list(stream) == []
    assert left["game"]["seats"][1]["open"]
    ana.post(path(game, "join"))
    assert ben.post(path(game, "resign"), "bye") == left
    assert refusal(ben.http.get(path(game))) == (404, "not_found")


def test_resigned_seats_go_to_a_bot_and_rank_last_the_earlier_the_lower(ana, ben, cho):
    game = ana.create(ME, OPEN, OPEN, BOT)
    for person in (ben, cho):
        person.post(path(game, "join"))
    after = ben.post(path(game, "resign"))["game"]
    assert (after["you"], after["seats"][1]["bot"], after["seats"][1]["resigned"]) == (None, "steady", True)
    assert refusal(ben.send(path(game, "commands"), seat=1, command=PASS)) == (403, "forbidden")
    for person in (cho, ana):
        person.post(path(game, "resign"))
    ranking = ana.await_game(game, lambda now: now["outcome"], 200)["outcome"]["ranking"]
    assert [(each["seat"], each["place"], each["won"], each["resigned"]) for each in ranking] == [
        (3, 1, True, False),
        (0, 2, False, True),
        (2, 3, False, True),
        (1, 4, False, True),
    ]
    assert ana.get(path(game, "audit"))["valid"]


def test_a_host_abandons_only_a_game_that_takes_nothing_from_a_rival(ana, ben, cho):
    shared, organised = table_of(ana, ben), ana.create(OPEN, OPEN)
    for person in (ben, cho):
        person.post(path(organised, "join"))
    assert refusal(ana.send(path(shared, "abandon"))) == (409, "others_are_playing")
    ana.post(path(shared, "resign"))
    assert refusal(ana.send(path(shared, "abandon"))) == (409, "others_are_playing")
    for game in (organised, ana.create(ME, BOT), ana.create(ME, OPEN)):
        after = ana.post(path(game, "abandon"))["game"]
        assert (after["status"], after["waiting_on"], after["outcome"]) == ("abandoned", [], None)
        assert refusal(ana.send(path(game, "abandon"))) == (409, "game_over")


def test_a_host_left_alone_with_bots_may_abandon_but_never_to_dodge_a_rating(ana, ben):
    game = table_of(ana, ben)
    ben.post(path(game, "resign"))
    assert ana.post(path(game, "abandon"))["game"]["status"] == "abandoned"
    rated = ana.create(ME, BOT, rated=True, turn_seconds=600, pace_ms=60_000)
    assert refusal(ana.send(path(rated, "abandon"))) == (409, "rated_game")


def test_a_seat_that_is_left_gets_back_the_name_that_the_host_gave_it(ana, ben):
    game = ana.create(OPEN | {"name": "Team Red"}, OPEN)
    assert ben.post(path(game, "join"), name="Ben")["game"]["seats"][0]["name"] == "Ben"
    assert ben.post(path(game, "resign"))["game"]["seats"] == game["seats"]


def test_a_full_tables_row_is_stored_without_the_cost_of_compressing_it(server, ana):
    game = ana.move(ana.create(*[ME] * 6, turn_seconds=600))
    statement = "SELECT length(body), pg_column_size(body) FROM lobby WHERE game_id = %s"
    ((length, stored),) = operating.query(server.settings["database_url"], statement, game["id"])
    assert stored >= length > 2000
