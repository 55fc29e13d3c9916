"""The protocol of a ruleset's campaign."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from attrs import frozen

from domain.campaign.events import (
    AbandonCampaign,
    AbandonCampaignOffer,
    CampaignAbandoned,
    CampaignCreated,
    CampaignGameEnded,
    CampaignGameStarted,
    CampaignSeatTaken,
    CreateCampaign,
    Joining,
    RecordGame,
    StandIn,
    StandInOffer,
    StartGame,
)
from domain.chance import Chance
from domain.ruleset import Command, Event, Offer, Outcome

Options = TypeVar("Options")
State = TypeVar("State")


@frozen
class CampaignShapes:
    """A campaign's attrs types. `Part("campaign.view")` names one."""

    options: type
    game_options: type
    """What the host may choose for the next game."""
    view: type
    own_commands: tuple[type[Command], ...]
    own_events: tuple[type[Event], ...]
    own_offers: tuple[type[Offer], ...]

    @property
    def commands(self) -> tuple[type[Command], ...]:
        return (*self.own_commands, StandIn, AbandonCampaign)

    @property
    def logged(self) -> tuple[type[Command], ...]:
        return (*self.commands, CreateCampaign, StartGame, RecordGame)

    @property
    def events(self) -> tuple[type[Event], ...]:
        shared = CampaignCreated, CampaignSeatTaken, CampaignGameStarted, CampaignGameEnded, CampaignAbandoned
        return (*shared, *self.own_events)

    @property
    def offers(self) -> tuple[type[Offer], ...]:
        return (*self.own_offers, StandInOffer, AbandonCampaignOffer)


@frozen
class NextGame:
    seats: tuple[int, ...]
    """The campaign's seats that play, in the game's order."""
    options: Any
    """The game's options. They include whatever its rules need from the campaign."""
    events: Sequence[Event]


class CampaignRules(ABC, Generic[Options, State]):
    """Pure, like a ruleset. No seat has secrets between games, but nothing may show what is still locked.

    Only `view`, `evolve`, `narrate` and `after_game` are asked while a game is being played.
    """

    @abstractmethod
    def settle(self, options: Options, seats: int) -> Options: ...

    @abstractmethod
    def shown_options(self, options: Options) -> Options: ...

    @abstractmethod
    def blank(self, options: Options, version: int) -> State: ...

    @abstractmethod
    def admit(self, state: State, seat: int, command: Joining | None) -> Sequence[Event]:
        """The events for a newly taken seat. `command` is None for a seat that was filled at creation."""

    @abstractmethod
    def decide(self, state: State, seat: int | None, command: Command, chance: Chance) -> Sequence[Event]:
        """`seat` is None for a `HostCommand`. Raises `Refusal`."""

    @abstractmethod
    def next_game(self, state: State, choices: Any, chance: Chance) -> NextGame:
        """`choices` are the `game_options`. Raises `Refusal`."""

    @abstractmethod
    def choices_behind(self, state: State, options: Any) -> Any:
        """The `game_options` from which `next_game` makes these options. The log omits them; an audit needs them."""

    @abstractmethod
    def after_game(self, state: State, game: Any, outcome: Outcome) -> Sequence[Event]:
        """Carries a game's result over, from its last state and its ranking, which has resigned seats last."""

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State: ...

    @abstractmethod
    def waiting_on(self, state: State) -> tuple[int, ...]: ...

    @abstractmethod
    def offers(self, state: State, seat: int | None) -> tuple[Offer, ...]:
        """With no seat, the host's offers."""

    @abstractmethod
    def bot_move(self, state: State, seat: int) -> Command:
        """For a seat that is waited for. It must be quick, and bring the next game nearer."""

    @abstractmethod
    def view(self, state: State) -> object: ...

    @abstractmethod
    def narrate(self, event: Event, names: Sequence[str], state: State) -> str:
        """`state` is the one after the event's entry."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None: ...


AnyCampaignRules = CampaignRules[Any, Any]
