"""The baselines that are other people's programs: boardgame.io and pgbench."""

import asyncio
import json
import re
import shutil
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import mean

from psycopg.conninfo import conninfo_to_dict

from api.cli.bench.recordings import recordings
from api.cli.bench.rounds import Round
from infra.settings import Settings
from tests.benchmarks.service.rig import query, require, worker

ON_POSTGRES, IN_MEMORY = "boardgame.io on Postgres", "boardgame.io in memory"
PACKAGES = {"boardgame.io": "0.50.2", "bgio-postgres": "1.0.16", "socket.io-client": "4"}
SCRIPTS = Path(__file__).with_name("boardgame_io")


class Rival:
    def __init__(self, name, server, client, processes):
        self.name = name
        self.processes = {"load": client.pid, "server": server.pid, **processes}
        self._server = server
        self._client = client

    async def play(self, seconds):
        answer = await self._client.ask(do="play", seconds=seconds)
        return Round(answer["seconds"], sorted(answer["latencies"]))

    async def require_stored(self):
        told = (await self._client.ask(do="tell"))["moves"]
        # It sends an update first and stores it afterwards.
        for _ in range(50):
            if (stored := (await self._server.ask(do="count", matches=list(told)))["moves"]) == told:
                break
            await asyncio.sleep(0.1)
        require(stored == told, f"{self.name} has not stored every move that it answered.")


def install(folder):
    """Gives the reason, if it cannot."""
    if not (shutil.which("npm") and shutil.which("node")):
        return "it needs node and npm"
    done = folder / "installed.json"
    if done.exists() and json.loads(done.read_text()) == PACKAGES:
        return None
    folder.mkdir(parents=True, exist_ok=True)
    flags = (
        "--no-save --no-package-lock --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error"
    )
    command = ["npm", "install", "--prefix", folder, *flags.split(), *map("@".join, PACKAGES.items())]
    try:
        npm = subprocess.run(command, capture_output=True, text=True, timeout=200)
    except subprocess.TimeoutExpired:
        return "npm did not finish in 200 seconds"
    if npm.returncode:
        return f"npm failed: {npm.stderr.strip()}"
    done.write_text(json.dumps(PACKAGES))
    return None


@asynccontextmanager
async def boardgame_io(rig, findings):
    """Both of its stores, each with its matches started and its code warm."""
    if reason := install(rig.peers) if rig.peers else "--no-peers":
        findings.notes.append(f"boardgame.io is left out: {reason}")
        yield []
        return
    variables = {"NODE_ENV": "production", "NODE_PATH": str(rig.peers / "node_modules")}
    database = {**conninfo_to_dict(rig.new_database()), "pool": Settings().pool_size}
    moves, rivals = round(mean(len(each.moves) for each in recordings())), []
    async with AsyncExitStack() as stack:
        for name, store in ((ON_POSTGRES, database), (IN_MEMORY, None)):
            server, client = [
                await stack.enter_async_context(worker(name, "node", str(SCRIPTS / script), **variables))
                for script in ("server.cjs", "client.cjs")
            ]
            about = await server.ask(do="serve", database=store, moves=moves)
            await client.ask(do="seat", port=about["port"], matches=rig.size.games)
            rivals.append(
                Rival(name, server, client, {"Postgres": rig.servers.postgres.pid} if store else {})
            )
            # Node takes some seconds to compile what is hot.
            await rivals[-1].play(2 * rig.size.seconds)
        findings.notes.append(
            f"boardgame.io {PACKAGES['boardgame.io']} ran on Node {about['node']}, with {about['bytes']:,} bytes of "
            "state. It answers before it stores."
        )
        yield rivals


def pgbench(rig, findings):
    """A function that gives a round's inserts a second, each a commit of a row of about an entry's size."""
    if not rig.peers:
        return None
    url = rig.new_database()
    program = Path(query(url, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")[0][0], "pgbench")
    if not program.exists():
        findings.notes.append(f"pgbench is left out: there is no {program}")
        return None
    query(url, "CREATE TABLE rows (game integer, version bigserial, body text, PRIMARY KEY (game, version))")
    script = rig.folder / "insert.sql"
    script.write_text("INSERT INTO rows (game, body) VALUES (:client_id, repeat('x', 500));\n")
    seconds = max(1, round(rig.size.seconds / 3))
    command = [program, "-n", "-M", "prepared", f"-c{rig.size.games}", f"-T{seconds}", "-f", script, url]

    async def inserts():
        done = await asyncio.to_thread(
            subprocess.run, command, capture_output=True, text=True, timeout=seconds + 60
        )
        require(done.returncode == 0, f"pgbench failed: {done.stderr}")
        return float(re.search(r"tps = ([\d.]+)", done.stdout)[1])

    return inserts
