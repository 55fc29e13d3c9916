"""Auditing a campaign's record: its own log, and the games whose results it carries over."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Final

from domain.campaign import events as shared
from domain.campaign import log
from domain.campaign.campaign import Campaign, CampaignEntry, rules_of
from domain.ruleset import AnyRuleset, Refusal
from domain.table.entry import Action
from domain.table.founding import GameCreated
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
    if history.version and not problems:
        problems += _ending_problems(record, history.last.state)
    own = list(receipts)
    for game in (game for game in record.games if any(each.game == game.game for each in receipts)):
        # The chain alone holds a game to a signed receipt. Its rules have been checked above.
        for problem in verdict_on(game, (), [each for each in receipts if each.game == game.game]).problems:
            if problem.code == "receipt_mismatch":
                detail = f"In game {game.game}, at version {problem.version}: {problem.detail}"
                problems.append(AuditProblem(len(record.entries), problem.code, detail))
        own = [each for each in own if each.game != game.game]
    return verdict_on(record, problems, own), history


def _ending_problems(record: CampaignRecord, campaign: Campaign) -> Iterator[AuditProblem]:
    if campaign.created.campaign != record.campaign:
        yield AuditProblem(1, "head_mismatch", "The entries are those of another campaign.")
    # Only games whose end the log records have been audited, so the record may hold no others.
    given = [game.game for game in record.games]
    if given != [game.id for game in campaign.games if game.status != "playing" and game.id in given]:
        detail = "The record's games are not the campaign's, each once and in order."
        yield AuditProblem(campaign.version, "head_mismatch", detail)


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
            settings = log.game_settings(campaign, started.settings)
            return log.start_game(
                campaign, action, started.game, choices, settings, started.pace_ms, started.table_version
            )
        case Campaign(running=shared.CampaignGameStarted()), shared.RecordGame(), [
            shared.CampaignGameEnded() as ended,
            *_,
        ]:
            if ended.status == "abandoned" and ended.game not in games:
                return log.record_abandoned(campaign, entry.time, ended.version, ended.hash)
            last = _last_step(campaign, games.get(ended.game), ended, rulesets)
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
    elif isinstance(command, shared.Joining | shared.DeclineSeat | shared.ReturnToCampaign):
        allowed = action.by == "player" and seat is not None
    else:
        held = [each for each in campaign.seats if each.seat == seat and not each.open]
        allowed = bool(held) and action.by == ("bot" if held[0].bot else "player")
    # Bots decide at once, so nobody else gets in before them.
    bot_is_due = campaign is not None and any(campaign.seats[each].bot for each in campaign.waiting_on)
    if not allowed or bot_is_due != (action.by == "bot"):
        raise Refusal("invalid_command", f'"{command.tag}" cannot be sent by "{action.by}" for that seat.')


def _require_seat(campaign: Campaign, action: Action, command: shared.Joining, seat: Seat) -> None:
    free = log.seat_to_join(campaign, seat.player)
    number = free.seat if free else len(campaign.seats)
    as_asked = seat.bot == command.bot and command.name in (None, seat.name)
    if not (as_asked and seat.seat == action.seat == number and (seat.player is None) != (seat.bot is None)):
        raise Refusal("invalid_seats", "That is not the seat that this command would have taken.")


def _last_step(
    campaign: Campaign, game: Record | None, ended: shared.CampaignGameEnded, rulesets: Registry
) -> GameStep:
    if game is None or len(game.entries) < ended.version:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "does not reach"))
    if game.entries[ended.version - 1].get("hash") != ended.hash:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "has another hash at"))
    verdict, history = audit(game, rulesets)
    for problem in verdict.problems[:1]:
        raise Mismatch(problem.code, f"In game {ended.game}, at version {problem.version}: {problem.detail}")
    founding = history.entry(1).events[0]
    assert isinstance(founding, GameCreated)
    if founding != log.running_game(campaign, founding.chance_seed or "") or history.version != ended.version:
        raise Mismatch("receipt_mismatch", f"Game {ended.game} is not the one that the campaign started.")
    if not history.at(ended.version).over:
        raise Mismatch("receipt_mismatch", _mismatch(ended, "has not ended by"))
    return history.step(ended.version)


def _mismatch(ended: shared.CampaignGameEnded, how: str) -> str:
    return f"The log of game {ended.game} {how} version {ended.version}, where this result was taken."
