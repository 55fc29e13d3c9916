"""Solus: Lost behind the ruleset protocol."""

from collections.abc import Sequence
from importlib.resources import files

from domain.capabilities import Habit, Mistake, WithContentFile, WithHabits, WithJudge
from domain.chance import Chance
from domain.games.lost import flow, narration
from domain.games.lost.bot import BOTS
from domain.games.lost.bot.chances import chances
from domain.games.lost.bot.judge import judge
from domain.games.lost.cards import SYMBOLS
from domain.games.lost.checks import require_playable
from domain.games.lost.commands import COMMANDS
from domain.games.lost.content import LostContent, LostOptions, content_of, shipped_text, stand_ins
from domain.games.lost.encoding import LostEncoding
from domain.games.lost.events import EVENTS
from domain.games.lost.guessing import guess
from domain.games.lost.offer_types import OFFERS
from domain.games.lost.offers import commands_of, offers
from domain.games.lost.preview import LostPreview, preview
from domain.games.lost.state import Game, LostTurn, blank, evolve_game
from domain.games.lost.stats import LostStats, stats
from domain.games.lost.tables import LAST_TURN
from domain.games.lost.view import LostView, imagine, redact, view_of
from domain.ruleset import Command, Event, Offer, Outcome, Placing, Ruleset, Shapes, Situation, Viewer


class SolusLost(
    Ruleset[LostOptions, Game, LostView, LostContent],
    LostEncoding,
    WithContentFile,
    WithHabits[Game],
    WithJudge[Game, LostView, LostContent],
):
    id = "solus-lost"
    name = "Solus: Lost"
    menu_order = 3
    version = 1
    min_seats = max_seats = 1
    bots = BOTS
    stand_in = "careful"
    adviser = analyst = "navigator"
    shapes = Shapes(
        options=LostOptions,
        commands=COMMANDS,
        events=EVENTS,
        offers=OFFERS,
        view=LostView,
        preview=LostPreview,
        content=LostContent,
        catalogue=LostContent,
        stats=LostStats,
    )

    def settle(self, options: LostOptions, seats: int, version: int) -> LostOptions:
        content = options.content or stand_ins()
        require_playable(content)
        return LostOptions(content)

    def shown_options(self, options: LostOptions, over: bool) -> LostOptions:
        return LostOptions()

    def arranged(self, options: LostOptions) -> bool:
        return options.content not in (None, stand_ins())

    def blank(self, options: LostOptions, seats: int, version: int) -> Game:
        return blank(content_of(options.content or stand_ins()))

    def setup(self, state: Game, chance: Chance) -> Sequence[Event]:
        turn = LostTurn(state, chance)
        flow.start(turn)
        return turn.events

    def decide(self, state: Game, seat: int, command: Command, chance: Chance) -> Sequence[Event]:
        turn = LostTurn(state, chance)
        flow.play(turn, command)
        return turn.events

    def evolve(self, state: Game, event: Event) -> Game:
        return evolve_game(state, event)

    def waiting_on(self, state: Game) -> tuple[int, ...]:
        return (0,) if state.agenda else ()

    def offers(self, state: Game, seat: int) -> tuple[Offer, ...]:
        return offers(state)

    def moves(self, offers: Sequence[Offer]) -> Sequence[Command]:
        return [command for offer in offers for command in commands_of(offer)]

    def random_move(self, situation: Situation[LostView, LostContent]) -> Command:
        return situation.chance.pick("random", self.moves(situation.offers))

    def view(self, state: Game, viewer: Viewer) -> LostView:
        return view_of(state, viewer)

    def redact(self, event: Event, viewer: Viewer) -> Event:
        return redact(event, viewer)

    def preview(self, view: LostView, content: LostContent, seat: int, command: Command) -> LostPreview:
        return preview(imagine(view, content), command)

    def imagine(self, view: LostView, content: LostContent, seat: int | None, chance: Chance) -> Game:
        return guess(view, content, chance)

    def narrate(self, event: Event, names: Sequence[str], content: LostContent) -> str:
        return narration.narrate(event, names[0], content)

    def describe(self, view: LostView, names: Sequence[str], content: LostContent) -> list[str]:
        return narration.describe(view, names[0], content)

    def outcome(self, state: Game) -> Outcome | None:
        if state.ending is None:
            return None
        # The rulebook keeps no score, so ours is how near the player came: the homelinks activated.
        return Outcome((Placing(0, 1, state.ending == "home", len(state.activated), ()),))

    def content(self, state: Game) -> LostContent:
        return state.content

    def catalogue(self) -> LostContent:
        return content_of(stand_ins())

    def content_file(self) -> str:
        return shipped_text()

    def rules_text(self) -> str:
        return files(__package__).joinpath("rules.md").read_text("utf-8")

    def stats(self, steps: Sequence[tuple[Sequence[Event], LostView]], content: LostContent) -> LostStats:
        return stats(steps)

    def progress(self, state: Game) -> int:
        found = len(state.artifacts) + len(state.homelinks)
        return max(1000 * found // (2 * len(SYMBOLS)), 1000 * state.turn // LAST_TURN)

    def standings(self, state: Game) -> tuple[int, ...]:
        return (len(state.activated),)

    def chances(self, view: LostView, content: LostContent) -> tuple[int, ...]:
        return chances(view, content)

    def judge(self, situation: Situation[LostView, LostContent], command: Command) -> Mistake | None:
        return judge(situation, command)

    def habits(self, steps: Sequence[tuple[Sequence[Event], Game]]) -> Sequence[Habit]:
        last = steps[-1][1]
        return (
            Habit("turns", last.turn, 0),
            Habit("rolls", last.rolls, 0),
            Habit("age at the end", last.age, 0),
            Habit("damage at the end", last.damage, 0),
        )
