import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import click

from api.cli._audit_all import audit_all
from api.cli._receipts import checked, kept_in
from api.cli._records import any_record_in, problem_line
from api.cli._stores import data_dir_option
from turnbook import codec
from turnbook.records import audit as auditing
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.checks import Audit
from turnbook.records.formats import AnyRecord, CampaignRecord, Record
from turnbook.records.receipts import Receipt
from turnbook.records.tournament_audit import audit_tournament
from turnbook.registry import installed


@click.command()
@click.argument("file", required=False)
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Check every game, campaign and tournament in the database instead.",
)
@click.option(
    "--receipt",
    "receipts",
    metavar="RECEIPT",
    multiple=True,
    help="A signed receipt, or VERSION:HASH as you saw them during play. May be repeated.",
)
@click.option(
    "--receipts",
    "kept",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A file with a receipt on each line, or the folder in which a client keeps them. May be repeated.",
)
@click.option(
    "--keys",
    type=click.File("rb"),
    help="The server's /.well-known/jwks.json, to check the receipts' signatures.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as the API gives it.")
@click.option("--jobs", default=1, type=click.IntRange(1, 64), help="With --all: how many processes check.")
@data_dir_option
def audit(
    file: str | None,
    everything: bool,
    receipts: Sequence[str],
    kept: Sequence[Path],
    keys: IO[bytes] | None,
    as_json: bool,
    jobs: int,
    data_dir: Path | None,
) -> None:
    """Check a record, with no server; or every stored game, while servers run or not.

    FILE is a game's, a campaign's or a tournament's record, or - for standard input. Exits 0 if all is valid,
    1 if not, and 2 if the record or the database cannot be read.
    """
    if everything == (file is not None):
        raise click.UsageError("Give either a record's FILE or --all.")
    if file is None:
        if receipts or kept:
            raise click.UsageError("A --receipt is for one game, so it cannot go with --all.")
        sys.exit(0 if audit_all(data_dir, jobs, as_json) else 1)
    record, games = any_record_in(file)
    held = checked([*receipts, *(text for path in kept for text in kept_in(path, record))], keys)
    verdict, subject = _audit(record, games, held)
    if as_json:
        click.echo(codec.encode(verdict))
    elif verdict.valid:
        click.echo(f"Valid: {verdict.entries} entries of {subject}.")
        click.echo(f"Commitment {record.commitment}\nLast hash  {record.hash}")
        click.echo("\n".join(_reach(record, verdict, held)))
    else:
        click.echo(f"Invalid from version {verdict.problems[0].version}.")
        click.echo("\n".join(map(problem_line, verdict.problems)))
    if not as_json and any(each.game for each in held):
        unchecked = "No signature was checked. Give --keys for that."
        click.echo("Each signed receipt was signed by one of those keys." if keys else unchecked)
    sys.exit(0 if verdict.valid else 1)


def _reach(record: AnyRecord, verdict: Audit, receipts: Sequence[Receipt]) -> Iterator[str]:
    """How much of a valid record the receipts prove."""
    if not receipts:
        yield "To show that this is the game that was played, compare those or give a --receipt."
    if (reach := verdict.receipts_reach) == verdict.entries:
        yield f"Your receipts reach the last version, {reach}, so this is the history that was played."
    elif reach:
        yield (
            f"Your receipts reach version {reach} of {verdict.entries}. What follows it is legal, "
            "but nothing shows that it is what was played."
        )
    if not isinstance(record, Record):
        by_version = sorted(receipts, key=lambda each: each.version)
        for game, version in {each.game: each.version for each in by_version if each.game}.items():
            yield f"In game {game}, your receipts reach version {version}."


def _audit(
    record: AnyRecord, games: Iterable[Record] | None, receipts: Sequence[Receipt]
) -> tuple[Audit, str]:
    """The verdict and, if the record is valid, what it is a record of."""
    if isinstance(record, Record):
        verdict, game = auditing.audit(record, installed(), receipts)
        if not verdict.valid:
            return verdict, ""
        return verdict, f"{game.table.ruleset.name}, game {record.game}, {game.table.status}"
    if isinstance(record, CampaignRecord):
        verdict, history = audit_campaign(record, installed(), receipts)
        if not verdict.valid:
            return verdict, ""
        campaign = history.last.state
        return (
            verdict,
            f"{campaign.ruleset.name}, campaign {record.campaign}, {campaign.status}, with its games",
        )
    verdict, log = audit_tournament(record, installed(), receipts, games)
    if not verdict.valid:
        return verdict, ""
    tournament = log.last.state
    count = sum(len(round.results) for round in tournament.rounds)
    parts = "its pairings" if record.standings is None else "its pairings, its standings"
    covered = f"with {parts} and its {count} game{'' if count == 1 else 's'}"
    return (
        verdict,
        f"{tournament.ruleset.name}, tournament {record.tournament}, {tournament.status}, {covered}",
    )
