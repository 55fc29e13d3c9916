"""Notices posted to a player's own address. Every receiver is the test's own, on loopback."""

import re
import signal
import threading
import time
from contextlib import ExitStack
from datetime import datetime, timedelta

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.accounts import PASSWORD, account_for
from tests.support.http import ME, OPEN, OPEN_3, Person, arranged, ok, path, refusal, table_of
from tests.support.operating import query, run, succeeded
from tests.support.receivers import Discord, Ntfy, Receiver, Slack
from tests.support.server import PATIENT, Server, until

IN_ORDER = {"options": {"arranged": arranged(3)}}


@pytest.fixture(scope="module")
def site(stores):
    settings = {
        "webhook_allow": "127.0.0.1/32",
        "webhook_seconds": 60,
        "log_level": "debug",
        "max_webhooks": 5,
    }
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, **settings, **PATIENT
    ) as server:
        yield server
        assert "secret-path" not in server.log


@pytest.fixture(scope="module")
def hasty(stores):
    """A server that gives a receiver one second."""
    settings = {"webhook_allow": "127.0.0.0/8", "webhook_seconds": 1}
    with Server(
        database_url=stores.new_database(), redis_url=stores.redis_url, **settings, **PATIENT
    ) as server:
        yield server


@pytest.fixture
def ana(site):
    return Person.sign_up(site, "Ana")


@pytest.fixture
def ben(site):
    return Person.sign_up(site, "Ben")


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


def hook(person, receiver, **more):
    return person.post("/v1/webhooks", url=receiver.url, **more)


def deliveries(person, webhook):
    return person.get(f"/v1/webhooks/{webhook['id']}/deliveries")["items"]


def settled(person, webhook, count=1):
    def done():
        items = deliveries(person, webhook)
        return len(items) >= count and all(each["status"] != "pending" for each in items) and items

    return until(done)


def send_test(person, webhook):
    return person.post(f"/v1/webhooks/{webhook['id']}/test")


def hurry(site):
    for statement in (
        "UPDATE deliveries SET due_at = now() WHERE due_at IS NOT NULL",
        "UPDATE outbox SET due_at = now() WHERE topic = 'webhooks'",
    ):
        query(site.settings["database_url"], statement)


def test_every_notice_is_signed_and_is_the_streams_frame(ana, ben, receiver):
    secret, frames = hook(ben, receiver)["secret"], {}
    with ben.stream("/v1/players/me/stream") as stream:

        def hear(event):
            while event not in frames:
                name, _, data = next(stream)
                frames.setdefault(name, data)
            assert receiver.await_type(event)["data"] == frames[event]

        game = ana.create(ME, OPEN | {"player": ben.id}, ME, **IN_ORDER)
        hear("invited")
        ben.post(path(game, "join"))
        hear("started")
        ana.command(game, OPEN_3)
        hear("turn")
        ben.move(game)
        asked = ana.post(path(game, "undo"), seat=0, ask=True)["game"]["undo_request"]
        hear("undo_request")
        ben.post(path(game, "undo/answer"), id=asked["id"], accept=False)
        proposal = ana.post(path(game, "proposals"), type="abandon")["game"]["proposal"]
        hear("proposal")
        ben.post(path(game, "proposals/answer"), id=proposal["id"], accept=True)
        hear("finished")
    assert sorted(receiver.types()) == sorted(frames)
    for request in receiver.requests:
        assert Webhook(secret).verify(request.body, request.headers).keys() == {"type", "timestamp", "data"}
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(request.body + b" ", request.headers)


def test_a_clock_warns_and_then_says_that_it_ran_out(site, ana, ben, receiver):
    def put_off_the_clock(interval):
        statement = (
            "UPDATE outbox SET due_at = now() + %s::interval, claim = NULL WHERE log_id = %s AND topic = %s"
        )
        query(site.settings["database_url"], statement, interval, game["id"], "clocks")

    hook(ana, receiver, events=["deadline_near", "timed_out"])
    with ana.stream("/v1/players/me/stream") as stream:
        game = table_of(ana, ben, ben, turn_seconds=5, on_timeout="resign", **IN_ORDER)
        # The warning lapses with the turn, and a busy machine may need more than the turn's last quarter to send it.
        put_off_the_clock("1 hour")
        heard = [next(stream) for _ in range(3)]
        warning = receiver.await_type("deadline_near")
        put_off_the_clock("0")
        heard.append(next(stream))
    assert [each[0] for each in heard] == ["started", "turn", "deadline_near", "timed_out"]
    assert heard[3][2] == {"game": game["id"], "seat": 0, "version": 4, "resigned": True}
    assert [each.json["data"] for each in receiver.await_accepted(2)] == [each[2] for each in heard[2:]]
    warned_at, deadline = map(datetime.fromisoformat, (warning["timestamp"], warning["data"]["deadline"]))
    assert deadline - warned_at == timedelta(seconds=5 / 4)


def test_a_new_webhook_hears_of_games_that_are_under_way(ana, ben, receiver):
    game = table_of(ana, ben, ana, **IN_ORDER)
    hook(ana, receiver)
    hook(ben, receiver)
    receiver.await_accepted(1)
    ana.command(game, OPEN_3)
    turns = [each.json for each in receiver.await_accepted(2)]
    assert [(each["type"], each["data"]["seat"]) for each in turns] == [("turn", 0), ("turn", 1)]


def test_a_move_marks_no_work_unless_a_member_has_a_webhook(site, ana):
    def marked():
        return query(site.settings["database_url"], "SELECT topic FROM outbox WHERE log_id = %s", game["id"])

    game = ana.create()
    until(lambda: not marked())
    for _ in range(5):
        ana.move(game)
        assert marked() == []


def test_a_failed_delivery_is_tried_again_under_its_id_unless_its_turn_has_passed(site, ana, ben, receiver):
    receiver.answer, webhook = lambda _: 500, hook(ben, receiver, events=["started", "turn"])
    game = table_of(ana, ben, ana, **IN_ORDER)
    ana.command(game, OPEN_3)
    until(lambda: [each["response_status"] for each in deliveries(ben, webhook)] == [500, 500])
    ben.move(game)
    receiver.answer = lambda _: 200
    hurry(site)
    assert [(each["type"], each["status"]) for each in settled(ben, webhook)] == [
        ("turn", "skipped"),
        ("started", "delivered"),
    ]
    first, again = receiver.requests[0], receiver.accepted[0]
    assert (first.headers["webhook-id"], first.body) == (again.headers["webhook-id"], again.body)


def test_a_delivery_survives_a_crash_while_it_is_sent(hasty, receiver):
    ana, killed = Person.sign_up(hasty), threading.Event()
    receiver.answer = lambda _: 200 if killed.is_set() else (hasty.kill(), killed.set(), 500)[-1]
    hook(ana, receiver, events=["finished"])
    ana.post(path(ana.create(), "abandon"))
    assert killed.wait(30)
    hasty.restart(signal.SIGKILL)
    assert receiver.await_type("finished")["data"]["status"] == "abandoned"


def test_a_target_that_is_gone_is_switched_off_until_a_test_gets_through(ana, receiver):
    receiver.answer, webhook = lambda _: 410, hook(ana, receiver, events=["turn"])
    ana.create()
    assert settled(ana, webhook)[0]["status"] == "failed"
    (listed,) = ana.get("/v1/webhooks")["items"]
    assert (listed["active"], listed["url"]) == (False, f"http://127.0.0.1:{receiver.port}/***")
    assert "secret" not in listed

    receiver.answer = lambda _: 200
    send_test(ana, webhook)
    assert receiver.await_type("test")["data"] == {"webhook": webhook["id"]}
    until(lambda: ana.get("/v1/webhooks")["items"][0]["active"])


def test_a_redirect_is_not_followed(ana, receiver):
    with Receiver(lambda _: (307, {"Location": receiver.url}, b"")) as moved:
        send_test(ana, webhook := hook(ana, moved))
        assert "Redirects are not followed" in settled(ana, webhook)[0]["error"]
    assert receiver.requests == []


def test_slow_receivers_delay_nobody_else(site, ana, receiver):
    release, held = threading.Event(), []
    with Receiver(lambda _: release.wait(60) and 200) as slow:
        for person in [Person.sign_up(site) for _ in range(5)]:
            for _ in range(4):
                send_test(person, webhook := hook(person, slow))
                held.append((person, webhook))
        until(lambda: len(slow.requests) == 20)
        send_test(ana, hook(ana, receiver))
        receiver.await_type("test")
        assert [deliveries(*each)[0]["status"] for each in held] == ["pending"] * 20
        release.set()


def test_a_receiver_that_does_not_answer_is_given_up_on(hasty):
    ana, release = Person.sign_up(hasty), threading.Event()
    with Receiver(lambda _: release.wait(60) and 200) as slow:
        send_test(ana, webhook := hook(ana, slow))
        assert "No answer came within 1 second" in settled(ana, webhook)[0]["error"]
        release.set()


def test_the_gap_between_two_messages_counts_from_the_answer_to_the_first(ana, receiver):
    receiver.answer = lambda _: time.sleep(0.3) or 200
    webhook = hook(ana, receiver, format="discord")
    for _ in range(2):
        send_test(ana, webhook)
    first, second = receiver.await_accepted(2)
    assert second.at - first.at > 0.79


def test_each_service_accepts_a_burst_with_the_worst_names(site, ben):
    worst = "<!channel> @everyone **[a](https://b.example)** & "
    ana = Person.sign_up(site, worst)
    with ExitStack() as stack:
        services = {"discord": Discord(), "slack": Slack(), "ntfy": Ntfy()}
        receivers = {name: stack.enter_context(Receiver(service)) for name, service in services.items()}
        for name, receiver in receivers.items():
            hook(ben, receiver, format=name, events=["invited"])
        seats = [ME, *(ME | {"name": letter * 60} for letter in "*🦊_ë"), OPEN | {"player": ben.id}]
        games = [ana.create(*seats, title="`" * 60) for _ in range(3)]
        discord, slack, ntfy = (each.await_accepted(3) for each in receivers.values())
        assert [len(each.requests) for each in receivers.values()] == [3, 3, 3]

    links = {f"{site.url}/#/games/{game['id']}" for game in games}
    assert {each.headers["click"] for each in ntfy} == links
    assert worst.strip() in ntfy[0].body.decode()
    assert "&lt;!channel&gt;" in slack[0].json["text"]
    assert (discord[0].status, discord[0].json["allowed_mentions"]) == (200, {"parse": []})
    sentence, link = discord[0].json["content"].split("\n")
    assert link.strip("<>") in links
    assert not set(re.sub(r"\\.", "", sentence)) & set("*_`<>@[]():|~#")


def test_a_429_pauses_the_whole_webhook_for_as_long_as_it_asks(ana, receiver):
    receiver.answer = lambda _: (429, {}, b'{"retry_after": 0.8}') if len(receiver.requests) == 1 else 200
    hook(ana, receiver, events=["turn"])
    ana.create()
    until(lambda: receiver.requests and receiver.requests[0].status)
    assert receiver.await_accepted(1)[0].at - receiver.requests[0].at >= 0.8


def test_webhooks_are_their_owners_and_are_limited(ana, ben, receiver):
    first = ana.post("/v1/webhooks", "key", url=receiver.url)
    assert ana.post("/v1/webhooks", "key", url=receiver.url) == first
    assert refusal(ana.send("/v1/webhooks", "key", url=receiver.url + "2")) == (422, "idempotency_key_reused")
    for _ in range(4):
        hook(ana, receiver)
    assert refusal(ana.send("/v1/webhooks", url=receiver.url)) == (413, "too_large")
    where = f"/v1/webhooks/{first['id']}"
    for method, rest in (("GET", "/deliveries"), ("POST", "/test"), ("DELETE", "")):
        assert refusal(ben.http.request(method, where + rest)) == (404, "not_found")
    ok(ana.http.delete(where))
    assert len(ana.get("/v1/webhooks")["items"]) == 4


def test_a_server_that_allows_no_network_refuses_loopback_at_once(server, receiver):
    answer = Person.sign_up(server).send("/v1/webhooks", url=receiver.url)
    assert refusal(answer) == (422, "invalid_webhook_url")


@pytest.mark.parametrize("cause", ["gone", "banned"])
def test_a_webhook_that_is_on_again_hears_of_games_that_began_meanwhile(site, ana, ben, cause):
    def is_active():
        return ana.get("/v1/webhooks")["items"][0]["active"]

    with Receiver(lambda _: 410) as receiver, Receiver() as bens:
        ben.post("/v1/webhooks", url=bens.url)
        test = f"/v1/webhooks/{ana.post('/v1/webhooks', url=receiver.url, events=['turn'])['id']}/test"
        game = ana.create(ME, OPEN, OPEN, **IN_ORDER)
        if cause == "gone":
            ana.post(test)
            until(lambda: not is_active())
        else:
            succeeded(run("ban", ana.id, **site.settings))
        for _ in range(2):
            ben.post(path(game, "join"), invite=game["invite"])
        until(lambda: "started" in bens.types())
        receiver.answer = lambda _: 204
        if cause == "gone":
            ana.post(test)
        else:
            succeeded(run("ban", ana.id, "--lift", **site.settings))
        until(lambda: "turn" in receiver.types())


def test_moves_stop_marking_work_once_the_last_webhook_is_gone(site, ana):
    with Receiver() as receiver:
        webhook, game = ana.post("/v1/webhooks", url=receiver.url), ana.create()
        asked = f"SELECT announced IS NOT NULL FROM games WHERE id = '{game['id']}'"
        until(lambda: query(site.settings["database_url"], asked) == [(True,)])
        assert ana.http.delete(f"/v1/webhooks/{webhook['id']}").status_code == 204
        ana.move(game)
        until(lambda: query(site.settings["database_url"], asked) == [(False,)])


@pytest.mark.parametrize("url", ["http://a[b.invalid/x", "http://a]b.invalid/x", "http://[x].invalid/"])
def test_an_address_with_a_stray_bracket_is_refused(ana, url):
    assert refusal(ana.send("/v1/webhooks", url=url)) == (422, "invalid_webhook_url")
    assert ana.get("/v1/webhooks")["items"] == []


def test_signing_out_the_others_removes_the_webhooks(ana):
    with Receiver() as receiver:
        handle = account_for(ana)["handle"]
        ana.post("/v1/webhooks", url=receiver.url)
        account_for(ana, handle=handle, current_password=PASSWORD, sign_out_others=True)
        assert ana.get("/v1/webhooks")["items"] == []
