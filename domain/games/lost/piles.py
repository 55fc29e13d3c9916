"""Moving cards: shuffles, deals, discards, searches and Planar Drift."""

from collections.abc import Sequence
from typing import Literal

from domain.evolving import evolve, frozen
from domain.games.lost.agenda import OrderCards, PickCard, ResolveCard, Searched
from domain.games.lost.cards import Artifact, Pile, Printed, Recruit
from domain.games.lost.state import FaceDown, Game, LostEvent, LostTurn, without
from domain.games.lost.tables import DRIFT_CARDS

ShuffleCause = Literal["setup", "search", "lost_stack", "empty_deck", "graveyard", "enemy"]
DiscardReason = Literal["resolved", "pushed", "declined", "beaten", "fled", "escaped"]


@frozen
class DeckShuffled(LostEvent):
    tag = "deck_shuffled"
    reveals = True
    cause: ShuffleCause
    added: int
    """How many cards joined the deck."""
    deck: tuple[str, ...] | None
    """Top first. Secret."""

    def apply(self, game: Game) -> Game:
        assert self.deck is not None
        return evolve(
            game,
            deck=self.deck,
            known=0,
            lost=() if self.cause in ("lost_stack", "empty_deck") else game.lost,
            graveyard=() if self.cause == "graveyard" else game.graveyard,
            resolving=game.resolving[:-1] if self.cause == "enemy" else game.resolving,
        )


@frozen
class CardDealt(LostEvent):
    """The deck's top card goes face down into the decision area."""

    tag = "card_dealt"
    slot: int
    card: str | None
    """Secret, unless Planar Drift showed it."""
    known: bool

    def apply(self, game: Game) -> Game:
        assert self.card is not None
        slots = list(game.slots)
        slots[self.slot] = FaceDown(self.card, self.known)
        return evolve(game, slots=tuple(slots), deck=game.deck[1:], known=game.known - self.known)


@frozen
class TopCardLost(LostEvent):
    """The deck's top card goes face down to the lost stack."""

    tag = "top_card_lost"
    cause: str
    card: str | None
    """Secret, unless Planar Drift showed it."""
    known: bool

    def apply(self, game: Game) -> Game:
        assert self.card is not None
        return evolve(game, lost=(*game.lost, self.card), deck=game.deck[1:], known=game.known - self.known)


@frozen
class CardDiscarded(LostEvent):
    """The card that was being resolved goes to a pile."""

    tag = "card_discarded"
    card: str
    pile: Pile
    reason: DiscardReason

    def apply(self, game: Game) -> Game:
        if self.pile == "lost":
            return evolve(game, resolving=game.resolving[:-1], lost=(*game.lost, self.card))
        return evolve(game, resolving=game.resolving[:-1], graveyard=(*game.graveyard, self.card))


@frozen
class CardsRemoved(LostEvent):
    """Cards leave the deck and the game. Finding none tells the player something too."""

    tag = "cards_removed"
    reveals = True
    cause: str
    cards: tuple[str, ...]

    def apply(self, game: Game) -> Game:
        deck, known = game.deck, game.known
        for card in self.cards:
            known -= deck.index(card) < known
            deck = without(deck, card)
        return evolve(game, deck=deck, known=known, removed=(*game.removed, *self.cards))


@frozen
class PileSearched(LostEvent):
    tag = "pile_searched"
    reveals = True
    pile: Searched
    found: tuple[str, ...]
    """The cards that may be taken, by name and never in the pile's order."""

    def apply(self, game: Game) -> Game:
        return game


@frozen
class CardFetched(LostEvent):
    tag = "card_fetched"
    card: str
    pile: Searched

    def apply(self, game: Game) -> Game:
        game = evolve(game, resolving=(*game.resolving, self.card))
        if self.pile == "deck":
            return evolve(game, deck=without(game.deck, self.card), known=0)
        if self.pile == "lost":
            return evolve(game, lost=without(game.lost, self.card))
        return evolve(game, graveyard=without(game.graveyard, self.card))


@frozen
class Declined(LostEvent):
    """The player lets something optional pass."""

    tag = "declined"
    decision: Literal["pick", "drones", "after_battle"]

    def apply(self, game: Game) -> Game:
        return game


@frozen
class DeckSeen(LostEvent):
    """Planar Drift shows the top of the deck."""

    tag = "deck_seen"
    reveals = True
    cards: tuple[str, ...]

    def apply(self, game: Game) -> Game:
        return evolve(game, known=len(self.cards))


@frozen
class DeckReordered(LostEvent):
    tag = "deck_reordered"
    cards: tuple[str, ...]
    """Top first."""

    def apply(self, game: Game) -> Game:
        return evolve(game, deck=self.cards + game.deck[len(self.cards) :])


def shuffle(turn: LostTurn, cause: ShuffleCause, added: Sequence[str] = ()) -> None:
    deck = turn.chance.shuffled("deck", (*turn.state.deck, *added))
    turn.emit(DeckShuffled(cause, len(added), tuple(deck)))
    # An artifact's ability is permanent, so it also catches cards that were elsewhere when it was won.
    for artifact in turn.state.artifact_cards:
        if any(card in turn.state.deck for card in artifact.banishes):
            banish(turn, artifact)


def banish(turn: LostTurn, artifact: Artifact) -> None:
    found = sorted(card for card in turn.state.deck if card in artifact.banishes)
    turn.emit(CardsRemoved(artifact.id, tuple(found)))


def devour_recruit(turn: LostTurn, cause: str) -> None:
    recruits = [card for card in turn.state.deck if isinstance(turn.state.cards[card], Recruit)]
    turn.emit(CardsRemoved(cause, tuple(recruits[:1])))


def _top_card(turn: LostTurn) -> str | None:
    if not turn.state.deck and turn.state.lost:
        shuffle(turn, "empty_deck", turn.state.lost)
    return turn.state.deck[0] if turn.state.deck else None


def refill(turn: LostTurn) -> None:
    for number, slot in enumerate(turn.state.slots):
        if slot is None and (card := _top_card(turn)):
            turn.emit(CardDealt(number, card, turn.state.known > 0))


def lose_top_card(turn: LostTurn, cause: str) -> None:
    if card := _top_card(turn):
        turn.emit(TopCardLost(cause, card, turn.state.known > 0))


def search(turn: LostTurn, pile: Searched, kind: type[Printed], *, optional: bool) -> None:
    game = turn.state
    held = {"deck": game.deck, "lost": game.lost, "graveyard": game.graveyard}[pile]
    eligible = (card for card in held if isinstance(game.cards[card], kind))
    found = tuple(sorted(eligible, key=lambda card: (game.name(card), card)))
    turn.emit(PileSearched(pile, found))
    turn.next(PickCard(pile, tuple(dict.fromkeys(found)), optional))


def pick(turn: LostTurn, task: PickCard, card: str | None) -> None:
    if card is not None:
        turn.emit(CardFetched(card, task.pile))
        turn.next(ResolveCard(card))
    elif task.cards:
        turn.emit(Declined("pick"))
    if task.pile == "deck":
        shuffle(turn, "search")


def drift(turn: LostTurn) -> None:
    cards = turn.state.deck[:DRIFT_CARDS]
    turn.emit(DeckSeen(cards))
    if len(set(cards)) > 1:
        turn.next(OrderCards(cards))
