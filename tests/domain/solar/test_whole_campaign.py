"""A campaign with the full content, played by bots to its end. It needs no server."""

import json
from uuid import uuid4

import pytest

from domain.campaign import log
from domain.campaign.events import CampaignCreated, CreateCampaign, StartGame
from domain.games.solar.campaign.commands import NextGameOptions, UnlockWotherbys
from domain.games.solar.campaign.state import CampaignOptions
from domain.table.bots import situation
from domain.table.entry import Action
from domain.table.founding import chance_seed_of
from domain.table.table import TABLE_VERSION, Seat, Settings
from tests.support.rulesets import RULESETS
from turnbook.codec import dump
from turnbook.log.chain import seal
from turnbook.log.kinds import CAMPAIGN
from turnbook.log.position import START, Position
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.file import read_any_record
from turnbook.records.formats import campaign_record

SOLAR, KEY = RULESETS["solar-175"], bytes(32)


def by_host(command):
    return Action(START, None, "player", command)


def played_by_bots(created):
    position = Position.create(SOLAR, created)
    content = SOLAR.content(position.table.state)
    while (table := position.table).waiting_on:
        seat = table.waiting_on[0]
        position = position.play(
            seat, SOLAR.bots[table.seats[seat].bot].think(situation(table, seat, content)).command
        )
    return position


@pytest.mark.long
def test_a_whole_campaign_ends_and_passes_its_audit():
    entries, games = [], []

    def append(steps):
        for entry, campaign in steps:  # noqa: B007
            written = dump(entry)
            entries.append(written | {"hash": seal(KEY, entries[-1]["hash"] if entries else "", written)[1]})
        return campaign

    bots = ["director", "manager", "director"]
    created = CampaignCreated(
        campaign=str(uuid4()),
        ruleset=SOLAR.id,
        rules_version=SOLAR.version,
        name="The long haul",
        options=SOLAR.campaign.settle(CampaignOptions(), len(bots)),
        visibility="public",
        host=str(uuid4()),
        seats=tuple(Seat(seat, f"Bot {seat}", "#808080", None, bot, None) for seat, bot in enumerate(bots)),
        seeded=True,
        chance_seed=chance_seed_of("the long haul"),
    )
    campaign = append(CAMPAIGN.begin(SOLAR, log.create(SOLAR, by_host(CreateCampaign()), created)))
    while campaign.status == "between_games":
        if len(games) == 4:
            campaign = append(CAMPAIGN.advance(campaign, log.decide(campaign, by_host(UnlockWotherbys()))))
        settings = log.game_settings(campaign, Settings("public", "off", False, None, ()))
        start = log.start_game(
            campaign, by_host(StartGame()), str(uuid4()), NextGameOptions(), settings, 0, TABLE_VERSION
        )
        campaign = append(CAMPAIGN.advance(campaign, start))
        end = played_by_bots(log.running_game(campaign, ""))
        games.append(end.record())
        campaign = append(
            CAMPAIGN.advance(campaign, log.record_game(campaign, START, end.table, games[-1].hash))
        )

    assert campaign.status == "finished"
    assert len(games) >= 15
    assert {*range(1, 13), 19, 33} <= campaign.state.unlocked.keys()
    record = campaign_record(created.campaign, KEY, entries, games)
    verdict, _ = audit_campaign(read_any_record(json.dumps(dump(record)).encode()), RULESETS)
    assert (verdict.valid, verdict.problems) == (True, ())
