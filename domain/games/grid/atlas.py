"""The installed maps: one TOML file each. docs/maps.md describes the format.

The files in maps/ are read and checked at start-up. Those in maps/expansions/ are many and are checked by the
tests, so each is read only when it is first needed. A file in maps/ wins a clash of ids.
"""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final

from attrs import fields_dict

from domain.evolving import frozen
from domain.games.grid.editions import EDITIONS, ORIGINAL, RECHARGED
from domain.games.grid.map_check import faults_in
from domain.games.grid.map_format import Malformed, quoted, read_file
from domain.games.grid.map_types import Layout, Map, MapFile
from domain.ruleset import BrokenData, Refusal

_EXPANDED: Final = (ORIGINAL.id, RECHARGED.id)


@frozen
class MapIds:
    """The ids of these editions' maps. No file is read until they are iterated."""

    editions: tuple[str, ...]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(id for edition in self.editions for id in maps_of(edition)))


class _EditionMaps(Mapping[str, Map]):
    def __init__(self, edition: str) -> None:
        self._edition = edition
        self._read = dict(_own_maps(edition))
        self._ids = dict.fromkeys([*self._read, *(_expansions() if edition in _EXPANDED else ())])

    def __getitem__(self, id: str) -> Map:
        if id in self._ids and id not in self._read:
            self._read[id] = _as_played(_expansion(id), self._edition)
        return self._read[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)


@cache
def maps_of(edition: str) -> Mapping[str, Map]:
    return _EditionMaps(edition)


def installed_map(edition: str, id: str) -> Map:
    """Raises a `Refusal` that names the map if the edition has none with that id."""
    return _one_of(maps_of(edition), edition, id)


def own_map(edition: str, id: str) -> Map:
    """For a game that keeps no map. It is older than the expansions, so none of them can be its map."""
    return _one_of(_own_maps(edition), edition, id)


def _one_of(maps: Mapping[str, Map], edition: str, id: str) -> Map:
    if id not in maps:
        detail = f"{EDITIONS[edition].name} has no map {quoted(id)} on this server."
        raise Refusal("invalid_map", f"{detail} Its maps are {', '.join(maps)}." if maps else detail)
    return maps[id]


@cache
def _own_maps(edition: str) -> Mapping[str, Map]:
    return {file.id: _as_played(file, edition) for file in map_files().values() if edition in file.editions}


def _as_played(file: MapFile, edition: str) -> Map:
    layout = {key: getattr(file, key) for key in fields_dict(Layout)}
    return _shared(Map(**layout, rules=file.rules_by_edition()[edition]))


def is_installed(board: Map) -> bool:
    return any(maps_of(edition).get(board.id) == board for edition in EDITIONS)


def shared(board: Map | None) -> Map | None:
    """One object for all equal maps, so that each game in memory does not hold a copy."""
    return None if board is None else _shared(board)


# Bounded, because imported records can bring any number of maps.
@lru_cache(maxsize=128)
def _shared(board: Map) -> Map:
    return board


def check_map(file_name: str, content: bytes) -> list[str]:
    """What is wrong with a file. It would replace an installed file of the same name."""
    try:
        file = read_file(content)
    except Malformed as error:
        return list(error.faults)
    return list(_faults(file, {name: other for name, other in map_files().items() if name != file_name}))


@cache
def map_files() -> Mapping[str, MapFile]:
    """The files in maps/ by name. Raises `BrokenData` if one has a fault."""
    found: dict[str, MapFile] = {}
    for path in _files_in(files(__package__) / "maps"):
        file = _read(path)
        if faults := list(_faults(file, found)):
            raise BrokenData(str(path), faults)
        found[path.name] = file
    return found


@cache
def _expansions() -> Mapping[str, Traversable]:
    """Each file is named after its map's id."""
    folder = files(__package__) / "maps" / "expansions"
    return {path.name.removesuffix(".toml"): path for path in _files_in(folder)}


@cache
def _expansion(id: str) -> MapFile:
    return _read(_expansions()[id])


def _files_in(folder: Traversable) -> list[Traversable]:
    # Editors and archivers leave hidden companions of a file under the same suffix.
    paths = [
        path for path in folder.iterdir() if path.name.endswith(".toml") and not path.name.startswith(".")
    ]
    return sorted(paths, key=lambda path: path.name)


def _read(path: Traversable) -> MapFile:
    try:
        return read_file(path.read_bytes())
    except OSError as error:
        raise BrokenData(str(path), [f"Cannot be read: {error.strerror}."]) from None
    except Malformed as error:
        raise BrokenData(str(path), error.faults) from None


def _faults(file: MapFile, others: Mapping[str, MapFile]) -> Iterator[str]:
    # The editions of a map share most rules, and so most faults.
    yield from dict.fromkeys(faults_in(file, file.rules_by_edition()))
    for name, other in others.items():
        for edition in file.editions:
            if other.id == file.id and edition in other.editions:
                yield f"Edition {quoted(edition)} already has a map with the id {quoted(file.id)}, in {name}."
