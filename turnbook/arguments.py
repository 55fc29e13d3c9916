"""Reading the arguments of the library's functions. Each mistake is a `Refusal` that names the argument."""

import operator
from collections.abc import Mapping
from typing import Any

from domain.data.faults import Fault, InvalidRequest
from domain.ruleset import AnyRuleset, Refusal, Ruleset
from domain.table.founding import require_seat_count
from turnbook.codec import dump, load
from turnbook.declarations import faults_in
from turnbook.records.file import load_record, read_record
from turnbook.records.formats import Record
from turnbook.registry import installed, is_plug_in


def read(value: object, kind: Any, at: str, rules: AnyRuleset | None = None) -> Any:
    """Like `load`, by way of JSON. So a tuple serves as a list, as it does through the client."""
    try:
        written = dump(value)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InvalidRequest(Fault(at, f"This cannot be written as JSON: {error}.")) from None
    return load(written, kind, rules, at)


def integer(value: Any, at: str) -> int:
    """It takes NumPy's integers too."""
    try:
        return operator.index(value)
    except TypeError:
        raise InvalidRequest(Fault(at, f"Expected an integer, not a {type(value).__name__}.")) from None


def ruleset(given: Any) -> AnyRuleset:
    if isinstance(given, str):
        return installed().require(given, with_cause=True)
    if not isinstance(given, Ruleset):
        raise InvalidRequest(Fault("ruleset", "Expected a ruleset's id, or an instance of a Ruleset class."))
    if is_plug_in(given) and (faults := faults_in(given)):
        raise Refusal("unknown_ruleset", " ".join(faults))
    return given


def seats(rules: AnyRuleset, given: object) -> int:
    require_seat_count(rules, count := integer(given, "seats"))
    return count


def options(rules: AnyRuleset, given: object) -> Any:
    return read({} if given is None else given, rules.shapes.options, "/options", rules)


def record(given: object) -> Record:
    if isinstance(given, bytes):
        return read_record(given)
    if not isinstance(given, Mapping):
        raise InvalidRequest(
            Fault("record", "Expected a record as a dict, or a file's bytes: Path(name).read_bytes().")
        )
    return load_record(dict(given))
