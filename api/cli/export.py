import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from api.cli._files import written_whole
from api.cli._progress import counting
from api.cli._remote import connected
from api.cli._rulesets import RulesetChoice
from api.cli._stores import data_dir_option, say, shared_database
from api.wiring import Turnbook
from services.lobby.lobby import ExportQuery
from turnbook import codec
from turnbook.codec.json_text import as_ascii

# Takes a cursor, or None for the first page, and returns that page of /v1/records.
Pages = Callable[[str | None], Any]


@click.command()
@click.option(
    "--url",
    envvar="TURNBOOK_URL",
    show_envvar=True,
    help="A server to ask. Without one, this reads the database.",
)
@click.option("--ruleset", type=RulesetChoice())
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default standard output."
)
@data_dir_option
def export(url: str | None, ruleset: str | None, output: Path | None, data_dir: Path | None) -> None:
    """Write the records of all finished public games as JSON Lines, newest first."""
    with (
        _over_http(url, ruleset) if url else _from_database(data_dir, ruleset) as pages,
        written_whole(output) as file,
    ):
        page, count = pages(None), 0
        with counting("Games", page["total"]) as advance:
            while True:
                for record in page["items"]:
                    file.write(as_ascii(codec.encode(record)) + b"\n")
                    count += 1
                    advance()
                if page["next"] is None:
                    break
                page = pages(page["next"])
    say(f"Exported {count} game{'' if count == 1 else 's'}.")


@contextmanager
def _over_http(url: str, ruleset: str | None) -> Iterator[Pages]:
    with connected(url, None) as client:
        yield lambda cursor: client.request(
            "GET", "/v1/records", query={"ruleset": ruleset or "", "cursor": cursor or ""}
        )


@contextmanager
def _from_database(data_dir: Path | None, ruleset: str | None) -> Iterator[Pages]:
    with shared_database(data_dir) as settings, asyncio.Runner() as loop:
        turnbook = Turnbook.prepare(settings)
        loop.run(turnbook.database.open())
        try:
            yield lambda cursor: codec.decode(
                b"".join(loop.run(turnbook.lobby.export(ExportQuery(ruleset, cursor=cursor))).chunks)
            )
        finally:
            loop.run(turnbook.database.close())
