"""Games recorded from bots, for replaying as load. `python -m tests.benchmarks.service.record` makes them."""

import gzip
from functools import cache, cached_property
from pathlib import Path
from typing import Final

import msgspec

from api.cli.bench.wire import tail

FILE: Final = Path(__file__).with_name("recordings.json.gz")
SEATS: Final = 4


class Recording(msgspec.Struct, dict=True):
    ruleset: str
    seed: str
    moves: list[tuple[int, str, msgspec.Raw]]
    """Seat, prompt and command, in a game that seat 0 created and the others joined in order."""

    @cached_property
    def requests(self) -> list[tuple[int, bytes]]:
        return [
            (seat, tail({"seat": seat, "prompt": prompt, "command": command}))
            for seat, prompt, command in self.moves
        ]


@cache
def recordings() -> list[Recording]:
    return msgspec.json.decode(gzip.decompress(FILE.read_bytes()), type=list[Recording])
