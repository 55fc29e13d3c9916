"""Opening a finished game in a process that has never seen it, in the time of one client's commands."""

from itertools import cycle
from random import Random
from statistics import median

from api.cli.bench.recordings import SEATS, recordings
from api.cli.bench.rounds import flat_out, together
from api.cli.bench.tables import Table, sign_up
from tests.benchmarks.service.driving import finish, timed_get
from tests.benchmarks.service.rig import require

# Given a game's last version, the one that is asked for.
WAYS = {
    "a finished game, cold": lambda last: None,
    "?at= its middle, cold": lambda last: last // 2,
    "?at= its last version but one, cold": lambda last: last - 1,
}
WARM = "?at= any version, once the game is open"


async def finished_games(service, tokens, count):
    games = cycle(recordings())
    tables = [Table(service.site, tokens, games) for _ in range(count)]
    receipts = await together(map(finish, tables))
    service.require_stored(tables)
    for table in tables:
        table.connection.close()
    return receipts


async def read(table, game, at):
    path = f"/v1/games/{game.id}" + (f"?at={at}" if at else "")
    ms, shown = await timed_get(table.connection, path, table.tokens[0])
    require(shown["version"] == (at or game.version) and shown["state"], f"{path} shows another version.")
    require(at or shown["hash"] == game.hash, f"{path} is not the game that was played.")
    return ms


async def measure(rig, findings):
    size, chance = rig.size, Random(0)
    with rig.turnbook() as earlier:
        tokens = await sign_up(earlier.site, SEATS)
        games = await finished_games(earlier, tokens, 1 + size.rounds * size.cold_games * len(WAYS))
    findings.add("entries in a game", median(game.version for game in games))

    with rig.turnbook(earlier.database_url) as service:
        # From the other end, so that these games leave nothing cached that the cold ones could use.
        table = Table(service.site, tokens, cycle(reversed(recordings())))
        with table.connection:
            await read(table, games.pop(), None)
            await flat_out([table], count=size.samples)
            for _ in range(size.rounds):
                findings.add("a command, ms", (await flat_out([table], count=size.samples)).ms(50))
                for name, version in WAYS.items():
                    opened = [games.pop() for _ in range(size.cold_games)]
                    times = [await read(table, game, version(game.version)) for game in opened]
                    findings.add(f"{name}, ms", median(times))
                picked = chance.choices(opened, k=size.samples)
                times = [await read(table, game, chance.randint(SEATS, game.version)) for game in picked]
                findings.add(f"{WARM}, ms", median(times))
        service.require_stored([table])

    for name in (*WAYS, WARM):
        findings.target(f"{name}, in commands", findings.ratios(f"{name}, ms", "a command, ms"), at_most=10)
