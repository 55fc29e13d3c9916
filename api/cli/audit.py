import re
import sys
from pathlib import Path

import click

from api.cli._audit_all import audit_all
from api.cli._records import any_record_in, problem_line
from api.cli._stores import data_dir_option
from turnbook import codec
from turnbook.records import audit as auditing
from turnbook.records.campaign_audit import audit_campaign
from turnbook.records.checks import RECEIPT, Audit, Receipt
from turnbook.records.formats import CampaignRecord, Record
from turnbook.registry import installed


def _receipts(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[Receipt]:
    for text in texts:
        if not re.fullmatch(RECEIPT, text):
            raise click.BadParameter("a receipt is a version, a colon and that version's 64-digit hash.")
    return [Receipt.parse(text) for text in texts]


@click.command()
@click.argument("file", required=False)
@click.option(
    "--all", "everything", is_flag=True, help="Check every game and campaign in the database instead."
)
@click.option(
    "--receipt",
    "receipts",
    metavar="VERSION:HASH",
    multiple=True,
    callback=_receipts,
    help="A version and its hash as you saw them during play. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as the API gives it.")
@click.option("--jobs", default=1, type=click.IntRange(1, 64), help="With --all: how many processes check.")
@data_dir_option
def audit(
    file: str | None,
    everything: bool,
    receipts: list[Receipt],
    as_json: bool,
    jobs: int,
    data_dir: Path | None,
) -> None:
    """Check a record, with no server; or every stored game, while servers run or not.

    FILE is a game's or a campaign's record, or - for standard input. Exits 0 if all is valid, 1 if not, and 2
    if the record or the database cannot be read.
    """
    if everything == (file is not None):
        raise click.UsageError("Give either a record's FILE or --all.")
    if file is None:
        if receipts:
            raise click.UsageError("A --receipt is for one game, so it cannot go with --all.")
        sys.exit(0 if audit_all(data_dir, jobs, as_json) else 1)
    record = any_record_in(file)
    verdict, subject = _audit(record, receipts)
    if as_json:
        click.echo(codec.encode(verdict))
    elif verdict.valid:
        click.echo(f"Valid: {verdict.entries} entries of {subject}.")
        click.echo(f"Commitment {record.commitment}\nLast hash  {record.hash}")
        if not receipts:
            click.echo("To show that this is the game that was played, compare those or give a --receipt.")
        elif (reach := verdict.receipts_reach) == verdict.entries:
            click.echo(
                f"Your receipts reach the last version, {reach}, so this is the history that was played."
            )
        else:
            click.echo(
                f"Your receipts reach version {reach} of {verdict.entries}. What follows it is legal, "
                "but nothing shows that it is what was played."
            )
    else:
        click.echo(f"Invalid from version {verdict.problems[0].version}.")
        click.echo("\n".join(map(problem_line, verdict.problems)))
    sys.exit(0 if verdict.valid else 1)


def _audit(record: Record | CampaignRecord, receipts: list[Receipt]) -> tuple[Audit, str]:
    """The verdict and, if the record is valid, what it is a record of."""
    if isinstance(record, Record):
        verdict, game = auditing.audit(record, installed(), receipts)
        if not verdict.valid:
            return verdict, ""
        return verdict, f"{game.table.ruleset.name}, game {record.game}, {game.table.status}"
    verdict, history = audit_campaign(record, installed(), receipts)
    if not verdict.valid:
        return verdict, ""
    campaign = history.last.state
    return verdict, f"{campaign.ruleset.name}, campaign {record.campaign}, {campaign.status}, with its games"
