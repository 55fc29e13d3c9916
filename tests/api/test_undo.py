from tests.support.http import BOT, ME, OPEN_3, PASS, arranged, at_once, ok, path, refusal, table_of


def sell_plant_3(game, ana, ben, cho):
    ana.command(game, OPEN_3)
    ben.command(game, PASS)
    return cho.command(game, PASS)


def test_a_safe_undo_is_one_more_entry_and_deletes_nothing(ana, ben, game):
    moved, bens_prompt = ana.command(game, OPEN_3)["game"], ben.read(game)["you"]["prompt"]
    undone = ana.post(path(game, "undo"))
    assert undone["entry"]["command"] == {"type": "undo", "to": 3}
    assert undone["entry"]["events"][0]["revealed"] is False
    assert (undone["game"]["version"], undone["game"]["state"]) == (5, game["state"])
    assert [entry.get("undone_by") for entry in ana.entries(game)] == [None, None, None, 5, None]
    assert ana.read(game, at=4)["state"] == moved["state"]
    assert refusal(ana.send(path(game, "commands"), command=OPEN_3, prompt=game["you"]["prompt"])) == (
        409,
        "stale_prompt",
    )
    ana.command(game, OPEN_3 | {"plant": 4, "bid": 4})
    assert refusal(ben.send(path(game, "commands"), command=PASS, prompt=bens_prompt)) == (
        409,
        "stale_prompt",
    )


def test_a_move_that_drew_a_plant_is_taken_back_only_by_consent_and_is_marked(ana, ben, cho, game):
    sold = sell_plant_3(game, ana, ben, cho)
    assert refusal(cho.send(path(game, "undo"))) == (409, "undo_needs_consent")
    asked = cho.send(path(game, "undo"), "key", ask=True)
    request = ok(asked)["game"]["undo_request"]
    assert (asked.status_code, request) == (202, {"id": 7, "seat": 2, "to": 5, "waiting_on": [0, 1]})
    assert refusal(cho.send(path(game, "undo/answer"), id=7, accept=True)) == (409, "not_your_turn")
    assert refusal(ben.send(path(game, "undo"), ask=True)) == (409, "undo_pending")
    assert ana.post(path(game, "undo/answer"), id=7, accept=True)["game"]["undo_request"]["waiting_on"] == [1]
    agreed = ben.post(path(game, "undo/answer"), id=7, accept=True)["game"]

    last = cho.entries(game)[-1]
    assert (last["command"], last["seat"], last["events"][0]["revealed"]) == (
        {"type": "undo", "to": 5},
        2,
        True,
    )
    assert (agreed["undo_request"], agreed["state"]) == (None, ben.read(game, at=5)["state"])
    assert cho.send(path(game, "undo"), "key", ask=True).status_code == 202
    assert cho.command(game, PASS)["entry"]["events"] == sold["entry"]["events"]


def test_a_request_ends_when_declined_withdrawn_or_overtaken_by_a_move(ana, ben, cho, game):
    state = sell_plant_3(game, ana, ben, cho)["game"]["state"]
    for person in (cho, ben):
        id = cho.post(path(game, "undo"), ask=True)["game"]["undo_request"]["id"]
        after = person.post(path(game, "undo/answer"), id=id, accept=False)["game"]
        assert (after["undo_request"], after["state"]) == (None, state)
    assert refusal(cho.send(path(game, "undo"), ask=True)) == (409, "already_refused")
    id = cho.post(path(game, "undo"), to=3, ask=True)["game"]["undo_request"]["id"]
    assert refusal(cho.send(path(game, "undo"), to=4, ask=True)) == (409, "asked_too_often")
    assert ben.move(game)["undo_request"] is None
    assert refusal(ana.send(path(game, "undo/answer"), id=id, accept=True)) == (409, "no_undo_request")
    assert cho.send(path(game, "undo"), ask=True).status_code == 202


def test_a_game_may_allow_only_safe_undos_or_none(ana, ben, cho):
    safe, off = (
        table_of(ana, ben, cho, undo=mode, options={"arranged": arranged(3)}) for mode in ("safe", "off")
    )
    ana.command(off, OPEN_3)
    assert refusal(ana.send(path(off, "undo"))) == (409, "undo_off")
    ana.command(safe, OPEN_3)
    ana.post(path(safe, "undo"))
    sell_plant_3(safe, ana, ben, cho)
    assert refusal(cho.send(path(safe, "undo"), ask=True)) == (409, "undo_needs_consent")


def test_the_target_must_still_stand_and_follow_the_last_change_of_seats(ana, ben, cho, game):
    assert refusal(ana.send(path(game, "undo"))) == (409, "nothing_to_undo")
    ana.command(game, OPEN_3)
    ana.post(path(game, "undo"))
    ana.command(game, OPEN_3)
    for to in (-1, 2, 4, 7):
        assert refusal(ana.send(path(game, "undo"), to=to)) == (422, "invalid_undo_target")
    cho.post(path(game, "resign"))
    assert refusal(ana.send(path(game, "undo"), to=5, ask=True)) == (422, "invalid_undo_target")
    assert refusal(ana.send(path(game, "undo"))) == (409, "nothing_to_undo")


def test_undo_after_undo_walks_back_to_the_start(ana):
    games = [ana.create()]
    games += [ana.move(games[0]) for _ in range(12)]
    for earlier in reversed(games[:-1]):
        response = ana.send(path(earlier, "undo"), ask=True)
        assert (response.status_code, response.json()["game"]["state"]) == (200, earlier["state"])
    assert ana.get(path(games[0], "audit"))["valid"]


def test_taking_back_a_sealed_bid_leaves_the_other_bidders_prompts_alone(ana, ben, cho):
    game = table_of(ana, ben, cho, ruleset="power-grid", options={"fast_bid": True, "arranged": arranged(3)})
    ana.command(game, OPEN_3)
    prompt = cho.read(game)["you"]["prompt"]
    ben.command(game, {"type": "sealed_bid", "amount": 9})
    assert ben.post(path(game, "undo"))["game"]["waiting_on"] == [0, 1, 2]
    assert cho.command(game, PASS, prompt=prompt)["game"]["waiting_on"] == [0, 1]
    assert cho.entries(game)[4]["command"] == {"type": "secret"}


def test_of_an_undo_racing_a_move_exactly_one_lands(ana, ben, cho, twin):
    rival = ben.at(twin)
    for _ in range(8):
        game = table_of(ana, ben, cho, options={"arranged": arranged(3)})
        ana.command(game, OPEN_3)
        prompt = rival.read(game)["you"]["prompt"]
        undo, move = at_once(
            lambda game=game: ana.send(path(game, "undo")),
            lambda game=game, prompt=prompt: rival.send(path(game, "commands"), command=PASS, prompt=prompt),
        )
        winner, loser, code = (
            (undo, move, "stale_prompt") if undo.is_success else (move, undo, "undo_needs_consent")
        )
        assert refusal(loser) == (409, code)
        assert [entry["hash"] for entry in ana.entries(game, after=4)] == [winner.json()["entry"]["hash"]]


def test_undo_racing_thinking_bots_changes_neither_their_minds_nor_a_watchers_log(ana, anyone):
    game = ana.create(ME, BOT, BOT, options={"arranged": arranged(3)}, seed="race")
    with anyone.stream(game, resume=0) as stream:
        ana.command(game, OPEN_3)
        expected = ana.my_turn(game)["state"]
        for _ in range(10):
            assert ana.post(path(game, "undo"), to=1, ask=True)["game"]["state"] == game["state"]
            ana.command(game, OPEN_3)
        last = ana.my_turn(game)
        hashes = []
        while len(hashes) < last["version"]:
            event, _, data = next(stream)
            hashes += [data["hash"]] * (event == "entry")
    assert last["state"] == expected
    assert hashes == [entry["hash"] for entry in ana.entries(game)]
    assert ana.get(path(game, "audit"))["valid"]


def test_a_finished_game_cannot_be_undone(ana, finished):
    copy = ana.post(path(finished, "fork"), seats=[ME] * 3)
    assert copy["status"] == "finished"
    assert refusal(ana.send(path(copy, "undo"), to=5, ask=True)) == (409, "game_over")


def test_an_undo_that_went_too_far_is_taken_back_with_the_same_consent(ana, ben, cho, game):
    def agree(to):
        id = ana.post(path(game, "undo"), to=to, ask=True)["game"]["undo_request"]["id"]
        ben.post(path(game, "undo/answer"), id=id, accept=True)
        return cho.post(path(game, "undo/answer"), id=id, accept=True)["game"]

    sold = sell_plant_3(game, ana, ben, cho)["game"]
    assert agree(3)["state"] == cho.read(game, at=3)["state"]
    detour = ana.command(game, OPEN_3 | {"plant": 4, "bid": 4})["entry"]["version"]
    back = agree(6)
    assert (back["state"], back["waiting_on"]) == (sold["state"], sold["waiting_on"])
    entries = ana.entries(game)
    assert entries[-1]["events"][0]["text"] == "Ana takes back 1 move and brings back 3 moves, to version 6."
    assert [entries[version - 1].get("undone_by") for version in (4, 5, 6, detour)] == [None, None, None, 15]
    assert ana.get(path(game, "stats"))["auctions"][0]["plant"] == 3


def test_a_copy_can_undo_the_moves_that_it_was_made_with(ana):
    game = ana.create(options={"arranged": arranged(3)}, turn_seconds=600)
    ana.command(game, OPEN_3)
    for copy in (ana.load(ana.get(path(game, "record"))), ana.post(path(game, "fork"), seats=[ME] * 3)):
        undone = ana.post(path(copy, "undo"))["game"]
        assert (undone["id"], undone["state"]) == (copy["id"], game["state"])
        assert [entry.get("undone_by") for entry in ana.entries(copy)] == [None, 4, None, None]
        ana.command(copy, OPEN_3)
        assert ana.get(path(copy, "audit"))["valid"]
