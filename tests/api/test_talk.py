"""Chat, blocking and rematches."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.http import BOT, ME, OPEN, Person, at_once, ok, path, refusal, table_of
from tests.support.operating import query, refused, run, succeeded
from tests.support.server import until


def say(person, game, text, key=None):
    return person.post(path(game, "chat"), key, text=text)


def heard(person, game, **query):
    return [each["text"] for each in person.get(path(game, "chat"), **query)["items"]]


def next_chat(frames):
    return next((event, data) for event, _, data in frames if event.startswith("chat"))


def end(game, winner, loser):
    loser.post(path(game, "resign"))
    return winner.post(path(game, "claim"))["game"]


def test_each_room_is_its_own_until_the_end_and_stays_out_of_the_record(ana, ben, cho, anyone):
    game = table_of(ana, ben)
    line = say(ana, game, "Good luck <b>Zoë</b>")
    assert line.items() >= {"room": "players", "player": ana.id, "name": "Ana", "version": 2}.items()
    assert say(cho, game, "Buy the 4")["room"] == "watchers"
    assert [heard(each, game) for each in (ana, ben, cho, anyone)] == [[line["text"]]] * 2 + [
        ["Buy the 4"]
    ] * 2
    assert ana.read(game)["version"] == game["version"]

    end(game, ana, ben)
    assert (heard(ben, game), heard(cho, game)) == ([line["text"], "Buy the 4"], ["Buy the 4"])
    assert heard(ben, game, after=line["id"]) == ["Buy the 4"]
    assert "Good luck" not in json.dumps([ana.get(path(game, "record")), ana.entries(game)])


def test_streams_carry_their_own_room_and_only_when_asked(ana, ben, cho, twin):
    game = table_of(ana, ben)
    say(ana, game, "Before")
    with (
        ben.at(twin).stream(game, chat=True) as player,
        cho.stream(game, chat=True) as watcher,
        ben.stream(game) as quiet,
    ):
        assert [next(each)[0] for each in (player, watcher, quiet)] == ["game"] * 3
        lines = [say(cho, game, "Outside"), say(ana, game, "Inside")]
        assert [next_chat(watcher), next_chat(player)] == [("chat", each) for each in lines]
        ok(ana.http.delete(path(game, "chat", str(lines[1]["id"]))))
        assert next_chat(player) == ("chat_removed", {"id": lines[1]["id"]})
        end(game, ana, ben)
        assert {event for event, _, _ in (*quiet, *watcher)} == {"entry", "game", "end"}


def test_a_resumed_stream_brings_the_lines_that_it_missed(ana):
    game = ana.create()
    say(ana, game, "Old")
    version = ana.move(game)["version"]
    say(ana, game, "Missed")
    with ana.stream(game, resume=version, chat=True) as frames:
        event, id, line = next(each for each in frames if each[0] == "chat")
    assert (event, id, line["text"]) == ("chat", str(version), "Missed")


def test_a_long_poll_waits_for_a_line_of_its_own_room_after_the_game_too(ana, ben, cho, twin):
    game = table_of(ana, ben)
    end(game, ana, ben)
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(heard, cho.at(twin), game, wait=50)
        say(ana, game, "Well played")
        say(cho, game, "Close one")
        assert waiting.result(30) == ["Close one"]


def test_a_line_is_written_once_and_only_its_writer_deletes_it(server, ana, ben):
    game = table_of(ana, ben)
    lines = at_once(*[lambda: say(ana.at(server), game, "Once", "key")] * 4)
    assert heard(ben, game) == ["Once"]
    assert refusal(ana.send(path(game, "chat"), "key", text="Other")) == (422, "idempotency_key_reused")
    where = path(game, "chat", str(lines[0]["id"]))
    assert refusal(ben.http.delete(where)) == (404, "not_found")
    ok(ana.http.delete(where))
    assert query(server.settings["database_url"], "SELECT text FROM chat WHERE game_id = %s", game["id"]) == [
        (None,)
    ]


@pytest.mark.parametrize("text", ["", "   ", "x" * 501, "a\nb", "\x1b[2J", "\u202eolleh"])
def test_a_line_is_short_plain_text(ana, finished, text):
    assert refusal(ana.send(path(finished, "chat"), text=text)) == (400, "invalid_request")


def test_a_writer_and_a_room_each_have_a_limit(own_server):
    with own_server(rate_limit=1000, chat_limit=3, max_chat_lines=4) as server:
        ana, ben, cho = (Person.sign_up(server) for _ in range(3))
        game = ana.create()
        statuses = [
            each.send(path(game, "chat"), text="Hi").status_code for each in (*[ben] * 4, cho, cho, ana)
        ]
        assert statuses == [201, 201, 201, 429, 201, 413, 201]
        first = cho.get(path(game, "chat"), limit=3)
        assert (len(first["items"]), len(heard(cho, game, after=first["next"]))) == (3, 1)


def test_blocking_stops_chat_invitations_and_joining(ana, ben, cho):
    game = table_of(ana, ben, cho)
    ok(ana.http.put(f"/v1/blocks/{ben.id}"))
    assert [each["id"] for each in ana.get("/v1/blocks")["items"]] == [ben.id]
    with ana.stream(game, chat=True) as frames:
        next(frames)
        say(ben, game, "Rude")
        say(cho, game, "Polite")
        assert next_chat(frames)[1]["text"] == "Polite"
    assert (heard(ana, game), heard(cho, game)) == (["Polite"], ["Rude", "Polite"])
    for where, ruleset in (("/v1/games", "solus-grid"), ("/v1/campaigns", "solar-175")):
        invitation = ben.send(where, ruleset=ruleset, seats=[ME, OPEN | {"player": ana.id}])
        assert refusal(invitation) == (403, "blocked")
    table = ana.create(ME, OPEN)
    assert refusal(ben.send(path(table, "join"))) == (403, "blocked")

    ok(ana.http.delete(f"/v1/blocks/{ben.id}"))
    ben.post(path(table, "join"))
    assert heard(ana, game) == ["Rude", "Polite"]


def test_blocking_declines_the_seats_that_they_kept_earlier_and_no_others(ana, ben, cho):
    kept = OPEN | {"player": ana.id}
    game, joined = ben.create(ME, kept, kept, visibility="private"), ben.create(ME, kept, OPEN)
    friendly = cho.create(ME, kept)
    ana.post(path(joined, "join"))
    ben.post("/v1/campaigns", ruleset="solar-175", seats=[ME, kept])
    for _ in range(2):
        ok(ana.http.put(f"/v1/blocks/{ben.id}"))
    assert [seat.get("declined") for seat in ben.read(game)["seats"]] == [None, True, True]
    assert {each["id"] for each in ana.get("/v1/games", player="me")["items"]} == {
        joined["id"],
        friendly["id"],
    }
    assert ana.get("/v1/campaigns")["items"] == []


def test_the_operator_hides_a_line_and_a_ban_or_a_deletion_hides_them_all(server, ana, ben, cho):
    game, url = table_of(ana, ben, cho), server.settings["database_url"]
    lines = [say(person, game, text) for person, text in ((ana, "a"), (ben, "b"), (cho, "c"))]
    succeeded(run("hide", "chat", game["id"], lines[0]["id"], database_url=url))
    assert "no line" in refused(run("hide", "chat", game["id"], 99, database_url=url))
    succeeded(run("ban", ben.id, database_url=url))
    assert heard(ana, game) == ["c"]
    ok(cho.http.delete("/v1/players/me"))
    succeeded(run("hide", "chat", game["id"], lines[0]["id"], "--lift", database_url=url))
    assert heard(ana, game) == ["a"]
    until(lambda: not query(url, "SELECT id FROM chat WHERE player = %s", cho.id))


@pytest.mark.parametrize("ruleset", ["solus-grid", "power-grid", "solar-175"])
def test_everyone_who_asks_gets_the_same_rematch_with_the_same_settings(ana, ben, twin, ruleset):
    settings = {
        "visibility": "private",
        "turn_seconds": 600,
        "title": "Again",
        "undo": "off",
        "tags": ["club"],
    }
    game = table_of(ana, ben, ruleset=ruleset, seed="known to both now", **settings)
    assert refusal(ana.send(path(game, "rematch"))) == (409, "game_not_finished")
    end(game, ana, ben)
    asking = [lambda who=who: who.send(path(game, "rematch")) for who in (ana, ben.at(twin), ana.at(twin))]
    answers = at_once(*asking)
    assert [each.status_code for each in answers] == [201] * 3
    (id,) = {each.json()["id"] for each in answers}

    again = ben.read({"id": id})
    assert (again["status"], again["seeded"], ben.read(game)["live"]["rematch"]) == ("playing", False, id)
    assert again.items() >= (settings | {"options": game["options"]}).items()
    assert [(each["player"], each["name"]) for each in again["seats"]] == [(ana.id, "Ana"), (ben.id, "Ben")]


def test_a_rematch_keeps_bots_and_invites_those_who_have_not_asked(ana, ben):
    game = ana.create(OPEN, BOT, ME)
    ben.post(path(game, "join"))
    proposal = ana.post(path(game, "proposals"), type="abandon")["game"]["proposal"]
    ben.post(path(game, "proposals/answer"), id=proposal["id"], accept=True)
    again = ben.post(path(game, "rematch"))
    holders = [(each["player"], each["bot"], each["kept_for"]) for each in again["seats"]]
    assert holders == [(ben.id, None, None), (None, "steady", None), (None, None, ana.id)]
    with ana.stream("/v1/players/me/stream") as frames:
        assert next(data for event, _, data in frames if event == "invited")["game"] == again["id"]


def test_a_refused_rematch_names_no_game_and_an_abandoned_one_is_replaced(ana, ben):
    game = table_of(ana, ben)
    end(game, ana, ben)
    ben.http.put(f"/v1/blocks/{ana.id}")
    assert refusal(ana.send(path(game, "rematch"))) == (403, "blocked")
    assert "rematch" not in ben.read(game)["live"]
    ben.http.delete(f"/v1/blocks/{ana.id}")
    first = ana.post(path(game, "rematch"))
    ana.post(path(first, "abandon"))
    second = ben.post(path(game, "rematch"))
    assert ana.read(game)["live"]["rematch"] == second["id"] != first["id"]
    assert ana.post(path(game, "rematch"))["status"] == "playing"


def test_a_host_with_no_seat_is_told_why_a_private_rematch_is_closed(ana, ben, cho):
    game = cho.create(OPEN, OPEN, visibility="private")
    for player in (ana, ben):
        player.post(path(game, "join"), invite=game["invite"])
    end(game, ana, ben)
    ana.post(path(game, "rematch"))
    assert refusal(cho.send(path(game, "rematch"))) == (409, "no_rematch")


def test_blocking_keeps_a_player_out_of_a_campaign_unless_they_have_its_invite(ana, ben):
    ana.http.put(f"/v1/blocks/{ben.id}")
    campaign = ana.post("/v1/campaigns", ruleset="solar-175", seats=[ME, OPEN])
    commands, join = f"/v1/campaigns/{campaign['id']}/commands", {"type": "join"}
    assert refusal(ben.send(commands, command=join)) == (403, "blocked")
    ben.post(commands, command=join, invite=campaign["invite"])


def test_deleting_a_line_again_changes_nothing(ana):
    game = ana.create()
    line = say(ana, game, "Oops")["id"]
    assert {ana.http.delete(path(game, "chat", str(line))).status_code for _ in range(5)} == {204}
    assert say(ana, game, "Next")["id"] == line + 2
