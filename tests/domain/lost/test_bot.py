from domain.chance import Chance
from domain.games.lost.state import Aboard
from tests.domain.lost.voyages import (
    EXO,
    FLAIR,
    GRAWSHIRE,
    GRUNCH,
    HOLE,
    HUNTER,
    INTERDICTION,
    PINK,
    RULES,
    Voyage,
    careful,
    command,
    last_state,
    play,
    situation,
)


def advice(voyage):
    return RULES.bots["careful"].think(situation(voyage.game, Chance(b"advice")))


def test_careful_wins_most_games_and_three_times_as_many_as_random_play():
    # docs/solus-lost.md measures this on many more games.
    wins = sum(last_state(seed, careful).ending == "home" for seed in range(30))
    assert 12 <= wins <= 27
    assert wins >= 3 * sum(last_state(seed).ending == "home" for seed in range(30))


def test_the_arena_is_told_how_a_game_went():
    steps = [(events, after) for _, _, events, after in play(0)]
    habits = {habit.name: habit.value for habit in RULES.habits(steps)}
    assert (habits["turns"], habits["age at the end"]) == (steps[-1][1].turn, steps[-1][1].age)


def test_it_keeps_a_homelink_and_pushes_past_a_costly_battle():
    assert advice(Voyage(PINK).do("flip", slot=0)).command == command("resolve")
    push = advice(Voyage(INTERDICTION).do("flip", slot=0))
    assert push.command == command("push")
    assert "Interdiction would cost about" in push.reason


def test_it_meets_an_overlord_unless_that_is_hopeless():
    assert advice(Voyage("zarogath").do("flip", slot=0)).command == command("resolve")
    assert advice(Voyage("zarogath", damage=9).do("flip", slot=0)).command == command("push")


def test_it_flees_a_losing_battle_but_never_into_the_skull():
    assert advice(Voyage(INTERDICTION, damage=9).meet()).command == command("flee")
    assert advice(Voyage(INTERDICTION, damage=9, age=90).meet()).command == command("engage")


def test_it_spends_the_recruit_only_to_save_the_ship():
    def hit(damage):
        return Voyage("zarogath", recruit=Aboard(GRAWSHIRE, 1, True), damage=damage).engage().roll(3)

    assert advice(hit(3)).command == command("assign_damage")
    assert advice(hit(9)).command == command("assign_damage", recruit=1)


def test_it_repairs_before_a_fatal_blow():
    assert advice(Voyage(FLAIR, recruit=GRUNCH, damage=8).meet(1)).command == command("activate")


def test_it_puts_the_best_card_on_top_and_then_flips_it():
    voyage = (
        Voyage(EXO, age=70, deck=(HUNTER, PINK, HOLE)).engage().roll(20).do("after_battle", ability="drift")
    )
    order = advice(voyage).command.cards
    assert order[0] == PINK
    assert advice(voyage.do("reorder", cards=list(order))).command == command("flip", slot=0)
