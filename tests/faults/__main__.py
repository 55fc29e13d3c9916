"""`python -m tests.faults --faults 200`: the long run. It exits 1 if a promise was broken or nothing was proved."""

import argparse
import json
import sys
from collections import Counter
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import click

from tests.faults import checker, processes, volume
from tests.faults.crowd import TABLES
from tests.faults.faults import KINDS, NEED_A_VOLUME
from tests.faults.run import run
from tests.faults.schedule import schedule


def main():
    parser = argparse.ArgumentParser("python -m tests.faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=int, default=len(TABLES), help="how many games are played at a time")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind; may be repeated")
    parser.add_argument("--evidence", type=Path, help="a file for all that the checker is given, as JSON")
    given, say = parser.parse_args(), partial(print, file=sys.stderr)
    if processes.WHY_NOT:
        sys.exit(processes.WHY_NOT)
    kinds = list(given.kind or KINDS)
    if NEED_A_VOLUME.intersection(kinds) and volume.why_not():
        say("Skipping the disk faults:", volume.why_not())
        kinds = [kind for kind in kinds if kind not in NEED_A_VOLUME]
    if not kinds or min(given.faults, given.tables) < 1:
        parser.error("that leaves no fault or no table")

    tables = list(islice(cycle(TABLES), given.tables))
    evidence = run(schedule(given.seed, given.faults, kinds), given.seed, tables, say=say)
    if given.evidence:
        given.evidence.write_text(json.dumps(evidence))
    problems, counts = checker.problems(evidence), checker.counts(evidence)
    for name, count in [*Counter(each["kind"] for each in evidence["faults"]).most_common(), *counts.items()]:
        click.echo(f"{count:7} {name}")
    recoveries = [each["recovery"] for each in evidence["faults"]]
    click.echo(f"The slowest 503 took {max(checker.waits_for_503(evidence), default=0):.1f} s.")
    click.echo(
        f"Play resumed after a median of {median(recoveries):.1f} s, and at most {max(recoveries):.1f} s."
    )
    problems += [("not_exercised", name) for name, count in counts.items() if not count]
    for code, detail in problems:
        click.echo(f"{code}: {detail}")
    click.echo(f"{len(problems)} problems in {evidence['seconds']:.0f} s.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
