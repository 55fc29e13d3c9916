from domain.evolving import evolve
from domain.table import undo
from tests.support.offline import Offline


def test_a_run_of_requests_is_not_walked_again_for_each_one(monkeypatch):
    # Only a game of the first release can hold so many.
    game = Offline("solus-grid", 3)
    game.begin(evolve(game.entries[0].events[0], table_version=1))
    mover = game.table.waiting_on[0]
    game.play(mover, game.table.offers(mover)[0].example)
    steps, step_back = [], undo._step_back
    monkeypatch.setattr(undo, "_step_back", lambda *arguments: steps.append(1) or step_back(*arguments))
    for _ in range(300):
        game.play((mover + 1) % 3, undo.AskUndo(1))
    assert 0 < len(steps) < 10 * 300
    assert undo.route_to(game.table, 1).taken_back == [game.tables[1]]
    assert undo.route_to(game.table, 150).target is game.tables[149]
