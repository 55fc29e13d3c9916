"""Solar 175's campaign behind the campaign protocol."""

from collections.abc import Sequence
from typing import Final

from domain.campaign.events import Joining
from domain.campaign.rules import CampaignRules, CampaignShapes, NextGame
from domain.chance import Chance
from domain.evolving import evolve
from domain.games.solar.campaign import bot, interval, next_game, results
from domain.games.solar.campaign.commands import COMMANDS, OFFERS, Join, NextGameOptions
from domain.games.solar.campaign.state import LAST_TYPE, CampaignOptions, Saga, SagaEvent, evolve_saga
from domain.games.solar.campaign.view import CampaignView, view_of
from domain.games.solar.component_check import require_playable
from domain.games.solar.components import Components, stand_ins
from domain.games.solar.options import SolarOptions, settle
from domain.games.solar.sections import SECTIONS
from domain.games.solar.state import Solar
from domain.ruleset import Command, Event, Offer, Outcome, Refusal
from domain.turn import Turn

SHAPES: Final = CampaignShapes(
    options=CampaignOptions,
    game_options=NextGameOptions,
    view=CampaignView,
    own_commands=COMMANDS,
    own_events=(
        *(interval.CorporationJoined, interval.CityNamed, interval.PowerChosen, interval.MegastructurePicked),
        *(interval.LineupSet, next_game.GamePrepared, results.GameScored, results.DebtsRecorded),
        *(results.BoxTicked, results.AwardWon, results.NamingOpened, results.MegastructureBuilt),
        *(results.SectionUnlocked, results.CampaignEnded),
    ),
    own_offers=OFFERS,
)


class SolarCampaign(CampaignRules[CampaignOptions, Saga]):
    def settle(self, options: CampaignOptions, seats: int) -> CampaignOptions:
        parts = options.content or stand_ins()
        # Checked for all that may come, so that no later game is refused: every section, and latecomers.
        require_playable(parts, SECTIONS, len(parts.corporations))
        _require_a_way_to_the_end(parts)
        first_game = settle(SolarOptions(options.corporations, content=parts), seats)
        return CampaignOptions(first_game.corporations, parts)

    def shown_options(self, options: CampaignOptions) -> CampaignOptions:
        return evolve(options, content=None)

    def blank(self, options: CampaignOptions, version: int) -> Saga:
        assert options.content is not None
        return Saga(options.content, options.corporations or (), version)

    def admit(self, state: Saga, seat: int, command: Joining | None) -> Sequence[Event]:
        return [interval.admit(state, seat, command.corporation if isinstance(command, Join) else None)]

    def decide(self, state: Saga, seat: int | None, command: Command, chance: Chance) -> Sequence[Event]:
        turn = Turn(state, evolve_saga, chance)
        interval.decide(turn, seat, command)
        return turn.events

    def next_game(self, state: Saga, choices: NextGameOptions, chance: Chance) -> NextGame:
        return next_game.prepare(Turn(state, evolve_saga, chance), choices)

    def choices_behind(self, state: Saga, options: SolarOptions) -> NextGameOptions:
        return next_game.choices_behind(state, options)

    def after_game(self, state: Saga, game: Solar, outcome: Outcome) -> Sequence[Event]:
        turn = Turn(state, evolve_saga, Chance(b"never drawn from"))
        results.carry_over(turn, game, outcome)
        return turn.events

    def evolve(self, state: Saga, event: Event) -> Saga:
        return evolve_saga(state, event)

    def waiting_on(self, state: Saga) -> tuple[int, ...]:
        return state.awaited(state.lineup)

    def offers(self, state: Saga, seat: int | None) -> tuple[Offer, ...]:
        return tuple(interval.offers(state, seat))

    def bot_move(self, state: Saga, seat: int) -> Command:
        return bot.move(state, seat)

    def view(self, state: Saga) -> CampaignView:
        return view_of(state)

    def narrate(self, event: Event, names: Sequence[str], state: Saga) -> str:
        assert isinstance(event, SagaEvent)
        return event.tell(names, state)

    def outcome(self, state: Saga) -> Outcome | None:
        return state.outcome


def _require_a_way_to_the_end(parts: Components) -> None:
    types = [each.type for each in parts.megastructures if not each.recurring]
    recurring = [each.type for each in parts.megastructures if each.recurring]
    if types.count(1) != 4 or not {2, LAST_TYPE} <= set(types) or not set(recurring) <= {3, 4, 5}:
        detail = (
            "A campaign needs four megastructures of type 1, at least one each of types 2 and 6, "
            "and recurring ones only of types 3 to 5."
        )
        raise Refusal("invalid_content", detail)
