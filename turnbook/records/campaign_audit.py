"""Auditing a campaign's record: its own log, and the games whose results it carries over."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Final

from domain.campaign import events as shared
from domain.campaign import log
from domain.campaign.campaign import Campaign, CampaignEntry, rules_of
from domain.ruleset import AnyRuleset, Refusal
from domain.table.entry import Action
from domain.table.table import Seat
from projections.history import CampaignHistory, GameStep
from turnbook.log.kinds import CAMPAIGN
from turnbook.records.audit import audit
from turnbook.records.checks import Audit, AuditProblem, Mismatch, Receipt, rule_problems, verdict_on
from turnbook.records.formats import CampaignRecord, Record
from turnbook.registry import Registry


def audit_campaign(
    record: CampaignRecord, rulesets: Registry, receipts: Sequence[Receipt] = ()
) -> tuple[Audit, CampaignHistory]:
    """The verdict, and the history up to the first entry that fails when it is decided again."""
    history = CampaignHistory()
    decide = partial(_decide_again, {game.game: game for game in record.games}, rulesets)
    problems = list(rule_problems(record, CAMPAIGN, rulesets, history, decide))
    if not problems and history.version and history.last.state.created.campaign != record.campaign:
        problems.append(AuditProblem(1, "head_mismatch", "The entries are those of another campaign."))
    return verdict_on(record, problems, receipts), history


def _decide_again(
    games: Mapping[str, Record],
    rulesets: Registry,
    ruleset: AnyRuleset,
    campaign: Campaign | None,
    entry: CampaignEntry,
) -> CampaignEntry:
    action = Action(entry.time, entry.seat, entry.by, entry.command, entry.via)
    _require_actor(campaign, action)
    # Some commands do not store what the player chose. For those, the choice is read from the entry's events.
    match campaign, entry.command, entry.events:
        case None, shared.CreateCampaign(), [shared.CampaignCreated() as created, *_]:
            _require_creatable(ruleset, created)
            return log.create(ruleset, action, created)
        case Campaign(), shared.Joining() as command, [shared.CampaignSeatTaken(seat), *_]:
            _require_seat(campaign, action, command, seat)
            return log.join(campaign, action, seat)
        case Campaign(), shared.StartGame(), [*_, shared.CampaignGameStarted() as started]:
            choices = campaign.rules.choices_behind(campaign.state, started.options)
            return log.start_game(campaign, action, started.game, choices, started.settings, started.pace_ms)
        case Campaign(running=shared.CampaignGameStarted()), shared.RecordGame(), [
            shared.CampaignGameEnded() as ended,
            *_,
        ]:
            if ended.status == "abandoned" and ended.game not in games:
                return log.record_abandoned(campaign, entry.time, ended.version, ended.hash)
            last = _last_step(games.get(ended.game), ended, rulesets)
            return log.record_game(campaign, entry.time, last.state, last.hash)
        case Campaign(), command, _ if not isinstance(command, _NOT_DECISIONS):
            return log.decide(campaign, action)
    raise Refusal("invalid_command", f'"{entry.command.tag}" with these events cannot come at this point.')


_NOT_DECISIONS: Final = (shared.CreateCampaign, shared.Joining, shared.StartGame, shared.RecordGame)


def _require_creatable(ruleset: AnyRuleset, created: shared.CampaignCreated) -> None:
    if created.chance_seed is None:
        raise Refusal("invalid_seed", "The chance seed is missing.")
    if rules_of(ruleset)[0].settle(created.options, len(created.seats)) != created.options:
        raise Refusal("invalid_options", "The options lack content that a campaign must keep.")


def _require_actor(campaign: Campaign | None, action: Action) -> None:
    command, seat = action.command, action.seat
    if isinstance(command, shared.RecordGame):
        allowed = (action.by, seat) == ("system", None)
    elif campaign is None or isinstance(command, shared.HostCommand | shared.StartGame):
        allowed = (action.by, seat) == ("player", None)
    elif isinstance(command, shared.Joining):
        allowed = action.by == "player"
    else:
        held = [each for each in campaign.seats if each.seat == seat and not each.open]
        allowed = bool(held) and action.by == ("bot" if held[0].bot else "player")
    if not allowed:
        raise Refusal("invalid_command", f'"{command.tag}" cannot be sent by "{action.by}" for that seat.')


def _require_seat(campaign: Campaign, action: Action, command: shared.Joining, seat: Seat) -> None:
    free = log.seat_to_join(campaign, seat.player)
    number = free.seat if free else len(campaign.seats)
    as_asked = seat.bot == command.bot and command.name in (None, seat.name)
    if not (as_asked and seat.seat == action.seat == number and (seat.player is None) != (seat.bot is None)):
        raise Refusal("invalid_seats", "That is not the seat that this command would have taken.")


def _last_step(game: Record | None, ended: shared.CampaignGameEnded, rulesets: Registry) -> GameStep:
    if game is None or len(game.entries) < ended.version:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "does not reach"))
    if game.entries[ended.version - 1].get("hash") != ended.hash:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "has another hash at"))
    verdict, history = audit(game, rulesets)
    for problem in verdict.problems[:1]:
        raise Mismatch(problem.code, f"In game {ended.game}, at version {problem.version}: {problem.detail}")
    if not history.at(ended.version).over:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "has not ended by"))
    return history.step(ended.version)


def _mismatch(ended: shared.CampaignGameEnded, how: str) -> str:
    return f"The log of game {ended.game} {how} version {ended.version}, where this result was taken."
