"""Generated requests, right and wrong, against real games. CONTRACT_EXAMPLES and CONTRACT_SEED make a longer run."""

import os
import random

import hypothesis
import pytest
import schemathesis
from hypothesis.internal.conjecture import providers
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from api.http.openapi.document import document
from tests.support.accounts import ASKED, VERIFIER, account_for, code_from
from tests.support.http import ME, OPEN, Person, path, refusal
from tests.support.receivers import Receiver
from tests.support.rulesets import RULESETS
from tests.support.server import PATIENT, Server
from tests.support.tournaments import create, rush_round

EXAMPLES, SEED = int(os.environ.get("CONTRACT_EXAMPLES", 8)), int(os.environ.get("CONTRACT_SEED", 1))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_headers_conformance,
    response_schema_conformance,
]
WITH_CAMPAIGNS = [rules for rules in RULESETS.values() if rules.campaign]
OPERATIONS = {
    operation["operationId"]: (route, method.upper())
    for route, methods in document(RULESETS)["paths"].items()
    for method, operation in methods.items()
    if operation["operationId"] not in ("stream_notices", "stream_tv")
}


class World:
    """A host with games of every ruleset at every stage, and others who come by."""

    def __init__(self, server, receiver):
        self.receiver = receiver
        self.host, self.stranger = Person.sign_up(server, "Host"), Person.sign_up(server, "Stranger")
        self.tokens = [self.host.token] * 5 + [self.stranger.token, self.host.with_token("read").token, None]
        self.over = [
            self.host.play_on(self.host.create(*[ME] * rules.min_seats, ruleset=rules.id, seed="over"))
            for rules in RULESETS.values()
            if rules.min_seats == 1
        ]
        self.readable = self.games()
        self.ended = self.host.post("/v1/campaigns", ruleset=WITH_CAMPAIGNS[0].id, seats=[ME, ME])
        self.host.post(f"/v1/campaigns/{self.ended['id']}/commands", command={"type": "abandon"})
        self.cup = create(self.host, self.host, self.stranger, rounds=1)
        rush_round(self.cup, [self.host, self.stranger])

    def games(self):
        """New ones, since the last operation may have ended them."""
        games = list(self.over)
        for rules in RULESETS.values():
            seats = [ME] * rules.min_seats
            games.append(self.host.move(self.host.create(*seats, ruleset=rules.id, seed="playing")))
            games.append(self.host.create(*seats[1:], OPEN, ruleset=rules.id, visibility="private"))
        return games


@pytest.fixture(scope="module")
def world(stores):
    # A server of its own, because generated games of slow bots would hold up other tests.
    settings = {
        "database_url": stores.new_database(),
        "redis_url": stores.redis_url,
        "webhook_allow": "127.0.0.1",
    }
    with Receiver() as receiver, Server(max_tournaments=10_000, **settings, **PATIENT) as server:
        yield World(server, receiver)


@pytest.fixture(scope="module")
def schema(world):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_url(f"{world.host.server.url}/openapi.json", config=config)


@pytest.fixture(scope="module", autouse=True)
def _only_the_seed_decides():
    """Hypothesis also draws on the literals of every module loaded so far, which depends on the tests before."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        providers.CONSTANTS_CACHE.cache.clear()
        yield


def make_valid(case, world):
    """Fills in what no generator could guess. The first request for each operation is made valid in this way."""
    name, host = case.operation.definition.raw["operationId"], world.host
    if name == "sign_in":
        case.body = {"link_code": host.post("/v1/device-links")["code"]}
    elif name == "approve_app":
        case.body = ASKED
    elif name == "get_consent":
        case.query = ASKED
    elif name == "exchange_code":
        case.body = ASKED | {
            "grant_type": "authorization_code",
            "code": code_from(host),
            "code_verifier": VERIFIER,
        }
    elif name == "forfeit_entrant":
        case.body = {"entrant": 1}
    elif name == "revoke_access":
        case.body = {"token": "unknown"}
    elif name == "find_player":
        case.query = {"handle": account_for(Person.sign_up(host.server))["handle"]}
    elif name == "delete_chat":
        game = world.over[0]
        case.path_parameters = {"id": game["id"], "line": host.post(path(game, "chat"), text="Hi")["id"]}


def aim(case, world, games, chance):
    """Points a generated request at things that exist, and keeps it from waiting."""
    game, name = chance.choice(games), case.operation.definition.raw["operationId"]
    if name in ("stream_campaign", "get_campaign_record", "audit_campaign"):
        case.path_parameters = {"id": world.ended["id"]}
        return
    if name in ("stream_tournament", "get_tournament_record", "list_tournament_entries", "get_tournament"):
        case.path_parameters = {"id": world.cup["id"]}
    elif case.path.startswith("/v1/tournaments/{id}"):
        host = Person.sign_up(world.host.server) if name == "join_tournament" else world.host
        case.path_parameters = {"id": create(host, host, world.stranger, start=False)["id"]}
    if name == "create_webhook" and isinstance(case.body, dict):
        # Never a generated address, which could be anyone's.
        case.body["url"] = world.receiver.url
    if name == "stream_game":
        game = chance.choice(world.over)
    if case.path.startswith("/v1/games/{id}") and chance.random() < 0.9:
        case.path_parameters = {**case.path_parameters, "id": game["id"]}
    elif case.path.startswith("/v1/campaigns/{id}") and chance.random() < 0.9:
        rules = chance.choice(WITH_CAMPAIGNS)
        campaign = world.host.post("/v1/campaigns", ruleset=rules.id, seats=[ME] * rules.min_seats)
        case.path_parameters = {"id": campaign["id"]}
    elif name == "get_player" and chance.random() < 0.5:
        case.path_parameters = {"id": world.host.id}
    elif name == "revoke_token" and chance.random() < 0.5:
        case.path_parameters = {"id": world.host.post("/v1/tokens", scope="read")["id"]}
    elif case.path.startswith(("/v1/blocks/", "/v1/players/{id}/")):
        case.path_parameters = {"id": world.stranger.id}
    elif case.path.startswith("/v1/webhooks/"):
        webhook = world.host.post(
            "/v1/webhooks", "one for each test", url=world.receiver.url, events=["invited"]
        )
        case.path_parameters = {"id": webhook["id"]}
    if isinstance(case.query, dict):
        case.query = {key: value for key, value in case.query.items() if key != "wait"}
    if isinstance(case.body, dict) and chance.random() < 0.7:
        # A generated seat or prompt is all but always refused before the rules are reached.
        case.body = {key: value for key, value in case.body.items() if key not in ("seat", "prompt")}
        you = world.host.read(game)["you"] if "command" in case.body else None
        if you and you["offers"] and chance.random() < 0.4:
            case.body["command"] = chance.choice(you["offers"])["example"]
        elif name in ("create_game", "fork_game") and chance.random() < 0.5:
            case.body["seats"] = [ME] * len(game["seats"])
        elif name == "import_record" and chance.random() < 0.5:
            record = world.host.get(path(world.over[0], "record"))
            case.body = record | {key: value for key, value in case.body.items() if chance.random() < 0.15}


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_request_gets_a_5xx_or_an_answer_that_breaks_the_schema(world, schema, name):
    route, method = OPERATIONS[name]
    operation, statuses = schema[route][method], []
    games = world.readable if method == "GET" else world.games()
    chance = random.Random(f"{SEED} {name}")

    for mode in (GenerationMode.POSITIVE, GenerationMode.NEGATIVE):

        @hypothesis.seed(SEED)
        @hypothesis.settings(
            max_examples=EXAMPLES,
            deadline=None,
            database=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        def send(case):
            aim(case, world, games, chance)
            token = chance.choice(world.tokens) if statuses else world.host.token
            if name in ("delete_me", "sign_out", "save_account"):
                token = Person.sign_up(world.host.server).token
            if not statuses:
                make_valid(case, world)
            response = case.call(headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=120)
            statuses.append(response.status_code)
            case.validate_response(response, checks=CHECKS)

        if mode is GenerationMode.POSITIVE or operation.body or operation.query:
            send()
    assert set(statuses) - {400, 401, 404}, "no request got as far as the use case"


def test_a_record_with_a_huge_number_and_an_emoji_is_refused(world):
    record = world.host.get(path(world.over[0], "record"))
    record["entries"][1]["🦊"] = 10**22
    answer = world.host.http.post("/v1/games/import", json=record, headers={"Idempotency-Key": "key"})
    assert refusal(answer) == (422, "invalid_record")
