"""The installed maps: one TOML file each in maps/. docs/maps.md describes the format."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from attrs import fields_dict

from domain.evolving import frozen
from domain.games.grid.editions import EDITIONS
from domain.games.grid.map_check import faults_in
from domain.games.grid.map_format import Malformed, quoted, read_file
from domain.games.grid.map_types import Layout, Map, MapFile
from domain.ruleset import BrokenData, Refusal


@frozen
class MapIds:
    """The ids of these editions' maps. No file is read until they are iterated."""

    editions: tuple[str, ...]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(id for edition in self.editions for id in maps_of(edition)))


@cache
def maps_of(edition: str) -> Mapping[str, Map]:
    return {
        file.id: _shared(
            Map(**{key: getattr(file, key) for key in fields_dict(Layout)}, rules=file.editions[edition])
        )
        for file in map_files().values()
        if edition in file.editions
    }


def installed_map(edition: str, id: str) -> Map:
    """Raises a `Refusal` that names the map if the edition has none with that id."""
    if id not in (maps := maps_of(edition)):
        detail = f"{EDITIONS[edition].name} has no map {quoted(id)} on this server."
        raise Refusal("invalid_map", f"{detail} Its maps are {', '.join(maps)}." if maps else detail)
    return maps[id]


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
    """The installed files by name. Raises `BrokenData` if one has a fault."""
    found: dict[str, MapFile] = {}
    for path in sorted(files(__package__).joinpath("maps").iterdir(), key=lambda path: path.name):
        # Editors and archivers leave hidden companions of a file under the same suffix.
        if path.name.endswith(".toml") and not path.name.startswith("."):
            try:
                file = read_file(path.read_bytes())
            except OSError as error:
                raise BrokenData(str(path), [f"Cannot be read: {error.strerror}."]) from None
            except Malformed as error:
                raise BrokenData(str(path), error.faults) from None
            if faults := list(_faults(file, found)):
                raise BrokenData(str(path), faults)
            found[path.name] = file
    return found


def _faults(file: MapFile, others: Mapping[str, MapFile]) -> Iterator[str]:
    yield from faults_in(file, file.editions)
    for name, other in others.items():
        for edition in file.editions:
            if other.id == file.id and edition in other.editions:
                yield f"Edition {quoted(edition)} already has a map with the id {quoted(file.id)}, in {name}."
