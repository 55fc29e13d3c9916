"""A deleted player's data goes, and other people's games go on."""

import json

from tests.support.accounts import PASSWORD, account_for, code_from
from tests.support.http import BOT, ME, OPEN, Person, ok, path, refusal, table_of
from tests.support.operating import everything_in, run, succeeded
from tests.support.server import until

NAME = "Wilhelmina"


def delete(person):
    ok(person.http.delete("/v1/players/me"))


def test_nothing_but_the_id_and_the_logs_is_left(server, anyone, ben):
    gone = Person.sign_up(server, "Quillfeather")
    handle = account_for(gone)["handle"]
    gone.post("/v1/device-links")
    code_from(gone, client_id="Quillfeather's app")
    gone.post("/v1/tokens", scope="read", name="Quillfeather's tablet")
    ok(gone.with_token("play").http.delete("/v1/tokens/current"))
    delete(gone)

    assert refusal(gone.http.get("/v1/players/me")) == (401, "unauthenticated")
    assert refusal(anyone.http.get(f"/v1/players/{gone.id}")) == (404, "not_found")
    assert anyone.send("/v1/sessions", handle=handle, password=PASSWORD).status_code == 401
    kept = ben.send("/v1/games", ruleset="solus-grid", seats=[ME, OPEN | {"player": gone.id}])
    assert refusal(kept) == (422, "unknown_player")
    tables = everything_in(server.settings["database_url"], but=("entries", "lobby", "outbox"))
    assert [name for name, rows in tables.items() if gone.id in str(rows)] == ["players"]
    assert "Quillfeather" not in str(tables)
    assert handle.lower() not in str(tables).lower()
    assert account_for(ben, handle=handle)["handle"] == handle


def test_their_games_go_on_without_them_and_still_audit(server, ben, cho):
    gone = Person.sign_up(server, NAME)
    shared, alone = table_of(gone, ben, cho), gone.create(ME, ME)
    invited = ben.create(ME, OPEN | {"player": gone.id}, visibility="private")
    joined = ben.create(ME, OPEN, OPEN)
    gone.post(path(joined, "join"))
    delete(gone)

    ben.await_game(shared, lambda now: now["seats"][0]["resigned"])
    ben.await_game(alone, lambda now: now["status"] == "abandoned")
    ben.await_game(invited, lambda now: now["seats"][1].get("declined"))
    ben.await_game(joined, lambda now: now["seats"][1]["open"])
    cho.post(path(shared, "resign"))
    ben.post(path(shared, "claim"))
    assert ben.get(path(shared, "audit"))["valid"]
    assert NAME in json.dumps(ben.get(path(shared, "record")))


def test_their_name_is_hidden_on_every_read_path_and_a_namesake_keeps_it(server, twin, ben):
    gone, namesake = Person.sign_up(server, NAME), Person.sign_up(server, NAME)
    game, untouched = table_of(ben, gone, title=f"Against {NAME}"), namesake.create()
    campaign = ben.post("/v1/campaigns", ruleset="solar-175", seats=[ME, OPEN])
    gone.post(f"/v1/campaigns/{campaign['id']}/commands", command={"type": "join"})
    gone.post(path(game, "resign"))
    ben.post(path(game, "claim"))
    fork = ben.post(path(game, "fork"), seats=[ME, BOT], at=2)

    def shown(reader):
        with reader.stream(game, after=0) as frames:
            yield json.dumps(list(frames))
        for rest in ("", "?at=2", "/entries?states=true", "/stats?format=csv"):
            yield reader.http.get(path(game) + rest).text
        yield reader.http.get(path(fork, "entries")).text
        yield reader.http.get("/v1/games", params={"host": ben.id}).text
        for rest in ("", f"/{campaign['id']}", f"/{campaign['id']}/entries"):
            yield reader.http.get(f"/v1/campaigns{rest}").text

    before = [NAME in each for each in shown(ben)]
    assert before.count(True) >= len(before) - 1
    delete(gone)
    assert [each for each in shown(ben) if NAME in each] == []
    until(lambda: not any(NAME in each for each in shown(ben.at(twin))))
    assert ben.read(untouched)["seats"][0]["name"] == NAME


def test_they_leave_the_leaderboard(ana, ben):
    game, yet_to_move = table_of(ana, ben, ruleset="power-grid", rated=True, turn_seconds=600), {0, 1}
    while yet_to_move:
        yet_to_move.discard(seat := game["waiting_on"][0])
        game = (ana, ben)[seat].move(game)
    delete(ana)
    ben.await_game(game, lambda now: now["status"] == "finished")
    ranked = {each["player"] for each in ben.get("/v1/rulesets/power-grid/leaderboard", limit=200)["items"]}
    assert ranked & {ana.id, ben.id} == {ben.id}


def test_a_deleted_hosts_waiting_table_is_abandoned_and_its_row_hides_their_name(server, ben):
    zed = Person.sign_up(server, "Zed")
    game = zed.create(ME, OPEN, OPEN, title="Zed's table")
    ben.post(path(game, "join"))
    zed.post(path(game, "resign"))
    delete(zed)
    ben.await_game(game, lambda now: now["status"] == "abandoned")
    assert [row["title"] for row in ben.get("/v1/games", player="me")["items"]] == ["***'s table"]


def test_an_imports_row_hides_their_name(server, ben):
    zed = Person.sign_up(server, "Zed")
    game = table_of(ben, zed)
    zed.post(path(game, "resign"))
    ben.post(path(game, "claim"))
    ben.load(ben.get(path(game, "record")))
    delete(zed)
    rows = ben.get("/v1/games", player="me")["items"]
    assert [[seat["name"] for seat in row["seats"]] for row in rows] == [["Ben", "***"]] * 2


def test_nobody_blanks_a_name_by_taking_it_and_leaving(server, ben):
    game, stranger = ben.create(ME, OPEN, OPEN), Person.sign_up(server, "Ben")
    stranger.post(path(game, "join"), name="Ben")
    stranger.post(path(game, "resign"))
    delete(stranger)
    assert (
        ben.read(game)["seats"][0]["name"]
        == ben.get("/v1/games", player="me")["items"][0]["seats"][0]["name"]
        == "Ben"
    )


def test_the_operator_can_delete_a_banned_player(server, ana, anyone):
    handle = account_for(ana)["handle"]
    succeeded(run("ban", ana.id, "--delete", **server.settings))
    assert refusal(anyone.http.get(f"/v1/players/{ana.id}")) == (404, "not_found")
    assert handle.lower() not in str(everything_in(server.settings["database_url"])).lower()
