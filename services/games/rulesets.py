"""The installed rulesets, as the API describes them."""

from collections.abc import Mapping
from typing import Any

from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Rulesets
from domain.shapes import Extended
from services.errors import NotFound


@frozen
class RulesetSummary:
    id: str
    name: str
    min_seats: int
    max_seats: int
    bots: tuple[str, ...]
    rules_version: int
    """The rules version that a new game gets."""


@frozen
class RulesetList:
    items: tuple[RulesetSummary, ...]


@frozen
class BotProfile:
    id: str
    name: str
    description: str


@frozen
class RulesetDetails(Extended):
    summary: RulesetSummary
    bot_profiles: tuple[BotProfile, ...]
    stand_in: str
    """The bot that plays for a clock or a resigned seat."""
    adviser: str
    """The bot that gives advice by default."""
    options: Mapping[str, Any]
    """A JSON Schema."""
    commands: Mapping[str, Any]
    """A JSON Schema."""


def find(rulesets: Rulesets, id: str) -> AnyRuleset:
    if id not in rulesets:
        raise NotFound(f"There is no such ruleset. There is {', '.join(rulesets)}.")
    return rulesets[id]


def summary_of(ruleset: AnyRuleset) -> RulesetSummary:
    bots = tuple(ruleset.bots)
    return RulesetSummary(
        ruleset.id, ruleset.name, ruleset.min_seats, ruleset.max_seats, bots, ruleset.version
    )


def details_of(
    ruleset: AnyRuleset, options: Mapping[str, Any], commands: Mapping[str, Any]
) -> RulesetDetails:
    bots = tuple(BotProfile(id, bot.name, bot.description) for id, bot in ruleset.bots.items())
    return RulesetDetails(summary_of(ruleset), bots, ruleset.stand_in, ruleset.adviser, options, commands)
