"""The log's last line, which says who won and why."""

from collections.abc import Sequence

from domain.ruleset import Event, Outcome
from domain.table.results import WinClaimed, ranking_fields
from domain.table.table import Table


def with_verdict(
    table: Table, events: Sequence[Event], texts: Sequence[str], names: Sequence[str]
) -> list[str]:
    """The sentences of an entry that leaves the game finished. A ruleset narrates without knowing who resigned."""
    outcome, lines = table.outcome(), list(texts)
    assert outcome is not None
    if not events or isinstance(events[-1], WinClaimed):
        return lines
    if table.resigned:
        for at, event in enumerate(events):
            # The last event of a move that ends the game may name a winner, unless it is the move itself.
            if ranking_fields(event) or (
                table.decision and 0 < at == len(events) - 1 and _may_mislead(table)
            ):
                lines[at] = "The game is over."
    told = not table.resigned and (ranking_fields(events[-1]) or (table.decision and len(names) == 1))
    sentences = [
        lines[-1],
        "" if told else _winners(outcome, names),
        _tiebreak(table, outcome),
        "A seat that has resigned ranks last, whatever its score." if table.resigned else "",
    ]
    return [*lines[:-1], " ".join(filter(None, sentences))]


def _may_mislead(table: Table) -> bool:
    """Whether the ruleset's own winners include a seat that has resigned."""
    played = table.ruleset.outcome(table.state)
    return played is not None and any(each.won and each.seat in table.resigned for each in played.ranking)


def _winners(outcome: Outcome, names: Sequence[str]) -> str:
    winners = [names[placing.seat] for placing in outcome.ranking if placing.won]
    if not winners:
        return "Nobody wins." if len(names) > 1 else "The game is lost."
    *others, last = winners
    return f"{', '.join(others)} and {last} share the win." if others else f"{last} wins."


def _tiebreak(table: Table, outcome: Outcome) -> str:
    first = outcome.ranking[0]
    second = next((each for each in outcome.ranking if not (each.won or each.resigned)), None)
    if not first.won or second is None or second.score != first.score:
        return ""
    wording = table.ruleset.tiebreaks
    for at, (own, other) in enumerate(zip(first.tiebreak, second.tiebreak, strict=False)):
        if own != other:
            by = wording[at] if at < len(wording) else "a tie-break, {} to {}"
            return f"The tie is settled by {by.format(own, other)}."
    return ""
