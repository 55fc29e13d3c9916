"""A notice as a sentence, for the formats that people read."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Final

from domain.evolving import frozen
from domain.ruleset import Rulesets
from projections.game import GameSummary
from projections.lobby import LobbyRow
from services.players.masking import Masking
from services.webhooks.store import Message, StoredWebhook
from turnbook.codec import decode

# With no more names than this, a sentence fits every service's limit however long the names are.
_MOST_NAMES: Final = 5
_TITLES: Final = {
    "invited": "You are invited",
    "started": "The game has started",
    "turn": "Your turn",
    "deadline_near": "Your time is running low",
    "timed_out": "Your time ran out",
    "undo_request": "A request to undo",
    "proposal": "A proposal",
    "finished": "The game is over",
    "test": "A test",
}
_PROPOSALS: Final = {"pause": "pause", "abandon": "abandon", "replace": "hand an idle seat to a bot in"}


@frozen
class Words:
    title: str
    """Fixed ASCII text with no player's words, so it is safe in a header."""
    sentence: str
    """It holds players' names as they wrote them."""
    link: str


class Wording:
    def __init__(self, rulesets: Rulesets, masking: Masking, public_url: str) -> None:
        self._rulesets = rulesets
        self._masking = masking
        self._public_url = public_url

    def of(self, webhook: StoredWebhook, message: Message, row: LobbyRow | None) -> Words:
        origin, title = self._public_url or webhook.origin, _TITLES[message.type]
        if row is None:
            return Words(title, "This webhook works. Turnbook will send your notices here.", f"{origin}/")
        game = self._masking.mask.apply(self._masking.erase_among(row.people, row.summary))
        played = self._rulesets[game.ruleset].name if game.ruleset in self._rulesets else game.ruleset
        others = [seat.label for seat in game.seats if not seat.open and seat.player != webhook.player]
        named = f"{game.title} ({played})" if game.title else played
        table = f"{named} with {_listed(others)}" if others else named
        sentence = _sentence(message.type, decode(message.data), game, table, webhook.player)
        return Words(title, sentence, f"{origin}/#/games/{game.id}")


def _sentence(event: str, data: Mapping[str, Any], game: GameSummary, table: str, player: str) -> str:
    match event:
        case "invited":
            return f"A seat is kept for you in {table}."
        case "started":
            return f"{table} has started."
        case "turn" | "deadline_near":
            opening = "It is your turn" if event == "turn" else "Your time is running low"
            deadline = data["deadline"] and datetime.fromisoformat(data["deadline"])
            return f"{opening} in {table}." + (f" Move by {deadline:%d %b %H:%M} UTC." if deadline else "")
        case "timed_out":
            result = "a bot has your seat" if data["resigned"] else "a move was made for you"
            return f"Your time ran out in {table}, and {result}."
        case "undo_request":
            return f"{game.seats[data['asked_by']].label} asks to take a move back in {table}."
        case "proposal":
            return f"{game.seats[data['proposed_by']].label} proposes to {_PROPOSALS[data['type']]} {table}."
    if game.outcome is None:
        return f"{table} was abandoned."
    winners = [game.seats[each.seat] for each in game.outcome.ranking if each.won]
    names = ["you" if seat.player == player else seat.label for seat in winners]
    return f"{table} is over" + (f", and {_listed(list(dict.fromkeys(names)))} won." if names else ".")


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} others"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else names[0]
