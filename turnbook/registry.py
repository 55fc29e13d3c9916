"""The installed rulesets. Each is an entry point, ours included, and is imported when first asked for."""

import json
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from typing import Final

from domain.ruleset import AnyRuleset, BrokenData, Refusal, Ruleset, printable
from turnbook.declarations import faults_in

GROUP: Final = "turnbook.rulesets"
_OUR_GAMES: Final = "domain.games."
_LIBRARIES: Final = ("turnbook", "domain", "projections", "attr", "cattrs")


class Registry(Mapping[str, AnyRuleset]):
    """Rulesets by id. One that fails to load is left out, and `failures` says why."""

    def __init__(self, factories: Mapping[str, Callable[[], AnyRuleset]]) -> None:
        self._factories = factories
        self._loaded: dict[str, AnyRuleset] = {}
        self._failures: dict[str, str] = {}

    def __getitem__(self, id: str) -> AnyRuleset:
        if id not in self._loaded and id in self._factories and id not in self._failures:
            self._load(id)
        return self._loaded[id]

    def __iter__(self) -> Iterator[str]:
        usable = [id for id in self._factories if id in self]
        return iter(sorted(usable, key=lambda id: (self[id].menu_order, id)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    # The codec caches its converters by registry, and a Mapping is not hashable by default.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def failures(self) -> Mapping[str, str]:
        """The rulesets that are registered but cannot be loaded, each with its error."""
        return {id: self._failures[id] for id in self._factories if id not in self}

    def require(self, id: str, *, with_cause: bool = False) -> AnyRuleset:
        """The ruleset, or a `Refusal` that says why there is none. The cause names files, so it is not for clients."""
        if id in self:
            return self[id]
        if id in self._failures:
            cause = f" {printable(self._failures[id])}" if with_cause else ""
            raise Refusal("unknown_ruleset", f'The ruleset "{id}" is installed but fails to load.{cause}')
        detail = f"There is no ruleset {json.dumps(id[:60])}. Choose from {', '.join(self)}."
        raise Refusal("unknown_ruleset", detail)

    def _load(self, id: str) -> None:
        try:
            ruleset = self._factories[id]()
            if not isinstance(ruleset, Ruleset) or ruleset.id != id:
                raise TypeError(f'the entry point must name a Ruleset class whose id is "{id}"')
        except BrokenData:
            # The operator has just edited a data file, and should hear of it before the server starts.
            raise
        except (Exception, SystemExit) as error:
            self._failures[id] = described(error)
        else:
            self._loaded[id] = ruleset


@cache
def installed() -> Registry:
    """The rulesets of every installed package."""
    points = entry_points(group=GROUP)
    return Registry({id: partial(_instantiate, [*points.select(name=id)]) for id in sorted(points.names)})


def is_plug_in(ruleset: AnyRuleset) -> bool:
    return not type(ruleset).__module__.startswith(_OUR_GAMES)


def described(error: BaseException) -> str:
    """A plug-in's error on one line, with the last place in its own code."""
    places = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not _is_library(frame.f_globals.get("__name__", ""))
    ]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in {*sys.stdlib_module_names, *_LIBRARIES}


def _instantiate(claimants: list[EntryPoint]) -> AnyRuleset:
    # No plug-in can take over one of our ids, and with it the games that are stored under it.
    points = [point for point in claimants if point.value.startswith(_OUR_GAMES)] or claimants
    if len(classes := sorted({point.value for point in points})) > 1:
        raise TypeError(f"{' and '.join(classes)} have the same id. Uninstall one of them.")
    ruleset: AnyRuleset = points[0].load()()
    if isinstance(ruleset, Ruleset) and is_plug_in(ruleset) and (faults := faults_in(ruleset)):
        raise TypeError(" ".join(faults))
    return ruleset
