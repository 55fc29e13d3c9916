"""Which rulesets an OpenAPI document describes."""

import json
import re
from functools import cache, partial
from typing import Any

import structlog

from api.http.openapi.document import document
from api.http.openapi.names import pascal
from turnbook.declarations import GENERATED_SCHEMAS
from turnbook.registry import Registry, is_plug_in

log = structlog.get_logger()


def of_all(rulesets: Registry) -> dict[str, Any]:
    """Leaves out a plug-in whose schemas cannot be added, as when their names are taken."""
    ids = tuple(id for id in rulesets if not is_plug_in(rulesets[id]))
    whole = document(_only(rulesets, ids))
    for id in (id for id in rulesets if is_plug_in(rulesets[id])):
        more = tuple(each for each in rulesets if each == id or each in ids)
        try:
            if (
                taken := {pascal(id) + name for name in GENERATED_SCHEMAS}
                & whole["components"]["schemas"].keys()
            ):
                raise TypeError(f"The schema name {min(taken)} is taken.")
            whole, ids = document(_only(rulesets, more)), more
        except Exception as error:
            log.warning("ruleset_not_described", ruleset=id, cause=f"{type(error).__name__}: {error}")
    return whole


def of_one(rulesets: Registry, id: str) -> dict[str, Any]:
    """Has the routes of campaigns only if the ruleset has a campaign."""
    whole = document(_only(rulesets, (id,)))
    if rulesets[id].campaign:
        return whole
    paths = {path: item for path, item in whole["paths"].items() if not path.startswith("/v1/campaigns")}
    tags = {tag for item in paths.values() for operation in item.values() for tag in operation["tags"]}
    schemas, used = whole["components"]["schemas"], set[str]()
    found = _referred_to([paths, whole["components"]["responses"]])
    while found:
        used |= found
        found = _referred_to([schemas[name] for name in found]) - used
    return whole | {
        "tags": [tag for tag in whole["tags"] if tag["name"] in tags],
        "paths": paths,
        "components": whole["components"] | {"schemas": {name: schemas[name] for name in sorted(used)}},
    }


def _referred_to(parts: object) -> set[str]:
    return set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(parts)))


@cache
def _only(rulesets: Registry, ids: tuple[str, ...]) -> Registry:
    return Registry({id: partial(rulesets.__getitem__, id) for id in ids})
