"""Ways of driving tables that several parts share."""

import json
from time import perf_counter

from api.cli.bench.rounds import flat_out, together


async def stagger(tables):
    """Spreads the tables over a game's length, so that every round has early and late moves. It also warms up."""
    await together(
        flat_out([table], count=1 + table.moves_left * number // len(tables))
        for number, table in enumerate(tables)
    )


async def finish(table):
    """Plays a game to its end, and gives its receipt."""
    await table.prepare()
    await flat_out([table], count=table.moves_left)
    return table.game


async def timed_get(connection, path, token):
    """The milliseconds that it took, and the answer."""
    request = connection.site.head("GET", path, token) + b"\r\n"
    began = perf_counter()
    body = await connection.send(request)
    return 1000 * (perf_counter() - began), json.loads(body)


async def gather_crowd(crowd, site, path, version, count):
    request = (site.head("GET", path) + b"\r\n").decode()
    await crowd.ask(do="open", port=site.port, request=request, version=version, count=count)
