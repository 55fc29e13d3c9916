"""The HTTP routes, a module for each heading of the OpenAPI document."""

from typing import Final

from api.http.routes import campaigns, games, history, play, players, rulesets, service, streams, table

ALL: Final = tuple(
    module.route for module in (players, rulesets, games, table, play, streams, history, campaigns, service)
)
