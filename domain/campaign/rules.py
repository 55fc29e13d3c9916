"""The protocol of a ruleset's campaign."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from domain.campaign.events import (
    SEAT_COMMANDS,
    SEAT_EVENTS,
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
from domain.evolving import frozen
from domain.ruleset import Command, Event, Offer, Outcome

Options = TypeVar("Options")
State = TypeVar("State")


@frozen
class CampaignShapes:
    """A campaign's attrs types. An annotation refers to one as, for example, `Part("campaign.view")`."""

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
        """Every command that the log can hold, including those that have routes of their own."""
        return (*self.commands, CreateCampaign, StartGame, RecordGame, *SEAT_COMMANDS)

    @property
    def events(self) -> tuple[type[Event], ...]:
        shared = CampaignCreated, CampaignSeatTaken, CampaignGameStarted, CampaignGameEnded, CampaignAbandoned
        return (*shared, *SEAT_EVENTS, *self.own_events)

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
    """The rules between a campaign's games. Like a ruleset, they are pure.

    No seat has secrets between games, but no method may show content that is still locked. While a game is being
    played, only `view`, `evolve`, `narrate` and `after_game` are called.
    """

    @abstractmethod
    def settle(self, options: Options, seats: int) -> Options:
        """Checks a new campaign's options, and adds the content that it must keep. Raises `Refusal`."""

    @abstractmethod
    def shown_options(self, options: Options) -> Options:
        """The options without anything secret or locked."""

    @abstractmethod
    def blank(self, options: Options, version: int) -> State:
        """The state before any event, under that rules version."""

    @abstractmethod
    def admit(self, state: State, seat: int, command: Joining | None) -> Sequence[Event]:
        """The events for a newly taken seat. `command` is None for a seat that was filled at creation."""

    @abstractmethod
    def decide(self, state: State, seat: int | None, command: Command, chance: Chance) -> Sequence[Event]:
        """The events of a command between games. `seat` is None for a `HostCommand`. Raises `Refusal`."""

    @abstractmethod
    def next_game(self, state: State, choices: Any, chance: Chance) -> NextGame:
        """Plans the next game from the host's `choices`, of the type `game_options`. Raises `Refusal`."""

    @abstractmethod
    def choices_behind(self, state: State, options: Any) -> Any:
        """The `choices` from which `next_game` made these options. The log omits them, but an audit needs them."""

    @abstractmethod
    def after_game(self, state: State, game: Any, outcome: Outcome) -> Sequence[Event]:
        """The events that carry over a result. `game` is its last state, and `outcome` ranks resigned seats last."""

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State: ...

    @abstractmethod
    def waiting_on(self, state: State) -> tuple[int, ...]: ...

    @abstractmethod
    def offers(self, state: State, seat: int | None) -> tuple[Offer, ...]:
        """What the seat may do. If `seat` is None, what the host may do."""

    @abstractmethod
    def bot_move(self, state: State, seat: int) -> Command:
        """A command for a seat that the campaign waits for. It must be quick, and make progress to the next game."""

    @abstractmethod
    def view(self, state: State) -> object: ...

    @abstractmethod
    def narrate(self, event: Event, names: Sequence[str], state: State) -> str:
        """One sentence about an event. `state` is the state after the event's whole entry."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None: ...


AnyCampaignRules = CampaignRules[Any, Any]
