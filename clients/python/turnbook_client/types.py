"""The shapes that all rulesets share. A newer server may add keys, and values of `code` and `event`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, NotRequired, TypedDict

Json = dict[str, Any]
"""An object whose shape depends on the ruleset. The server's /openapi.json describes each."""
GameRef = str | Mapping[str, Any]
"""A game's id, or the game."""
CampaignRef = str | Mapping[str, Any]
"""A campaign's id, or the campaign."""
TournamentRef = str | Mapping[str, Any]
"""A tournament's id, or the tournament."""
Bot = Callable[[Any, Any], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]
"""Given the game and its content, returns a command. Only `AsyncClient` takes one that is async."""
Status = Literal["waiting", "playing", "finished", "abandoned"]
Visibility = Literal["public", "unlisted", "private"]
UndoMode = Literal["consent", "safe", "off"]
OnTimeout = Literal["bot", "plain", "resign"]
ProposalType = Literal["pause", "abandon", "replace"]
Scope = Literal["owner", "play", "move", "read"]
AppScope = Literal["play", "move", "read"]
NoticeType = Literal[
    "invited", "started", "turn", "deadline_near", "timed_out", "undo_request", "proposal", "finished"
]
Departure = Literal["withdrawn", "forfeited", "absent"]
WebhookFormat = Literal["json", "discord", "slack", "ntfy"]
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
    handle: str | None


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
    expires_at: str | None
    last_used_at: str | None
    app: str | None
    revoked_at: NotRequired[str]
    current: bool


class NewToken(Token):
    token: str


class RatingChange(TypedDict):
    ruleset: str
    game: str | None
    time: str
    place: int
    before: int
    rating: int


class AccountStatus(TypedDict):
    handle: str | None
    recovery_codes_left: int
    needs_current_password: bool


class SavedAccount(TypedDict):
    handle: str
    recovery_codes: list[str]


class DeviceLink(TypedDict):
    code: str
    url: str
    expires_at: str
    qr: list[str]


class AccessToken(TypedDict):
    access_token: str
    token_type: str
    expires_in: int
    scope: AppScope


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


class TournamentTable(TypedDict):
    id: str
    round: int
    table: int
    duplicate: bool


class Deadline(TypedDict):
    seat: int
    at: str


class Live(TypedDict):
    deadlines: list[Deadline]
    watchers: int
    pace_ms: int
    standing_order: NotRequired[Json]
    rematch: NotRequired[str]
    sealed: NotRequired[bool]
    receipt: NotRequired[str]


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
    conceded_early: NotRequired[bool]
    warnings: NotRequired[list[str]]
    watch_delay_seconds: int
    progress: int
    standings: list[int]
    tournament: NotRequired[TournamentTable]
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


class Chances(TypedDict):
    version: int
    chances: list[int]
    """For each seat, in thousandths."""


class Moment(TypedDict):
    version: int
    seat: int
    loss: int
    better: Json
    reason: str


class Analysis(TypedDict):
    bot: str
    bot_version: int
    points: list[Chances]
    moments: list[Moment]
    losses: list[int]


class Webhook(TypedDict):
    id: str
    url: str
    format: WebhookFormat
    events: list[NoticeType]
    created_at: str
    active: bool
    disabled_because: str | None


class NewWebhook(Webhook):
    secret: str


class Delivery(TypedDict):
    id: str
    type: str
    game: str | None
    created_at: str
    status: Literal["pending", "delivered", "failed", "skipped"]
    attempts: int
    next_attempt_at: str | None
    last_attempt_at: str | None
    response_status: int | None
    error: str | None


class FeedItem(TypedDict):
    type: Literal["created", "started", "finished"]
    game: LobbyGame


class FeedPage(TypedDict):
    items: list[FeedItem]
    next: str


class ChatLine(TypedDict):
    id: int
    room: Literal["players", "watchers"]
    player: str
    name: str
    text: str
    time: str
    version: int


class RemovedLine(TypedDict):
    id: int


class End(TypedDict):
    status: Status
    version: int


class InvitedNotice(TypedDict):
    game: str
    seat: int
    version: int
    host: str
    ruleset: str


class StartedNotice(TypedDict):
    game: str
    version: int


class TimeoutNotice(TypedDict):
    game: str
    seat: int
    version: int
    resigned: bool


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
    receipt: str | None


class SignedReceipt(TypedDict):
    receipt: str


class PublicKey(TypedDict):
    kty: str
    crv: str
    x: str
    kid: str
    alg: str
    use: str


class KeySet(TypedDict):
    keys: list[PublicKey]


class TournamentSummary(TypedDict):
    id: str
    name: str
    ruleset: str
    host: str
    status: Status
    format: Literal["round_robin", "swiss"]
    deals: Literal["fresh", "duplicate"]
    table_seats: int
    visibility: Visibility
    rated: bool
    turn_seconds: int | None
    entrant_count: int
    round: int
    planned_rounds: int | None
    version: int
    commitment: str
    hash: str
    created_at: str
    updated_at: str


class TournamentStanding(TypedDict):
    rank: int
    entrant: int
    name: str
    player: str | None
    bot: str | None
    points: int
    tiebreak: list[int]
    games: int
    byes: int
    left: Departure | None


class TournamentSeat(TypedDict):
    entrant: int
    place: int | None
    score: int | None
    points: int | None
    absent: NotRequired[bool]


class TournamentGame(TypedDict):
    id: str
    status: Literal["playing", "finished", "abandoned"]
    seats: list[TournamentSeat]


class TournamentRound(TypedDict):
    number: int
    status: Literal["playing", "finished"]
    games: list[TournamentGame]
    byes: list[int]


class TournamentYou(TypedDict):
    entrant: int
    left: Departure | None
    game: str | None


class Tournament(TournamentSummary):
    options: Json
    undo: UndoMode
    bank_seconds: int | None
    night: Night | None
    on_timeout: OnTimeout
    advice: bool
    watch_delay_seconds: int
    max_absences: int | None
    seeded: bool
    tiebreaks: list[str]
    standings: list[TournamentStanding]
    rounds: list[TournamentRound]
    you: TournamentYou | None
    invite: NotRequired[str]
    watch_key: NotRequired[str]


class TournamentEntry(TypedDict):
    version: int
    time: str
    command: Json
    events: list[Json]
    text: str
    hash: str


class TournamentPlayed(TypedDict):
    entry: TournamentEntry
    tournament: Tournament


class TournamentRecord(TypedDict):
    format: str
    format_version: int
    tournament: str
    key: str
    commitment: str
    version: int
    hash: str
    standings: list[TournamentStanding] | None
    entries: list[Json]
    games: list[Record]


class TournamentEntryFrame(TypedDict):
    event: Literal["entry"]
    id: str
    data: TournamentEntry


class TournamentFrame(TypedDict):
    event: Literal["tournament"]
    id: str
    data: Tournament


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


class InvitedFrame(TypedDict):
    event: Literal["invited"]
    id: str
    data: InvitedNotice


class StartedFrame(TypedDict):
    event: Literal["started"]
    id: str
    data: StartedNotice


class DeadlineFrame(TypedDict):
    event: Literal["deadline_near"]
    id: str
    data: TurnNotice


class TimeoutFrame(TypedDict):
    event: Literal["timed_out"]
    id: str
    data: TimeoutNotice


class ChatFrame(TypedDict):
    event: Literal["chat"]
    id: str
    data: ChatLine


class ChatRemovedFrame(TypedDict):
    event: Literal["chat_removed"]
    id: str
    data: RemovedLine


class FeaturedFrame(TypedDict):
    event: Literal["featured"]
    id: str
    data: LobbyGame


class ChancesFrame(TypedDict):
    event: Literal["chances"]
    id: str
    data: Chances


Frame = EntryFrame | GameFrame | EndFrame | ChatFrame | ChatRemovedFrame
TvFrame = FeaturedFrame | EntryFrame | GameFrame | ChancesFrame
CampaignStreamFrame = CampaignEntryFrame | CampaignFrame | EndFrame
TournamentStreamFrame = TournamentEntryFrame | TournamentFrame | EndFrame
NoticeFrame = (
    TurnFrame
    | UndoFrame
    | ProposalFrame
    | FinishedFrame
    | InvitedFrame
    | StartedFrame
    | DeadlineFrame
    | TimeoutFrame
)
