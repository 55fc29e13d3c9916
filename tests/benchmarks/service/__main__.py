import gc
import json
import re
import resource
import signal
import sys
from importlib import import_module
from pathlib import Path
from time import monotonic

import click
import uvloop
from attrs import asdict, evolve, fields_dict

from api.cli.bench.wire import LoadError
from tests.benchmarks.service import machine
from tests.benchmarks.service.findings import Findings
from tests.benchmarks.service.rig import Invalid, open_rig
from tests.benchmarks.service.sizes import SIZES, Size

PARTS = ("throughput", "engine", "long", "cold", "watchers", "paced", "fairness", "stored", "memory")
FOLDER = click.Path(file_okay=False, path_type=Path, resolve_path=True)


def _changes(_, __, texts):
    changes = dict(text.partition("=")[::2] for text in texts)
    for name, number in changes.items():
        if name not in fields_dict(Size) or not re.fullmatch("[1-9][0-9]{0,8}", number):
            raise click.BadParameter(
                f"{name}={number} does not give one of the sizes a whole number above 0."
            )
    return {name: int(number) for name, number in changes.items()}


@click.command()
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="May be repeated.")
@click.option("--skip", multiple=True, type=click.Choice(PARTS), help="May be repeated.")
@click.option("--size", "size_name", default="full", type=click.Choice(SIZES), show_default=True)
@click.option("--rounds", type=click.IntRange(1, 50), help="In place of the size's.")
@click.option(
    "--seconds", type=click.FloatRange(0.1, 60), help="Of a throughput round, in place of the size's."
)
@click.option(
    "--set",
    "changes",
    metavar="NAME=NUMBER",
    multiple=True,
    callback=_changes,
    help=f"In place of the size's {', '.join(fields_dict(Size))}.",
)
@click.option(
    "--baseline", type=FOLDER, help="A checkout of another release, to compare with on this Python."
)
@click.option("--citus", metavar="URL", help="A Citus coordinator, to compare with in `throughput`.")
@click.option("--peers/--no-peers", default=True, help="Whether to measure boardgame.io and pgbench.")
@click.option("--peers-dir", type=FOLDER, help="Install boardgame.io here and keep it, for the next run.")
@click.option(
    "--scratch", default="/var/tmp", type=FOLDER, show_default=True, help="A folder on a real disk."
)
@click.option("--json", "json_file", type=click.File("w", lazy=False), help="Also write everything here.")
def main(
    only, skip, size_name, rounds, seconds, changes, baseline, citus, peers, peers_dir, scratch, json_file
):
    """Measure the service beside its baselines, on Linux.

    Figures are medians of the rounds, with their range. A missed target is reported, and is no failure: the
    exit status is 1 only if a part could not be measured or one of its checks failed.
    """
    size = evolve(SIZES[size_name], **changes)
    size = evolve(size, rounds=rounds or size.rounds, seconds=seconds or size.seconds)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    if not scratch.is_dir():
        raise click.BadParameter(f"{scratch} is no folder.", param_hint="--scratch")
    if size_name == "full" and machine.file_system(scratch) in ("tmpfs", "ramfs"):
        raise click.BadParameter(
            f"{scratch} is in memory, where fsync costs nothing.", param_hint="--scratch"
        )

    report = {"size": {"name": size_name, **asdict(size)}, "hardware": machine.hardware(), "parts": {}}
    verdicts, failed = [], []
    with open_rig(size, scratch, peers, peers_dir, baseline, citus) as rig:
        report["stores"] = rig.stores()
        for name in ("hardware", "stores"):
            click.echo(f"{name}: {', '.join(f'{key} {value}' for key, value in report[name].items())}")
        for name in [part for part in only or PARTS if part not in skip]:
            findings, began, error = Findings(), monotonic(), None
            part = import_module(f"{__package__}.{name}")
            click.echo(f"\n{name}: {part.__doc__.splitlines()[0]}")
            # A collection in the load process would show as the server's latency.
            gc.collect()
            gc.freeze()
            try:
                uvloop.run(part.measure(rig, findings))
            except (Invalid, LoadError) as invalid:
                error = str(invalid)
                failed.append(f"{name}: {error}")
            rig.drop_databases()
            took = round(monotonic() - began, 1)
            click.echo("\n".join([*findings.lines(), f"  FAILED: {error}" if error else f"  ({took} s)"]))
            verdicts += findings.verdicts()
            report["parts"][name] = {**findings.as_json(), "seconds": took, "error": error}
            if json_file:
                # After each part, so that a run that is cut short keeps what it has.
                json_file.seek(0)
                json.dump(report, json_file, indent=1)
                json_file.flush()
    if len(report["parts"]) > 1:
        click.echo("\n".join(["\ntargets", *verdicts]))
    if failed:
        raise click.ClickException("\n".join(failed))


if __name__ == "__main__":
    main()
