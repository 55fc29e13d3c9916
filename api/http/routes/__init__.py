"""The HTTP routes, a module for each heading of the OpenAPI document."""

from typing import Final

from api.http.routes import campaigns, games, history, play, players, rulesets, service, streams

ALL: Final = tuple(
    module.route for module in (players, rulesets, games, play, streams, history, campaigns, service)
)
