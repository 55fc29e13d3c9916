from functools import cache
from typing import Annotated, Any

from attrs import frozen

from api.http import policies
from api.http.answers import Answer
from api.http.openapi.schemas import standalone
from api.http.operations import Call, Routes
from domain.ruleset import AnyRuleset
from domain.shapes import Part
from services.games import rulesets
from services.games.rulesets import RulesetDetails, RulesetList
from services.players.ratings import Leaderboard, LeaderboardQuery
from services.sharing.encoded import Encoded, as_encoded
from turnbook.codec import encode

route = Routes("Rulesets")


@cache
def _catalogue(ruleset: AnyRuleset) -> Encoded:
    return as_encoded(encode(ruleset.catalogue()))


@frozen
class RulesQuery:
    spoilers: bool = True
    """False leaves out the sections that a campaign has to unlock."""


def _named(call: Call) -> AnyRuleset:
    return rulesets.find(call.turnbook.rulesets, call.name)


@route("GET", "/v1/rulesets", policies.ANYONE, verbatim=True)
async def list_rulesets(call: Call) -> RulesetList:
    """The games that can be played here."""
    return RulesetList(tuple(map(rulesets.summary_of, call.turnbook.rulesets.values())))


@route("GET", "/v1/rulesets/{id}", policies.RULESET_READER, verbatim=True)
async def get_ruleset(call: Call) -> RulesetDetails:
    """A ruleset, with its bots and JSON Schemas of its options and commands."""
    ruleset = _named(call)
    return rulesets.details_of(ruleset, standalone("options", ruleset), standalone("commands", ruleset))


@route("GET", "/v1/rulesets/{id}/rules", policies.RULESET_READER, media={"text/markdown": None})
async def get_rules(call: Call, query: RulesQuery) -> Answer:
    """The rules, in Markdown."""
    ruleset = _named(call)
    text = ruleset.rules_text() if query.spoilers else ruleset.rules_without_spoilers()
    return Answer(text.encode(), "text/markdown")


@route("GET", "/v1/rulesets/{id}/content", policies.RULESET_READER, reply=Annotated[Any, Part("catalogue")])
async def get_ruleset_content(call: Call) -> Encoded:
    """All of a ruleset's maps, cards, tables and labels."""
    return _catalogue(_named(call))


@route("GET", "/v1/rulesets/{id}/leaderboard", policies.RULESET_READER)
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Leaderboard:
    """The players and built-in bots that have finished a rated game, best first."""
    return await call.turnbook.ratings.leaderboard(_named(call).id, query)
