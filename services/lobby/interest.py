"""Ranking games by interest. It changes with every move and every second, so no index can hold it."""

from datetime import datetime
from typing import Final

from domain.evolving import evolve
from projections.interest import interest_of
from services.games.repository import GameRepository
from services.lobby.delayed_rows import with_delay
from services.lobby.store import Listed, LobbyFilter, LobbyStore
from services.sharing.slices import Slices

CANDIDATES: Final = 500


async def by_interest(
    store: LobbyStore, games: GameRepository, only: LobbyFilter, time: datetime, slices: Slices
) -> list[tuple[int, Listed]]:
    """The most watched and the newest games that pass the filter, with their interest at that time, best first."""
    job = slices.job()
    found = await job.collect(
        await store.page(evolve(only, status=only.status or "playing"), True, None, CANDIDATES)
    )
    if only.status is None and len(found) < CANDIDATES:
        found += await job.collect(await store.page(only, True, None, CANDIDATES - len(found)))
    rows, ranked = {each.row.summary.id: each for each in found}, []
    for id, listed in rows.items():
        # By the delayed row, so that a game's place does not tell how it stands now.
        if shown := await with_delay(games, listed):
            ranked.append((interest_of(shown.row.summary, listed.watchers, time), id))
        await job.pause()
    return [(interest, rows[id]) for interest, id in sorted(ranked, reverse=True)]
