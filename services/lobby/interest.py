"""Ranking games by interest. It changes with every move and every second, so no index can hold it."""

from datetime import datetime
from typing import Final

from domain.evolving import evolve
from projections.interest import interest_of
from services.lobby.store import Listed, LobbyFilter, LobbyStore
from services.sharing.slices import Slices

CANDIDATES: Final = 500


async def by_interest(
    store: LobbyStore, only: LobbyFilter, time: datetime, slices: Slices
) -> list[tuple[int, Listed]]:
    """The most watched and the newest games that pass the filter, with their interest at that time, best first."""
    job = slices.job()
    found = await job.collect(
        await store.page(evolve(only, status=only.status or "playing"), True, None, CANDIDATES)
    )
    if only.status is None and len(found) < CANDIDATES:
        found += await job.collect(await store.page(only, True, None, CANDIDATES - len(found)))
    games = {each.row.summary.id: each for each in found}
    ranked = sorted(
        ((interest_of(each.row.summary, each.watchers, time), id) for id, each in games.items()), reverse=True
    )
    return [(interest, games[id]) for interest, id in ranked]
