"""How far a game has got and who is ahead. All of it is public."""

from typing import Final

from domain.capabilities import WithChances
from domain.odds import CERTAIN, thousandths
from domain.ruleset import SPECTATOR
from domain.table.table import Table

_FINISHED: Final = 1000
# A ruleset that does not say how far it has got is taken to be halfway after so many decisions by each seat.
_HALFWAY: Final = 20
_OPENING: Final = _FINISHED // 4


def progress_of(table: Table) -> int:
    """In thousandths: 0 before the deal, and 1,000 only for a finished game."""
    if table.status == "finished":
        return _FINISHED
    if not table.dealt:
        return 0
    return _progress_of_play(table)


def was_conceded_early(table: Table) -> bool:
    """Whether resignations ended the game in its first quarter."""
    return table.claimed_by is not None and _progress_of_play(table) < _OPENING


def _progress_of_play(table: Table) -> int:
    progress = table.ruleset.progress(table.state)
    if progress is None:
        made = sum(table.decisions)
        progress = _FINISHED * made // (made + _HALFWAY * len(table.seats))
    return max(0, min(_FINISHED - 1, progress))


def standings_of(table: Table) -> tuple[int, ...]:
    """Each seat's running score, or its final one once the game has been scored."""
    if table.claimed_by is None and (outcome := table.outcome()):
        return tuple(score for _, score in sorted((each.seat, each.score) for each in outcome.ranking))
    scores = table.ruleset.standings(table.state) if table.dealt else None
    return (0,) * len(table.seats) if scores is None else scores


def chances_of(table: Table, content: object) -> tuple[int, ...] | None:
    """Each seat's chance of winning, in thousandths. None before the deal, and for a ruleset that gives none."""
    ruleset, seats = table.ruleset, range(len(table.seats))
    if not table.dealt or not isinstance(ruleset, WithChances):
        return None
    if outcome := table.outcome():
        winners = {each.seat for each in outcome.ranking if each.won}
        return _shared([seat in winners for seat in seats])
    chances = ruleset.chances(ruleset.view(table.state, SPECTATOR), content)
    if not table.resigned:
        return chances
    # A resigned seat ranks last whatever its stand-in achieves.
    if len(seats) - len(table.resigned) == 1:
        return tuple(0 if seat in table.resigned else CERTAIN for seat in seats)
    return _shared([0 if seat in table.resigned else max(1, chances[seat]) for seat in seats])


def _shared(odds: list[int] | list[bool]) -> tuple[int, ...]:
    return thousandths(odds) if any(odds) else (0,) * len(odds)
