"""Making a playable game from what one seat is shown."""

import hmac
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any, Final

from domain.chance import Chance
from domain.data.faults import Fault, InvalidRequest
from domain.evolving import evolve, frozen
from domain.ruleset import AnyRuleset, WrongMoment
from domain.table.entry import Entry
from domain.table.founding import Create, require_rules_version, require_seat_count
from domain.table.table import TABLE_VERSION, GameSetup, Seat, Settings, Status, Table
from turnbook.codec import decode, encode, load, reload
from turnbook.log.position import START, Position
from turnbook.registry import Registry

# In place of the hash chain's key, which only a game with a whole log has.
_NO_KEY: Final = b""
_NOBODY: Final = "00000000-0000-4000-8000-{:012}"


@frozen
class _Seat:
    name: str
    colour: str
    resigned: bool


@frozen
class _You:
    seat: int


@frozen
class _Given:
    """The fields of the API's game that are read here. Others are ignored."""

    id: str
    ruleset: str
    rules_version: int
    status: Status
    version: int
    seats: tuple[_Seat, ...]
    you: _You | None


def imagined(
    rulesets: Registry, game: Mapping[str, Any], content: Mapping[str, Any], seed: str
) -> tuple[Position, Any]:
    """The position, and the game's content in the ruleset's own type."""
    for at, value in (("/game", game), ("/content", content)):
        if not isinstance(value, Mapping):
            raise InvalidRequest(
                Fault(at, "Expected the JSON that a bot is given. A Game has `seen_by` and `content`.")
            )
    given: _Given = _read(game, _Given, "/game")
    ruleset, count = rulesets.require(given.ruleset), len(given.seats)
    require_rules_version(ruleset, given.rules_version)
    require_seat_count(ruleset, count)
    if given.status != "playing":
        code = "game_not_started" if given.status == "waiting" else "game_over"
        raise WrongMoment(code, f"This game is {given.status}, so there is nothing to imagine.")
    view, known = (
        _read(game.get("state"), ruleset.shapes.view, "/game/state"),
        _content(ruleset, encode(content)),
    )
    secret = sha256(seed.encode()).digest()
    dealing = Chance(hmac.digest(secret, b"imagine", "sha256"))
    state = ruleset.imagine(view, known, given.you.seat if given.you else None, dealing)
    setup = GameSetup(
        game=given.id,
        created_at=START,
        ruleset=ruleset,
        rules_version=given.rules_version,
        options=_read(game.get("options"), ruleset.shapes.options, "/game/options"),
        settings=Settings("unlisted", "off", False, None, ()),
        host=_NOBODY.format(0),
        seed=seed,
        arranged=False,
        chance_seed=secret,
        table_version=TABLE_VERSION,
    )
    resigned = tuple(number for number, seat in enumerate(given.seats) if seat.resigned)
    seats = tuple(
        Seat(
            number,
            seat.name,
            seat.colour,
            _NOBODY.format(number),
            ruleset.stand_in if seat.resigned else None,
            None,
        )
        for number, seat in enumerate(given.seats)
    )
    version, zeros = given.version, (0,) * count
    table = Table(setup, seats, state, (version,) * count, (START,) * count, zeros, zeros, version, "playing")
    table = evolve(table, dealt=True, waiting_on=ruleset.waiting_on(state), resigned=resigned, floor=version)
    entry = Entry(START, None, "player", Create(), version=version, events=())
    return Position(entry, table, None, _NO_KEY), known


def is_imagined(position: Position) -> bool:
    return position.key == _NO_KEY


# A search imagines the same game many times, and its content is far larger than its view.
@lru_cache(maxsize=16)
def _content(ruleset: AnyRuleset, text: bytes) -> Any:
    return _read(decode(text), ruleset.shapes.content, "/content")


def _read(value: object, kind: type, at: str) -> Any:
    """Ignores unknown fields, which a later release's server may send."""
    try:
        return reload(value, kind)
    except KeyError as missing:
        raise InvalidRequest(Fault(at, f"The field {missing} is missing here or further in.")) from None
    except (TypeError, ValueError, AttributeError):
        # The strict reader names the fault.
        return load(value, kind, at=at)
