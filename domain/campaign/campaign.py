"""A campaign at one version of its log."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from attrs import field

from domain.campaign import events as shared
from domain.campaign.events import CampaignCreated, CampaignGameStarted
from domain.campaign.rules import AnyCampaignRules, CampaignShapes
from domain.chance import Chance
from domain.evolving import frozen
from domain.ruleset import AnyRuleset, Event, Offer, Outcome, Refusal
from domain.shapes import OnlyIfSet, Part
from domain.table.entry import By
from domain.table.table import Ask, Proposal, Seat

CampaignStatus = Literal["between_games", "playing", "finished", "abandoned"]


@frozen
class CampaignEntry:
    version: int
    time: datetime
    seat: int | None
    by: By
    command: Annotated[Any, Part("campaign.logged")]
    events: tuple[Annotated[Any, Part("campaign.events")], ...]
    via: Annotated[str | None, OnlyIfSet()] = None
    chance: Annotated[Mapping[str, int] | None, OnlyIfSet()] = None


@frozen
class CampaignGame:
    id: str
    seats: tuple[int, ...]
    """For each seat of the game, the campaign's seat that plays it."""
    status: Literal["playing", "finished", "abandoned"]


@frozen(eq=False)
class Campaign:
    ruleset: AnyRuleset
    created: CampaignCreated = field(repr=False)
    created_at: datetime
    seats: tuple[Seat, ...]
    state: Any = field(repr=False)
    # The time of the last entry that was more than a proposal or an answer.
    since: datetime
    version: int = 0
    games: tuple[CampaignGame, ...] = ()
    running: CampaignGameStarted | None = field(default=None, repr=False)
    abandoned: bool = False
    draws: Mapping[str, int] = field(factory=dict, repr=False)
    # The events that admitted each seat that was taken after the campaign's creation.
    admissions: Mapping[int, tuple[Event, ...]] = field(factory=dict, repr=False)
    # The seats that were declined, and the players whom the host removed.
    declined: frozenset[int] = frozenset()
    removed: frozenset[str] = frozenset()
    proposal: Proposal | None = None
    asks: tuple[Ask, ...] = field(default=(), repr=False)

    @property
    def host(self) -> str:
        """Its creator or, while a bot plays for them, the first person who still plays."""
        creator = self.created.host
        if not any(seat.player == creator and seat.bot for seat in self.seats):
            return creator
        return next((seat.player for seat in self.seats if seat.player and seat.human), creator)

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @property
    def rules(self) -> AnyCampaignRules:
        return rules_of(self.ruleset)[0]

    @property
    def outcome(self) -> Outcome | None:
        return self.rules.outcome(self.state)

    @property
    def status(self) -> CampaignStatus:
        if self.abandoned:
            return "abandoned"
        if self.running:
            return "playing"
        return "finished" if self.outcome else "between_games"

    @property
    def waiting_on(self) -> tuple[int, ...]:
        return self.rules.waiting_on(self.state) if self.status == "between_games" else ()

    @property
    def prompt(self) -> str:
        """Changes with each game, so that a late command is refused once the next game has been played."""
        return f"g{len(self.games)}"

    @property
    def members(self) -> set[str]:
        """The host, the players, and those for whom a seat is kept."""
        named = (player for seat in self.seats for player in (seat.player, seat.kept_for))
        return {self.created.host, *filter(None, named)}

    def seats_of(self, player: str | None) -> tuple[int, ...]:
        return tuple(seat.seat for seat in self.seats if seat.human and seat.player == player)

    def offers(self, seat: int | None) -> tuple[Offer, ...]:
        """What the seat may do between games. If `seat` is None, what the host may do."""
        if self.status != "between_games":
            return ()
        if seat is not None:
            return self.rules.offers(self.state, seat)
        stand_ins = (
            shared.StandInOffer(f"Let the bot decide for {self.seats[each].name}", shared.StandIn(each))
            for each in self.waiting_on
        )
        abandon = shared.AbandonCampaignOffer("End the campaign with no result", shared.AbandonCampaign())
        return (*self.rules.offers(self.state, None), *stand_ins, abandon)

    def chance(self) -> Chance:
        assert self.created.chance_seed is not None
        return Chance(bytes.fromhex(self.created.chance_seed), self.draws)


def rules_of(ruleset: AnyRuleset) -> tuple[AnyCampaignRules, CampaignShapes]:
    """The ruleset's campaign rules and their types. Raises `Refusal` if it has no campaign."""
    if ruleset.campaign is None or ruleset.shapes.campaign is None:
        raise Refusal("unknown_ruleset", f"{ruleset.name} has no campaign.")
    return ruleset.campaign, ruleset.shapes.campaign
