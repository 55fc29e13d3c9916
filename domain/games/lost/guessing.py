"""Dealing the face-down cards anew, in a way that fits a view."""

from collections import Counter
from typing import Final

from domain.chance import Chance
from domain.evolving import evolve
from domain.games.lost.agenda import Banish, PickCard
from domain.games.lost.cards import Artifact
from domain.games.lost.content import LostContent
from domain.games.lost.state import FaceDown, Game
from domain.games.lost.view import LostView, imagine

_STREAM: Final = "guess"


def guess(view: LostView, content: LostContent, chance: Chance) -> Game:
    """A view does not say which cards went to the lost stack face up, so those are dealt anew too."""
    game = imagine(view, content)
    unseen = Counter({card.id: card.copies for card in content.cards if not isinstance(card, Artifact)})
    unseen -= Counter(_face_up(view))
    piles: dict[str, list[str]] = {"deck": [], "lost": [], "slots": []}
    free = Counter(
        deck=view.deck_size - len(view.deck_known),
        lost=view.lost_size,
        slots=sum(slot.filled and slot.card is None for slot in view.slots),
    )
    absent: dict[str, set[str]] = {"deck": _banished(game), "lost": set(), "slots": set()}
    search = view.agenda[0]
    if isinstance(search, PickCard) and search.pile != "graveyard":
        # An open search has shown which cards of its kind are in the pile, and so which are not.
        kinds = {type(game.cards[card]) for card in search.cards}
        absent[search.pile] |= {card for card in unseen if type(game.cards[card]) in kinds} - {*search.cards}
        found = [card for card in search.cards if search.pile == "lost" or card not in view.deck_known]
        piles[search.pile] += found
        free[search.pile] -= len(found)
        unseen -= Counter(found)
    places = chance.shuffled(_STREAM, free.elements())
    # The cards that fit the fewest piles go first, so that their places are not taken.
    for card in sorted(unseen.elements(), key=lambda card: -sum(card in cards for cards in absent.values())):
        pile = next((pile for pile in places if card not in absent[pile]), places[0])
        places.remove(pile)
        piles[pile].append(card)
    deck, lost, face_down = (chance.shuffled(_STREAM, cards) for cards in piles.values())
    slots = tuple(
        FaceDown(face_down.pop(), False) if slot and not slot.known else slot for slot in game.slots
    )
    return evolve(game, deck=(*view.deck_known, *deck), lost=tuple(lost), slots=slots)


def _face_up(view: LostView) -> list[str]:
    aboard = [each.card for each in (view.recruit, *view.tools) if each]
    known = [slot.card for slot in view.slots if slot.card]
    return [
        *view.deck_known,
        *known,
        *view.graveyard,
        *view.removed,
        *view.resolving,
        *aboard,
        *view.homelinks,
    ]


def _banished(game: Game) -> set[str]:
    due = {task.card for task in game.agenda if isinstance(task, Banish)}
    return {card for artifact in game.artifact_cards if artifact.id not in due for card in artifact.banishes}
