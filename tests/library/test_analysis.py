import json
from functools import cache

import pytest
from attrs import evolve
from click.testing import CliRunner

from api.cli import main
from domain.chance import Chance
from domain.games.grid.commands import Bid, OpenAuction, Pass
from domain.table.bots import situation
from domain.table.results import Claim
from domain.table.seating import Resign
from domain.table.undo import Undo
from projections.history import GameHistory
from tests.support.offline import Offline
from tests.support.plugin.nim import Nim
from turnbook.analysis import (
    LEAST_LOSS,
    MOMENTS_A_SEAT,
    Analysis,
    Findings,
    Moment,
    Piece,
    analyse,
    assemble,
    history_of,
    pieces_of,
    study,
)
from turnbook.codec import dump, encode, load, reload
from turnbook.engine import Game
from turnbook.errors import Refusal


def advance(game, moves):
    for _ in range(moves):
        seat = game.table.waiting_on[0]
        game.play(seat, game.advice(seat).command)
    return game


def overbid(game, bid=50):
    seat = game.table.waiting_on[0]
    return game.play(seat, OpenAuction(game.table.offers(seat)[0].plant, bid))


def conceded(game):
    """Ends the game early, which keeps its analysis short."""
    for seat in range(1, len(game.table.seats)):
        if seat not in game.table.resigned:
            game.play(seat, Resign())
    game.play(0, Claim())
    return game


def judged(game):
    return [version for piece in pieces_of(game.history()) for version in piece.judged]


@cache
def blundered():
    game = Offline("solus-grid", 3)
    blunder = overbid(game)
    record = conceded(advance(game, 22)).position.record()
    return record, blunder, analyse(record)


def test_a_blunder_is_the_top_moment_and_its_better_move_can_be_played():
    record, blunder, analysis = blundered()
    top = max(analysis.moments, key=lambda moment: moment.loss)
    assert (top.version, top.seat) == (blunder.version, blunder.seat)
    assert "$50" in top.reason
    assert (
        Game.from_record(dump(record), at=top.version - 1).play(top.seat, dump(top.better)).version
        == top.version
    )
    assert [point.version for point in analysis.points] == list(range(1, record.version + 1))
    assert analysis.points[-1].chances == (1000, 0, 0)


def test_an_analysis_changes_only_with_its_bots_version():
    """If this fails after a change to the bot, raise the ruleset's `analyst_version` and pin the new figures."""
    analysis = blundered()[2]
    assert (analysis.bot, analysis.bot_version) == ("mastermind", 1)
    assert (analysis.points[10].chances, analysis.losses) == ((445, 385, 170), (8, 10, 101))


def test_pieces_sent_as_json_and_studied_in_any_order_give_the_same_analysis():
    record, _, analysis = blundered()
    history = history_of(record)
    ruleset, pieces = history.table.ruleset, pieces_of(history)
    assert len(pieces) > 1
    found = [dump(study(history, load(dump(piece), Piece))) for piece in reversed(pieces)]
    assert assemble(history, (reload(each, Findings, ruleset) for each in found)) == analysis
    assert load(dump(analysis), Analysis, ruleset) == analysis
    assert encode(reload(dump(analysis), Analysis)) == encode(analysis)


def test_each_seat_keeps_its_costliest_moments_and_a_total_of_all():
    history = history_of(blundered()[0])
    losses = [LEAST_LOSS + step for step in range(MOMENTS_A_SEAT + 2)]
    mistakes = [Moment(version, 1, loss, Pass(), "") for version, loss in enumerate(losses, start=3)]
    analysis = assemble(history, [Findings((), (Moment(2, 0, LEAST_LOSS - 1, Pass(), ""), *mistakes))])
    assert analysis.moments == tuple(mistakes[2:])
    assert analysis.losses == (LEAST_LOSS - 1, sum(losses), 0)


def test_the_hidden_deck_and_the_seed_change_no_verdict_and_no_chances():
    record, blunder, _ = blundered()
    history = history_of(record)

    def redealt(step):
        table = step.state
        state = table.state.with_market(deck=(table.state.market.deck[0], *table.state.market.deck[:0:-1]))
        return evolve(step, state=evolve(table, state=state, setup=evolve(table.setup, chance_seed=b"other")))

    other = GameHistory(redealt(history.step(version)) for version in range(1, history.version + 1))
    piece = Piece((blunder.version,), (blunder.version,))
    assert study(history, piece).moments
    assert study(other, piece) == study(history, piece)


def test_an_undone_move_has_no_point_and_is_not_judged():
    game = Offline("solus-grid", 3, undo="safe")
    blunder = overbid(game, 45)
    game.play(blunder.seat, Undo(blunder.version - 1))
    instead = advance(game, 1).table.version
    assert judged(conceded(game)) == [instead]
    assert blunder.version not in [point.version for point in analyse(game.position.record()).points]


def test_the_moves_of_a_clock_or_a_stand_in_are_not_the_seats_own():
    game = Offline("solus-grid", 3, turn_seconds=10)
    seat = game.table.waiting_on[0]
    game.play(seat, game.advice(seat).command, by="clock", after=11)
    own = advance(game, 1).table.version
    while (seat := game.table.waiting_on[0]) == 0:
        own = advance(game, 1).table.version
    game.play(seat, Resign())
    stood_in = game.play(seat, game.advice(seat).command, by="bot").version
    assert judged(conceded(game)) == list(range(3, own + 1))
    assert stood_in > own


def test_only_a_seats_last_raise_in_an_auction_is_judged():
    game = Offline("solus-grid", 3)
    seat = game.table.waiting_on[0]
    game.play(seat, game.table.offers(seat)[0].example)
    raises = [game.play(game.table.waiting_on[0], Bid(amount)).version for amount in range(10, 16)]
    assert judged(conceded(game)) == [2, *raises[3:]]


def test_navigator_is_blamed_for_no_roll_and_a_random_player_for_its_choices():
    assert analyse(Offline("solus-lost", 1, seed="b").finish("navigator").position.record()).losses == (0,)
    game, chance = Offline("solus-lost", 1), Chance(b"whim")
    while game.table.waiting_on:
        game.play(0, game.ruleset.random_move(evolve(situation(game.table, 0, game.content), chance=chance)))
    analysis = analyse(game.position.record())
    assert analysis.moments
    assert analysis.points[-1].chances == (0,)
    for moment in analysis.moments:
        assert moment.better in game.ruleset.moves(game.tables[moment.version - 2].offers(0))
        assert moment.better != game.entries[moment.version - 1].command


def test_a_ruleset_with_no_judge_gets_only_its_curve():
    analysis = analyse(conceded(advance(Offline("solar-175", 2), 20)).position.record())
    assert (analysis.bot, len(analysis.points), analysis.moments, analysis.losses) == ("director", 23, (), ())


@pytest.mark.parametrize(
    ("game", "code"),
    [
        (lambda: Offline("solus-grid", 3), "game_not_finished"),
        (lambda: Offline(Nim(), 2).finish(), "no_analysis"),
    ],
)
def test_what_cannot_be_analysed_is_refused(game, code):
    with pytest.raises(Refusal) as refused:
        pieces_of(game().history())
    assert refused.value.code == code


def run(record, *flags):
    return CliRunner().invoke(main, ["analyse", "-", *flags], input=record)


def test_the_command_prints_the_curve_and_the_moments_or_json():
    record, blunder, analysis = blundered()
    assert json.loads(run(encode(record), "--json").stdout) == dump(analysis)
    lines = run(encode(record)).stdout.splitlines()
    assert any(line.endswith("100%  Ana") for line in lines)
    assert any(line.startswith(f"  Version {blunder.version}, ") and "at $50" in line for line in lines)


def test_the_command_says_why_it_cannot_analyse_a_file():
    unfinished = run(encode(Offline("solus-grid", 3).position.record()))
    assert (unfinished.exit_code, unfinished.stderr) == (
        1,
        "Error: -: Only a finished game can be analysed.\n",
    )
    forged = run(encode(blundered()[0]).replace(b'"bid":50', b'"bid":49'))
    assert (forged.exit_code, forged.stdout) == (1, "")
    assert "version 2" in forged.stderr
    assert run(b"no record").exit_code == 2
