"""A loopback proxy between one server process and Postgres, which can catch a commit on its way."""

import asyncio
from contextlib import asynccontextmanager, suppress

# The Sync message ends a statement, and the error field C carries its SQLSTATE.
_SYNC = b"S\x00\x00\x00\x04"
_DISK_FULL = b"\x00C53100\x00"


def _carries(data, text):
    """Entries travel as bytes or in hex."""
    return text in data or text.hex().encode() in data


def is_creation(data):
    return _carries(data, b'"type":"game_created"')


def is_command(data):
    return _carries(data, b'"by":"player"') and not is_creation(data)


def is_campaign_start(data):
    return _carries(data, b'"type":"start_game"')


def is_order(data):
    """The storing of a standing order. The move that plays one quotes it too."""
    return b"bid_up_to" in data and not is_command(data)


class Line:
    """One connection. While it is caught, nothing passes unless its catcher says so."""

    def __init__(self, to_server, to_postgres):
        self.to_server, self.to_postgres = to_server, to_postgres
        self.statement = self.answer = b""
        self.answered, self.free = asyncio.Event(), asyncio.Event()
        self.free.set()

    def send(self):
        self.to_postgres.write(self.statement)

    async def commit(self):
        """Returns once Postgres has answered, which the server has not heard."""
        self.send()
        await self.answered.wait()

    def cut_server(self):
        self.to_server.transport.abort()

    def cut(self):
        self.cut_server()
        self.to_postgres.transport.abort()

    def release(self):
        if not self.to_server.is_closing():
            self.to_server.write(self.answer)
        self.free.set()


class Proxy:
    def __init__(self, socket_path):
        """`socket_path` is a function, since a failover changes its answer."""
        self.disk_full_errors = 0
        self._socket_path = socket_path
        self._traps = []
        self._lines = {}

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for line in self._lines:
            line.cut()
        await asyncio.gather(*self._lines.values())

    @asynccontextmanager
    async def catch(self, wanted=is_command):
        """Gives the line of the next such statement, which has not reached Postgres."""
        trap = wanted, asyncio.get_running_loop().create_future()
        self._traps.append(trap)
        try:
            line = await trap[1]
        finally:
            self._traps.remove(trap)
        try:
            yield line
        finally:
            line.release()

    async def _carry(self, from_server, to_server):
        try:
            from_postgres, to_postgres = await asyncio.open_unix_connection(self._socket_path())
        except OSError:
            to_server.transport.abort()
            return
        line = Line(to_server, to_postgres)
        self._lines[line] = asyncio.current_task()
        await asyncio.gather(self._statements(line, from_server), self._answers(line, from_postgres))
        del self._lines[line]

    async def _statements(self, line, reader):
        with suppress(OSError):
            while (data := await reader.read(1 << 20)) and not line.to_postgres.is_closing():
                while any(wanted(data) for wanted, _ in self._traps) and not data.endswith(_SYNC):
                    if not (rest := await reader.read(1 << 20)):
                        raise ConnectionResetError
                    data += rest
                caught = next((to for wanted, to in self._traps if not to.done() and wanted(data)), None)
                if caught is None:
                    line.to_postgres.write(data)
                    continue
                line.statement, line.answer = data, b""
                line.answered.clear()
                line.free.clear()
                caught.set_result(line)
                await line.free.wait()
        line.cut()

    async def _answers(self, line, reader):
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                self.disk_full_errors += _DISK_FULL in data
                if not line.free.is_set():
                    line.answer += data
                    line.answered.set()
                elif not line.to_server.is_closing():
                    line.to_server.write(data)
        line.answered.set()
        line.to_postgres.close()
        line.to_server.close()
