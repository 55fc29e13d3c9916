"""Setting up the campaign's next game."""

from collections.abc import Sequence

from domain.campaign.rules import NextGame
from domain.evolving import evolve, frozen
from domain.games.solar.campaign import interval
from domain.games.solar.campaign.commands import NextGameOptions
from domain.games.solar.campaign.state import Saga, SagaEvent, SagaTurn
from domain.games.solar.options import Legacy, SolarOptions
from domain.games.solar.sections import SECTIONS
from domain.games.solar.words import listing
from domain.ruleset import Refusal, WrongMoment


@frozen
class GamePrepared(SagaEvent):
    tag = "game_prepared"
    game: int
    seats: tuple[int, ...]

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, playing=self.seats)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"Game {self.game} is set up for {listing(names[seat] for seat in self.seats)}."


def playable_sections(saga: Saga) -> tuple[int, ...]:
    return tuple(number for number in SECTIONS if number in saga.unlocked)


def prepare(turn: SagaTurn, choices: NextGameOptions) -> NextGame:
    saga = turn.state
    lineup = interval.seats_named(saga, choices.corporations) if choices.corporations else saga.lineup
    _require_ready(saga, lineup)
    unlocked, leader = playable_sections(saga), saga.leader(lineup)
    if not set(choices.disable_sections) <= set(unlocked):
        detail = f"Only a section in play can be disabled: {listing(unlocked) or 'there is none yet'}."
        raise Refusal("invalid_options", detail)
    first = choices.first_player if leader is None else lineup.index(leader)
    if choices.first_player not in (None, first):
        raise Refusal("invalid_options", f"Seat {first} goes first, as the best placed in the last game.")
    if saga.naming:
        turn.emit(interval.CityNamed(saga.naming.seat, None))
    if saga.chosen is None:
        interval.pick_structure(turn, None, None)
    turn.emit(GamePrepared(len(saga.results) + 1, lineup))
    trackers = tuple(saga.trackers[seat] for seat in lineup)
    options = SolarOptions(
        corporations=tuple(each.corporation for each in trackers),
        first_player=first,
        sections=tuple(number for number in unlocked if number not in choices.disable_sections),
        omit_locations=choices.omit_locations,
        megastructure=turn.state.chosen,
        campaign=Legacy(len(saga.results) + 1, saga.party, trackers, saga.built, saga.cities),
        content=saga.parts,
    )
    return NextGame(lineup, options, turn.events)


def choices_behind(saga: Saga, options: SolarOptions) -> NextGameOptions:
    disabled = tuple(number for number in playable_sections(saga) if number not in options.sections)
    return NextGameOptions(options.corporations, options.first_player, options.omit_locations, disabled)


def _require_ready(saga: Saga, lineup: tuple[int, ...]) -> None:
    if saga.complete:
        raise WrongMoment("campaign_over", "The last game has been played. Its winner has a city to name.")
    if len(lineup) < 2:
        raise WrongMoment("too_few_players", "A game needs two corporations. Wait for someone to join.")
    if awaited := saga.awaited(lineup):
        who = listing(saga.trackers[seat].corporation for seat in awaited)
        hint = (
            "" if awaited == saga.awaited(saga.lineup) else " Send set_lineup first, so that they are asked."
        )
        raise WrongMoment("decisions_pending", f"The campaign still needs a decision from {who}.{hint}")
