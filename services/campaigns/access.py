"""Who may see a campaign, and who may act in it."""

from domain.campaign.campaign import Campaign
from services.campaigns.repository import CampaignRepository, OpenCampaign
from services.errors import Forbidden, Unauthenticated
from services.players.store import Caller
from services.players.visitor import Visitor, require_play, require_unlimited


def require_visible(opened: OpenCampaign, visitor: Visitor) -> None:
    campaign = opened.state
    if not visitor.may_see(
        opened.id, opened.metadata, campaign.created.visibility == "private", campaign.members
    ):
        raise CampaignRepository.not_found()


def require_actor(visitor: Visitor) -> Caller:
    """The caller, if their token may change campaigns."""
    if visitor.caller is None:
        raise Unauthenticated("Send your token as `Authorization: Bearer TOKEN`.")
    require_play(visitor.caller)
    require_unlimited(visitor.caller)
    return visitor.caller


def require_host(campaign: Campaign, caller: Caller) -> None:
    if caller.player.id != campaign.host:
        raise Forbidden("Only the campaign's host can do this.")


def own_seat(campaign: Campaign, player: str | None, wanted: int | None) -> int | None:
    """The wanted seat, if the player holds it. By default their first seat that is waited for, or else their first."""
    held = campaign.seats_of(player)
    if wanted is not None and wanted not in held:
        raise Forbidden(f"Seat {wanted} is not yours.")
    preferred = [seat for seat in held if seat in campaign.waiting_on]
    return next(iter(preferred or held), None) if wanted is None else wanted
