"""Flipping a card and doing what it says."""

from typing import assert_never

from domain.evolving import evolve, frozen
from domain.games.lost import agenda, battle, crew, dice, meters, piles, quest
from domain.games.lost import effects as fx
from domain.games.lost.cards import Enemy, Homelink, Printed, Recruit, SituationCard, Tool
from domain.games.lost.state import Game, LastRoll, LostEvent, LostTurn
from domain.games.lost.tables import JETTISON_YEARS


@frozen
class CardFlipped(LostEvent):
    tag = "card_flipped"
    reveals = True
    turn: int
    slot: int
    card: str
    pushed: bool
    """True for the second card of a turn, which must be resolved."""

    def apply(self, game: Game) -> Game:
        slots = tuple(None if number == self.slot else slot for number, slot in enumerate(game.slots))
        return evolve(game, turn=self.turn, slots=slots, resolving=(*game.resolving, self.card))


@frozen
class CardAccepted(LostEvent):
    """The first card is resolved, and the player's luck is not pushed."""

    tag = "card_accepted"
    card: str

    def apply(self, game: Game) -> Game:
        return game


@frozen
class SituationRolled(LostEvent):
    tag = "situation_rolled"
    reveals = True
    card: str
    die: int
    needed: int
    won: bool

    def apply(self, game: Game) -> Game:
        last_roll = LastRoll("situation", self.card, self.die, (), self.die, self.needed)
        return evolve(game, last_roll=last_roll, rolls=game.rolls + 1)


def _turn_over(turn: LostTurn, number: int, *, pushed: bool) -> str:
    slot = turn.state.slots[number]
    assert slot is not None
    turn.emit(CardFlipped(turn.state.turn + (not pushed), number, slot.card, pushed))
    return slot.card


def flip(turn: LostTurn, slot: int) -> None:
    turn.next(agenda.ResolveOrPush(_turn_over(turn, slot, pushed=False)), agenda.Refill())


def accept(turn: LostTurn, card: str) -> None:
    turn.emit(CardAccepted(card))
    turn.next(agenda.ResolveCard(card))


def push(turn: LostTurn, card: str) -> None:
    turn.emit(piles.CardDiscarded(card, "lost", "pushed"))
    turn.next(agenda.ResolveCard(_turn_over(turn, turn.state.filled_slots[0], pushed=True)))


def resolve(turn: LostTurn, card_id: str) -> None:
    match card := turn.state.cards[card_id]:
        case Enemy():
            turn.emit(battle.EnemyMet(card.id))
            turn.next(agenda.Fight())
        case SituationCard():
            turn.next(
                *(agenda.ApplyEffect(card.id, effect) for effect in card.effects),
                *([agenda.RollSituation(card.id)] if card.large else []),
                agenda.DiscardSituation(card.id),
            )
        case Homelink():
            quest.gain_homelink(turn, card)
        case Recruit():
            turn.next(agenda.BoardRecruit(card.id))
        case Tool():
            turn.next(agenda.FitTool(card.id))


def roll_situation(turn: LostTurn, card: SituationCard) -> None:
    assert card.large is not None
    die = dice.roll(turn)
    won = die >= card.large
    turn.emit(SituationRolled(card.id, die, card.large, won))
    turn.next(*(agenda.ApplyEffect(card.id, effect) for effect in (card.win if won else card.lose)))


def apply_effect(turn: LostTurn, card: str, effect: fx.Effect) -> None:
    match effect:
        case fx.Damage(points):
            turn.next(agenda.DamageDue(card, points, 0, False))
        case fx.Age(years):
            meters.age(turn, card, years)
        case fx.LoseTopCard():
            piles.lose_top_card(turn, card)
        case fx.LoseTool():
            crew.lose_newest_tool(turn)
        case fx.DevourRecruit():
            piles.devour_recruit(turn, card)
        case fx.Healing():
            pass  # With anything to heal, the player would have been asked.
        case fx.ShuffleLost():
            piles.shuffle(turn, "lost_stack", turn.state.lost)
        case fx.ShuffleGraveyard():
            piles.shuffle(turn, "graveyard", turn.state.graveyard)
        case fx.FindHomelink():
            piles.search(turn, "deck", Homelink, optional=False)
        case fx.ReviveRecruit():
            piles.search(turn, "graveyard", Recruit, optional=True)
        case fx.FetchLostCard():
            piles.search(turn, "lost", Printed, optional=True)
        case _:
            assert_never(effect)


def take_recruit(turn: LostTurn, card: str, accepted: bool) -> None:
    old = turn.state.recruit
    if not accepted:
        turn.emit(piles.CardDiscarded(card, "lost", "declined"))
    elif old is None:
        crew.board(turn, card)
    else:
        turn.emit(crew.RecruitLost(old.card, "jettisoned"))
        crew.board(turn, card)
        meters.age(turn, old.card, JETTISON_YEARS)


def take_tool(turn: LostTurn, card: str, replaced: str | None) -> None:
    if replaced is None:
        turn.emit(piles.CardDiscarded(card, "lost", "declined"))
    else:
        crew.give_up(turn, replaced, "swapped")
        crew.fit(turn, card)
