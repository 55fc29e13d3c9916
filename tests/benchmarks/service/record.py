"""`python -m tests.benchmarks.service.record` has bots play the games that the load plays again."""

import gzip

import msgspec
from attrs import evolve

from api.cli.bench.recordings import FILE, SEATS, Recording
from domain.table.seating import Join
from tests.support.offline import NAMES, Offline, player_id
from turnbook.codec import encode

GAMES = 64
BOTS = ("rookie", "steady", "expander", "industrialist")


def joined(seed):
    """Prompts count versions, so the seats are taken one entry at a time, as they are on a server."""
    game = Offline("solus-grid", SEATS, seed=seed)
    created = game.entries[0].events[0]
    seats = (created.seats[0], *(evolve(seat, player=None) for seat in created.seats[1:]))
    game.begin(evolve(created, seats=seats))
    for seat in range(1, SEATS):
        game.play(seat, Join(player_id(seat), NAMES[seat], f"#00000{seat}"))
    return game


def record(number):
    game, moves = joined(f"bench-{number}"), []
    while game.table.waiting_on:
        seat = game.table.waiting_on[0]
        command = game.advice(seat, BOTS[(seat + number) % len(BOTS)]).command
        moves.append((seat, game.table.prompt(seat), msgspec.Raw(encode(command))))
        game.play(seat, command)
    return Recording(game.ruleset.id, game.table.setup.seed, moves)


if __name__ == "__main__":
    FILE.write_bytes(gzip.compress(msgspec.json.encode([record(n) for n in range(GAMES)]), mtime=0))
