"""The kinds of log. Each says how its entries fold, and which entries are added automatically."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, Final, Generic

from domain.campaign import log as campaign_log
from domain.campaign.campaign import Campaign, CampaignEntry
from domain.ruleset import AnyRuleset, Refusal
from domain.table import log as game_log
from domain.table.entry import Action, Entry
from domain.table.table import Table
from domain.tournament import log as tournament_log
from domain.tournament.events import TournamentEntry
from domain.tournament.tournament import Tournament
from projections.history import LogEntry, State


class LogKind(ABC, Generic[State, LogEntry]):
    name: str
    entry_type: type[LogEntry]

    @abstractmethod
    def fold_first(self, ruleset: AnyRuleset, entry: LogEntry) -> State: ...

    @abstractmethod
    def fold(self, state: State, entry: LogEntry) -> State: ...

    @abstractmethod
    def follow_up(self, state: State, after: LogEntry) -> LogEntry | None:
        """The entry that must be added automatically after this one, if any."""

    def advance(self, state: State, entry: LogEntry) -> Iterator[tuple[LogEntry, State]]:
        """The entry and its follow-ups, each with the state after it. They are stored together or not at all."""
        return self._with_follow_ups(entry, self.fold(state, entry))

    def begin(self, ruleset: AnyRuleset, entry: LogEntry) -> Iterator[tuple[LogEntry, State]]:
        """Like `advance`, for a log's first entry."""
        return self._with_follow_ups(entry, self.fold_first(ruleset, entry))

    def ruleset_named(self, first: Mapping[str, Any]) -> str:
        """The ruleset's id, from the JSON of a log's first entry."""
        match first:
            case {"events": [{"type": tag, "ruleset": str(id)}, *_]} if tag == f"{self.name}_created":
                return id
        raise Refusal("invalid_record", f"The first entry does not create a {self.name}.")

    def _with_follow_ups(self, entry: LogEntry, state: State) -> Iterator[tuple[LogEntry, State]]:
        yield entry, state
        while (following := self.follow_up(state, entry)) is not None:
            entry, state = following, self.fold(state, following)
            yield entry, state


class _GameLog(LogKind[Table, Entry]):
    name = "game"
    entry_type = Entry

    def fold_first(self, ruleset: AnyRuleset, entry: Entry) -> Table:
        return game_log.fold_first(ruleset, entry)

    def fold(self, state: Table, entry: Entry) -> Table:
        return game_log.fold(state, entry)

    def play(self, table: Table, action: Action) -> Iterator[tuple[Entry, Table]]:
        """Decides the action, and gives what `advance` would for its entry. Raises `Refusal` at once."""
        return self._with_follow_ups(*game_log.decide_and_fold(table, action))

    def follow_up(self, state: Table, after: Entry) -> Entry | None:
        if (due := game_log.follow_up(state)) is None:
            return None
        seat, command = due
        return game_log.decide(state, Action(after.time, seat, "system", command))


class _CampaignLog(LogKind[Campaign, CampaignEntry]):
    name = "campaign"
    entry_type = CampaignEntry

    def fold_first(self, ruleset: AnyRuleset, entry: CampaignEntry) -> Campaign:
        return campaign_log.fold_first(ruleset, entry)

    def fold(self, state: Campaign, entry: CampaignEntry) -> Campaign:
        return campaign_log.fold(state, entry)

    def follow_up(self, state: Campaign, after: CampaignEntry) -> CampaignEntry | None:
        return campaign_log.bots_entry(state, after.time)


class _TournamentLog(LogKind[Tournament, TournamentEntry]):
    name = "tournament"
    entry_type = TournamentEntry

    def fold_first(self, ruleset: AnyRuleset, entry: TournamentEntry) -> Tournament:
        return tournament_log.fold_first(ruleset, entry)

    def fold(self, state: Tournament, entry: TournamentEntry) -> Tournament:
        return tournament_log.fold(state, entry)

    def follow_up(self, state: Tournament, after: TournamentEntry) -> None:
        """Its steps depend on its games' logs, so each is an append of its own."""


GAME: Final = _GameLog()
TOURNAMENT: Final[LogKind[Tournament, TournamentEntry]] = _TournamentLog()
CAMPAIGN: Final[LogKind[Campaign, CampaignEntry]] = _CampaignLog()
