"""Solar 175 behind the ruleset protocol."""

from collections.abc import Sequence
from importlib.resources import files

from domain.capabilities import Habit, WithChances, WithContentFile, WithHabits
from domain.chance import Chance
from domain.evolving import evolve
from domain.games.solar import flow, map_warnings, scoring, setup, tables
from domain.games.solar.bots import BOTS, haphazard
from domain.games.solar.bots.chances import chances
from domain.games.solar.campaign.rules import SHAPES, SolarCampaign
from domain.games.solar.commands import COMMANDS
from domain.games.solar.components import stand_in_text
from domain.games.solar.content import SolarCatalogue, SolarContent, catalogue, rules_of
from domain.games.solar.describe import describe
from domain.games.solar.events import EVENTS
from domain.games.solar.guessing import guess
from domain.games.solar.hubs import BallotCast
from domain.games.solar.moves import moves
from domain.games.solar.offer_types import OFFERS
from domain.games.solar.offers import offers
from domain.games.solar.options import SolarOptions, has_own_content, settle
from domain.games.solar.preview import SolarPreview, preview
from domain.games.solar.state import Solar, SolarEvent
from domain.games.solar.stats import SolarStats, habits, stats
from domain.games.solar.view import SolarView, imagine, redact, view_of
from domain.games.solar.words import Words
from domain.ruleset import Command, Event, Offer, Outcome, Ruleset, Shapes, Situation, Viewer


class Solar175(
    Ruleset[SolarOptions, Solar, SolarView, SolarContent],
    WithContentFile,
    WithHabits[Solar],
    WithChances[SolarView, SolarContent],
):
    id = "solar-175"
    name = "Solar 175"
    menu_order = 4
    version = 2
    min_seats, max_seats = 2, 5
    bots = BOTS
    stand_in = analyst = "director"
    tiebreaks = ("presence in zone 1, {} to {}", "who would get the first player token sooner")
    campaign = SolarCampaign()
    shapes = Shapes(
        options=SolarOptions,
        commands=COMMANDS,
        events=EVENTS,
        offers=OFFERS,
        view=SolarView,
        preview=SolarPreview,
        content=SolarContent,
        catalogue=SolarCatalogue,
        stats=SolarStats,
        campaign=SHAPES,
    )

    def why_not_seats(self, seats: int) -> str | None:
        if seats != 1:
            return None
        return (
            "Solo play needs the minister cards, which the rulebook's text does not give. Seat a bot instead."
        )

    def settle(self, options: SolarOptions, seats: int, version: int) -> SolarOptions:
        return settle(options, seats)

    def shown_options(self, options: SolarOptions, over: bool) -> SolarOptions:
        return evolve(options, content=None)

    def arranged(self, options: SolarOptions) -> bool:
        # A campaign's powers and debts favour some seats, and anyone can write them into the options.
        return has_own_content(options) or options.campaign is not None

    def blank(self, options: SolarOptions, seats: int, version: int) -> Solar:
        return setup.blank(options, version)

    def setup(self, state: Solar, chance: Chance) -> Sequence[Event]:
        return flow.start(state, chance).events

    def decide(self, state: Solar, seat: int, command: Command, chance: Chance) -> Sequence[Event]:
        return flow.play(state, seat, command, chance).events

    def evolve(self, state: Solar, event: Event) -> Solar:
        return flow.evolve(state, event)

    def waiting_on(self, state: Solar) -> tuple[int, ...]:
        return flow.waiting_on(state)

    def offers(self, state: Solar, seat: int) -> tuple[Offer, ...]:
        return tuple(offers(state, seat))

    def moves(self, offers: Sequence[Offer]) -> Sequence[Command]:
        return moves(offers)

    def random_move(self, situation: Situation[SolarView, SolarContent]) -> Command:
        return haphazard.random_move(situation.offers, situation.chance)

    def view(self, state: Solar, viewer: Viewer) -> SolarView:
        return view_of(state, viewer)

    def redact(self, event: Event, viewer: Viewer) -> Event:
        return redact(event, viewer)

    def is_secret(self, command: Command, events: Sequence[Event]) -> bool:
        return any(isinstance(event, BallotCast | setup.InfluenceKept) for event in events)

    def preview(self, view: SolarView, content: SolarContent, seat: int, command: Command) -> SolarPreview:
        return preview(imagine(view, content), seat, command)

    def imagine(self, view: SolarView, content: SolarContent, seat: int | None, chance: Chance) -> Solar:
        return guess(view, content, chance)

    def narrate(self, event: Event, names: Sequence[str], content: SolarContent) -> str:
        assert isinstance(event, SolarEvent)
        return event.tell(Words(names, rules_of(content)))

    def describe(self, view: SolarView, names: Sequence[str], content: SolarContent) -> list[str]:
        return describe(view, Words(names, rules_of(content)))

    def outcome(self, state: Solar) -> Outcome | None:
        return state.outcome

    def content(self, state: Solar) -> SolarContent:
        return state.rules.content

    def catalogue(self) -> SolarCatalogue:
        return catalogue()

    def content_file(self) -> str:
        return stand_in_text()

    def rules_text(self) -> str:
        return files(__package__).joinpath("rules.md").read_text("utf-8")

    def rules_without_spoilers(self) -> str:
        return self.rules_text().partition("\n## Unlockable sections\n")[0]

    def warnings(self, state: Solar) -> tuple[str, ...]:
        return map_warnings.warnings(state.rules)

    def stats(self, steps: Sequence[tuple[Sequence[Event], SolarView]], content: SolarContent) -> SolarStats:
        return stats(steps)

    def progress(self, state: Solar) -> int:
        """Towards the nearest of the three endings."""
        built = tables.NIVEN_OUTPOSTS - min([own.niven for own in state.corporations])
        hires = state.rules.counts.hires
        hired = hires - sorted(state.employment.values())[tables.EMPTY_CARDS_TO_END - 1]
        return max(
            1000 * built // tables.NIVEN_OUTPOSTS,
            1000 * hired // max(1, hires),
            1000 * state.round // tables.LAST_ROUND,
        )

    def standings(self, state: Solar) -> tuple[int, ...]:
        return tuple([sheet.total for sheet in scoring.scores(state, None, scoring.zone_scores(state, None))])

    def chances(self, view: SolarView, content: SolarContent) -> tuple[int, ...]:
        return chances(view, content)

    def habits(self, steps: Sequence[tuple[Sequence[Event], Solar]]) -> Sequence[Habit]:
        return habits(steps[-1][1])
