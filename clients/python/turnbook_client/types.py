"""The shapes that all rulesets share. A newer server may add keys, and values of `code` and `event`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
"""An object whose shape depends on the ruleset. The server's /openapi.json describes each."""
GameRef = str | Mapping[str, Any]
"""A game's id, or the game."""
CampaignRef = str | Mapping[str, Any]
"""A campaign's id, or the campaign."""
Bot = Callable[[Any, Any], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]
"""Given the game and its content, returns a command. Only `AsyncClient` takes one that is async."""
Status = Literal["waiting", "playing", "finished", "abandoned"]
Visibility = Literal["public", "unlisted", "private"]
UndoMode = Literal["consent", "safe", "off"]
OnTimeout = Literal["bot", "plain", "resign"]
ProposalType = Literal["pause", "abandon", "replace"]
Scope = Literal["owner", "play", "read"]
SeatChoice = int | Literal["none"] | None
"""The seat whose view you want, which must be yours, or "none" for a spectator's view."""


class Fault(TypedDict):
    pointer: str
    detail: str


class Health(TypedDict):
    status: str
    redis: bool


class Liveness(TypedDict):
    status: str


class Rating(TypedDict):
    ruleset: str
    rank: int
    player: str | None
    bot: str | None
    name: str
    rating: int
    mu: float
    sigma: float
    games: int
    wins: int
    provisional: bool


class Player(TypedDict):
    id: str
    name: str
    created_at: str


class NewPlayer(Player):
    token: str


class Profile(Player):
    ratings: list[Rating]


class Token(TypedDict):
    id: str
    scope: Scope
    game: str | None
    name: str | None
    created_at: str
    revoked_at: NotRequired[str]


class NewToken(Token):
    token: str


class RulesetSummary(TypedDict):
    id: str
    name: str
    min_seats: int
    max_seats: int
    bots: list[str]
    rules_version: int


class BotProfile(TypedDict):
    id: str
    name: str
    description: str


class RulesetDetails(RulesetSummary):
    bot_profiles: list[BotProfile]
    stand_in: str
    adviser: str
    options: Json
    commands: Json


class Seat(TypedDict):
    seat: int
    name: str
    colour: str
    player: str | None
    bot: str | None
    open: bool
    kept_for: str | None
    resigned: bool
    label: str
    """The name to show, which tells apart seats whose names read alike."""
    can_return: NotRequired[bool]
    declined: NotRequired[bool]


class Placing(TypedDict):
    seat: int
    place: int
    won: bool
    score: int
    tiebreak: list[int]
    resigned: bool


class Outcome(TypedDict):
    ranking: list[Placing]


class UndoRequest(TypedDict):
    id: int
    seat: int
    to: int
    waiting_on: list[int]


class Proposal(TypedDict):
    id: int
    type: ProposalType
    seat: int | None
    proposed_by: int
    waiting_on: list[int]
    made_at: str


Night = TypedDict("Night", {"from": str, "to": str})


class Origin(TypedDict):
    kind: Literal["import", "fork"]
    game: str
    version: int
    hash: str


class Deadline(TypedDict):
    seat: int
    at: str


class Live(TypedDict):
    deadlines: list[Deadline]
    watchers: int
    pace_ms: int
    standing_order: NotRequired[Json]


class You(TypedDict):
    seat: int
    prompt: str
    offers: list[Json]
    """Each has `type`, `text` and `example`, which is a legal command."""
    seats: list[int]


class LobbyGame(TypedDict):
    id: str
    ruleset: str
    rules_version: int
    options: Json
    status: Status
    version: int
    commitment: str
    hash: str
    host: str
    seats: list[Seat]
    waiting_on: list[int]
    undo_request: UndoRequest | None
    outcome: Outcome | None
    visibility: Visibility
    undo: UndoMode
    rated: bool
    turn_seconds: int | None
    tags: list[str]
    seeded: bool
    origin: Origin | None
    created_at: str
    updated_at: str
    seed: NotRequired[str]
    title: str | None
    bank_seconds: int | None
    night: Night | None
    on_timeout: OnTimeout
    advice: bool
    paused: bool
    proposal: Proposal | None
    banks_ms: NotRequired[list[int]]
    claimed_by: NotRequired[int]
    played_by: NotRequired[list[int]]
    warnings: NotRequired[list[str]]
    live: NotRequired[Live]
    invite: NotRequired[str]
    watch_key: NotRequired[str]


class Game(LobbyGame):
    state: Json | None
    you: You | None


class Entry(TypedDict):
    version: int
    time: str
    seat: int | None
    by: Literal["player", "bot", "clock", "system"]
    command: Json
    events: list[Json]
    """Each has `type` and `text`."""
    hash: str
    undone_by: NotRequired[int]
    state: NotRequired[Json]
    via: NotRequired[Literal["standing_order"]]


class Played(TypedDict):
    entry: Entry
    game: Game


class Advice(TypedDict):
    command: Json
    reason: str
    bot: str
    seat: int
    prompt: str


class Record(TypedDict):
    format: Literal["turnbook-record"]
    format_version: int
    game: str
    key: str
    commitment: str
    version: int
    hash: str
    entries: list[Json]
    outcome: NotRequired[Outcome]


class AuditProblem(TypedDict):
    version: int
    code: str
    detail: str


class Audit(TypedDict):
    valid: bool
    entries: int
    problems: list[AuditProblem]
    receipts_reach: NotRequired[int]


class CampaignSummary(TypedDict):
    id: str
    ruleset: str
    rules_version: int
    name: str
    options: Json
    status: str
    version: int
    commitment: str
    hash: str
    host: str
    seats: list[Json]
    waiting_on: list[int]
    game: str | None
    games: list[Json]
    outcome: Outcome | None
    visibility: Visibility
    seeded: bool
    created_at: str
    updated_at: str
    proposal: Proposal | None


class Campaign(CampaignSummary):
    state: Json
    you: Json | None
    invite: NotRequired[str]
    watch_key: NotRequired[str]


class CampaignEntry(TypedDict):
    version: int
    time: str
    seat: int | None
    by: Literal["player", "bot", "clock", "system"]
    command: Json
    events: list[Json]
    hash: str


class CampaignPlayed(TypedDict):
    entry: CampaignEntry
    campaign: Campaign


class CampaignRecord(TypedDict):
    format: Literal["turnbook-campaign-record"]
    format_version: int
    campaign: str
    key: str
    commitment: str
    version: int
    hash: str
    entries: list[Json]
    games: list[Record]
    """The records of its finished games."""


class End(TypedDict):
    status: Status
    version: int


class TurnNotice(TypedDict):
    game: str
    seat: int
    version: int
    prompt: str
    deadline: str | None


class UndoNotice(TypedDict):
    game: str
    seat: int
    version: int
    id: int
    asked_by: int
    to: int


class ProposalNotice(TypedDict):
    game: str
    seat: int
    version: int
    id: int
    type: ProposalType
    proposed_by: int
    target: int | None


class FinishedNotice(TypedDict):
    game: str
    version: int
    status: Status
    outcome: Outcome | None


class EntryFrame(TypedDict):
    event: Literal["entry"]
    id: str
    data: Entry


class GameFrame(TypedDict):
    event: Literal["game"]
    id: str
    data: Game


class CampaignEntryFrame(TypedDict):
    event: Literal["entry"]
    id: str
    data: CampaignEntry


class CampaignFrame(TypedDict):
    event: Literal["campaign"]
    id: str
    data: Campaign


class EndFrame(TypedDict):
    event: Literal["end"]
    id: str
    data: End


class TurnFrame(TypedDict):
    event: Literal["turn"]
    id: str
    data: TurnNotice


class UndoFrame(TypedDict):
    event: Literal["undo_request"]
    id: str
    data: UndoNotice


class ProposalFrame(TypedDict):
    event: Literal["proposal"]
    id: str
    data: ProposalNotice


class FinishedFrame(TypedDict):
    event: Literal["finished"]
    id: str
    data: FinishedNotice


Frame = EntryFrame | GameFrame | EndFrame
CampaignStreamFrame = CampaignEntryFrame | CampaignFrame | EndFrame
NoticeFrame = TurnFrame | UndoFrame | ProposalFrame | FinishedFrame
