"""What a card's text can do. A content file builds its cards from these."""

from typing import Annotated

from domain.evolving import frozen
from domain.shapes import Between, Sparse, Tagged

Points = Annotated[int, Between(1, 30)]
Years = Annotated[int, Between(10, 200)]


@frozen
class Damage(Tagged):
    tag = "damage"
    points: Points


@frozen
class Age(Tagged):
    tag = "age"
    years: Years


@frozen
class LoseTopCard(Tagged):
    """The deck's top card goes to the lost stack, unseen."""

    tag = "lose_top_card"


@frozen
class LoseTool(Tagged):
    """The newest tool goes to the lost stack."""

    tag = "lose_tool"


@frozen
class DevourRecruit(Tagged):
    """The recruit nearest the top of the deck leaves the game."""

    tag = "devour_recruit"


@frozen
class Healing(Tagged, Sparse):
    """The player heals one of these, by up to the amount given."""

    tag = "heal"
    pilot: Years | None = None
    ship: Points | None = None
    recruit: Points | None = None


@frozen
class ShuffleLost(Tagged):
    """The lost stack is shuffled into the deck."""

    tag = "shuffle_lost"


@frozen
class ShuffleGraveyard(Tagged):
    """The graveyard is shuffled into the deck."""

    tag = "shuffle_graveyard"


@frozen
class FindHomelink(Tagged):
    """The player takes a homelink from the deck, which is then shuffled."""

    tag = "find_homelink"


@frozen
class ReviveRecruit(Tagged):
    """The player may take a recruit from the graveyard."""

    tag = "revive_recruit"


@frozen
class FetchLostCard(Tagged):
    """The player may take any card from the lost stack and resolve it."""

    tag = "fetch_lost_card"


# Enemies fetch nothing, so battles never nest. Only a homelink, which resolves once a game, can fetch a card
# that fetches another, so every chain of cards is short.
Harm = Damage | Age | LoseTopCard | LoseTool | DevourRecruit
Fortune = Harm | Healing | ShuffleLost | ShuffleGraveyard | FindHomelink | ReviveRecruit
Effect = Fortune | FetchLostCard

Harms = Annotated[tuple[Harm, ...], Between(0, 4)]
Fortunes = Annotated[tuple[Fortune, ...], Between(0, 4)]
Effects = Annotated[tuple[Effect, ...], Between(0, 4)]
