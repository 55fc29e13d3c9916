"""What many rules hand out: credits, ore, outposts, and further steps of the turn."""

from collections.abc import Mapping
from typing import Final

from domain.evolving import evolve, frozen
from domain.games.solar.pieces import Effect
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, Source, Step, StepKind
from domain.games.solar.words import Words, count, piece_name

_STEPS: Final[Mapping[Effect, StepKind]] = {
    "assign": "assign_outposts",
    "move": "move",
    "trade": "trade",
    "outpost": "outpost",
    "hub_move": "hub_move",
}


@frozen
class CreditsGained(SolarEvent):
    tag = "credits_gained"
    seat: int
    credits: int
    """After the limit on what a seat may hold."""
    source: Source

    def apply(self, game: Solar) -> Solar:
        return game.paid(self.seat, -self.credits)

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} gains {count(self.credits, 'credit')}."


@frozen
class OreGained(SolarEvent):
    """From Rio Astro."""

    tag = "ore_gained"
    seat: int
    ore: int
    source: Source

    def apply(self, game: Solar) -> Solar:
        return game.paid(self.seat, ore=-self.ore)

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} takes {self.ore} ore from Rio Astro."


@frozen
class OutpostsBuilt(SolarEvent):
    """From the Niven card to the seat's reserve."""

    tag = "outposts_built"
    seat: int
    outposts: int
    source: Source

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        return game.with_corporation(
            self.seat, niven=own.niven - self.outposts, reserve=own.reserve + self.outposts
        )

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} builds {count(self.outposts, 'outpost')}."


@frozen
class StepOpened(SolarEvent):
    tag = "step_opened"
    seat: int
    step: Step

    def apply(self, game: Solar) -> Solar:
        # A project interrupts the action under way, which goes on afterwards.
        if self.step.source == "project":
            return evolve(game, steps=(self.step, *game.steps))
        return evolve(game, steps=(*game.steps, self.step))

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} {'must' if self.step.kind == 'place_drawn' else 'may'} {deed(self.step)}."


@frozen
class StepSkipped(SolarEvent):
    tag = "step_skipped"
    seat: int
    step: Step
    forced: bool
    """True when it had no legal option, and so was not asked."""

    def apply(self, game: Solar) -> Solar:
        return game.past(self.step.kind)

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} {'cannot' if self.forced else 'chooses not to'} {deed(self.step)}."


def deed(step: Step) -> str:
    worker = piece_name(step.worker) if step.worker else "worker"
    outposts = "an X outpost" if step.source == "hire" else count(step.amount, "outpost")
    if step.kind == "take_bonus":
        return {
            "credits": f"gain {count(step.amount, 'credit')}",
            "ore": f"take {step.amount} ore from Rio Astro",
            "build": f"build {count(step.amount, 'outpost')}",
        }.get(step.effect or "", "draw a worker")
    return {
        "move": "move a ship",
        "outpost": "use an outpost card",
        "trade": "trade",
        "remove_worker": f"send the {worker} to a HUB",
        "hub_move": "make a HUB move",
        "assign_outposts": f"assign {outposts}",
        "place_drawn": f"put the {worker} on a job",
    }[step.kind]


def yield_of(game: Solar, seat: int, effect: str | None, amount: int) -> int:
    """How much of some credits, ore or outposts the seat would really get."""
    if effect == "credits":
        return game.room_for(seat, amount)
    return min(amount, game.rio_ore if effect == "ore" else game.corporations[seat].niven)


def grant(turn: SolarTurn, seat: int, effect: Effect, amount: int, source: Source, ask: bool = False) -> None:
    """Hands out an effect. With `ask`, even one that needs no choice waits to be taken or skipped."""
    if effect in _STEPS:
        turn.emit(StepOpened(seat, Step(_STEPS[effect], source, amount=amount if effect == "assign" else 1)))
    elif ask or effect == "draw":
        turn.emit(StepOpened(seat, Step("take_bonus", source, effect=effect, amount=amount)))
    elif got := yield_of(turn.state, seat, effect, amount):
        kind = CreditsGained if effect == "credits" else OreGained if effect == "ore" else OutpostsBuilt
        turn.emit(kind(seat, got, source))
