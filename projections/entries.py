"""The log as a viewer may know it, narrated."""

from datetime import datetime
from typing import Annotated, Any, Literal

from domain.evolving import evolve, frozen
from domain.ruleset import Command, Event, Secret, Viewer
from domain.shapes import Extended, OnlyIfSet, Part
from domain.table.entry import STANDING_ORDER, By
from domain.table.founding import GameCreated
from domain.table.results import as_shown
from domain.table.table import Table, TableEvent
from projections.audience import Audience
from projections.game import state_of
from projections.history import GameHistory
from projections.masking import UNMASKED, Mask
from projections.verdict import with_verdict


@frozen
class NarratedEvent(Extended):
    event: Event
    text: str
    """One sentence. It holds the seats' labels, which players wrote, so show it as text."""


@frozen
class EntryView:
    version: int
    time: datetime
    seat: int | None
    by: By
    command: Command
    """`{"type":"secret"}` stands for another seat's secret command until the game is finished."""
    events: tuple[NarratedEvent, ...]
    hash: str
    undone_by: Annotated[int | None, OnlyIfSet()] = None
    """The version of the undo that took this entry back."""
    state: Annotated[Annotated[Any, Part("view")] | None, OnlyIfSet()] = None
    """With `states=true`: the state after this entry, once the game has started."""
    via: Annotated[Literal["standing_order"] | None, OnlyIfSet()] = None
    """Marks a move that a standing order made: for its own seat at once, and for all when the game is finished."""


def entry_view(
    history: GameHistory, version: int, audience: Audience, states: bool = False, mask: Mask = UNMASKED
) -> EntryView:
    """One entry, redacted for the audience and narrated. With `states`, it includes the state after it."""
    entry, table = history.entry(version), history.at(version)
    viewer, command = audience.viewer(history.table, table, entry.seat), entry.command
    hidden = table.decision and history.table.status != "finished" and not viewer.knows(table.decision.seat)
    if hidden and table.ruleset.is_secret(command, entry.events):
        command = Secret()
    # Names are masked before they go into a sentence, so the game's own words are left alone.
    names, content = [mask.text(label) for label in history.labels(table)], history.content(table)
    shown = [mask.apply(redacted(event, table, viewer)) for event in entry.events]
    texts = [
        event.narrate(names, table.ruleset)
        if isinstance(event, TableEvent)
        else table.ruleset.narrate(event, names, content)
        for event in shown
    ]
    if table.status == "finished":
        texts = with_verdict(table, shown, texts, names)
        shown = [as_shown(event, table) for event in shown]
    events = tuple(map(NarratedEvent, shown, texts))
    return EntryView(
        *(version, entry.time, entry.seat, entry.by, command, events, history.hash(version)),
        undone_by=history.undone_by.get(version),
        state=state_of(history.table, table, audience) if states else None,
        via=STANDING_ORDER if entry.via == STANDING_ORDER and not hidden else None,
    )


def redacted(event: Event, table: Table, viewer: Viewer) -> Event:
    if not isinstance(event, TableEvent):
        return table.ruleset.redact(event, viewer)
    if isinstance(event, GameCreated) and not viewer.reveal:
        options = table.ruleset.shown_options(event.options, False)
        return evolve(event, options=options, seed=None, chance_seed=None)
    return event
