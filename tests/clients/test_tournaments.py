import json
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.support.http import modest, path, table_of
from tests.support.tournaments import create, own_game, rush, rush_round
from turnbook_client import Client
from turnbook_client._receipts import ReceiptKeeper


def test_a_bot_plays_a_tournament_and_keeps_each_games_receipt(client, connect, server, ana, ben, tmp_path):
    cup = client.create_tournament(
        "Cup", "solus-grid", format="swiss", table_seats=2, turn_seconds=60, rounds=2, rated=True
    )
    with pytest.raises(ValueError, match="Join it first"):
        client.play_tournament(cup, None)
    entrant, rival = (
        connect(server.url, ben.token, receipt_dir=tmp_path / "kept"),
        Client(server.url, ana.token),
    )
    entrant.join_tournament(cup)
    client.join_tournament(cup)
    client.add_entrant(cup, "steady")
    client.forfeit_entrant(cup, entrant=2)
    client.start_tournament(cup)

    def give_up(game, content):
        if game["version"] > 4:
            rival.resign(game)
        return modest(game)

    with rival, ThreadPoolExecutor() as threads:
        other = threads.submit(rival.play_tournament, cup, give_up)
        cup = entrant.play_tournament(cup, lambda game, content: modest(game))
        assert other.result()["standings"] == cup["standings"]
    games = [round["games"][0]["id"] for round in cup["rounds"]]
    assert (cup["status"], cup["standings"][0]["points"], len(games)) == ("finished", 240, 2)
    assert entrant.receipts == {game: ben.get(path({"id": game}, "receipt"))["receipt"] for game in games}
    assert {file.read_text() for file in (tmp_path / "kept").iterdir()} == set(entrant.receipts.values())
    assert [each["id"] for each in client.list_tournaments(host="me", page_size=1)] == [cup["id"]]
    assert len(list(client.list_tournament_entries(cup, page_size=5))) == cup["version"]
    assert [each["game"] for each in client.get_tournament_record(cup)["games"]] == games
    assert [row["game"] for row in client.export_table("results", host="me")][::2] == games[::-1]
    assert own_game(ben, cup) is None


def test_a_receipt_is_taken_from_a_notice_and_never_replaced_by_an_earlier_one(client, ana, ben):
    game = table_of(ana, ben)
    if game["waiting_on"] == [1]:
        ben.move(game)
    notices = client.stream_notices()
    next(notices)
    last = rush(game, [ana, ben])["live"]["receipt"]
    next(frame for frame in notices if frame["event"] == "finished")
    assert client.get_receipt(game, at=1)["receipt"] != last
    assert (client.receipts, len(client.get_signing_keys()["keys"])) == ({game["id"]: last}, 1)


def test_a_bot_waits_out_a_lost_seat_and_fetches_the_receipts_that_it_missed(connect, server, ana, ben):
    cup, client = create(ana, ana, ben, rounds=2), connect(server.url, ben.token)
    (missed,) = rush_round(cup, [ana, ben])
    lost = own_game(ben, cup)
    ben.post(path(lost, "resign"))
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(client.play_tournament, cup, None)
        lost = ana.post(path(lost, "claim"))["game"]
        assert playing.result()["status"] == "finished"
    assert client.receipts == {game["id"]: game["live"]["receipt"] for game in (missed, lost)}


def test_a_longer_ending_does_not_replace_the_receipt_for_the_first():
    keeper, game = ReceiptKeeper(None), str(uuid4())
    early, first, longer = (
        f"e30.{urlsafe_b64encode(json.dumps({'game': game, 'version': version}).encode()).decode()}.x"
        for version in (1, 5, 6)
    )
    for answer in ({"receipt": early}, {"live": {"receipt": first}}, {"live": {"receipt": longer}}):
        keeper.note(answer)
    assert keeper.by_game == {game: first}


def test_a_receipt_cannot_name_a_file_outside_its_folder(tmp_path):
    keeper = ReceiptKeeper(tmp_path / "kept")
    for claims in (b'{"game": "../outside", "version": 1}', b"[]", b"nonsense"):
        keeper.note({"live": {"receipt": f"e30.{urlsafe_b64encode(claims).decode()}.x"}})
    assert (keeper.by_game, list(tmp_path.iterdir())) == ({}, [])
