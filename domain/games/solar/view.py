"""What a viewer may know. A field of a section that is not in play is absent."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from domain.evolving import evolve, frozen
from domain.games.solar import jobs, scoring, sections, ships, shipyard, tables, trade
from domain.games.solar.content import SolarContent, rules_of
from domain.games.solar.hubs import BallotCast
from domain.games.solar.pieces import (
    Ballot,
    JobId,
    OutpostCard,
    Party,
    Piece,
    Power,
    Profession,
    Side,
    Worker,
    pile,
    worker_value,
)
from domain.games.solar.setup import InfluenceDealt, InfluenceKept
from domain.games.solar.state import Corporation, Election, Ending, Phase, Score, Solar, Step, ZoneScore
from domain.ruleset import Event, Viewer
from domain.shapes import OnlyIfSet


@frozen
class JobView:
    job: JobId
    spaces: tuple[Piece | None, ...]
    full: bool
    ship: Annotated[str | None, OnlyIfSet()] = None


@frozen
class ShipView:
    ship: str
    location: str
    range: int
    remote_builder: Annotated[bool, OnlyIfSet()] = False


@frozen
class CorporationView:
    seat: int
    credits: int
    ore: int
    allowance: int
    """How many workers its track is filled to."""
    track: tuple[Worker, ...]
    bag: Mapping[Worker, int]
    """It follows from public play. Nobody knows which comes out next."""
    city_leave: tuple[Worker, ...]
    jobs: tuple[JobView, ...]
    ships: tuple[ShipView, ...]
    niven: int
    """Outposts still to build."""
    reserve: int
    """Outposts built and not yet assigned."""
    x_outposts: int
    outposts: tuple[int, ...]
    """The zone of each that is assigned."""
    bases: tuple[str, ...]
    """Locations, in the order built."""
    slots: tuple[int, ...]
    """Those of its board that hold a base."""
    spare_bases: int
    military: int
    funding: int
    ballots: tuple[Ballot | None, ...]
    """One for each cast: null unless it is the viewer's own."""
    score: Score
    """Until the end, as the table stands: with nothing doubled, and no secret card."""
    influence_dealt: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    """Shown only to their holder."""
    influence_kept: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    """Shown only to their holder, until the count."""
    power: Annotated[Power | None, OnlyIfSet()] = None
    power_used: Annotated[bool, OnlyIfSet()] = False
    loans: Annotated[tuple[int, ...], OnlyIfSet()] = ()
    projects: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    debts: Annotated[tuple[str, ...], OnlyIfSet()] = ()
    """One id for each box ticked, in earlier games too."""
    debt_costs: Annotated[Mapping[str, int] | None, OnlyIfSet()] = None
    """For each debt with a free box, that box's campaign points."""


@frozen
class HubView:
    location: str
    workers: tuple[Profession, ...]
    value: int
    """Its Worker Value."""
    bonus: Annotated[str | None, OnlyIfSet()] = None


@frozen
class SolarView:
    round: int
    phase: Phase
    first: int | None
    """Holds the first player token."""
    pending: tuple[int, ...]
    """Outside the action phase: the seats yet to answer."""
    active: int | None
    """In the action phase: whose turn it is."""
    turn: Literal["choosing", "acted", "ended"]
    """Whether the active seat has taken its job."""
    steps: tuple[Step, ...]
    """What is left of its turn, next first."""
    ending: Ending | None
    """Set once this is the last round."""
    corporations: tuple[CorporationView, ...]
    zones: tuple[ZoneScore, ...]
    hubs: tuple[HubView, ...]
    mines: Mapping[str, int]
    """The ore on each."""
    rio_ore: int
    funding_tokens: int
    employment: Mapping[Profession, int]
    outpost_cards: Mapping[OutpostCard, Side]
    party: Party
    """In power."""
    ballots: int
    """In the box."""
    open_votes: tuple[Party, ...]
    """Those that everyone saw added, just before the count."""
    election: Election | None
    neds: Annotated[int | None, OnlyIfSet()] = None
    ships_for_lease: Annotated[tuple[str, ...] | None, OnlyIfSet()] = None
    loans: Annotated[tuple[int, ...] | None, OnlyIfSet()] = None
    project_deck: Annotated[tuple[str, ...] | None, OnlyIfSet()] = None


def view_of(game: Solar, viewer: Viewer) -> SolarView:
    active = game.rules.sections
    zones = scoring.zone_scores(game, game.election.government if game.election else None)
    sheets = game.scores or scoring.scores(game, None, zones)
    return SolarView(
        round=game.round,
        phase=game.phase,
        first=game.first,
        pending=game.pending,
        active=game.active,
        turn=game.turn,
        steps=game.steps,
        ending=game.ending,
        corporations=tuple(_corporation(game, sheet, viewer) for sheet in sheets),
        zones=zones,
        hubs=tuple(
            HubView(hub, there, worker_value(there), game.bonuses.get(hub))
            for hub, there in game.hubs.items()
        ),
        mines=game.mines,
        rio_ore=game.rio_ore,
        funding_tokens=game.funding_tokens,
        employment=game.employment,
        outpost_cards={
            card: game.outpost_cards[card] for card in get_args(OutpostCard) if game.outpost_cards
        },
        party=game.party,
        ballots=sum(len(own.ballots) for own in game.corporations),
        open_votes=game.open_votes,
        election=game.election,
        neds=game.neds if sections.NEDS in active else None,
        ships_for_lease=tuple(shipyard.for_lease(game)) if sections.WHITE_STAR in active else None,
        loans=game.loans if sections.LOANS in active else None,
        project_deck=tuple(trade.project_deck(game)) if sections.WOTHERBYS in active else None,
    )


def _corporation(game: Solar, sheet: Score, viewer: Viewer) -> CorporationView:
    seat = sheet.seat
    own, knows = game.corporations[seat], viewer.knows(seat)
    filled = [(job, ship, tuple(map(own.board.get, tables.spaces_of(job, ship)))) for job, ship in own.jobs]
    return CorporationView(
        seat=seat,
        credits=own.credits,
        ore=own.ore,
        allowance=own.allowance,
        track=own.track,
        bag=dict(Counter(own.bag)),
        city_leave=own.leave,
        jobs=tuple(JobView(job, spaces, all(spaces), ship) for job, ship, spaces in filled),
        ships=tuple(
            ShipView(
                ship, location, ships.range_of(game, seat, ship), ships.builds_remotely(game, seat, ship)
            )
            for ship, location in own.ships.items()
        ),
        niven=own.niven,
        reserve=own.reserve,
        x_outposts=own.x_outposts,
        outposts=own.outposts,
        bases=own.bases,
        slots=own.slots,
        spare_bases=own.spare_bases,
        military=own.military,
        funding=own.funding,
        ballots=own.ballots if knows else (None,) * len(own.ballots),
        score=sheet,
        influence_dealt=own.dealt if knows else (),
        influence_kept=own.influence if knows or game.election else (),
        power=own.power,
        power_used=own.power_used,
        loans=own.loans,
        projects=own.projects,
        debts=own.debts,
        debt_costs={debt.id: cost for debt, cost in jobs.open_debts(game, seat).items()} or None,
    )


def redact(event: Event, viewer: Viewer) -> Event:
    match event:
        case BallotCast() if not viewer.knows(event.seat):
            return evolve(event, ballot=None)
        case InfluenceDealt() if not viewer.knows(event.seat):
            return evolve(event, cards=None)
        case InfluenceKept() if not viewer.knows(event.seat):
            return evolve(event, card=None)
    return event


def imagine(view: SolarView, content: SolarContent) -> Solar:
    """A game that looks like this view, for previews and bots to apply the rules to."""
    return Solar(
        rules=rules_of(content),
        corporations=tuple(map(_imagined, view.corporations)),
        first=view.first,
        party=view.party,
        mines=view.mines,
        rio_ore=view.rio_ore,
        employment=view.employment,
        funding_tokens=view.funding_tokens,
        hubs={hub.location: hub.workers for hub in view.hubs},
        neds=view.neds or 0,
        loans=view.loans or (),
        bonuses={hub.location: hub.bonus for hub in view.hubs if hub.bonus},
        outpost_cards=view.outpost_cards,
        round=view.round,
        phase=view.phase,
        pending=view.pending,
        active=view.active,
        turn=view.turn,
        steps=view.steps,
        ending=view.ending,
        open_votes=view.open_votes,
        election=view.election,
    )


def _imagined(seen: CorporationView) -> Corporation:
    return Corporation(
        credits=seen.credits,
        track=seen.track,
        ships={each.ship: each.location for each in seen.ships},
        bag=pile(*Counter(seen.bag).elements()),
        leave=seen.city_leave,
        board={
            space: piece
            for job in seen.jobs
            for space, piece in zip(tables.spaces_of(job.job, job.ship), job.spaces, strict=True)
            if piece
        },
        ore=seen.ore,
        niven=seen.niven,
        reserve=seen.reserve,
        x_outposts=seen.x_outposts,
        outposts=seen.outposts,
        bases=seen.bases,
        slots=seen.slots,
        spare_bases=seen.spare_bases,
        military=seen.military,
        funding=seen.funding,
        ballots=seen.ballots,
        dealt=seen.influence_dealt,
        influence=seen.influence_kept,
        power=seen.power,
        power_used=seen.power_used,
        loans=seen.loans,
        projects=seen.projects,
        debts=seen.debts,
    )
