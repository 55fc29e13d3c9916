"""The names of the pieces, as commands, events and views spell them."""

from collections.abc import Iterable
from typing import Annotated, Final, Literal, TypeVar, cast, get_args

from domain.evolving import frozen
from domain.shapes import Between, Matching, OnlyIfSet

T = TypeVar("T")

Key = Annotated[
    str, Between(1, 40), Matching("[a-z0-9][a-z0-9_]*", "an id of small letters, digits and underscores")
]
Zone = Annotated[int, Between(1, 6)]
Index = Annotated[int, Between(0, 9)]

Profession = Literal["general", "pilot", "engineer", "lobbyist", "algorithm"]
Worker = Literal[
    Profession, "permanent_general", "permanent_pilot", "permanent_engineer", "permanent_lobbyist"
]
Piece = Literal[Worker, "ned"]
JobId = Literal[
    "move",
    "outpost",
    "trade",
    "hire_general",
    "hire_engineer",
    "hire_pilot",
    "hire_algorithm",
    "hire_lobbyist",
    "peacekeeping",
    "fund",
    "vote",
]
Party = Literal["workers_union", "united_federalists", "brave_new_dawn"]
Government = Literal[Party, "rebellion"]
Ballot = Literal[Party, "spoiled"]
OutpostCard = Literal["build", "assign", "move"]
Side = Literal["a", "b"]
TradeCard = Literal["hensler", "rio_astro", "bank", "neds", "white_star", "wotherbys"]
TradeOption = Literal["build", "buy", "sell", "credit", "draw", "loan", "hire", "move", "lease", "take"]
Power = Literal["prestige", "capital", "two_agendas", "free_funding", "extra_vote", "cheap_bases"]
Effect = Literal["credits", "ore", "build", "assign", "draw", "move", "trade", "outpost", "hub_move"]

PROFESSIONS: Final[tuple[Profession, ...]] = get_args(Profession)
PARTIES: Final[tuple[Party, ...]] = get_args(Party)


@frozen(cache_hash=True)
class Space:
    """One space of a job."""

    job: JobId
    space: Index = 0
    """From 0, in the order of the job's `spaces` in the content."""
    ship: Annotated[Key | None, OnlyIfSet()] = None
    """For the job `move` only: whose card it is. Left out, the starting ship's."""


def profession_of(worker: Worker) -> Profession:
    return cast(Profession, worker.removeprefix("permanent_"))


def is_permanent(worker: Worker) -> bool:
    return worker.startswith("permanent_")


def worker_value(workers: Iterable[Profession]) -> int:
    return sum(2 if worker == "algorithm" else 1 for worker in workers)


def less(items: Iterable[T], *gone: T) -> tuple[T, ...]:
    """Without one copy of each that is named."""
    left = list(items)
    for item in gone:
        left.remove(item)
    return tuple(left)


def pile(*workers: Worker) -> tuple[Worker, ...]:
    """Sorted, so that a bag has no order to give away."""
    return tuple(sorted(workers))
