"""What unlocks each section."""

from collections.abc import Callable, Mapping
from typing import Final

from domain.evolving import frozen
from domain.games.solar import sections
from domain.games.solar.campaign.awards import AWARDS, TRACKS
from domain.games.solar.campaign.state import Saga
from domain.games.solar.pieces import Government

Test = Callable[[Saga], bool]


@frozen
class Trigger:
    text: str
    met: Test
    shown_after: int | None = None
    """The section that brings what the text names. Until it is unlocked, the text would give it away."""
    unreachable: bool = False


def _after_game(number: int) -> Trigger:
    return Trigger(f"Finish game {number}.", lambda saga: len(saga.results) >= number)


def _built(id: str, what: str, shown_after: int = sections.HIGHER_TYPES) -> Trigger:
    return Trigger(f"Build {what}.", lambda saga: id in saga.built, shown_after)


def _won(award: str) -> Trigger:
    return Trigger(f"Someone wins the award {AWARDS[award].name}.", lambda saga: award in saga.awards)


def _terms(saga: Saga, government: Government) -> int:
    """A tie that keeps a party in power is its win, and an overthrow is no party's."""
    return sum(result.election.government == government for result in saga.results)


def _silvers(saga: Saga) -> int:
    return sum(AWARDS[award].metal == "silver" for award in saga.awards)


def _never(saga: Saga) -> bool:
    return False


TRIGGERS: Final[Mapping[int, Trigger]] = {
    1: _after_game(1),
    2: _after_game(1),
    3: _after_game(2),
    4: _after_game(2),
    5: _after_game(3),
    6: _after_game(3),
    7: _after_game(4),
    8: _after_game(4),
    9: _after_game(4),
    10: _built("sky_hooks_5", "the sky hooks of zone 5", sections.TYPE_II),
    11: Trigger("Build every Type II megastructure.", lambda saga: saga.all_built(2), sections.TYPE_II),
    12: _built("space_elevator", "the space elevator on Mars", sections.TYPE_II),
    13: Trigger("The Workers Union Party wins 5 elections.", lambda saga: _terms(saga, "workers_union") >= 5),
    14: _won("credits_gold"),
    15: Trigger("Someone wins a silver award.", lambda saga: _silvers(saga) > 0),
    16: Trigger(
        "The NEDs sell out in game 5 or later.",
        lambda saga: any(result.neds_sold_out for result in saga.results[4:]),
        sections.NEDS,
    ),
    17: _won("credits_silver"),
    18: _won("ore_gold"),
    19: Trigger("The host asks for it, any time after game 4.", _never),
    20: _built("terraform_mars", "Terraform Mars"),
    21: _built("terraform_venus", "Terraform Venus"),
    22: Trigger(
        "A corporation holds 4 awards.",
        lambda saga: any(len(each.awards) >= 4 for each in saga.trackers.values()),
    ),
    23: _built("kraken", "the Kraken"),
    24: _built("titanica_elite", "the Titanica Elite"),
    25: Trigger(
        "The Rebellion overthrows 5 elections.",
        lambda saga: _terms(saga, "rebellion") >= 5,
        sections.REBELLION,
    ),
    26: Trigger(
        "Brave New Dawn wins 8 elections, and section 10 is unlocked.",
        lambda saga: _terms(saga, "brave_new_dawn") >= 8 and 10 in saga.unlocked,
    ),
    27: _built("dyson_swarm", "the Dyson Swarm"),
    28: _built("census", "the first census"),
    29: _built("repairs", "the first megastructure repairs"),
    30: Trigger("Gain every achievement. The rulebook's text lacks them.", _never, unreachable=True),
    31: Trigger("Unlock every other section.", lambda saga: len(saga.unlocked) >= 32, unreachable=True),
    32: Trigger(
        "Every silver award is won, or every Type III megastructure is built.",
        lambda saga: _silvers(saga) == len(TRACKS) or saga.all_built(3),
    ),
    33: Trigger("Build a Type VI megastructure.", lambda saga: saga.complete),
}
