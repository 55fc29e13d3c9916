"""Access policies. Each route names one, which says what it needs of the caller before its handler runs."""

from typing import Final, Literal

from attrs import frozen


@frozen
class Policy:
    token: Literal["ignored", "unread", "optional", "required"]
    """A route that ignores the token also skips the rate limit and load shedding. With `unread` those apply."""
    subject: Literal["game", "campaign", "tournament", "ruleset"] | None = None
    """What the `{id}` of the path names. The use case then checks the caller's rights to it."""


# For probes and scrapers, which must get an answer from a server that is full.
OPERATOR: Final = Policy("ignored")
# For getting a token. The Authorization header may hold a dead one, or in OAuth something else.
NO_TOKEN: Final = Policy("unread")
ANYONE: Final = Policy("optional")
PLAYER: Final = Policy("required")
RULESET_READER: Final = Policy("optional", "ruleset")
GAME_VIEWER: Final = Policy("optional", "game")
GAME_PLAYER: Final = Policy("required", "game")
CAMPAIGN_VIEWER: Final = Policy("optional", "campaign")
CAMPAIGN_PLAYER: Final = Policy("required", "campaign")
TOURNAMENT_VIEWER: Final = Policy("optional", "tournament")
TOURNAMENT_PLAYER: Final = Policy("required", "tournament")
