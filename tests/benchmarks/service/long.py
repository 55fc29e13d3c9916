"""The same moves from the same position, in a young game and in one that undo has made long."""

from itertools import repeat
from statistics import median

from api.cli.bench.recordings import SEATS, recordings
from api.cli.bench.rounds import flat_out, together
from api.cli.bench.tables import Table, sign_up
from api.cli.bench.wire import tail

# A young game's entries 16 to 35 are timed.
START = 15
MOVES = 20
# With the request to take them back, the other seats' answers and the undo.
LAP = MOVES + SEATS + 1


async def at_start(site, tokens, recording):
    table = Table(site, tokens, repeat(recording))
    await table.prepare()
    await flat_out([table], count=START - table.game.version)
    return table


def lap_of(table):
    return table.recording.moves[table.position :][:MOVES]


async def take_back(table):
    game, post = table.game, table.connection.post
    asked = await post(f"/v1/games/{game.id}/undo", {"to": START, "ask": True}, table.tokens[0])
    for token in table.tokens[1:]:
        answer = {"id": asked["game"]["undo_request"]["id"], "accept": True}
        now = (await post(f"/v1/games/{game.id}/undo/answer", answer, token))["game"]
    game.version, game.hash = now["version"], now["hash"]


async def lengthen(table, entries):
    while table.game.version < entries:
        for seat, _, command in lap_of(table):
            await table.command(seat, tail({"seat": seat, "command": command}))
        await take_back(table)


async def timed_move(table, seat, command):
    """An undo changes the prompts, so both games are asked for theirs."""
    prompt = (await table.connection.get(f"/v1/games/{table.game.id}", table.tokens[seat]))["you"]["prompt"]
    return 1000 * await table.command(seat, tail({"seat": seat, "prompt": prompt, "command": command}))


async def measure(rig, findings):
    size = rig.size
    laps = max(1, size.samples // MOVES)
    young_name, old_name = "a command at entry 25, ms", f"a command at entry {size.long_entries:,}, ms"
    with rig.turnbook() as service:
        tokens = await sign_up(service.site, SEATS)
        olds = [await at_start(service.site, tokens, each) for each in recordings()[: size.rounds]]
        await together(lengthen(old, size.long_entries - laps * LAP // 2) for old in olds)
        for old in olds:
            times, tables, first = {young_name: [], old_name: []}, [old], old.game.version + 1
            for _ in range(laps):
                tables.append(young := await at_start(service.site, tokens, old.recording))
                pair = [(young_name, young), (old_name, old)]
                for seat, _, command in lap_of(old):
                    # Whichever goes second finds the rules' own caches warm.
                    pair.reverse()
                    for name, table in pair:
                        times[name].append(await timed_move(table, seat, command))
                young.connection.close()
                await take_back(old)
            old.connection.close()
            service.require_stored(tables)
            for name, each in times.items():
                findings.add(name, median(each))

    findings.notes.append(
        f"Entries {START + 1} to {START + MOVES} against entries {first:,} to {old.game.version:,}."
    )
    findings.target(
        f"a command at entry {size.long_entries:,}, over one at entry 25",
        findings.ratios(old_name, young_name),
        at_most=1.2,
    )
