"""What a host chooses."""

from typing import Annotated, Literal

from attrs import field

from domain.evolving import frozen
from domain.games.grid.atlas import MapIds, is_installed, shared
from domain.games.grid.map_types import Map
from domain.games.grid.variant import Arrangement
from domain.shapes import Between, FilledIn, OneOf, OnlyIfSet

Zone = Annotated[tuple[Annotated[str, Between(1, 60)], ...], Between(0, 20)]
KeptMap = Annotated[Map | None, OnlyIfSet(), FilledIn(is_installed)]


@frozen
class SolusGridOptions:
    map: Annotated[str, OneOf(MapIds(("solus",)), only_requests=True)] = "germany"
    regions: Zone | None = None
    """The zone. By default a random connected one."""
    deck: Literal["base", "hydro-geothermal"] = "base"
    random_costs: bool = True
    """Scales each link to between 50% and 150% of its standard cost."""
    arranged: Annotated[Arrangement | None, OnlyIfSet()] = None
    """Not shown until the game is over."""
    kept_map: KeptMap = field(default=None, converter=shared)
    """The server's copy of the map, from rules version 2. Only the log's first entry has it."""


@frozen
class PowerGridOptions:
    map: Annotated[str, OneOf(MapIds(("original", "recharged")), only_requests=True)] = "germany"
    regions: Zone | None = None
    """The zone. By default a random connected one."""
    edition: Literal["original", "recharged"] = "original"
    fast_bid: bool = False
    """Everyone bids at once and in secret, and the winner pays the second price."""
    arranged: Annotated[Arrangement | None, OnlyIfSet()] = None
    """Not shown until the game is over."""
    kept_map: KeptMap = field(default=None, converter=shared)
    """The server's copy of the map, from rules version 2. Only the log's first entry has it."""
    hidden_money: Annotated[bool, OnlyIfSet()] = False
    """Each seat sees only its own money until the game ends."""
