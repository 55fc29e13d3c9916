import pytest
from attrs import evolve

from domain.games.grid.administration import GameEnded
from domain.ruleset import rank
from domain.table.results import Claim
from domain.table.seating import Resign
from projections.audience import ANYONE
from projections.entries import entry_view
from projections.lobby import lobby_row
from projections.standings import progress_of
from projections.verdict import with_verdict
from tests.support.offline import NAMES, Offline
from tests.support.plugin.nim import Nim
from tests.support.records import chained, problems
from turnbook.codec import dump
from turnbook.engine import Game
from turnbook.errors import Refusal


def last_entry(game):
    return entry_view(game.history(), game.table.version, ANYONE)


def won_after_resigning(finished, **settings):
    """The same game, but its winner resigns just before the last move."""
    winner = finished.table.outcome().ranking[0].seat
    game = Offline(finished.ruleset, len(finished.table.seats), **settings)
    *earlier, last = finished.entries[1:]
    for entry in earlier:
        game.play(entry.seat, entry.command)
    game.play(winner, Resign())
    game.play(last.seat, last.command, "bot" if last.seat == winner else "player")
    return game, winner


@pytest.fixture(scope="module", params=["solus-grid", "solar-175"])
def finished(request):
    game = Offline(request.param, 2)
    while game.table.waiting_on:
        seat = game.table.waiting_on[0]
        game.play(seat, game.ruleset.plain_move(game.table.offers(seat)))
    return game


@pytest.mark.parametrize("table_version", [1, 2])
def test_a_seat_that_resigned_is_nowhere_the_winner(finished, table_version):
    game, loser = won_after_resigning(finished, table_version=table_version)
    ranking, ended = game.table.outcome().ranking, last_entry(game).events[-1]
    assert (ranking[0].seat, ranking[0].won, ended.event.ranking) == (1 - loser, True, ranking)
    assert ended.text.startswith(f"The game is over. {NAMES[1 - loser]} wins.")
    record = dump(game.position.record())
    assert (record["outcome"], problems(record)) == (dump(game.table.outcome()), [])
    # An old game's entries stay as its own rules made them.
    stored = game.entries[-1].events[-1].ranking
    assert stored == (ranking if table_version == 2 else finished.table.outcome().ranking)


def test_a_solo_game_that_a_bot_brings_home_is_lost_in_its_last_line_too():
    games = (Offline("solus-lost", 1, seed=str(seed)).finish() for seed in range(40))
    home = next(game for game in games if game.table.outcome().ranking[0].won)
    game, _ = won_after_resigning(home, seed=home.table.setup.seed)
    assert last_entry(game).events[-1].text.startswith("The game is over. The game is lost.")


def test_a_plug_in_that_narrates_no_ending_still_gets_a_last_line():
    game = Offline(Nim(), 2).finish()
    winner = NAMES[game.table.outcome().ranking[0].seat]
    assert last_entry(game).events[-1].text == f"Stones taken. {winner} wins."


def test_the_last_line_names_the_tie_break():
    outcome = rank({0: (18, 40, 18), 1: (18, 29, 19)})
    table = Offline("solus-grid", 2).table
    table = evolve(table, status="finished", state=evolve(table.state, outcome=outcome))
    lines = with_verdict(table, [GameEnded("target_reached", outcome.ranking)], ["Ana is first."], NAMES[:2])
    assert lines == ["Ana is first. The tie is settled by money, $40 to $29."]


def test_a_rated_game_is_won_at_once_by_the_last_seat_unless_it_is_of_table_version_1():
    new, old = (
        Offline("solus-grid", 2, rated=True, undo="off", turn_seconds=60, table_version=v) for v in (2, 1)
    )
    for game in (new, old):
        game.play(0, Resign())
    assert (new.entries[-1].by, new.entries[-1].command, old.table.status) == ("system", Claim(), "playing")
    old.play(1, Claim())
    assert old.table.outcome() == new.table.outcome()
    assert [(each.seat, each.won) for each in new.table.outcome().ranking] == [(1, True), (0, False)]
    record = dump(new.position.record())
    assert problems(chained(record | {"entries": record["entries"][:-1]})) == [(3, "head_mismatch")]


def test_the_audit_finds_a_changed_outcome_and_the_library_can_resign_and_claim():
    game = Game.new("solus-grid", 3, seed="claim").resign(0)
    with pytest.raises(Refusal, match="every other seat"):
        game.claim(1)
    record = game.resign(2).claim(1).record()
    assert [each["seat"] for each in record["outcome"]["ranking"]] == [1, 2, 0]
    assert Game.from_record(record).outcome == record["outcome"]
    record["outcome"]["ranking"][1]["won"] = True
    assert problems(record) == [(4, "outcome_mismatch")]


@pytest.mark.parametrize(("progress", "early"), [(0, True), (200, True), (250, False)])
def test_a_rated_game_is_conceded_early_only_in_its_first_quarter(progress, early):
    game = Offline("solus-grid", 2, rated=True, undo="off", turn_seconds=60)
    while progress_of(game.table) < progress:
        seat = game.table.waiting_on[0]
        game.play(seat, game.ruleset.plain_move(game.table.offers(seat)))
    game.play(0, Resign())
    assert lobby_row(game.history().last, "").summary.conceded_early == early
