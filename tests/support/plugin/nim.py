"""A plug-in ruleset with only the eight required methods."""

from attrs import evolve, frozen

from domain.ruleset import Command, Event, Offer, Refusal, Ruleset, Shapes, WrongMoment, rank


@frozen
class Options:
    stones: int = 7


@frozen
class Take(Command):
    tag = "take"
    stones: int


@frozen
class TakeOffer(Offer):
    tag = "take"
    text: str
    example: Take


@frozen
class Taken(Event):
    tag = "stones_taken"
    stones: int


# Named like one of the core's schemas, which a plug-in's names must not clash with.
@frozen
class Placing:
    stones: int
    to_move: int


class Nim(Ruleset):
    """Take one or two stones. Whoever takes the last one wins."""

    id = "nim"
    name = "Nim"
    min_seats = max_seats = 2
    shapes = Shapes(options=Options, commands=(Take,), events=(Taken,), offers=(TakeOffer,), view=Placing)

    def blank(self, options, seats, version):
        return Placing(options.stones, 0)

    def setup(self, state, chance):
        return ()

    def decide(self, state, seat, command, chance):
        if seat != state.to_move:
            raise WrongMoment("not_your_turn", "It is the other seat's turn.")
        if not 1 <= command.stones <= min(2, state.stones):
            raise Refusal("too_many_stones", "Take one or two of the stones that are left.")
        return [Taken(command.stones)]

    def evolve(self, state, event):
        return evolve(state, stones=state.stones - event.stones, to_move=1 - state.to_move)

    def waiting_on(self, state):
        return (state.to_move,) if state.stones else ()

    def offers(self, state, seat):
        counts = range(1, min(2, state.stones) + 1) if seat == state.to_move else ()
        return tuple(TakeOffer(f"Take {count}", Take(count)) for count in counts)

    def view(self, state, viewer):
        return state

    def outcome(self, state):
        return None if state.stones else rank({state.to_move: (0,), 1 - state.to_move: (1,)})
