"""Deciding what an action adds to a campaign's log, and folding entries into a campaign."""

import hmac
from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from typing import Any, Final

from domain.campaign import events as shared
from domain.campaign import proposals
from domain.campaign.campaign import Campaign, CampaignEntry, CampaignGame, rules_of
from domain.campaign.events import CampaignCreated, CampaignGameStarted
from domain.chance import Chance
from domain.evolving import evolve
from domain.ruleset import AnyRuleset, Command, Event, Refusal, WrongMoment
from domain.table import hosting
from domain.table.entry import Action
from domain.table.founding import (
    GameCreated,
    chance_seed_of,
    require_bot,
    require_clock,
    require_rules_version,
    require_seats,
    require_table_version,
)
from domain.table.table import CAMPAIGN_TAG, Seat, Settings, Table, seat_numbered

_QUESTIONS: Final = shared.CampaignProposalMade, shared.CampaignProposalAnswered


def create(ruleset: AnyRuleset, action: Action, created: CampaignCreated) -> CampaignEntry:
    """A campaign's first entry, which also admits every seat that is already filled."""
    require_rules_version(ruleset, created.rules_version)
    require_seats(ruleset, created.seats)
    admitted = (event for events in _first_admissions(ruleset, created).values() for event in events)
    return _entry(0, action, [created, *admitted])


def _first_admissions(ruleset: AnyRuleset, created: CampaignCreated) -> dict[int, tuple[Event, ...]]:
    rules, admissions = rules_of(ruleset)[0], {}
    state = rules.blank(created.options, created.rules_version)
    for seat in (seat for seat in created.seats if not seat.open):
        admissions[seat.seat] = tuple(rules.admit(state, seat.seat, None))
        state = reduce(rules.evolve, admissions[seat.seat], state)
    return admissions


def decide(campaign: Campaign, action: Action) -> CampaignEntry:
    """The entry that a command between games adds. The caller checks who holds the seat, or who is the host."""
    if isinstance(action.command, shared.DeclineSeat | shared.RemoveSeat | shared.FillSeat):
        return _entry(campaign.version, action, _seat_change(campaign, action))
    require_between_games(campaign)
    rules, command, seat, chance = campaign.rules, action.command, action.seat, campaign.chance()
    match command, seat:
        case shared.AbandonCampaign(), _:
            return _entry(campaign.version, action, [shared.CampaignAbandoned()])
        case shared.ProposeInCampaign() as proposed, int(number):
            return _entry(
                campaign.version, action, proposals.propose(campaign, number, proposed, action.time)
            )
        case shared.AnswerInCampaign() as answer, int(number):
            return _entry(campaign.version, action, proposals.answer(campaign, number, answer))
        case shared.ReturnToCampaign(), int(number):
            return _entry(campaign.version, action, proposals.take_back(campaign, number))
    if isinstance(command, shared.StandIn):
        if command.seat not in campaign.waiting_on:
            raise WrongMoment("not_your_turn", f"The campaign is not waiting for seat {command.seat}.")
        seat, command = command.seat, rules.bot_move(campaign.state, command.seat)
    return _entry(campaign.version, action, rules.decide(campaign.state, seat, command, chance), chance)


def _seat_change(campaign: Campaign, action: Action) -> Sequence[Event]:
    command = action.command
    # An open seat is not in the running game, so its invitation can be turned down at any time.
    if not (campaign.running and isinstance(command, shared.DeclineSeat)):
        require_between_games(campaign)
    if isinstance(command, shared.FillSeat):
        hosting.require_open(seat := seat_numbered(campaign.seats, command.seat))
        require_bot(campaign.ruleset, command.bot)
        filled = Seat(seat.seat, command.name, seat.colour, None, command.bot, None)
        return [shared.CampaignSeatTaken(filled), *campaign.rules.admit(campaign.state, seat.seat, None)]
    if isinstance(command, shared.RemoveSeat):
        seat = seat_numbered(campaign.seats, command.seat)
        hosting.require_removable(seat, seat.seat in campaign.declined)
        if campaign.games and not seat.open:
            raise WrongMoment(
                "game_started", "A taken seat can be freed only before the campaign's first game."
            )
        return [shared.CampaignSeatCleared(seat.seat)]
    assert action.seat is not None
    hosting.require_kept(seat_numbered(campaign.seats, action.seat))
    return [shared.CampaignSeatDeclined(action.seat)]


def seat_to_join(campaign: Campaign, player: str | None) -> Seat | None:
    """The seat kept for the player, or else the lowest open seat that anyone may take. `player` is None for a bot."""
    free = [seat for seat in campaign.seats if seat.open and seat.kept_for in (player, None)]
    return min(free, key=lambda seat: (seat.kept_for is None, seat.seat in campaign.declined), default=None)


def join(campaign: Campaign, action: Action, seat: Seat) -> CampaignEntry:
    require_between_games(campaign)
    if seat.seat >= campaign.ruleset.max_seats:
        raise WrongMoment("campaign_full", f"This campaign has all of its {seat.seat} seats.")
    assert isinstance(action.command, shared.Joining)
    admitted = campaign.rules.admit(campaign.state, seat.seat, action.command)
    return _entry(campaign.version, action, [shared.CampaignSeatTaken(seat), *admitted])


def start_game(
    campaign: Campaign,
    action: Action,
    game: str,
    choices: Any,
    settings: Settings,
    pace_ms: int,
    table_version: int,
) -> CampaignEntry:
    """The entry that plans the next game. The game's own log is created afterwards, from this entry."""
    require_between_games(campaign)
    require_clock(settings)
    require_table_version(table_version)
    chance = campaign.chance()
    plan = campaign.rules.next_game(campaign.state, choices, chance)
    # Checked now, so that creating the game later cannot fail.
    options = campaign.ruleset.settle(plan.options, len(plan.seats), campaign.created.rules_version)
    started = CampaignGameStarted(game, plan.seats, options, settings, pace_ms, table_version)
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
        host=campaign.host,
        seats=tuple(evolve(campaign.seats[seat], seat=number) for number, seat in enumerate(started.seats)),
        seed=seed,
        chance_seed=chance_seed if seed is None else chance_seed_of(seed),
        table_version=started.table_version,
    )


def game_settings(campaign: Campaign, chosen: Settings) -> Settings:
    """The host's settings for a game, with those that the campaign fixes."""
    tags = (f"{CAMPAIGN_TAG}{campaign.created.campaign}",)
    return evolve(chosen, visibility=campaign.created.visibility, rated=False, tags=tags)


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
        Campaign(ruleset, created, entry.time, created.seats, state, entry.time),
        evolve(entry, events=entry.events[1:]),
    )


def fold(campaign: Campaign, entry: CampaignEntry) -> Campaign:
    for event in entry.events:
        campaign = _apply_event(campaign, event, entry.time)
    if not (entry.events and isinstance(entry.events[-1], _QUESTIONS)):
        # The campaign has moved on.
        campaign = evolve(campaign, since=entry.time, proposal=None, asks=())
    match entry.events:
        case [shared.CampaignSeatTaken(seat), *admitted]:
            campaign = evolve(campaign, admissions={**campaign.admissions, seat.seat: tuple(admitted)})
    return evolve(campaign, version=entry.version, draws={**campaign.draws, **(entry.chance or {})})


def _apply_event(campaign: Campaign, event: Event, time: datetime) -> Campaign:
    match event:
        case shared.CampaignSeatTaken(seat):
            return _with_seat(campaign, seat)
        case shared.CampaignSeatDeclined(number):
            emptied = _with_seat(campaign, hosting.emptied(campaign.seats[number]))
            return evolve(emptied, declined=campaign.declined | {number})
        case shared.CampaignSeatCleared(number):
            return _without_holder(campaign, campaign.seats[number])
        case shared.CampaignSeatReplaced(number, bot):
            return _with_seat(campaign, evolve(campaign.seats[number], bot=bot))
        case shared.CampaignSeatReturned(number):
            return _with_seat(campaign, evolve(campaign.seats[number], bot=None))
        case shared.CampaignProposalMade():
            return proposals.after_proposal(campaign, event, time)
        case shared.CampaignProposalAnswered():
            return proposals.after_answer(campaign, event, time)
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


def _with_seat(campaign: Campaign, seat: Seat) -> Campaign:
    seats = (*campaign.seats[: seat.seat], seat, *campaign.seats[seat.seat + 1 :])
    return evolve(campaign, seats=seats, declined=campaign.declined - {seat.seat})


def _without_holder(campaign: Campaign, seat: Seat) -> Campaign:
    campaign = _with_seat(campaign, hosting.emptied(seat))
    if seat.open:
        return campaign
    rules, created = campaign.rules, campaign.created
    admissions = {**_first_admissions(campaign.ruleset, created), **campaign.admissions}
    kept = (event for each in campaign.seats if not each.open for event in admissions[each.seat])
    return evolve(
        campaign,
        state=reduce(rules.evolve, kept, rules.blank(created.options, created.rules_version)),
        removed=campaign.removed | {seat.player} if seat.player else campaign.removed,
    )


def require_between_games(campaign: Campaign) -> None:
    if campaign.running:
        raise WrongMoment(
            "game_in_progress",
            f"Game {campaign.running.game} must end first. Its players can propose to abandon it.",
        )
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
