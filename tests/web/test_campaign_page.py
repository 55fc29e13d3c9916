"""The campaign page follows its stream, and offers the record once the campaign has ended."""

import json

from playwright.sync_api import expect

from tests.support.campaigns import at, found, order
from tests.support.http import ME, OPEN, ok


def test_a_spectator_sees_the_end_and_downloads_the_record(visit, ana):
    campaign = found(ana, ME, ME, visibility="private")
    watcher = visit(f"#/solar-175/campaigns/{campaign['id']}?watch={campaign['watch_key']}")
    expect(watcher.page.get_by_role("heading", name="Next: game 1")).to_be_visible()
    expect(watcher.button("Download the record")).to_have_count(0)
    ok(order(ana, campaign, "abandon"))
    with watcher.page.expect_download() as saved:
        watcher.click("Download the record")
    assert json.loads(saved.value.path().read_text()) == ana.get(at(campaign, "record"))


def test_a_newcomer_keeps_a_players_view_after_joining(visit, ana):
    campaign = found(ana, ME, ME, OPEN)
    guest = visit(f"#/solar-175/campaigns/{campaign['id']}?invite={campaign['invite']}")
    guest.click("Join the campaign")
    players = guest.page.get_by_text("Players", exact=True)
    expect(players).to_be_visible()
    ana.post(at(campaign, "games"))
    expect(guest.page.get_by_role("link", name="Resume the game")).to_be_visible()
    expect(players).to_be_visible()
