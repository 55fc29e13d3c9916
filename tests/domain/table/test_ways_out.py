"""Whatever the players do, those who stay can end the game, and it has one result."""

import json
import random
from contextlib import suppress
from datetime import timedelta

import pytest

from domain.ruleset import Refusal
from domain.table.log import timeout_command
from domain.table.night import Night
from domain.table.proposals import AnswerProposal, Propose, Resume
from domain.table.results import Claim, ranking_fields
from domain.table.seating import Resign, Return
from domain.table.undo import AnswerUndo, command_for
from projections.audience import ANYONE
from projections.entries import entry_view
from projections.game import game_view
from projections.lobby import lobby_row
from tests.support.offline import Offline
from tests.support.plugin.nim import Nim
from tests.support.rulesets import RULESETS
from turnbook.codec import dump, encode
from turnbook.records.audit import audit
from turnbook.records.file import read_record
from turnbook.registry import Registry

ALL = Registry({**{id: lambda id=id: RULESETS[id] for id in RULESETS}, "nim": Nim})
IDLE = 3600
SETTINGS = [
    {},
    {"table_version": 1},
    {"turn_seconds": 60, "table_version": 1},
    {"turn_seconds": 60, "bank_seconds": 90, "night": Night("00:10", "06:00")},
    {"turn_seconds": 60, "on_timeout": "plain", "bank_seconds": 20},
    {"turn_seconds": 60, "on_timeout": "resign"},
    {"turn_seconds": 60, "rated": True, "undo": "off"},
]


def move(game, seat):
    by = "bot" if game.table.seats[seat].bot else "player"
    game.play(seat, game.ruleset.plain_move(game.table.offers(seat)), by)


def time_out(game, seat):
    table = game.table
    command = timeout_command(table, seat) or game.ruleset.plain_move(table.offers(seat))
    game.play(seat, command, "clock", max((table.deadline(seat) - game.now).total_seconds(), 0))


def disturb(game, chance):
    """Does one thing at random. The table may refuse it."""
    table, seat = game.table, chance.randrange(len(game.table.seats))
    waited = chance.choice(table.waiting_on or (None,))
    kinds = {"move": 30, "timeout": 8, "undo": 10, "propose": 10, "answer": 25, "resume": 6, "return": 6}
    kinds |= {"resign": 1, "claim": 1}
    match chance.choices(list(kinds), list(kinds.values()))[0]:
        case "move" if waited is not None:
            game.now += timedelta(seconds=chance.choice((0, 10, 70)))
            move(game, waited)
        case "timeout" if waited is not None and table.deadline(waited):
            time_out(game, waited)
        case "undo":
            to = chance.choice((None, chance.randint(max(1, table.version - 12), table.version)))
            game.play(seat, command_for(table, seat, to, ask=True))
        case "propose":
            kind = chance.choices(("pause", "replace", "abandon"), (10, 6, 1))[0]
            command = Propose(kind, waited, IDLE) if kind == "replace" else Propose(kind)
            game.play(seat, command, after=chance.choice((1, IDLE)))
        case "answer" if asked := table.undo_request:
            game.play(chance.choice(asked.waiting_on), AnswerUndo(asked.id, chance.random() < 0.85))
        case "answer" if asked := table.proposal:
            game.play(chance.choice(asked.waiting_on), AnswerProposal(asked.id, chance.random() < 0.8))
        case "resume":
            game.play(seat, Resume())
        case "return":
            game.play(seat, Return())
        case "resign":
            game.play(seat, Resign())
        case "claim":
            game.play(seat, Claim())


def see_it_through(game, stayer, chance):
    """Ends the game with the help of bots and clocks only. Every other person has gone for good."""
    finish = chance.choice(("play on", "claim", "abandon"))
    for _ in range(5000):
        table = game.table
        if table.over:
            return
        absent = [seat for seat in table.waiting_on if seat != stayer and table.seats[seat].human]
        alone = not any(seat.human and seat.seat != stayer for seat in table.seats)
        if table.proposal and table.proposal.seat == stayer:
            move(game, stayer)
        elif table.proposal and not (absent and table.proposal.seat == absent[0]):
            game.play(stayer, AnswerProposal(table.proposal.id, False))
        elif table.paused:
            game.play(stayer, Resume())
        elif absent and table.settings.turn_seconds:
            time_out(game, absent[0])
        elif absent:
            game.play(stayer, Propose("replace", absent[0], IDLE), after=IDLE)
        elif alone and stayer is not None and finish == "claim" and len(table.seats) > 1:
            game.play(stayer, Claim())
        elif alone and stayer is not None and finish == "abandon" and not table.settings.rated:
            game.play(stayer, Propose("abandon"))
        else:
            move(game, table.waiting_on[0])
    pytest.fail("The game did not end.")


def rankings_in(value):
    found = (getattr(value, name) for name in ranking_fields(value))
    return [getattr(each, "ranking", each) for each in found]


def check_one_result(game):
    table, history, record = game.table, game.history(), game.position.record()
    verdict, audited = audit(read_record(encode(record)), ALL)
    assert verdict.problems == ()
    outcome, shown = table.outcome(), game_view(history.last, table, ANYONE, "")
    last = entry_view(history, table.version, ANYONE)
    assert outcome == record.outcome == audited.table.outcome() == shown.summary.outcome
    assert outcome == lobby_row(history.last, "").summary.outcome
    assert (shown.summary.paused, shown.summary.proposal, shown.summary.undo_request) == (False, None, None)
    if outcome is None:
        assert table.status == "abandoned"
        return
    stored = game.entries[-1].events if table.setup.table_version > 1 else ()
    for value in (shown.state, *(each.event for each in last.events), *stored):
        assert all(ranking == outcome.ranking for ranking in rankings_in(value))
    assert not any(each.won for each in outcome.ranking if each.seat in table.resigned)
    assert [each.seat for each in outcome.ranking if each.resigned] == list(reversed(table.resigned))
    if len(table.seats) > 1:
        named = {seat.seat for seat in table.seats if seat.name in last.events[-1].text}
        assert named == {each.seat for each in outcome.ranking if each.won}, last.events[-1].text


@pytest.mark.parametrize("id", ALL)
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda each: "-".join(each) or "plain")
def test_those_who_stay_can_end_the_game_and_it_has_one_result(id, settings):
    ruleset = ALL[id]
    for seed in range(3):
        chance = random.Random(f"{id} {json.dumps(dump(settings))} {seed}")
        seats = min(ruleset.min_seats + seed, ruleset.max_seats)
        rated = settings.get("rated", False) and seats > 1
        game = Offline(ruleset, seats, seed=str(seed), **settings | {"rated": rated})
        for _ in range(chance.randint(20, 200)):
            if not game.table.over:
                with suppress(Refusal):
                    disturb(game, chance)
            table = game.table
            assert bool(table.waiting_on) == (table.status == "playing" and not table.paused)
            assert all(timedelta() <= bank <= timedelta(seconds=90) for bank in table.banks)
        people = [seat.seat for seat in game.table.seats if seat.human]
        see_it_through(game, chance.choice(people or [None]), chance)
        check_one_result(game)
