import pytest

from domain.chance import Chance
from domain.ruleset import SPECTATOR
from tests.support import reference_games
from tests.support.offline import COMMAND
from tests.support.rulesets import RULESETS
from turnbook.codec import dump, load

POWER_GRID = RULESETS["power-grid"]


@pytest.mark.parametrize(
    "path", reference_games.each() + reference_games.each(folder=reference_games.EXPANSIONS)
)
def test_a_game_played_on_another_implementation_replays_exactly(path):
    game = reference_games.read(path)
    options = POWER_GRID.settle(
        load(reference_games.options_of(game), POWER_GRID.shapes.options), game["players"], POWER_GRID.version
    )
    state, draws = POWER_GRID.blank(options, game["players"], POWER_GRID.version), []

    def fold(events):
        nonlocal state
        for event in events:
            state = POWER_GRID.evolve(state, event)
            if event.tag in ("plant_drawn", "stage3_drawn", "stage2_card_drawn"):
                draws.append(getattr(event, "plant", "stage3"))

    fold(POWER_GRID.setup(state, Chance(b"unused")))
    reference_games.replay(
        game,
        play=lambda seat, command: fold(
            POWER_GRID.decide(state, seat, load(command, COMMAND, POWER_GRID), Chance(b"unused"))
        ),
        state=lambda: dump(POWER_GRID.view(state, SPECTATOR)),
        outcome=lambda: dump(POWER_GRID.outcome(state)),
    )
    assert draws == game["draws"]
