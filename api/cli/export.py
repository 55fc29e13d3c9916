import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import quote
from uuid import UUID

import click

from api.cli._files import written_whole
from api.cli._progress import counting
from api.cli._remote import connected
from api.cli._rulesets import RulesetChoice
from api.cli._stores import data_dir_option, say, shared_database
from api.wiring import Turnbook
from domain.ruleset import Refusal, printable
from projections import exports
from services.lobby.exports import TableQuery
from services.lobby.lobby import ExportQuery
from turnbook import codec
from turnbook.codec.json_text import as_ascii
from turnbook.registry import installed
from turnbook_client import Client

Filters = Mapping[str, Any]
_FORMATS = ("csv", "ndjson", "parquet")


@click.command()
@click.option(
    "--url",
    envvar="TURNBOOK_URL",
    show_envvar=True,
    help="A server to ask. Without one, this reads the database.",
)
@click.option("--token", help="With --url: your token, for your own unlisted and private games.")
@click.option("--table", help="`results`, `moves` or a stats table, in place of whole records.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(_FORMATS),
    help="Of a --table.  [default: the output's suffix, or csv]",
)
@click.option("--ruleset", type=RulesetChoice())
@click.option("--tag", help="Such as tournament:ID.")
@click.option("--player", type=click.UUID)
@click.option("--host", type=click.UUID)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default standard output."
)
@data_dir_option
def export(
    url: str | None,
    token: str | None,
    table: str | None,
    format_: str | None,
    ruleset: str | None,
    tag: str | None,
    player: UUID | None,
    host: UUID | None,
    output: Path | None,
    data_dir: Path | None,
) -> None:
    """Write finished public games, newest first: their records as JSON Lines, or one --table of them.

    With --url and a --token, a --tag, --player or --host also finds your own unlisted and private games.
    """
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if table is None and (format_ in ("csv", "parquet") or (format_ is None and suffix == "parquet")):
        raise click.UsageError("Records are JSON Lines. For CSV or Parquet, name a --table, such as results.")
    given = {"ruleset": ruleset, "tag": tag, "player": player, "host": host}
    filters = {name: str(value) for name, value in given.items() if value is not None}
    with _source(url, token, data_dir) as source, written_whole(output) as file:
        if table is None:
            _write_records(source, filters, file)
        elif (chosen := format_ or {"jsonl": "ndjson"}.get(suffix, suffix)) == "parquet":
            _write_parquet(source, table, filters, file)
        else:
            source.table(table, {**filters, "format": "ndjson" if chosen == "ndjson" else "csv"}, file)


def _write_records(source: "_Source", filters: Filters, file: IO[bytes]) -> None:
    page, count = source.records(filters), 0
    with counting("Games", page["total"]) as advance:
        while True:
            for record in page["items"]:
                file.write(as_ascii(codec.encode(record)) + b"\n")
                count += 1
                advance()
            if page["next"] is None:
                break
            page = source.records({**filters, "cursor": page["next"]})
    say(f"Exported {count} game{'' if count == 1 else 's'}.")


def _write_parquet(source: "_Source", table: str, filters: Filters, file: IO[bytes]) -> None:
    try:
        from api.cli import _parquet
    except ImportError:
        raise click.ClickException(
            "Parquet needs two more packages: pip install arro3-core arro3-io"
        ) from None
    # Through a file, so that a failure comes as itself and not from inside the Parquet library.
    with TemporaryFile() as rows:
        source.table(table, {**filters, "format": "ndjson"}, rows)
        rulesets = [each for each in installed().values() if filters.get("ruleset") in (None, each.id)]
        if table not in exports.table_names(rulesets):
            raise click.ClickException(
                "Parquet needs the types of the table's columns, so install its ruleset here."
            )
        rows.seek(0)
        _parquet.write(file, exports.columns_of(table, rulesets), map(codec.decode, rows))


class _Server:
    def __init__(self, client: Client) -> None:
        self._client = client

    def records(self, query: Filters) -> Any:
        return self._client.request("GET", "/v1/records", query=query)

    def table(self, name: str, query: Filters, file: IO[bytes]) -> None:
        self._client.download(f"/v1/exports/{quote(name, safe='')}", file, query=query)


class _Database:
    def __init__(self, turnbook: Turnbook, loop: asyncio.Runner) -> None:
        self._turnbook = turnbook
        self._loop = loop

    def records(self, query: Filters) -> Any:
        page = self._loop.run(self._turnbook.lobby.export(codec.load(dict(query), ExportQuery)))
        return codec.decode(b"".join(page.chunks))

    def table(self, name: str, query: Filters, file: IO[bytes]) -> None:
        async def write() -> None:
            await self._turnbook.masking.refresh()
            async for piece in await self._turnbook.exports.table(
                name, codec.load(dict(query), TableQuery), None
            ):
                file.write(piece)

        self._loop.run(write())


_Source = _Server | _Database


@contextmanager
def _source(url: str | None, token: str | None, data_dir: Path | None) -> Iterator[_Source]:
    if url:
        with connected(url, token) as client:
            yield _Server(client)
        return
    with shared_database(data_dir) as settings, asyncio.Runner() as loop:
        turnbook = Turnbook.prepare(settings)
        loop.run(turnbook.database.open())
        try:
            yield _Database(turnbook, loop)
        except Refusal as refusal:
            raise click.ClickException(printable(refusal.detail)) from None
        finally:
            loop.run(turnbook.database.close())
