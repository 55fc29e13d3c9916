"""The HTTP routes, a module for each heading of the OpenAPI document."""

from typing import Final

from api.http.routes import (
    accounts,
    campaigns,
    games,
    history,
    notices,
    oauth,
    play,
    players,
    rulesets,
    service,
    streams,
    table,
    talk,
    tournaments,
    watching,
)

ALL: Final = tuple(
    module.route
    for module in (
        players,
        accounts,
        oauth,
        rulesets,
        games,
        table,
        play,
        streams,
        notices,
        talk,
        watching,
        history,
        campaigns,
        tournaments,
        service,
    )
)
