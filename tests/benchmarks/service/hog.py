"""A worker that repeats heavy requests on many connections, as fast as they are answered, until told to stop."""

import asyncio
import json
import sys
from collections import Counter
from itertools import count

import httptools
import uvloop


class Reader(asyncio.Protocol):
    """Throws the bodies away, so that it costs the machine little."""

    def __init__(self, requests, statuses):
        self._requests, self._statuses = requests, statuses
        self._parser = httptools.HttpResponseParser(self)

    def connection_made(self, transport):
        self.transport = transport
        self._send()

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_message_complete(self):
        status = self._parser.get_status_code()
        self._statuses[status] += 1
        asyncio.get_running_loop().call_later(0 if status < 400 else 0.05, self._send)

    def _send(self):
        if not self.transport.is_closing():
            self.transport.write(next(self._requests))


async def main():
    loop, readers, statuses = asyncio.get_running_loop(), [], Counter()
    while line := await asyncio.to_thread(sys.stdin.readline):
        order = json.loads(line)
        if order["do"] == "start":
            # `{n}` in a request becomes a new number each time, so that no kept answer fits it.
            request = order["request"].encode()
            head, _, body = request.partition(b"\r\n\r\n")
            requests = (head.replace(b"{n}", b"%d" % (n % 200)) + b"\r\n\r\n" + body for n in count())
            for _ in range(order["connections"]):
                connection = loop.create_connection(
                    lambda requests=requests: Reader(requests, statuses), "127.0.0.1", order["port"]
                )
                readers.append((await connection)[1])
        else:
            while readers:
                readers.pop().transport.abort()
        sys.stdout.write(json.dumps({"statuses": statuses}) + "\n")
        sys.stdout.flush()
        statuses.clear()


if __name__ == "__main__":
    uvloop.run(main())
