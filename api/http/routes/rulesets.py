from typing import Annotated, Any

from litestar import Response

from api.http import policies
from api.http.openapi.schemas import standalone
from api.http.operations import Call, Routes
from domain.ruleset import AnyRuleset
from domain.shapes import Part
from services.games import rulesets
from services.games.rulesets import RulesetDetails, RulesetList
from services.players.ratings import Leaderboard, LeaderboardQuery

route = Routes("Rulesets")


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
async def get_rules(call: Call) -> Response[str]:
    """The rules, in Markdown."""
    return Response(_named(call).rules_text(), media_type="text/markdown")


@route("GET", "/v1/rulesets/{id}/content", policies.RULESET_READER, verbatim=True)
async def get_ruleset_content(call: Call) -> Annotated[Any, Part("catalogue")]:
    """All of a ruleset's maps, cards, tables and labels."""
    return _named(call).catalogue()


@route("GET", "/v1/rulesets/{id}/leaderboard", policies.RULESET_READER)
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Leaderboard:
    """The players and built-in bots that have finished a rated game, best first."""
    return await call.turnbook.ratings.leaderboard(_named(call).id, query)
