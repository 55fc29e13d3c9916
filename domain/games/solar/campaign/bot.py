"""What a bot decides between games. An audit decides `stand_in` again, so a change needs a new rules version."""

from typing import Final

from domain.games.solar.bots.director import choosing as director
from domain.games.solar.bots.manager import choosing as manager
from domain.games.solar.campaign import interval
from domain.games.solar.campaign.awards import TRACKS
from domain.games.solar.campaign.commands import PickMegastructure, PickMegastructureOffer
from domain.games.solar.campaign.state import LAST_TYPE, Saga
from domain.games.solar.components import Megastructure
from domain.games.solar.offer_types import PickPowerOffer
from domain.ruleset import Command

# A bot that is behind adds at most this many games to a campaign.
_MOST_DELAYS: Final = 3


def move(saga: Saga, seat: int) -> Command:
    offer = next(interval.offers(saga, seat))
    if isinstance(offer, PickPowerOffer):
        pick = manager.pick_power if saga.rules_version == 1 else director.pick_power
        return pick(offer.powers).command
    if isinstance(offer, PickMegastructureOffer) and saga.rules_version > 1:
        return PickMegastructure(_structure(saga, seat).id)
    return offer.example


def _structure(saga: Saga, seat: int) -> Megastructure:
    """The one in the zone that the seat has led most, since that zone's leader scores 5 more points."""
    rivals = [tracker for other, tracker in saga.trackers.items() if other != seat]

    def edge(structure: Megastructure) -> int:
        track = f"zone_{structure.zone}"
        return saga.trackers[seat].ticked(track) - max(rival.ticked(track) for rival in rivals)

    delay = _wants_another_game(saga, seat)
    return max(saga.buildable, key=lambda each: (each.recurring == delay, edge(each)))


def _wants_another_game(saga: Saga, seat: int) -> bool:
    """Whether the next game could be the last, the seat is behind, and awards within reach would catch it up."""
    delays = sum(saga.structure(each).recurring for each in saga.built)
    if delays >= _MOST_DELAYS or all(each.type != LAST_TYPE for each in saga.buildable):
        return False
    own, within_reach = saga.trackers[seat], 0
    for track in TRACKS.values():
        left = [award for award in (track.gold, track.silver) if award.id not in saga.awards]
        if left and 0 < track.boxes - own.ticked(track.id) <= 1 + _MOST_DELAYS - delays:
            within_reach += left[0].campaign_points
    behind = max(map(saga.campaign_points, saga.trackers)) - saga.campaign_points(seat)
    return 0 < behind <= within_reach
