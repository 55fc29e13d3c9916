"""The arena's report, for a terminal."""

import json
from collections.abc import Sequence

import click

from services.arena.match import MOST_DECISIONS
from services.arena.report import Report


def show(report: Report) -> None:
    setups = f" over {report.setups} setups" if report.setups > 1 else ""
    games = "game" if report.games == 1 else "games"
    lines = [f'{report.ruleset}: {report.games} {games}{setups}, seed "{report.seed}"']
    lines += [
        f"{name}: median {spread.median:g}, from {spread.least:g} to {spread.most:g}"
        for name, spread in report.table.items()
    ]
    for part in (_standings, _habits, _conduct, _failures, _comparison):
        section = part(report)
        lines += ["", *section] if section else []
    # A user's bot writes its own error messages, so escape any control characters.
    click.echo("".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in "\n".join(lines)))


def _standings(report: Report) -> list[str]:
    rows = [
        [
            *(each.bot, str(each.seats), f"{round(each.wins, 1):g}", f"{each.win_rate:.1%}"),
            *(f"{each.low:.1%} to {each.high:.1%}", f"{each.mean_place:.2f}", f"{each.mean_score:.1f}"),
        ]
        for each in report.standings
    ]
    return _table(["bot", "seats", "wins", "win rate", "95% interval", "place", "score"], rows)


def _habits(report: Report) -> list[str]:
    names = sorted({name for each in report.standings for name in each.habits})
    rows = [
        [name, *(f"{each.habits[name]:.2f}" if name in each.habits else "-" for each in report.standings)]
        for name in names
    ]
    return _table(["habit (mean)", *(each.bot for each in report.standings)], rows)


def _conduct(report: Report) -> list[str]:
    rows = []
    for each in report.conduct:
        failures = ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in each.failures.items())
        times = ["0", "-", "-", "-"]
        if timing := each.timing:
            times = [
                str(timing.decisions),
                *(f"{ms:.1f}" for ms in (timing.mean, timing.p99, timing.longest)),
            ]
        rows.append([each.bot, *times, failures or "none"])
    return _table(["bot", "decisions", "mean CPU ms", "99% under", "longest", "failures"], rows)


def _failures(report: Report) -> list[str]:
    lines = [
        f'The game with seed "{seed}" was stopped after {MOST_DECISIONS} decisions.'
        for seed in report.unfinished
    ]
    for each in report.conduct:
        for first in each.first_failures:
            options = f", options {json.dumps(first.options)}" if first.options else ""
            lines.append(
                f'{each.bot}, first "{first.kind.replace("_", " ")}": seed "{first.seed}"{options}, '
                f"seat {first.seat} of {len(first.bots)}, version {first.version}."
            )
            lines += [f"  {line}" for line in first.detail.split("\n")]
    return lines


def _comparison(report: Report) -> list[str]:
    if not (found := report.comparison):
        return []
    rows = [
        [each.bot, f"{each.win_rate:.1%}", f"{each.mean_place:.2f}", f"{each.mean_score:.1f}"]
        for each in (found.first, found.second)
    ]
    return [
        *_table(
            [
                f"on the same {found.deals} {'deal' if found.deals == 1 else 'deals'}",
                "win rate",
                "place",
                "score",
            ],
            rows,
        ),
        f"Difference in win rate: {found.difference:+.1%} (95% interval {found.low:+.1%} to {found.high:+.1%}).",
        f"{found.better} is better." if found.better else "Neither is clearly better.",
    ]


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Never wrapped or cut to the terminal's width, so that no figure is lost."""
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in ([head, *rows] if rows else [])
    ]
