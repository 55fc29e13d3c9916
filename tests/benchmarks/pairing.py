"""How long pairing a round takes: `python -m tests.benchmarks.pairing`. It needs no server."""

import random
from time import perf_counter

import click

from domain.tournament import pairing
from domain.tournament.events import AdvanceTournament
from domain.tournament.pairing import Seating
from tests.support.tournaments import OfflineTournament


class Timed(OfflineTournament):
    slowest = 0.0

    def send(self, command):
        began = perf_counter()
        super().send(command)
        if isinstance(command, AdvanceTournament):
            self.slowest = max(self.slowest, perf_counter() - began)
        return self


@click.command()
@click.option("--entrants", default=1000, show_default=True)
@click.option("--rounds", default=10, show_default=True)
def main(entrants, rounds):
    """Plays a Swiss at each table size, with made-up results in which stronger entrants usually win."""
    click.echo("seats  slowest round (s)  pairs who met twice")
    for seats in range(2, 7):
        chance, tournament = random.Random(seats), Timed(entrants, seats=seats, rounds=rounds).start()
        while not tournament.state.over:
            tournament.score(lambda entrant, chance=chance: entrant + chance.randrange(entrants))
        played = [
            Seating(tuple(table.entrants for table in each.tables), ()) for each in tournament.state.rounds
        ]
        repeats = sum(times > 1 for times in pairing.meetings(range(entrants), played).values())
        click.echo(f"{seats:5}  {tournament.slowest:17.3f}  {repeats:19}")


if __name__ == "__main__":
    main()
