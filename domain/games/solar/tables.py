"""What the rulebook itself prints. What it lacks is in stand-ins.toml."""

from collections.abc import Mapping
from functools import cache
from typing import Final, Literal

from domain.evolving import frozen
from domain.games.solar.pieces import (
    Effect,
    Government,
    JobId,
    OutpostCard,
    Party,
    Power,
    Profession,
    Side,
    Space,
    TradeCard,
    Worker,
    is_permanent,
    profession_of,
)

NIVEN_OUTPOSTS: Final = 13
X_OUTPOSTS: Final = 4
FIRST_ALLOWANCE: Final = 4
OUTPOSTS_BY_LEAVE: Final = 2
SPARE_BASES: Final = 2
MOST_CREDITS: Final = 29
SHIPS_AT_A_LOCATION: Final = 2
ORE_PRICE: Final = 3
DRAW_PRICE: Final = 1
SPARE_BASE_PRICE: Final = 2
NED_PRICE: Final = 2
EMPTY_CARDS_TO_END: Final = 3
BASE_PRESENCE: Final = 2
ORE_POINTS: Final = 2
MEGASTRUCTURE_POINTS: Final = 5
UNION_VOTES: Final = 2
PRESTIGE_POINTS: Final = 2
CAPITAL_CREDITS: Final = 3
FIRST_PARTY: Final[Party] = "united_federalists"
# Ours, not the rulebook's: seats that only ever hold their workers back would never reach an end.
LAST_ROUND: Final = 100


@frozen
class Job:
    id: JobId
    name: str
    spaces: tuple[tuple[Profession, ...], ...]
    """For each space, the workers that it takes. An algorithm fits any."""
    text: str
    removal: bool = False
    """Its worker leaves the pool for a HUB, so a permanent worker cannot take it."""
    hires: Profession | None = None
    action: Effect | None = None
    """What it does, or its hiring bonus."""


_G: Final[tuple[Profession, ...]] = ("general",)
_P: Final[tuple[Profession, ...]] = ("pilot",)
_E: Final[tuple[Profession, ...]] = ("engineer",)
_L: Final[tuple[Profession, ...]] = ("lobbyist",)


def _hire(
    job: JobId, who: Profession, bonus: Effect | None, text: str, *spaces: tuple[Profession, ...]
) -> Job:
    return Job(job, f"Hire {who}", spaces, text, hires=who, action=bonus)


JOBS: Final[Mapping[JobId, Job]] = {
    job.id: job
    for job in (
        Job("move", "Move", (_P,), "Move this ship up to its range.", action="move"),
        Job("outpost", "Outpost", (_G, _E), "Use an outpost card, then flip it.", action="outpost"),
        Job("trade", "Trade", (_P, _L), "Deal with one card of the trade row.", action="trade"),
        _hire("hire_general", "general", "trade", "Hire a general worker, then trade.", _E, _L),
        _hire(
            "hire_engineer", "engineer", "outpost", "Hire an engineer, then use an outpost card.", _G, _P, _L
        ),
        _hire("hire_pilot", "pilot", "move", "Hire a pilot, then move a ship.", _G, _E, _L),
        _hire(
            *("hire_algorithm", "algorithm", None),
            "Hire an algorithm or, once they are gone, move a worker between HUBs.",
            *(_P, _E, _G),
        ),
        _hire(
            *("hire_lobbyist", "lobbyist", "assign"),
            "Hire a lobbyist, then put an X outpost on the map and draw one more worker each round.",
            *(_P, _G),
        ),
        Job(
            "peacekeeping", "Peacekeeping", (_G + _P,), "Send the worker to a HUB for a military token.", True
        ),
        Job("fund", "Fund", (_E,), "Pay 1 ore and send the worker to a HUB for a funding token.", True),
        Job("vote", "Vote", (_L,), "Send the worker to a HUB and cast a secret ballot.", True),
    )
}


@cache
def fits(worker: Worker, job: JobId, space: int) -> bool:
    if JOBS[job].removal and is_permanent(worker):
        return False
    return worker == "algorithm" or profession_of(worker) in JOBS[job].spaces[space]


def _spaces(job: JobId, ship: str | None) -> tuple[Space, ...]:
    return tuple(Space(job, number, ship) for number in range(len(JOBS[job].spaces)))


_BOARD: Final = {job: _spaces(job, None) for job in JOBS}


def spaces_of(job: JobId, ship: str | None = None) -> tuple[Space, ...]:
    return _BOARD[job] if ship is None else _spaces(job, ship)


@frozen
class OutpostFace:
    card: OutpostCard
    side: Side
    text: str
    builds: int = 0
    credits: int = 0
    assigns: Literal["different_zones", "same_zone"] | None = None
    """Up to two outposts from the reserve."""
    moves: int = 0
    hub_move_and_draw: bool = False


OUTPOST_FACES: Final[Mapping[tuple[OutpostCard, Side], OutpostFace]] = {
    (face.card, face.side): face
    for face in (
        OutpostFace("build", "a", "Build 2 outposts and gain 1 credit", builds=2, credits=1),
        OutpostFace("build", "b", "Build 1 outpost and gain 2 credits", builds=1, credits=2),
        OutpostFace("assign", "a", "Assign up to 2 outposts to different zones", assigns="different_zones"),
        OutpostFace("assign", "b", "Assign up to 2 outposts to one zone", assigns="same_zone"),
        OutpostFace("move", "a", "Move up to 2 outposts, anyone's, between zones", moves=2),
        OutpostFace("move", "b", "Move a worker between HUBs, then draw a worker", hub_move_and_draw=True),
    )
}


@frozen
class BaseSlot:
    slot: int
    effect: Effect
    amount: int
    text: str


BASE_SLOTS: Final = (
    BaseSlot(0, "move", 1, "a move"),
    BaseSlot(1, "trade", 1, "a trade"),
    BaseSlot(2, "outpost", 1, "an outpost action"),
    BaseSlot(3, "credits", 2, "2 credits"),
)

TRADE_NAMES: Final[Mapping[TradeCard, str]] = {
    "hensler": "Hensler",
    "rio_astro": "Rio Astro",
    "bank": "Bank of Yurushi",
    "neds": "Near-Earth Dynamic Systems",
    "white_star": "White Star Shipyard",
    "wotherbys": "Wotherby's",
}


@frozen
class PartyCard:
    id: Government
    name: str
    doubles: Literal["military", "funding", "bases", "presence"]
    text: str


PARTY_CARDS: Final[Mapping[Government, PartyCard]] = {
    card.id: card
    for card in (
        PartyCard("workers_union", "Workers Union Party", "military", "Military tokens score double."),
        PartyCard("united_federalists", "United Federalists", "funding", "Funding tokens score double."),
        PartyCard("brave_new_dawn", "Brave New Dawn", "bases", "Bases score double."),
        PartyCard("rebellion", "Celestial Rebellion", "presence", "Presence doubles; credits score 1 each."),
    )
}
UNIONS: Final[Mapping[Profession, Party]] = {
    "general": "workers_union",
    "engineer": "united_federalists",
    "pilot": "brave_new_dawn",
}


@frozen
class PowerCard:
    id: Power
    name: str
    text: str


POWERS: Final[Mapping[Power, PowerCard]] = {
    card.id: card
    for card in (
        PowerCard("prestige", "Prestige", "Score 2 more points in each game."),
        PowerCard("capital", "Capital", "Start each game with 3 more credits."),
        PowerCard("two_agendas", "Two agendas", "Keep and score both of your influence cards."),
        PowerCard("free_funding", "Free funding", "Once a game, take the Fund job without paying ore."),
        PowerCard("extra_vote", "Extra vote", "Add one vote for a party just before the count."),
        PowerCard("cheap_bases", "Cheap bases", "Each base costs you 1 credit less to build."),
    )
}
