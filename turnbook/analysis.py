"""The analysis of a finished game: its win chances as a curve, and each seat's costliest decisions.

`analyse` does it all at once. A server instead lists the `pieces_of` a game, has `study` work through them in any order
and in any processes, and gives the findings to `assemble`. Both ways give the same result.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Final

from domain.capabilities import WithChances, WithJudge
from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Refusal, WrongMoment
from domain.shapes import Part
from domain.table.bots import situation
from domain.table.table import Table
from projections.history import GameHistory
from projections.standings import chances_of
from turnbook.records.audit import audit
from turnbook.records.formats import Record
from turnbook.registry import installed

MOMENTS_A_SEAT: Final = 5
# In thousandths. A smaller loss counts towards its seat's total, but is not worth a learner's attention.
LEAST_LOSS: Final = 10
# These keep a piece to about a second of CPU.
_MOST_JUDGED: Final = 10
_MOST_POINTS: Final = 200


@frozen
class Point:
    version: int
    chances: tuple[int, ...]
    """Each seat's chance of winning after this entry, in thousandths."""


@frozen
class Moment:
    version: int
    """The move's own entry."""
    seat: int
    loss: int
    """What the move cost, in thousandths of the seat's prospects."""
    better: Annotated[Any, Part("commands")]
    """Legal at the version before."""
    reason: str


@frozen
class Analysis:
    bot: str
    bot_version: int
    points: tuple[Point, ...]
    """One for each version since the deal that was not undone."""
    moments: tuple[Moment, ...]
    """Each seat's costliest decisions, in the order of play."""
    losses: tuple[int, ...]
    """By seat: what all of its decisions cost together. Empty if the ruleset judges none."""


@frozen
class Piece:
    versions: tuple[int, ...]
    """Each gets a point."""
    judged: tuple[int, ...]
    """The versions whose moves are judged."""


@frozen
class Findings:
    points: tuple[Point, ...]
    moments: tuple[Moment, ...]
    """Every mistake in the piece, however small."""


def analyse(record: Record) -> Analysis:
    """Raises `Refusal` unless the record is a valid one of a finished game whose ruleset gives chances."""
    history = history_of(record)
    return assemble(history, [study(history, piece) for piece in pieces_of(history)])


def history_of(record: Record) -> GameHistory:
    """Raises `Refusal` if the record fails its audit."""
    verdict, history = audit(record, installed())
    verdict.require_valid()
    return history


def analyst_of(ruleset: AnyRuleset) -> tuple[str, int]:
    """The `bot` and `bot_version` of an analysis made now. Raises `Refusal` if the ruleset has none."""
    if not isinstance(ruleset, WithChances):
        raise Refusal("no_analysis", f"{ruleset.name} gives no win chances, so it has no analysis.")
    return ruleset.analyst, ruleset.analyst_version


def pieces_of(history: GameHistory) -> tuple[Piece, ...]:
    """Divides the work. Raises `Refusal` if the game cannot be analysed."""
    analyst_of(history.table.ruleset)
    if history.table.status != "finished":
        raise WrongMoment("game_not_finished", "Only a finished game can be analysed.")
    to_judge = set(_decisions_to_judge(history))
    pieces: list[Piece] = []
    versions: list[int] = []
    judged: list[int] = []
    for version in sorted(table.version for table in history.table.standing() if table.dealt):
        if len(judged) == _MOST_JUDGED or len(versions) == _MOST_POINTS:
            pieces.append(Piece(tuple(versions), tuple(judged)))
            versions, judged = [], []
        versions.append(version)
        if version in to_judge:
            judged.append(version)
    return (*pieces, Piece(tuple(versions), tuple(judged)))


def study(history: GameHistory, piece: Piece) -> Findings:
    points = (_point(history, version) for version in piece.versions)
    moments = (_moment(history, version) for version in piece.judged)
    return Findings(tuple(points), tuple(filter(None, moments)))


def assemble(history: GameHistory, findings: Iterable[Findings]) -> Analysis:
    """`findings` are those of every piece, in any order."""
    table, findings = history.table, list(findings)
    points = sorted((point for each in findings for point in each.points), key=lambda point: point.version)
    mistakes = [moment for each in findings for moment in each.moments]
    mistakes.sort(key=lambda moment: (-moment.loss, moment.version))
    by_seat = [[moment for moment in mistakes if moment.seat == seat.seat] for seat in table.seats]
    shown = [moment for own in by_seat for moment in own[:MOMENTS_A_SEAT] if moment.loss >= LEAST_LOSS]
    shown.sort(key=lambda moment: moment.version)
    losses = [sum(moment.loss for moment in own) for own in by_seat]
    judges = isinstance(table.ruleset, WithJudge)
    return Analysis(*analyst_of(table.ruleset), tuple(points), tuple(shown), tuple(losses) if judges else ())


def _decisions_to_judge(history: GameHistory) -> Iterator[int]:
    ruleset = history.table.ruleset
    if not isinstance(ruleset, WithJudge):
        return
    seen: set[tuple[int, str]] = set()
    for table in history.table.standing():
        if (seat := _own_mover(table)) is None:
            continue
        assert table.previous is not None
        series = ruleset.series(table.previous.state, history.entry(table.version).command)
        if series is None:
            yield table.version
        elif (seat, series) not in seen:
            seen.add((seat, series))
            yield table.version


def _own_mover(table: Table) -> int | None:
    """The seat that made this version's move, unless a clock or a stand-in made it for the seat."""
    decision = table.decision
    if decision is None or decision.by != ("player" if table.seats[decision.seat].player else "bot"):
        return None
    return decision.seat


def _point(history: GameHistory, version: int) -> Point:
    table = history.at(version)
    chances = chances_of(table, history.content(table))
    assert chances is not None
    return Point(version, chances)


def _moment(history: GameHistory, version: int) -> Moment | None:
    entry, before = history.entry(version), history.at(version - 1)
    assert entry.seat is not None
    assert isinstance(before.ruleset, WithJudge)
    # As for advice, the judge gets the seat's own view, and chance that owes nothing to the game's secret seed.
    seen = situation(before, entry.seat, history.content(before), advice=True)
    if (mistake := before.ruleset.judge(seen, entry.command)) is None:
        return None
    return Moment(version, entry.seat, mistake.loss, mistake.better, mistake.reason)
