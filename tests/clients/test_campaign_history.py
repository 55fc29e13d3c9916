"""A campaign's stream, record and audit, through both clients."""

import pytest

from tests.clients.proxy import answer
from tests.support.campaigns import found, log_of, order, rush
from tests.support.http import ME, ok
from turnbook_client import ApiError


@pytest.fixture
def abandoned(client, ana):
    """A private campaign whose one game was abandoned, and then the campaign itself."""
    campaign = found(ana, ME, ME, visibility="private")
    client.abandon_game(client.start_campaign_game(campaign))
    return ok(order(ana, campaign, "abandon"))["campaign"]


def entries_in(frames):
    return [frame["data"] for frame in frames if frame["event"] == "entry"]


def test_a_stream_follows_a_campaign_to_its_end(client, ana):
    campaign = found(ana, ME, ME)
    frames = client.stream_campaign(campaign, after=0, seat=1)
    first, view = next(frames), next(frames)
    assert (first["event"], first["data"]) == ("entry", log_of(ana, campaign)[0])
    assert (view["event"], view["data"]["you"]["seat"]) == ("campaign", 1)
    played = client.send_campaign_command(campaign, {"type": "abandon"})
    rest = list(frames)
    assert entries_in(rest) == [played["entry"]]
    assert [frame["event"] for frame in rest[-2:]] == ["campaign", "end"]
    assert rest[-1]["data"] == {"status": "abandoned", "version": played["entry"]["version"]}


def test_a_stream_that_is_cut_resumes_from_its_last_entry(connect, proxy, ana, abandoned):
    proxy.faults += [("cut", 0), answer(503), *(("cut", size) for size in range(400, 4000, 300))]
    frames = list(connect(proxy.url, ana.token).stream_campaign(abandoned, after=0))
    assert entries_in(frames) == log_of(ana, abandoned)
    assert frames[-1]["event"] == "end"
    assert any(proxy.header("last-event-id"))


def test_a_watch_key_opens_a_private_campaigns_history(connect, server, ana, abandoned):
    stranger, watch = connect(server.url), abandoned["watch_key"]
    with pytest.raises(ApiError, match="not_found"):
        next(stranger.stream_campaign(abandoned))
    assert entries_in(stranger.stream_campaign(abandoned, after=1, watch=watch)) == log_of(ana, abandoned)[1:]
    assert stranger.get_campaign_record(abandoned, watch=watch)["games"] == []
    assert stranger.audit_campaign(abandoned, watch=watch)["valid"]


def test_the_record_comes_once_the_campaign_is_over_and_holds_its_games(client, ana):
    campaign = found(ana, ME, ME)
    game = rush(client.start_campaign_game(campaign), ana)
    with pytest.raises(ApiError) as caught:
        client.get_campaign_record(campaign)
    assert (caught.value.status, caught.value.code) == (409, "campaign_not_over")
    ended = client.send_campaign_command(campaign, {"type": "abandon"})["campaign"]
    record = client.get_campaign_record(campaign["id"])
    assert (record["format"], record["campaign"]) == ("turnbook-campaign-record", campaign["id"])
    assert (record["hash"], len(record["entries"])) == (ended["hash"], ended["version"])
    assert record["games"] == [client.get_record(game)]


def test_the_audit_checks_a_receipt(client, abandoned):
    version = abandoned["version"]
    audit = client.audit_campaign(abandoned, receipt=f"{version}:{abandoned['hash']}")
    assert audit == {"valid": True, "entries": version, "problems": [], "receipts_reach": version}
    assert not client.audit_campaign(abandoned, receipt=f"{version}:{'0' * 64}")["valid"]
