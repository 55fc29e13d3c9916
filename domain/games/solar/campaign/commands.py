"""What may be sent to a campaign, and its offers."""

from typing import Annotated, Final

from domain.campaign.events import HostCommand, Joining
from domain.evolving import frozen
from domain.games.solar.commands import PickPower
from domain.games.solar.offer_types import PickPowerOffer
from domain.games.solar.options import Locations, SeatNumber, Sections
from domain.games.solar.pieces import Key
from domain.ruleset import Command, Offer
from domain.shapes import Between, PlayerName

Lineup = Annotated[tuple[Key, ...], Between(2, 5)]


@frozen
class NextGameOptions:
    corporations: Lineup | None = None
    """Who plays, in seat order. By default, the campaign's `lineup`."""
    first_player: SeatNumber | None = None
    """A seat of the game. Only when nobody from the last game plays; by default, chance then decides."""
    omit_locations: Locations = ()
    disable_sections: Sections = ()
    """Unlocked sections to do without, for this game."""


@frozen
class Join(Joining):
    """Takes an open seat or, with none, adds one."""

    corporation: Key | None = None
    """By default, the first that is free."""


@frozen
class NameCity(Command):
    """With neither field, names none."""

    tag = "name_city"
    location: Key | None = None
    name: PlayerName | None = None


@frozen
class PickMegastructure(Command):
    tag = "pick_megastructure"
    id: Key | None = None
    """Left out, chance decides."""


@frozen
class UnlockWotherbys(HostCommand):
    tag = "unlock_wotherbys"


@frozen
class SetLineup(HostCommand):
    """Says who plays from now on. The campaign waits for nobody who sits out."""

    tag = "set_lineup"
    corporations: Lineup | None = None
    """In seat order. Left out, everyone."""


@frozen
class NameCityOffer(Offer):
    tag = "name_city"
    text: str
    example: NameCity
    locations: tuple[str, ...]


@frozen
class PickMegastructureOffer(Offer):
    tag = "pick_megastructure"
    text: str
    example: PickMegastructure
    ids: tuple[str, ...]


@frozen
class UnlockWotherbysOffer(Offer):
    tag = "unlock_wotherbys"
    text: str
    example: UnlockWotherbys


@frozen
class SetLineupOffer(Offer):
    tag = "set_lineup"
    text: str
    example: SetLineup
    corporations: tuple[str, ...]


COMMANDS: Final[tuple[type[Command], ...]] = (
    Join,
    NameCity,
    PickPower,
    PickMegastructure,
    UnlockWotherbys,
    SetLineup,
)
OFFERS: Final[tuple[type[Offer], ...]] = (
    *(NameCityOffer, PickPowerOffer, PickMegastructureOffer, UnlockWotherbysOffer, SetLineupOffer),
)
