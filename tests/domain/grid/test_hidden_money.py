"""With `hidden_money`, nothing that a viewer is given depends on what the rivals hold."""

from attrs import evolve

from domain.games.grid.commands import Build
from domain.ruleset import Viewer
from tests.support.grid import ANA, BEN, Scene, has, last_on, new_game
from tests.support.grid_bots import HASTY, advise
from tests.support.offline import NAMES


def money(view):
    return [company.money for company in view.companies]


def test_a_seat_sees_only_its_own_money_until_the_end():
    scene = last_on("germany", "build", ben=has(70, cities=17), options={"hidden_money": True})
    assert (money(scene.view(BEN)), money(scene.view())) == ([-1, 70, -1], [-1] * 3)
    assert money(scene.ruleset.view(scene.game, Viewer(reveal=True))) == [50, 70, 50]
    assert scene.ruleset.describe(scene.view(ANA), NAMES, scene.content)[2].startswith("Ben: money hidden,")
    assert money(scene.when(ANA, Build(())).view()) == [50, 70, 50]


def test_views_offers_previews_hints_and_stats_do_not_depend_on_rivals_money():
    scene, steps, actual = new_game("recharged", map="bremen", hidden_money=True), [], []
    while scene.waiting_on:
        steps.append((scene.events, scene.view()))
        seat, game = scene.waiting_on[0], scene.game
        richer = [
            evolve(each, money=each.money + 77 * (at != seat)) for at, each in enumerate(game.companies)
        ]
        twin, bot = Scene(evolve(game, companies=tuple(richer))), HASTY if len(steps) % 5 == 0 else "steady"
        advice = advise(scene.ruleset, game, seat, bot)
        assert advise(scene.ruleset, twin.game, seat, bot) == advice
        assert (twin.view(seat), twin.offers(seat)) == (scene.view(seat), scene.offers(seat))
        assert twin.preview(seat, advice.command) == scene.preview(seat, advice.command)
        scene = scene.when(seat, advice.command)
        if scene.game.round > game.round or not scene.waiting_on:
            actual += [company.money for company in scene.game.companies]
    assert {row.money for row in scene.ruleset.stats(steps, scene.content).rounds} == {-1}
    finished = scene.ruleset.stats([*steps, (scene.events, scene.view())], scene.content)
    assert [row.money for row in finished.rounds] == actual
