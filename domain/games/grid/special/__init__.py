"""The rules of single maps. A map file chooses one of these modules with its `module` key."""

from collections.abc import Mapping
from typing import Final

from domain.games.grid.hooks import Hooks
from domain.games.grid.map_types import Module
from domain.games.grid.special.australia import Australia
from domain.games.grid.special.baden_wuerttemberg import BadenWuerttemberg
from domain.games.grid.special.benelux import Benelux
from domain.games.grid.special.central_europe import CentralEurope
from domain.games.grid.special.china import China
from domain.games.grid.special.europe import Europe
from domain.games.grid.special.india import India
from domain.games.grid.special.japan import Japan
from domain.games.grid.special.korea import Korea
from domain.games.grid.special.manhattan import Manhattan
from domain.games.grid.special.middle_east import MiddleEast
from domain.games.grid.special.quebec import Quebec
from domain.games.grid.special.russia import Russia
from domain.games.grid.special.south_africa import SouthAfrica
from domain.games.grid.special.spain_portugal import SpainPortugal
from domain.games.grid.special.uk_ireland import UkIreland

_HOOKS: Final[Mapping[Module | None, Hooks]] = {
    None: Hooks(),
    "australia": Australia(),
    "baden-wuerttemberg": BadenWuerttemberg(),
    "benelux": Benelux(),
    "central-europe": CentralEurope(),
    "china": China(),
    "europe": Europe(),
    "india": India(),
    "japan": Japan(),
    "korea": Korea(),
    "manhattan": Manhattan(),
    "middle-east": MiddleEast(),
    "quebec": Quebec(),
    "russia": Russia(),
    "south-africa": SouthAfrica(),
    "spain-portugal": SpainPortugal(),
    "uk-ireland": UkIreland(),
}


def hooks_of(module: Module | None) -> Hooks:
    return _HOOKS[module]
