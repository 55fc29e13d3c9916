"""Reading a record from a file named on the command line."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import click

from domain.ruleset import Refusal, printable
from infra.settings import SettingsError, read_settings
from turnbook.records.checks import AuditProblem
from turnbook.records.file import (
    CAMPAIGN_SIZE_FACTOR,
    TOURNAMENT_SIZE_FACTOR,
    RecordLimits,
    names_campaign_format,
    names_tournament_format,
    read_any_record,
    read_record,
    read_tournament_record,
)
from turnbook.records.formats import AnyRecord, Record

Parsed = TypeVar("Parsed")


class CannotRead(click.ClickException):
    exit_code = 2


def record_in(name: str) -> Record:
    """A game's record. `-` is standard input."""
    return _read(name, read_record)


def any_record_in(name: str) -> tuple[AnyRecord, Iterator[Record] | None]:
    """The record and, for a tournament's, its games, which are read one at a time."""
    return _read(name, lambda *given: read_tournament_record(*given) or (read_any_record(*given), None))


def _read(name: str, parse: Callable[[bytes, RecordLimits], Parsed]) -> Parsed:
    try:
        limits = read_settings().limits.for_records()
        with click.open_file(name, "rb") as file:
            data = file.read(limits.most_bytes + 1)
            if len(data) > limits.most_bytes and names_tournament_format(data):
                data += file.read((TOURNAMENT_SIZE_FACTOR - 1) * limits.most_bytes)
            elif len(data) > limits.most_bytes and names_campaign_format(data):
                data += file.read((CAMPAIGN_SIZE_FACTOR - 1) * limits.most_bytes)
        return parse(data, limits)
    except OSError as error:
        raise CannotRead(printable(f"Cannot read {name}: {error.strerror}.")) from None
    except (Refusal, SettingsError) as fault:
        raise CannotRead(printable(f"{name}: {fault}")) from None


def problem_line(problem: AuditProblem) -> str:
    return printable(f"version {problem.version}: {problem.code}: {problem.detail}")
