"""Reading campaigns."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Annotated, Final, Literal

from domain.campaign.campaign import CampaignStatus
from domain.campaign.events import CampaignGameEnded
from domain.evolving import frozen
from domain.ruleset import WrongMoment
from domain.shapes import Between, CampaignRulesetId
from domain.table.entry import Id
from projections.campaign import (
    CampaignEntryView,
    CampaignSummary,
    CampaignView,
    entry_view,
    summary_of,
    you_of,
)
from projections.history import CampaignHistory, require_version
from services.campaigns.access import own_seat, require_visible
from services.campaigns.advancing import Advancing
from services.campaigns.repository import CampaignRepository, OpenCampaign
from services.errors import Forbidden, Unreadable
from services.games.records import Records, as_in_a_record
from services.log.repository import again_if_diverged
from services.players.masking import Masking
from services.players.store import Caller
from services.players.visitor import SeatChoice, Visitor, open_for, require_unlimited
from services.sharing.answers import HeavyAnswers
from services.sharing.encoded import Encoded, with_items
from services.sharing.slices import Slices
from turnbook.codec import encode
from turnbook.records.formats import CAMPAIGN_FORMAT, FORMAT_VERSION, CampaignRecord, head_of

# How many campaigns one page looks through for those that match its filters.
_MOST_SEARCHED: Final = 100


@frozen
class CampaignQuery:
    limit: Annotated[int, Between(1, 50)] = 20
    cursor: Id | None = None
    status: CampaignStatus | None = None
    ruleset: CampaignRulesetId | None = None
    player: Id | Literal["me"] | None = None
    """Campaigns in which this player has a seat, or one kept."""
    host: Id | Literal["me"] | None = None
    my_turn: bool = False
    """Campaigns that wait for your decision between games."""

    def matches(self, campaign: CampaignSummary, me: str) -> bool:
        player, host = (me if who == "me" else who for who in (self.player, self.host))
        return (
            self.status in (None, campaign.status)
            and self.ruleset in (None, campaign.ruleset)
            and host in (None, campaign.host)
            and (not player or any(player in (seat.player, seat.kept_for) for seat in campaign.seats))
            and (not self.my_turn or any(campaign.seats[seat].player == me for seat in campaign.waiting_on))
        )


@frozen
class CampaignPage:
    items: tuple[CampaignSummary, ...]
    next: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


@frozen
class CampaignEntryPage:
    items: tuple[CampaignEntryView, ...]
    next: int | None
    """Pass it as `after` for the next page. Null on the last."""


@frozen
class CampaignAudience:
    """Readers with equal audiences are shown the same bytes."""

    player: str | None = None
    """Set only for a member of the campaign."""
    seat: SeatChoice = None
    invites: bool = False


class CampaignQueries:
    """Reads campaigns. It is also the `Presenter` of their streams."""

    def __init__(
        self,
        logs: CampaignRepository,
        advancing: Advancing,
        records: Records,
        masking: Masking,
        slices: Slices,
        answers: HeavyAnswers,
    ) -> None:
        self._slices = slices
        self._answers = answers
        self._logs = logs
        self._advancing = advancing
        self._records = records
        self._masking = masking

    @again_if_diverged
    async def visit(self, id: str, visitor: Visitor) -> OpenCampaign:
        """Opens a campaign that the visitor may see, with the result of any game that has just ended."""
        opened = await open_for(visitor, self._logs, id)
        require_visible(opened, visitor)
        await self._advancing.advance(opened)
        return opened

    async def of_player(self, caller: Caller, query: CampaignQuery) -> CampaignPage:
        require_unlimited(caller)
        ids = await self._logs.store.of_member(caller.player.id, query.cursor, _MOST_SEARCHED + 1)
        items: list[CampaignSummary] = []
        for searched, id in enumerate(ids):
            if len(items) == query.limit or searched == _MOST_SEARCHED:
                return CampaignPage(tuple(items), ids[searched - 1])
            # One campaign that this server cannot open must not hide the others.
            with suppress(Unreadable):
                opened = await self.visit(id, Visitor(caller))
                summary = summary_of(opened.history.last, opened.commitment)
                if query.matches(summary, caller.player.id):
                    items.append(self._masking.erase(opened.history, summary))
        return CampaignPage(tuple(items), None)

    def shown(
        self, opened: OpenCampaign, visitor: Visitor, seat: SeatChoice = None, at: int | None = None
    ) -> CampaignView:
        """The campaign as the visitor may see it, now or at version `at`."""
        version = opened.history.version if at is None else at
        require_version("campaign", opened.history.version, version)
        return self.view(opened, version, self.audience(opened, visitor, seat))

    async def entries(self, opened: OpenCampaign, after: int, limit: int) -> Encoded:
        """A `CampaignEntryPage`."""
        last = min(after + limit, opened.history.version)
        shell = encode(CampaignEntryPage((), last if last < opened.history.version else None))
        views = (self.entry(opened, version) for version in range(after + 1, last + 1))
        return await with_items(self._slices.job(), shell, "items", map(self._masking.encode, views))

    async def record(self, opened: OpenCampaign, visitor: Visitor) -> Encoded:
        """The record of a campaign that has ended, with its finished games."""
        campaign = opened.state
        if not campaign.over:
            detail = "A campaign's record holds its seed and its locked sections, so it is given out only at the end."
            raise WrongMoment("campaign_not_over", detail)
        results = list(_results(opened.history))
        if visitor.player_at(opened.id) not in campaign.members:
            # Its games are as visible as the campaign, unless the operator has hidden one.
            for ended in results:
                if await self._records.is_hidden(ended.game):
                    raise Forbidden(
                        "One of this campaign's games is hidden, so only its members get its record."
                    )
        return await self._answers.build(lambda: self._encoded_record(opened, results))

    async def _encoded_record(self, opened: OpenCampaign, results: Sequence[CampaignGameEnded]) -> Encoded:
        key, stored = await self._logs.stored(opened.id, opened.history.version)
        games = [await self._records.encoded(ended.game, ended.version) for ended in results]
        head = head_of(key, len(stored), stored[-1].hash)
        shell = encode(CampaignRecord(CAMPAIGN_FORMAT, FORMAT_VERSION, opened.id, *head, (), ()))
        own = await with_items(self._slices.job(), shell, "entries", map(as_in_a_record, stored))
        return await with_items(self._slices.job(), b"".join(own.chunks), "games", games)

    def audience(self, log: OpenCampaign, visitor: Visitor, seat: SeatChoice) -> CampaignAudience:
        require_visible(log, visitor)
        player = visitor.player_at(log.id)
        if isinstance(seat, int):
            own_seat(log.state, player, seat)
        if visitor.caller is None or player not in log.state.members:
            return CampaignAudience()
        return CampaignAudience(player, seat, visitor.caller.token.may_play)

    def membership(self, log: OpenCampaign) -> object:
        return log.state.seats

    def revised(self, log: OpenCampaign) -> None:
        """A campaign has no undo and no secret that is revealed later, so its entries never read differently."""

    def entry(
        self, log: OpenCampaign, version: int, audience: object = None, states: bool = False
    ) -> CampaignEntryView:
        view = entry_view(log.history.step(version), self._masking.of(log.history))
        return self._masking.erase(log.history, view)

    def now(self, log: OpenCampaign, audience: CampaignAudience) -> CampaignView:
        return self.view(log, log.history.version, audience)

    def following(self, log: OpenCampaign, visitor: Visitor) -> AbstractContextManager[None]:
        return nullcontext()

    def view(self, opened: OpenCampaign, version: int, audience: CampaignAudience) -> CampaignView:
        step, keys, player = opened.history.step(version), opened.metadata.keys, audience.player
        campaign, you = step.state, None
        if player is not None and audience.seat != "none":
            seat = own_seat(campaign, player, audience.seat)
            you = you_of(campaign, player, seat, self._masking.of(opened.history))
        view = CampaignView(
            summary=summary_of(step, opened.commitment),
            state=campaign.rules.view(campaign.state),
            you=you,
            invite=keys.invite if audience.invites else None,
            watch_key=keys.watch_key if player else None,
        )
        return self._masking.erase(opened.history, view)


def _results(history: CampaignHistory) -> Iterator[CampaignGameEnded]:
    for version in range(1, history.version + 1):
        for event in history.entry(version).events:
            if isinstance(event, CampaignGameEnded) and event.status == "finished":
                yield event
