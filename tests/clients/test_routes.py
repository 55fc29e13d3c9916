import inspect
import json
import subprocess
import sys
from typing import NotRequired, get_origin

import pytest

from api.http.openapi.document import document
from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, arranged
from tests.support.rulesets import RULESETS
from tests.support.server import ROOT
from turnbook_client import ApiError, Client, types

SCHEMAS = document(RULESETS)["components"]["schemas"]
OPERATIONS = [operation for path in document(RULESETS)["paths"].values() for operation in path.values()]
# The client's name for a field, or None where it deals with the field itself.
RENAMED = {"limit": "page_size", "cursor": None, "format": None, "table": None, "id": "request_id"}


def properties(schema):
    schema = SCHEMAS[schema["$ref"].rpartition("/")[2]]
    return properties(schema["oneOf"][0]) if "oneOf" in schema else schema


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each["operationId"])
def test_every_route_is_a_method_that_takes_all_its_fields(operation):
    taken = inspect.signature(getattr(Client, operation["operationId"])).parameters
    if operation["tags"] == ["OAuth"]:
        # These fill in what the protocol fixes. test_accounts.py runs them.
        assert "idempotency_key" not in taken
        return
    fields = [each["name"] for each in operation["parameters"] if each["in"] == "query"]
    if "requestBody" in operation and operation["operationId"] != "import_record":
        fields += properties(operation["requestBody"]["content"]["application/json"]["schema"])["properties"]
    assert {RENAMED.get(field, field) for field in fields} - {None} <= set(taken)
    keyed = any(each["name"] == "Idempotency-Key" for each in operation["parameters"])
    assert ("idempotency_key" in taken) == keyed


def test_the_typed_dicts_are_the_documents_schemas():
    named = {
        "Seat": "SeatView",
        "CampaignEntry": "CampaignEntryView",
        "TournamentEntry": "TournamentEntryView",
        "Entry": "EntryView",
        "Advice": "AdviceView",
        "You": "SolusGridYou",
        "Live": "SolusGridLive",
    }
    shapes = {name: kind for name, kind in vars(types).items() if hasattr(kind, "__required_keys__")}
    assert "Game" in shapes
    for name, kind in shapes.items():
        if name != "Player" and not name.endswith("Frame"):
            schema = properties({"$ref": named.get(name, name)})
            required = {
                key for key, each in kind.__annotations__.items() if get_origin(each) is not NotRequired
            }
            assert (set(kind.__annotations__), required) == (
                set(schema["properties"]),
                set(schema["required"]),
            ), name


def test_players_tokens_and_rulesets(connect, server):
    client = connect(f"{server.url}/")
    player = client.sign_up("Żaneta 🦊")
    assert client.get_me() == client.get_player(player["id"])
    token = client.create_token("read", name="phone")
    assert token["id"] in [each["id"] for each in client.list_tokens()]
    assert client.revoke_token(token["id"]) is None
    assert len(list(client.list_tokens())) == 1
    ruleset = next(client.list_rulesets())["id"]
    assert "oneOf" in client.get_ruleset(ruleset)["commands"]
    assert client.get_rules(ruleset).startswith("#")
    assert len(client.get_rules("solar-175", spoilers=False)) < len(client.get_rules("solar-175"))
    assert client.get_ruleset_content(ruleset) == client.request("get", f"/v1/rulesets/{ruleset}/content")
    assert all(each["ruleset"] == ruleset for each in client.get_leaderboard(ruleset, page_size=1))
    assert client.get_health()["status"] == "ok"
    assert "# TYPE" in client.get_metrics()


def test_a_game_from_its_first_seat_to_its_end(client, connect, server, ben):
    guest, options = connect(server.url, ben.token), {"arranged": arranged(3)}
    game = client.create_game("solus-grid", [ME, OPEN, ME], options=options, visibility="private")
    assert guest.join_game(game, invite=game["invite"], name="Guest")["game"]["you"]["seat"] == 1
    assert connect(server.url).get_game_content(game, watch=game["watch_key"])["cities"]
    assert client.set_pace(game, 5)["live"]["pace_ms"] == 5
    assert client.preview_command(game, OPEN_3)["cost"] == 3
    advice = client.get_advice(game["id"])
    before = client.send_command(game, OPEN_3, prompt=advice["prompt"])["entry"]["version"] - 1
    order = {"type": "bid_up_to", "amount": 9}
    assert client.give_standing_order(game, order, seat=2)["live"]["standing_order"] == order
    assert "standing_order" not in client.withdraw_standing_order(game, seat=2)["live"]
    guest.send_command(game, PASS)
    request = client.undo(game, seat=0, ask=True)["game"]["undo_request"]
    assert (
        guest.answer_undo(game, request["id"], accept=True)["game"]["state"]
        == client.get_game(game, at=before)["state"]
    )
    assert guest.resign(game)["game"]["seats"][1]["resigned"]
    assert client.abandon_game(client.create_game("solus-grid", [ME, ME]))["game"]["status"] == "abandoned"


def test_campaigns(client):
    campaign = client.create_campaign("solar-175", [ME, ME], name="Fridays")
    assert [each["id"] for each in client.list_campaigns(page_size=1)] == [campaign["id"]]
    played = client.send_campaign_command(campaign, campaign["you"]["host_offers"][0]["example"])
    assert list(client.list_campaign_entries(campaign, page_size=1))[-1] == played["entry"]
    second = client.create_campaign("solar-175", [ME, ME])
    assert client.start_campaign_game(second)["id"] == client.get_campaign(second["id"])["game"]


def test_history(client, finished):
    record = client.get_record(finished)
    assert client.audit_game(finished, receipt=f"{finished['version']}:{finished['hash']}")["valid"]
    table, rows = next(iter(client.get_stats(finished).items()))
    assert len(client.get_stats_csv(finished, table=table).splitlines()) == len(rows) + 1
    assert finished["id"] in (each["game"] for each in client.list_records(ruleset="solus-grid", page_size=1))
    fork = client.fork_game(finished, [ME, ME, ME], at=5)
    assert fork["origin"]["hash"] == record["entries"][4]["hash"]
    save = client.get_record(fork)
    for form in (save, json.dumps(save).encode()):
        assert client.import_record(form)["state"] == fork["state"]


def test_pages_are_followed_to_the_end(client, anyone, finished):
    made = [client.create_game("solus-grid", [OPEN, BOT])["id"] for _ in range(5)]
    assert sorted(each["id"] for each in client.list_games(host="me", page_size=2)) == sorted(made)
    assert list(client.list_entries(finished, after=3, page_size=70)) == anyone.entries(finished)[3:]


def test_an_id_cannot_reach_another_route(client):
    for id in ("../players/me", "..", "?limit=1"):
        with pytest.raises(ApiError, match="not_found"):
            client.get_game(id)
    with pytest.raises(ValueError, match="slash"):
        client.request("GET", "v1/games")


@pytest.mark.parametrize("url", ["", "localhost:8000", "ftp://localhost", "http://localhost:port"])
def test_an_address_that_cannot_be_one_is_refused_at_once(url):
    with pytest.raises(ValueError, match="address"):
        Client(url)


def test_a_type_checker_tells_the_two_clients_apart(tmp_path):
    (tmp_path / "use.py").write_text(
        "from typing import assert_type\n"
        "from turnbook_client import AsyncClient, Client\n"
        "from turnbook_client.types import Entry, Game\n"
        "def bot(game: dict[str, object], content: dict[str, object]) -> dict[str, object]: return game\n"
        "assert_type(Client().play_game(Client().get_game('id'), bot), Game)\n"
        "Client().get_game('id', at='1')  # type: ignore[arg-type]\n"
        "async def use(client: AsyncClient) -> None:\n"
        "    assert_type(await client.get_game('id'), Game)\n"
        "    async for frame in client.stream_game('id'):\n"
        "        if frame['event'] == 'entry':\n"
        "            assert_type(frame['data'], Entry)\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "use.py"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
