"""The names of schemas. They are part of the API, since generated clients use them as type names."""

import re
from typing import Final

from domain.ruleset import Rulesets

_CORE: Final = ("api", "domain", "projections", "services", "turnbook")


class SchemaNames:
    """A schema is named after its class, or the class's `schema_name`. A game's classes get its name as a prefix."""

    def __init__(self, rulesets: Rulesets) -> None:
        self._taken: dict[str, type] = {}
        # If one package holds several rulesets, the first of them names the classes that they share.
        self._plug_ins = {_package_of(type(rulesets[id])): pascal(id) for id in reversed(list(rulesets))}

    def of(self, cls: type) -> str:
        prefix = self._prefix(cls)
        name: str = prefix + vars(cls).get("schema_name", cls.__name__).removeprefix(prefix)
        if self._taken.setdefault(name, cls) is not cls:
            raise TypeError(
                f"{cls} and {self._taken[name]} would share the schema {name}. Give one a schema_name."
            )
        return name

    def _prefix(self, cls: type) -> str:
        if cls.__module__.startswith("domain.games."):
            return cls.__module__.split(".")[2].title()
        package = _package_of(cls)
        return "" if package in _CORE else self._plug_ins.get(package, pascal(package))


def pascal(id: str) -> str:
    return "".join(word.title() for word in re.split("[-_]", id))


def _package_of(cls: type) -> str:
    return cls.__module__.partition(".")[0]
