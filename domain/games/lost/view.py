"""What can be seen. The player and a spectator know the same: the secrets are kept from both."""

from domain.evolving import evolve, frozen
from domain.games.lost import dice
from domain.games.lost.agenda import PickCard, Task
from domain.games.lost.cards import Symbol
from domain.games.lost.content import LostContent
from domain.games.lost.piles import CardDealt, DeckShuffled, TopCardLost
from domain.games.lost.state import Aboard, Battle, Ending, FaceDown, Fitted, Game, LastRoll, blank
from domain.ruleset import Event, Viewer


@frozen
class SlotView:
    slot: int
    filled: bool
    card: str | None
    """Null for a face-down card, unless Planar Drift showed it."""


@frozen
class FaceDownCards:
    deck: tuple[str, ...]
    """Top first."""
    slots: tuple[str | None, ...]
    lost: tuple[str, ...]


@frozen
class LostView:
    turn: int
    """0 until the first flip."""
    age: int
    damage: int
    slots: tuple[SlotView, ...]
    deck_size: int
    deck_known: tuple[str, ...]
    """The top cards that Planar Drift showed, top first, until a shuffle."""
    lost_size: int
    graveyard: tuple[str, ...]
    """Oldest first."""
    removed: tuple[str, ...]
    resolving: tuple[str, ...]
    """The cards face up on the table. One that another fetched comes after it."""
    recruit: Aboard | None
    tools: tuple[Fitted, ...]
    """Oldest first."""
    artifacts: tuple[str, ...]
    homelinks: tuple[str, ...]
    activated: tuple[Symbol, ...]
    """The colours whose homelink and artifact are both held."""
    battle: Battle | None
    faces: tuple[dice.Face, ...]
    """In a battle, what each face of the die would do on the next roll."""
    last_roll: LastRoll | None
    rolls: int
    agenda: tuple[Task, ...]
    """The open decision, and then all that is left of the turn."""
    ending: Ending | None
    face_down: FaceDownCards | None
    """Only when a finished game is read with its secrets."""


def view_of(game: Game, viewer: Viewer) -> LostView:
    face_down = None
    if viewer.reveal:
        face_down = FaceDownCards(game.deck, tuple(s.card if s else None for s in game.slots), game.lost)
    return LostView(
        turn=game.turn,
        age=game.age,
        damage=game.damage,
        slots=tuple(
            SlotView(number, slot is not None, slot.card if slot and slot.known else None)
            for number, slot in enumerate(game.slots)
        ),
        deck_size=len(game.deck),
        deck_known=game.deck[: game.known],
        lost_size=len(game.lost),
        graveyard=game.graveyard,
        removed=game.removed,
        resolving=game.resolving,
        recruit=game.recruit,
        tools=game.tools,
        artifacts=game.artifacts,
        homelinks=game.homelinks,
        activated=game.activated,
        battle=game.battle,
        faces=dice.faces(game, game.enemy, game.battle.misses) if game.battle else (),
        last_roll=game.last_roll,
        rolls=game.rolls,
        agenda=game.agenda,
        ending=game.ending,
        face_down=face_down,
    )


def redact(event: Event, viewer: Viewer) -> Event:
    if viewer.reveal:
        return event
    if isinstance(event, DeckShuffled):
        return evolve(event, deck=None)
    if isinstance(event, CardDealt | TopCardLost) and not event.known:
        return evolve(event, card=None)
    return event


def imagine(view: LostView, content: LostContent) -> Game:
    """A game that looks like this view, for previews and bots. Its unseen cards are made up."""
    filler = content.cards[0].id
    deck = [*view.deck_known, *[filler] * (view.deck_size - len(view.deck_known))]
    lost = [filler] * view.lost_size
    # An open search has shown that its cards are in the pile.
    if view.agenda and isinstance(search := view.agenda[0], PickCard) and search.pile != "graveyard":
        (deck if search.pile == "deck" else lost)[: len(search.cards)] = search.cards
    return evolve(
        blank(content),
        turn=view.turn,
        age=view.age,
        damage=view.damage,
        rolls=view.rolls,
        deck=tuple(deck),
        known=len(view.deck_known),
        slots=tuple(FaceDown(s.card or filler, s.card is not None) if s.filled else None for s in view.slots),
        lost=tuple(lost),
        graveyard=view.graveyard,
        removed=view.removed,
        resolving=view.resolving,
        recruit=view.recruit,
        tools=view.tools,
        artifacts=view.artifacts,
        homelinks=view.homelinks,
        battle=view.battle,
        last_roll=view.last_roll,
        agenda=view.agenda,
        ending=view.ending,
    )
