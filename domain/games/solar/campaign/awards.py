"""The tracker card's tracks, and their awards."""

from collections.abc import Mapping
from typing import Final, Literal

from domain.evolving import frozen


@frozen
class Award:
    id: str
    name: str
    track: str
    metal: Literal["gold", "silver"]
    campaign_points: int


@frozen
class Track:
    id: str
    name: str
    boxes: int
    gold: Award
    silver: Award
    zone: int | None = None


def _track(
    id: str, name: str, boxes: int, gold: tuple[str, int], silver: tuple[str, int], zone: int | None = None
) -> Track:
    first, second = (
        Award(f"{id}_gold", gold[0], id, "gold", gold[1]),
        Award(f"{id}_silver", silver[0], id, "silver", silver[1]),
    )
    return Track(id, name, boxes, first, second, zone)


def _zone(zone: int, gold: int, silver: int) -> Track:
    name = f"Niven Zone {zone}"
    return _track(f"zone_{zone}", f"Zone {zone}", 6, (f"{name} Gold", gold), (f"{name} Silver", silver), zone)


TRACKS: Final[Mapping[str, Track]] = {
    track.id: track
    for track in (
        *(_zone(1, 3, 2), _zone(2, 3, 2), _zone(3, 4, 2), _zone(4, 4, 2), _zone(5, 5, 3), _zone(6, 6, 4)),
        _track("funding", "Funding", 8, ("UFSS Noble Philanthropist", 6), ("UFSS Philanthropist", 3)),
        _track("bases", "Bases", 8, ("Hensler Elite Settler", 6), ("Hensler Professional Settler", 3)),
        _track("military", "Military", 8, ("Honorary General", 6), ("Honorary Colonel", 3)),
        _track("ore", "Ore", 8, ("Rio Astro Gold", 5), ("Rio Astro Silver", 3)),
        # The rulebook asks 6 boxes for this silver, against its own "all boxes" and the gold's 8: a misprint.
        _track(
            "credits",
            "Credits",
            8,
            ("Benefactor of the Bank of Yurushi", 5),
            ("Friend of the Bank of Yurushi", 3),
        ),
        _track("wins", "Wins", 8, ("UFSS Medal of Freedom", 10), ("Order of the Shepherd", 7)),
    )
}
AWARDS: Final[Mapping[str, Award]] = {
    award.id: award for track in TRACKS.values() for award in (track.gold, track.silver)
}
