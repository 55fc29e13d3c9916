"""Building a bot's input from a game."""

import hmac
from typing import Any

from domain.chance import Chance
from domain.ruleset import Situation, Viewer
from domain.table.table import Table


def situation(table: Table, seat: int, content: object, *, advice: bool = False) -> Situation[Any, Any]:
    # The seed depends only on how many decisions the seat has made, so a bot decides the same after an undo or a
    # restart. Advice is shown to a player, so it must not depend on the game's secret seed.
    secret = b"advice" if advice else table.setup.chance_seed
    chance = Chance(hmac.digest(secret, f"bot/{seat}/{table.decisions[seat]}".encode(), "sha256"))
    return Situation(seat, table.ruleset.view(table.state, Viewer(seat)), table.offers(seat), content, chance)
