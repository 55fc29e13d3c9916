from collections.abc import Mapping
from typing import Final

from domain.games.lost.bot import careful, navigator
from domain.ruleset import Bot

BOTS: Final[Mapping[str, Bot]] = {
    "careful": Bot(
        "Careful",
        "Avoids costly battles by their odds, and meets an overlord unless that is hopeless.",
        careful.think,
    ),
    "navigator": Bot(
        "Navigator",
        "Solves each battle, and makes the move that leaves the best chance of getting home.",
        navigator.think,
    ),
}
