import time
from collections import defaultdict
from itertools import count, islice
from pathlib import Path
from statistics import fmean, stdev

import click

from services.arena.plan import Plan, setup_of
from tests.benchmarks.analysis import blunders as planting
from tests.benchmarks.analysis import fitting, games
from tests.benchmarks.analysis.calibration import POSITIONS, Forecasts
from tests.benchmarks.analysis.verdicts import checked
from tests.support.rulesets import RULESETS
from turnbook.analysis import pieces_of, study


@click.group()
@click.option(
    "--games", "folder", type=Path, default=".analysis_cache", help="Where games are kept between runs."
)
@click.pass_context
def main(context, folder):
    context.obj = folder


@main.command()
@click.argument("game", type=click.Choice(list(fitting.CLUES)))
@click.pass_obj
def fit(folder, game):
    """Prints a game's chances.toml."""
    samples = fitting.samples_of(game, games.histories(games.fitting()[game], folder))
    click.echo(fitting.as_toml(fitting.fitted(samples)), nl=False)


@main.command()
@click.argument("ruleset")
@click.pass_obj
def chances(folder, ruleset):
    """Calibration, Brier scores and CPU time."""
    forecasts = Forecasts()
    for history in games.histories(games.measuring()[ruleset], folder):
        forecasts.add(history)
    click.echo(f"{ruleset}: {forecasts.games} games, {POSITIONS} positions in each")
    for tenth, seen, said, won, margin in forecasts.tenths():
        verdict = "ok" if abs(said - won) <= max(0.05, margin) else "MISSED"
        click.echo(f"tenth {tenth}: {seen:3} games, said {said:.1%}, won {won:.1%} ± {margin:.1%}, {verdict}")
    for third, (ours, leader) in enumerate(forecasts.thirds(), start=1):
        click.echo(f"third {third}: Brier score {ours:.4f}, the leader's {leader:.4f}")
    calls = forecasts.games * POSITIONS
    click.echo(f"chances: {1e3 * forecasts.chances_seconds / calls:.2f} ms of CPU")
    click.echo(f"progress and standings: {1e6 * forecasts.standings_seconds / calls:.1f} µs of CPU")


@main.command()
@click.option("-n", "--number", default=100)
@click.option("-r", "--ruleset", default="solus-grid", type=click.Choice(["solus-grid", "power-grid"]))
@click.option("--seed", default="measure")
def blunders(number, ruleset, seed):
    """How often a planted blunder is its seat's top moment."""
    maps = ("germany", "usa", "galaxy", "germany") if ruleset == "solus-grid" else games.MAPS
    setups = tuple(setup_of(RULESETS[ruleset], 4, {"map": map}) for map in maps)
    plan, numbers = Plan(ruleset, games.QUICK, setups, 0, f"{seed}/blunders", 5), count()
    ranks = defaultdict(list)
    for index in range(number):
        kind, found = planting.KINDS[index % 3], None
        while found is None:
            game = next(numbers)
            found = planting.planted(kind, games.played(plan, game), plan.match(game).bots)
        ranks[kind].append(planting.rank_of(*found))
        click.echo(f"game {game}, version {found[1]}, {kind}: rank {ranks[kind][-1]}", err=True)
    ranks["all"] = [rank for each in ranks.values() for rank in each]
    for kind, found in ranks.items():
        listed = sum(rank is not None for rank in found)
        click.echo(f"{kind}: {found.count(1)} of {len(found)} are the top moment, and {listed} are a moment")


@main.command()
@click.option("-n", "--number", default=10, type=click.IntRange(2))
@click.pass_obj
def losses(folder, number):
    """Each bot's mean loss in a game, and the CPU time of a whole analysis."""
    totals, wholes, longest = defaultdict(list), [], 0
    for history in islice(games.histories(games.measuring()["solus-grid"][1:], folder), number):
        lost, began = defaultdict(int), time.process_time()
        for piece in pieces_of(history):
            started = time.process_time()
            for moment in study(history, piece).moments:
                lost[moment.seat] += moment.loss
            longest = max(longest, time.process_time() - started)
        wholes.append(time.process_time() - began)
        for seat in history.table.seats:
            totals[seat.bot].append(lost[seat.seat])
    for bot, each in totals.items():
        click.echo(f"{bot}: {_with_margin(each)} thousandths a game")
    click.echo(
        f"CPU for a game: mean {fmean(wholes):.1f} s, most {max(wholes):.1f} s. For a piece: most {longest:.1f} s"
    )


@main.command()
@click.option("-n", "--number", default=8, type=click.IntRange(2))
def verdicts(number):
    """What the judge says that mistakes cost, against what they cost when real bots play both moves out."""
    setups = tuple(setup_of(RULESETS["solus-grid"], 4, {"map": map}) for map in ("germany", "usa", "galaxy"))
    plan = Plan("solus-grid", games.QUICK, setups, number, "measure/verdicts", 5)
    found = [each for game in range(number) for each in checked(games.played(plan, game))]
    for name, least, most in (("all", 0, 1000), ("under 30", 0, 30), ("30 or more", 30, 1000)):
        said, real = zip(*(each for each in found if least <= each[0] < most), strict=True)
        click.echo(f"{name}: {len(said)} mistakes, said {fmean(said):.0f}, real {_with_margin(real)}")


def _with_margin(figures):
    return f"{fmean(figures):.0f} ± {1.96 * stdev(figures) / len(figures) ** 0.5:.0f}"


if __name__ == "__main__":
    main()
