"""Whether a value is what its type says, so that it can be stored and read back."""

from collections.abc import Iterator
from typing import Any

from domain.ruleset import AnyRuleset, Refusal
from turnbook.codec import dump, load


def fault_in_value(value: object, kind: Any, name: str, ruleset: AnyRuleset) -> str | None:
    written = dump(value)
    if path := next(_floats(written, ""), None):
        return f"{name} holds a float at {path}, which has no exact form for the hash chain. Use `//`, or thousandths."
    try:
        read = load(written, kind, ruleset)
    except Refusal as refusal:
        return f"{name} does not fit its declared types. {refusal.detail}"
    if read != value:
        return f"{name} is not the same after a trip through JSON. Use tuples, and not lists or sets."
    return None


def _floats(value: object, path: str) -> Iterator[str]:
    if isinstance(value, float):
        yield path
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _floats(inner, f"{path}/{step}")
