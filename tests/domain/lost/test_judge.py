"""The chance of getting home, and what a decision cost."""

from domain.chance import Chance
from tests.domain.lost.test_properties import sample
from tests.domain.lost.voyages import BEACON, INTERDICTION, PINK, RULES, Voyage, command, edited, situation


def chance(voyage):
    (home,) = RULES.chances(voyage.view, voyage.content)
    return home


def verdict(voyage, tag):
    return RULES.judge(situation(voyage.game, Chance(b"judge")), command(tag))


def test_damage_lowers_the_chances_and_a_homelink_raises_them():
    assert chance(Voyage(PINK, damage=8)) < chance(Voyage(PINK)) < chance(Voyage(PINK).meet())


def test_a_deadly_battle_is_worse_when_it_cannot_be_fled():
    # With a tool to use, the battle waits for the player.
    free, trapped = (
        Voyage(INTERDICTION, damage=8, tools=[BEACON], content=edited(interdiction={"can_flee": can})).meet()
        for can in (True, False)
    )
    assert chance(trapped) < chance(free)


def test_rolling_against_a_deadly_enemy_is_a_mistake_and_fleeing_is_none():
    voyage = Voyage(INTERDICTION, damage=9).engage()
    mistake = verdict(voyage, "roll")
    assert mistake.better == command("flee")
    assert mistake.loss > 100
    assert mistake.reason.startswith(
        "You chose to roll against Interdiction. Better: Flee from Interdiction."
    )
    assert verdict(voyage, "flee") is None


def test_every_kind_of_decision_has_chances_and_any_better_move_is_legal():
    mistakes = 0
    for game in sample()[::5]:
        seen = situation(game, Chance(b"judge"))
        assert 0 < RULES.chances(seen.view, seen.content)[0] < 1000
        moves = RULES.moves(seen.offers)
        for played in {moves[0], moves[-1]}:
            if mistake := RULES.judge(seen, played):
                assert RULES.decide(game, 0, mistake.better, Chance(b"legal"))
                mistakes += 1
    assert mistakes > 5
