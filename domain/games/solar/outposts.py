"""The outpost action, and assigning outposts to zones."""

from collections import Counter
from collections.abc import Iterable

from domain.evolving import evolve, frozen
from domain.games.solar.commands import Outpost, OutpostMove
from domain.games.solar.gains import grant
from domain.games.solar.pieces import OutpostCard, Side, less
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, Step
from domain.games.solar.tables import OUTPOST_FACES, OutpostFace
from domain.games.solar.words import Words, count, listing
from domain.ruleset import Refusal


@frozen
class OutpostCardUsed(SolarEvent):
    tag = "outpost_card_used"
    seat: int
    card: OutpostCard
    side: Side
    """The one used. The card now shows the other."""

    def apply(self, game: Solar) -> Solar:
        flipped: Side = "b" if self.side == "a" else "a"
        return evolve(game, outpost_cards={**game.outpost_cards, self.card: flipped}).past("outpost")

    def tell(self, words: Words) -> str:
        return f'{words[self.seat]} uses and flips the card "{OUTPOST_FACES[self.card, self.side].text}".'


@frozen
class OutpostsAssigned(SolarEvent):
    tag = "outposts_assigned"
    seat: int
    zones: tuple[int, ...]
    x_outpost: bool
    """It came off the worker track, which raises the seat's allowance, and not from the reserve."""

    def apply(self, game: Solar) -> Solar:
        own, number = game.corporations[self.seat], len(self.zones)
        return game.with_corporation(
            self.seat,
            outposts=tuple(sorted((*own.outposts, *self.zones))),
            x_outposts=own.x_outposts - number * self.x_outpost,
            reserve=own.reserve - number * (not self.x_outpost),
        ).past("assign_outposts")

    def tell(self, words: Words) -> str:
        if self.x_outpost:
            return f"{words[self.seat]} assigns an X outpost to zone {self.zones[0]}, and will draw one more."
        parts = (f"{count(n, 'outpost')} to zone {zone}" for zone, n in Counter(self.zones).items())
        return f"{words[self.seat]} assigns {listing(parts)}."


@frozen
class OutpostMoved(SolarEvent):
    tag = "outpost_moved"
    seat: int
    owner: int
    from_: int
    to: int

    def apply(self, game: Solar) -> Solar:
        others = less(game.corporations[self.owner].outposts, self.from_)
        return game.with_corporation(self.owner, outposts=tuple(sorted((*others, self.to))))

    def tell(self, words: Words) -> str:
        whose = "an outpost" if self.owner == self.seat else f"an outpost of {words[self.owner]}"
        return f"{words[self.seat]} moves {whose} from zone {self.from_} to zone {self.to}."


def face_of(game: Solar, card: OutpostCard) -> OutpostFace:
    return OUTPOST_FACES[card, game.outpost_cards[card]]


def assignable(game: Solar, seat: int, step: Step) -> int:
    own = game.corporations[seat]
    return min(step.amount, own.x_outposts if step.source == "hire" else own.reserve)


def must_build(game: Solar, seat: int, face: OutpostFace) -> bool:
    return game.rules.corrected and face.builds > 0 and game.corporations[seat].niven > 0


def use_card(turn: SolarTurn, seat: int, command: Outpost) -> None:
    game, zones = turn.state, command.zones
    face = face_of(game, command.card)
    for name, given, taken in (
        ("zones", zones, face.assigns),
        ("moves", command.moves, face.moves),
        ("build", not command.build, face.builds),
    ):
        if given and not taken:
            raise Refusal("wrong_fields", f'That card now reads "{face.text}", so it takes no `{name}`.')
    if not command.build and must_build(game, seat, face):
        raise Refusal("wrong_fields", f'That card reads "{face.text}", and its credits do not come alone.')
    _require_zones(game, zones)
    _require_stock(len(zones), game.corporations[seat].reserve)
    if len(zones) == 2 and (zones[0] == zones[1]) != (face.assigns == "same_zone"):
        raise Refusal("wrong_zones", f'That card now reads "{face.text}".')
    _require_movable(game, command.moves)
    turn.emit(OutpostCardUsed(seat, face.card, face.side))
    if zones:
        turn.emit(OutpostsAssigned(seat, zones, x_outpost=False))
    for each in command.moves:
        turn.emit(OutpostMoved(seat, each.owner, each.from_, each.to))
    grant(turn, seat, "build", face.builds * command.build, "card")
    grant(turn, seat, "credits", face.credits, "card")
    if face.hub_move_and_draw:
        grant(turn, seat, "hub_move", 1, "card")
        grant(turn, seat, "draw", 1, "card")


def assign_outposts(turn: SolarTurn, seat: int, zones: tuple[int, ...]) -> None:
    game = turn.state
    _require_zones(game, zones)
    _require_stock(len(zones), assignable(game, seat, game.steps[0]))
    turn.emit(OutpostsAssigned(seat, zones, x_outpost=game.steps[0].source == "hire"))


def _require_stock(wanted: int, most: int) -> None:
    if wanted > most:
        raise Refusal("not_enough_outposts", f"You can assign {count(most, 'outpost')} now, not {wanted}.")


def _require_zones(game: Solar, zones: Iterable[int]) -> None:
    for zone in zones:
        if zone not in game.rules.zones:
            raise Refusal("unknown_zone", f"The zones in play are {listing(game.rules.zones)}, not {zone}.")


def _require_movable(game: Solar, moves: tuple[OutpostMove, ...]) -> None:
    _require_zones(game, (each.to for each in moves))
    if any(each.from_ == each.to for each in moves):
        raise Refusal("already_there", "An outpost must move to another zone.")
    for (owner, zone), wanted in Counter((each.owner, each.from_) for each in moves).items():
        there = game.corporations[owner].outposts.count(zone) if owner < game.rules.seats else 0
        if there < wanted:
            detail = f"Seat {owner} has {count(there, 'outpost')} in zone {zone}, not {wanted}."
            raise Refusal("not_enough_outposts", detail)
