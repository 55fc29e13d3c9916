"""Descriptions, from the docstrings of classes and of their fields."""

import ast
import inspect
import sys
from collections.abc import Mapping
from functools import cache
from itertools import pairwise


def of(documented: object) -> str | None:
    return _unwrapped(documented.__doc__)


def of_field(cls: type, name: str) -> str | None:
    found = (_in_module(base.__module__).get((base.__name__, name)) for base in cls.__mro__[:-1])
    return next(filter(None, found), None)


def _unwrapped(text: str | None) -> str | None:
    return (
        "\n\n".join(" ".join(part.split()) for part in inspect.cleandoc(text).split("\n\n")) if text else None
    )


@cache
def _in_module(module: str) -> Mapping[tuple[str, str], str | None]:
    """Python keeps no docstring for a field, so they are read from the source."""
    found = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                        found[node.name, name] = _unwrapped(text)
    return found
