"""Reading receipts and the server's keys, as given on the command line."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Final

import click

from domain.data.text import text_of
from domain.ruleset import Refusal, printable
from turnbook.records.formats import AnyRecord, CampaignRecord, Record
from turnbook.records.receipts import Receipt
from turnbook.records.signatures import verify

_MOST_KEY_BYTES: Final = 1_000_000
# The receipts of 5,000 games take under 3 MB.
_MOST_RECEIPT_BYTES: Final = 16_000_000


def checked(texts: Sequence[str], keys: IO[bytes] | None) -> list[Receipt]:
    """The receipts. With `keys`, each signed one must have been signed by one of them."""
    key_set = _key_set_in(keys) if keys else None
    try:
        parsed = {text.strip(): Receipt.parse(text.strip()) for text in texts}
        return [verify(text, key_set) if key_set and each.game else each for text, each in parsed.items()]
    except Refusal as refusal:
        raise click.BadParameter(refusal.detail, param_hint="--receipt") from None


def kept_in(path: Path, record: AnyRecord) -> list[str]:
    """All the receipts in a file. A client's folder has those of all its games, so only the record's are taken."""
    if not path.is_dir():
        texts = _lines_of(path)
    else:
        games, files = set(_games_of(record)), sorted(path.glob("*.jws"))
        texts = _of_games(files, games)
        if others := len(files) - len(texts):
            click.echo(f"Receipts left out, as the record has no such game: {others}.", err=True)
    if not texts:
        raise _unusable(f"{path} holds no receipt for this record.")
    return texts


def _of_games(files: Sequence[Path], games: Collection[str]) -> list[str]:
    """A client names each file GAME.VERSION.jws."""
    return [text for file in files if file.name.partition(".")[0] in games for text in _lines_of(file)]


def _lines_of(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_RECEIPT_BYTES + 1)
        if len(data) > _MOST_RECEIPT_BYTES or (text := text_of(data)) is None:
            raise _unusable(f"{path} is not text of up to {_MOST_RECEIPT_BYTES} bytes.")
        lines = text.lstrip("\ufeff").split()
        for line in lines:
            Receipt.parse(line)
        return lines
    except OSError as error:
        raise _unusable(f"Cannot read {path}: {error.strerror}.") from None
    except Refusal as refusal:
        raise _unusable(f"{path} has a line that is no receipt. {refusal.detail}") from None


def _games_of(record: AnyRecord) -> Iterator[str]:
    if isinstance(record, Record):
        yield record.game
    elif isinstance(record, CampaignRecord):
        yield from (game.game for game in record.games)
    else:
        for entry in record.entries:
            match entry:
                case {"command": {"game": str(game)}}:
                    yield game


def _unusable(cause: str) -> click.BadParameter:
    return click.BadParameter(printable(cause), param_hint="--receipts")


def _key_set_in(file: IO[bytes]) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        match json.loads(file.read(_MOST_KEY_BYTES)):
            case {"keys": list(keys)} if all(isinstance(each, dict) for each in keys):
                return {"keys": keys}
    raise click.BadParameter(
        "this is no JSON Web Key Set, as /.well-known/jwks.json gives.", param_hint="--keys"
    )
