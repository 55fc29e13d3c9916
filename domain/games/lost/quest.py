"""Artifacts, homelinks and the end of the game."""

from domain.evolving import evolve, frozen
from domain.games.lost.agenda import ApplyEffect, Banish
from domain.games.lost.cards import SYMBOLS, Artifact, Homelink, Symbol
from domain.games.lost.state import Ending, Game, LostEvent, LostTurn


@frozen
class ArtifactGained(LostEvent):
    tag = "artifact_gained"
    card: str
    activates: bool
    """Whether the homelink of its colour was already held."""

    def apply(self, game: Game) -> Game:
        return evolve(game, artifacts=(*game.artifacts, self.card))


@frozen
class HomelinkGained(LostEvent):
    tag = "homelink_gained"
    card: str
    activates: bool
    """Whether the artifact of its colour was already held."""

    def apply(self, game: Game) -> Game:
        return evolve(game, homelinks=(*game.homelinks, self.card), resolving=game.resolving[:-1])


@frozen
class GameEnded(LostEvent):
    tag = "game_ended"
    ending: Ending
    """`home` is the win. `adrift` is the cap on turns or rolls."""
    activated: int

    def apply(self, game: Game) -> Game:
        return evolve(game, ending=self.ending, agenda=())


def gain_artifact(turn: LostTurn, colour: Symbol) -> None:
    game = turn.state
    artifact = next(c for c in game.content.cards if isinstance(c, Artifact) and c.colour == colour)
    # An overlord can come back from the graveyard, but its artifact is won only once.
    if artifact.id not in game.artifacts:
        linked = any(game.card(homelink, Homelink).colour == colour for homelink in game.homelinks)
        turn.emit(ArtifactGained(artifact.id, linked))
        if artifact.banishes:
            turn.next(Banish(artifact.id))


def gain_homelink(turn: LostTurn, homelink: Homelink) -> None:
    linked = any(artifact.colour == homelink.colour for artifact in turn.state.artifact_cards)
    turn.emit(HomelinkGained(homelink.id, linked))
    turn.next(*(ApplyEffect(homelink.id, effect) for effect in homelink.effects))


def ending(game: Game) -> Ending | None:
    if game.hull <= 0:
        return "damage"
    if game.years_left <= 0:
        return "age"
    return "home" if len(game.artifacts) == len(game.homelinks) == len(SYMBOLS) else None
