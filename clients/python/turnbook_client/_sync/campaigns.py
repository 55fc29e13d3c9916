# Generated from _async/campaigns.py by clients/python/generate_sync.py. Do not edit.
"""The routes of campaigns. Each method is named after its operationId."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any, Literal

from turnbook_client._sync.transport import SyncTransport
from turnbook_client._wire import path_to, without_none
from turnbook_client.types import (
    Audit,
    Campaign,
    CampaignEntry,
    CampaignPlayed,
    CampaignRecord,
    CampaignRef,
    CampaignStreamFrame,
    CampaignSummary,
    Game,
    OnTimeout,
    SeatChoice,
    UndoMode,
    Visibility,
)


class SyncCampaignRoutes(SyncTransport):
    def create_campaign(
        self,
        ruleset: str,
        seats: Sequence[Mapping[str, Any]],
        *,
        name: str | None = None,
        options: Mapping[str, Any] | None = None,
        visibility: Visibility | None = None,
        seed: str | None = None,
        idempotency_key: str | None = None,
    ) -> Campaign:
        """Creates a campaign: a series of linked games, with a log of its own. Seats are as for `create_game`."""
        return self._post(
            "/v1/campaigns",
            idempotency_key,
            ruleset=ruleset,
            seats=seats,
            name=name,
            options=options,
            visibility=visibility,
            seed=seed,
        )

    def list_campaigns(
        self,
        *,
        status: str | None = None,
        ruleset: str | None = None,
        player: str | None = None,
        host: str | None = None,
        my_turn: bool | None = None,
        page_size: int | None = None,
    ) -> Generator[CampaignSummary, None]:
        """Your campaigns that match every filter, newest first. `player` and `host` take an id or "me"."""
        query = without_none(status=status, ruleset=ruleset, player=player, host=host, my_turn=my_turn)
        return self._paginate("/v1/campaigns", query | {"limit": page_size})

    def get_campaign(
        self,
        campaign: CampaignRef,
        *,
        seat: SeatChoice = None,
        at: int | None = None,
        watch: str | None = None,
    ) -> Campaign:
        """The campaign as it is now, or as it was `at` a version."""
        return self._get(path_to("campaigns", campaign), seat=seat, at=at, watch=watch)

    def list_campaign_entries(
        self,
        campaign: CampaignRef,
        *,
        after: int | None = None,
        watch: str | None = None,
        page_size: int | None = None,
    ) -> Generator[CampaignEntry, None]:
        """The entries of the campaign's log after version `after`."""
        query = without_none(after=after, watch=watch, limit=page_size)
        return self._paginate(path_to("campaigns", campaign, "/entries"), query, "after")

    def stream_campaign(
        self,
        campaign: CampaignRef,
        *,
        after: int | None = None,
        seat: SeatChoice = None,
        watch: str | None = None,
    ) -> Generator[CampaignStreamFrame, None]:
        """Follows a campaign from version `after`, or from now, until it ends.

        Yields an `entry` frame for each entry, once and in order, `campaign` frames with the newest view,
        and finally `end`. A lost connection is resumed.
        """
        query = without_none(after=after, seat=seat, watch=watch)
        return self._stream(path_to("campaigns", campaign, "/stream"), query)

    def send_campaign_command(
        self,
        campaign: CampaignRef,
        command: Mapping[str, Any],
        *,
        seat: int | None = None,
        prompt: str | None = None,
        invite: str | None = None,
        idempotency_key: str | None = None,
    ) -> CampaignPlayed:
        """Makes a decision between games, or joins the campaign."""
        path = path_to("campaigns", campaign, "/commands")
        return self._post(path, idempotency_key, command=command, seat=seat, prompt=prompt, invite=invite)

    def start_campaign_game(
        self,
        campaign: CampaignRef,
        *,
        options: Mapping[str, Any] | None = None,
        undo: UndoMode | None = None,
        turn_seconds: int | None = None,
        pace_ms: int | None = None,
        title: str | None = None,
        bank_seconds: int | None = None,
        night: Mapping[str, str] | None = None,
        on_timeout: OnTimeout | None = None,
        advice: bool | None = None,
        watch_delay_seconds: int | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> Game:
        """Starts the campaign's next game. Only the host may, once no player has a decision to make."""
        return self._post(
            path_to("campaigns", campaign, "/games"),
            idempotency_key,
            options=options,
            undo=undo,
            turn_seconds=turn_seconds,
            pace_ms=pace_ms,
            title=title,
            bank_seconds=bank_seconds,
            night=night,
            on_timeout=on_timeout,
            advice=advice,
            watch_delay_seconds=watch_delay_seconds,
            prompt=prompt,
        )

    def decline_campaign_seat(
        self, campaign: CampaignRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> CampaignPlayed:
        """Turns down a seat that is kept for you. It becomes the host's to fill."""
        return self._post(path_to("campaigns", campaign, "/decline"), idempotency_key, seat=seat)

    def remove_campaign_seat(
        self, campaign: CampaignRef, seat: int, *, idempotency_key: str | None = None
    ) -> CampaignPlayed:
        """Frees a seat. Only the host may, and a taken seat only before the first game."""
        return self._post(path_to("campaigns", campaign, "/remove"), idempotency_key, seat=seat)

    def fill_campaign_seat(
        self, campaign: CampaignRef, seat: int, bot: str, *, idempotency_key: str | None = None
    ) -> CampaignPlayed:
        """Gives an open seat to a bot. Only the host may, between games."""
        return self._post(path_to("campaigns", campaign, "/fill"), idempotency_key, seat=seat, bot=bot)

    def propose_in_campaign(
        self,
        campaign: CampaignRef,
        type: Literal["abandon", "replace"],
        *,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> CampaignPlayed:
        """Between games, proposes to `abandon` the campaign, or to `replace` the idle `seat` with a bot."""
        return self._post(path_to("campaigns", campaign, "/proposals"), idempotency_key, type=type, seat=seat)

    def answer_campaign_proposal(
        self, campaign: CampaignRef, request_id: int, *, accept: bool, idempotency_key: str | None = None
    ) -> CampaignPlayed:
        """Accepts or declines the campaign's `proposal`, given its id, or withdraws your own."""
        return self._post(
            path_to("campaigns", campaign, "/proposals/answer"), idempotency_key, id=request_id, accept=accept
        )

    def return_to_campaign(
        self, campaign: CampaignRef, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> CampaignPlayed:
        """Between games, takes back a seat that was handed to a bot."""
        return self._post(path_to("campaigns", campaign, "/return"), idempotency_key, seat=seat)

    def change_campaign_keys(self, campaign: CampaignRef, *, idempotency_key: str | None = None) -> Campaign:
        """Makes a new invite and watch key, for the campaign and its games. Only the host may."""
        return self._post(path_to("campaigns", campaign, "/keys"), idempotency_key)

    def get_campaign_record(self, campaign: CampaignRef, *, watch: str | None = None) -> CampaignRecord:
        """The campaign's full record, secrets included, with the records of its finished games.

        It is refused with `campaign_not_over` until the campaign is finished or abandoned.
        """
        return self._get(path_to("campaigns", campaign, "/record"), watch=watch)

    def audit_campaign(
        self, campaign: CampaignRef, *, receipt: str | None = None, watch: str | None = None
    ) -> Audit:
        """Has the server verify the campaign's record, and any `receipt`: a `VERSION:HASH` seen during play."""
        return self._get(path_to("campaigns", campaign, "/audit"), receipt=receipt, watch=watch)
