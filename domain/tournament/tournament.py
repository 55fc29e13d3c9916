"""A tournament at one version of its log."""

import hmac
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from attrs import field

from domain.evolving import frozen
from domain.ruleset import AnyRuleset
from domain.tournament.events import Departure, Entrant, Pairing, TournamentCreated, TournamentGameEnded

TournamentStatus = Literal["waiting", "playing", "finished", "abandoned"]


@frozen
class Round:
    number: int
    tables: tuple[Pairing, ...]
    byes: tuple[int, ...]
    stage: Literal["paired", "started", "ended"] = "paired"
    results: Mapping[str, TournamentGameEnded] = field(factory=dict)

    @property
    def uncounted(self) -> list[Pairing]:
        return [table for table in self.tables if table.game not in self.results]


@frozen(eq=False)
class Tournament:
    ruleset: AnyRuleset
    created: TournamentCreated = field(repr=False)
    created_at: datetime
    version: int = 0
    status: TournamentStatus = "waiting"
    entrants: tuple[Entrant, ...] = ()
    left: Mapping[int, Departure] = field(factory=dict)
    # An entrant's number, once for each time that they came back.
    returns: tuple[int, ...] = ()
    # The order drawn at the start, followed by those who came later.
    draw: tuple[int, ...] = ()
    planned_rounds: int | None = None
    rounds: tuple[Round, ...] = ()
    called_off: bool = False

    @property
    def over(self) -> bool:
        return self.status in ("finished", "abandoned")

    @property
    def under_way(self) -> bool:
        """Whether it now runs by itself to its end."""
        return not self.over and (self.status == "playing" or self.called_off)

    @property
    def seats(self) -> tuple[Entrant, ...]:
        """The entrants, under the name by which every kind of log gives its people."""
        return self.entrants

    @property
    def active(self) -> list[int]:
        """The entrants whom the next round would seat."""
        order = range(len(self.entrants)) if self.status == "waiting" else self.draw
        return [each for each in order if each not in self.left]

    @property
    def members(self) -> set[str]:
        return {self.created.host, *(each.player for each in self.entrants if each.player)}

    @property
    def table_seats(self) -> int:
        return self.created.tables[0].seats

    @property
    def fewest_seats(self) -> int:
        return self.created.tables[-1].seats

    @property
    def fewest_entrants(self) -> int:
        return max(2, self.fewest_seats)

    @property
    def running(self) -> Round | None:
        """The round that is paired and has not ended."""
        return self.rounds[-1] if self.rounds and self.rounds[-1].stage != "ended" else None

    def entrant_of(self, player: str | None) -> Entrant | None:
        return next((each for each in self.entrants if player and each.player == player), None)

    def secret(self, purpose: str) -> bytes:
        """Derived from the tournament's seed. Knowing one tells nothing about another."""
        assert self.created.chance_seed is not None
        return hmac.digest(bytes.fromhex(self.created.chance_seed), purpose.encode(), "sha256")
