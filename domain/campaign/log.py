"""Deciding what an action adds to a campaign's log, and folding entries into a campaign."""

import hmac
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from domain.campaign import events as shared
from domain.campaign.campaign import Campaign, CampaignEntry, CampaignGame, rules_of
from domain.campaign.events import CampaignCreated, CampaignGameStarted
from domain.chance import Chance
from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Command, Event, Refusal, WrongMoment
from domain.table.entry import Action
from domain.table.founding import GameCreated, chance_seed_of, require_rules_version, require_seats
from domain.table.table import Seat, Settings, Table, UndoMode


def create(ruleset: AnyRuleset, action: Action, created: CampaignCreated) -> CampaignEntry:
    """A campaign's first entry, which also admits every seat that is already filled."""
    require_rules_version(ruleset, created.rules_version)
    require_seats(ruleset, created.seats)
    rules, events = rules_of(ruleset)[0], list[Event]()
    state = rules.blank(created.options, created.rules_version)
    for seat in created.seats:
        for event in () if seat.open else rules.admit(state, seat.seat, None):
            events.append(event)
            state = rules.evolve(state, event)
    return _entry(0, action, [created, *events])


def decide(campaign: Campaign, action: Action) -> CampaignEntry:
    """The entry that a command between games adds. The caller checks who holds the seat, or who is the host."""
    require_between_games(campaign)
    rules, command, seat, chance = campaign.rules, action.command, action.seat, campaign.chance()
    if isinstance(command, shared.AbandonCampaign):
        return _entry(campaign.version, action, [shared.CampaignAbandoned()])
    if isinstance(command, shared.StandIn):
        if command.seat not in campaign.waiting_on:
            raise WrongMoment("not_your_turn", f"The campaign is not waiting for seat {command.seat}.")
        seat, command = command.seat, rules.bot_move(campaign.state, command.seat)
    return _entry(campaign.version, action, rules.decide(campaign.state, seat, command, chance), chance)


def seat_to_join(campaign: Campaign, player: str | None) -> Seat | None:
    """The seat kept for the player, or else the lowest open seat that anyone may take. `player` is None for a bot."""
    free = [seat for seat in campaign.seats if seat.open and seat.kept_for in (player, None)]
    return min(free, key=lambda seat: seat.kept_for is None, default=None)


def join(campaign: Campaign, action: Action, seat: Seat) -> CampaignEntry:
    require_between_games(campaign)
    if seat.seat >= campaign.ruleset.max_seats:
        raise WrongMoment("campaign_full", f"This campaign has all of its {seat.seat} seats.")
    assert isinstance(action.command, shared.Joining)
    admitted = campaign.rules.admit(campaign.state, seat.seat, action.command)
    return _entry(campaign.version, action, [shared.CampaignSeatTaken(seat), *admitted])


def start_game(
    campaign: Campaign, action: Action, game: str, choices: Any, settings: Settings, pace_ms: int
) -> CampaignEntry:
    """The entry that plans the next game. The game's own log is created afterwards, from this entry."""
    require_between_games(campaign)
    chance = campaign.chance()
    plan = campaign.rules.next_game(campaign.state, choices, chance)
    # Checked now, so that creating the game later cannot fail.
    options = campaign.ruleset.settle(plan.options, len(plan.seats), campaign.created.rules_version)
    started = CampaignGameStarted(game, plan.seats, options, settings, pace_ms)
    return _entry(campaign.version, action, [*plan.events, started], chance)


def running_game(campaign: Campaign, chance_seed: str) -> GameCreated:
    """The founding event of the game that the campaign has started. A seeded campaign ignores `chance_seed`."""
    created, started, seed = campaign.created, campaign.running, None
    assert started is not None
    if created.seeded:
        # A game shows its seed when it ends, and that must not give away the next game's.
        secret = bytes.fromhex(created.chance_seed or "")
        seed = hmac.digest(secret, f"game/{len(campaign.games)}".encode(), "sha256").hex()
    return GameCreated(
        game=started.game,
        ruleset=created.ruleset,
        rules_version=created.rules_version,
        options=started.options,
        settings=started.settings,
        host=created.host,
        seats=tuple(evolve(campaign.seats[seat], seat=number) for number, seat in enumerate(started.seats)),
        seed=seed,
        chance_seed=chance_seed if seed is None else chance_seed_of(seed),
    )


def game_settings(campaign: Campaign, undo: UndoMode, turn_seconds: int | None) -> Settings:
    """The settings of a campaign's game. The host chooses only these two."""
    tags = (f"campaign:{campaign.created.campaign}",)
    return Settings(campaign.created.visibility, undo, False, turn_seconds, tags)


def record_game(campaign: Campaign, time: datetime, table: Table, digest: str) -> CampaignEntry:
    """Records how the campaign's running game ended. Any other game is refused."""
    running, outcome = campaign.running, table.outcome()
    assert running is not None
    assert table.over
    if table.setup.game != running.game or table.setup.origin or table.setup.options != running.options:
        raise Refusal("not_this_campaigns_game", "That is not the game that this campaign started.")
    if outcome is None:
        return record_abandoned(campaign, time, table.version, digest)
    ended = shared.CampaignGameEnded(running.game, "finished", table.version, digest)
    results = campaign.rules.after_game(campaign.state, table.state, outcome)
    return _entry(campaign.version, Action(time, None, "system", shared.RecordGame()), [ended, *results])


def record_abandoned(campaign: Campaign, time: datetime, version: int, digest: str) -> CampaignEntry:
    """Records that the running game was abandoned. `version` and `digest` are those of its last entry."""
    assert campaign.running is not None
    ended = shared.CampaignGameEnded(campaign.running.game, "abandoned", version, digest)
    return _entry(campaign.version, Action(time, None, "system", shared.RecordGame()), [ended])


def bots_entry(campaign: Campaign, time: datetime) -> CampaignEntry | None:
    """The decision of the first bot that the campaign waits for, if any."""
    for seat in campaign.waiting_on:
        if campaign.seats[seat].bot:
            return decide(campaign, Action(time, seat, "bot", campaign.rules.bot_move(campaign.state, seat)))
    return None


def fold_first(ruleset: AnyRuleset, entry: CampaignEntry) -> Campaign:
    """The campaign after a log's first entry."""
    created: CampaignCreated = entry.events[0]
    require_rules_version(ruleset, created.rules_version)
    state = rules_of(ruleset)[0].blank(created.options, created.rules_version)
    return fold(
        Campaign(ruleset, created, entry.time, created.seats, state), evolve(entry, events=entry.events[1:])
    )


def fold(campaign: Campaign, entry: CampaignEntry) -> Campaign:
    for event in entry.events:
        campaign = _apply_event(campaign, event)
    return evolve(campaign, version=entry.version, draws={**campaign.draws, **(entry.chance or {})})


def _apply_event(campaign: Campaign, event: Event) -> Campaign:
    match event:
        case shared.CampaignSeatTaken(seat):
            return evolve(
                campaign, seats=(*campaign.seats[: seat.seat], seat, *campaign.seats[seat.seat + 1 :])
            )
        case CampaignGameStarted(game, seats):
            return evolve(
                campaign, running=event, games=(*campaign.games, CampaignGame(game, seats, "playing"))
            )
        case shared.CampaignGameEnded(_, status):
            *earlier, last = campaign.games
            return evolve(campaign, running=None, games=(*earlier, evolve(last, status=status)))
        case shared.CampaignAbandoned():
            return evolve(campaign, abandoned=True)
    return evolve(campaign, state=campaign.rules.evolve(campaign.state, event))


def require_between_games(campaign: Campaign) -> None:
    if campaign.running:
        raise WrongMoment("game_in_progress", f"Game {campaign.running.game} must end first.")
    if campaign.status != "between_games":
        raise WrongMoment("campaign_over", f"This campaign is {campaign.status}.")


def _entry(
    after: int, action: Action, events: Sequence[Event], chance: Chance | None = None
) -> CampaignEntry:
    command: Command = action.command
    drawn = chance.advanced if chance and chance.advanced else None
    return CampaignEntry(
        after + 1, action.time, action.seat, action.by, command, tuple(events), action.via, drawn
    )
