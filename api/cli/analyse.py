from collections.abc import Sequence
from typing import Final

import click

from api.cli._progress import counting
from api.cli._records import record_in
from api.cli._screen import say
from domain.ruleset import Refusal, printable
from projections.history import GameHistory
from turnbook import codec
from turnbook.analysis import Analysis, Point, assemble, history_of, pieces_of, study

_COLUMNS: Final = 10


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the whole analysis as JSON.")
def analyse(file: str, as_json: bool) -> None:
    """Show a finished game's win chances, and each seat's costliest decisions.

    Give a record's file, or - for standard input. It needs no server. The exit code is 1 if the game cannot be
    analysed, and 2 if the file cannot be read.
    """
    record = record_in(file)
    try:
        history = history_of(record)
        pieces = pieces_of(history)
    except Refusal as refusal:
        raise click.ClickException(printable(f"{file}: {refusal}")) from None
    findings = []
    with counting("Analysing", len(pieces)) as advance:
        for piece in pieces:
            findings.append(study(history, piece))
            advance()
    analysis = assemble(history, findings)
    if as_json:
        click.echo(codec.encode(analysis))
    else:
        _show(history, analysis)


def _show(history: GameHistory, analysis: Analysis) -> None:
    names, ruleset = history.labels(history.table), history.table.ruleset
    say(f"{ruleset.name}, analysed by {analysis.bot}, version {analysis.bot_version}", "")
    say("Win chances", bold=True)
    _show_curve(analysis.points, names)
    if not analysis.losses:
        say("", f"{ruleset.name} has no judge of single decisions.")
    for seat, total in enumerate(analysis.losses):
        say("")
        say(f"{names[seat]}: mistakes cost {total / 10:.1f} points in all", bold=True)
        moments = [moment for moment in analysis.moments if moment.seat == seat]
        for moment in sorted(moments, key=lambda moment: -moment.loss):
            say(f"  Version {moment.version}, {moment.loss / 10:.1f} points. {moment.reason}")
        if not moments:
            say("  No decision stands out.")


def _show_curve(points: Sequence[Point], names: Sequence[str]) -> None:
    places = {(len(points) - 1) * column // (_COLUMNS - 1) for column in range(_COLUMNS)}
    shown = [points[place] for place in sorted(places)]
    # Names go last, where their width cannot upset the columns.
    say("".join(f"{point.version:>6}" for point in shown) + "  version")
    for seat, name in enumerate(names):
        say("".join(f"{point.chances[seat] / 1000:>6.0%}" for point in shown) + f"  {name}")
