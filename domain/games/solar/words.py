"""Phrases that narration, offers and refusals share."""

from collections import Counter
from collections.abc import Iterable, Sequence

from domain.evolving import frozen
from domain.games.solar.content import Rules
from domain.games.solar.pieces import Ballot, Government, JobId, Piece
from domain.games.solar.tables import JOBS, PARTY_CARDS


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def listing(items: Iterable[object], word: str = "and") -> str:
    texts = [str(item) for item in items]
    return f"{', '.join(texts[:-1])} {word} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def piece_name(piece: Piece) -> str:
    return "NED" if piece == "ned" else piece.replace("_", " ").replace("general", "general worker")


def a_piece(piece: Piece) -> str:
    name = piece_name(piece)
    return f"{'an' if name[0] in 'ae' else 'a'} {name}"


def pieces(items: Iterable[Piece]) -> str:
    counted = Counter(items).items()
    return listing(a_piece(each) if n == 1 else count(n, piece_name(each)) for each, n in counted) or "nobody"


def party_name(party: Government | Ballot) -> str:
    return "spoiled" if party == "spoiled" else PARTY_CARDS[party].name


def job_name(rules: Rules, job: JobId, ship: str | None = None) -> str:
    return f"Move ({rules.ships[ship].name})" if ship and ship != rules.starting_ship else JOBS[job].name


@frozen
class Words:
    names: Sequence[str]
    rules: Rules

    def __getitem__(self, seat: int) -> str:
        return self.names[seat]

    def place(self, location: str) -> str:
        return self.rules.locations[location].name

    def ship(self, ship: str) -> str:
        return self.rules.ships[ship].name
