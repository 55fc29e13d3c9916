"""How many rounds a tournament has, how the next is paired, and the games that it is played in."""

from math import ceil, comb, log2

from domain.chance import Chance
from domain.table.founding import GameCreated, chance_seed_of
from domain.table.seating import COLOURS
from domain.table.table import Seat, TournamentTable
from domain.tournament import pairing
from domain.tournament.events import Pairing, TournamentRoundPaired
from domain.tournament.pairing import Seating
from domain.tournament.scoring import standings_of
from domain.tournament.tournament import Round, Tournament


def rounds_to_plan(tournament: Tournament) -> int | None:
    """For the entrants that it has now. None for a round robin that goes on until everyone has met."""
    created, count = tournament.created, max(2, len(tournament.active))
    if created.rounds:
        return created.rounds
    if created.format == "swiss" or tournament.table_seats == 1:
        return ceil(log2(count))
    return count - 1 + count % 2 if tournament.table_seats == 2 else None


def games_expected(tournament: Tournament) -> int:
    """How many games it will have had at its end, if nobody else comes or goes. An estimate on the high side."""
    count, played = len(tournament.active), sum(len(round.tables) for round in tournament.rounds)
    if not (sizes := pairing.table_sizes(count, tournament.fewest_seats, tournament.table_seats)):
        return played
    rounds = rounds_to_plan(tournament) if tournament.status == "waiting" else tournament.planned_rounds
    # Until everyone has met, allowing half as many rounds again for the pairs who meet twice.
    rounds = rounds or ceil(1.5 * comb(count, 2) / sum(comb(size, 2) for size in sizes))
    return played + max(0, rounds - len(tournament.rounds)) * len(sizes)


def has_next_round(tournament: Tournament) -> bool:
    active, played = tournament.active, len(tournament.rounds)
    if len(active) < tournament.fewest_entrants:
        return False
    if tournament.planned_rounds is not None:
        return played < tournament.planned_rounds
    return played < 2 * len(tournament.draw) and not pairing.all_have_met(active, _seatings(tournament))


def next_round(tournament: Tournament) -> TournamentRoundPaired:
    number, earlier, active = len(tournament.rounds) + 1, _seatings(tournament), tournament.active
    chance = Chance(tournament.secret(f"pairing/{number}"))
    sizes = pairing.table_sizes(len(active), tournament.fewest_seats, tournament.table_seats)
    if tournament.created.format == "swiss":
        points = {each.entrant: each.points for each in standings_of(tournament)}
        seating = pairing.pair(sorted(active, key=lambda each: -points[each]), sizes, earlier, chance)
    elif tournament.table_seats == 2:
        seating = pairing.circle(tournament.draw, active, earlier)
    elif pairing.fits_square(len(tournament.draw), sizes):
        seating = pairing.square(tournament.draw, len(sizes), earlier)
    else:
        seating = pairing.pair(chance.shuffled("order", active), sizes, earlier, chance)
    tables = (
        Pairing(_game_id(tournament, number, table), entrants)
        for table, entrants in enumerate(seating.tables, start=1)
    )
    return TournamentRoundPaired(number, tuple(tables), seating.byes)


def game_at(tournament: Tournament, round: Round, table: Pairing) -> GameCreated:
    """The founding event of one of a round's games."""
    created, number = tournament.created, round.tables.index(table) + 1
    duplicate = created.deals == "duplicate"
    deal = tournament.secret(f"deal/{round.number}" if duplicate else f"deal/{round.number}/{number}").hex()
    entrants = (tournament.entrants[each] for each in table.entrants)
    return GameCreated(
        game=table.game,
        ruleset=created.ruleset,
        rules_version=created.rules_version,
        options=next(each.options for each in created.tables if each.seats == len(table.entrants)),
        settings=created.settings,
        host=created.host,
        seats=tuple(
            Seat(seat, each.name, COLOURS[seat % len(COLOURS)], each.player, each.bot, None)
            for seat, each in enumerate(entrants)
        ),
        # With a `seed`, the game shows that its host may know how chance will fall.
        seed=deal if created.seeded else None,
        chance_seed=chance_seed_of(deal) if created.seeded else deal,
        house_content=created.house_content,
        table_version=created.table_version,
        tournament=TournamentTable(created.tournament, round.number, number, duplicate),
    )


def _seatings(tournament: Tournament) -> list[Seating]:
    return [Seating(tuple(table.entrants for table in each.tables), each.byes) for each in tournament.rounds]


def _game_id(tournament: Tournament, round: int, table: int) -> str:
    """In the form of a random UUID. Every process works out the same one, so a game is created only once."""
    digits = tournament.secret(f"game/{tournament.created.tournament}/{round}/{table}").hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-8{digits[17:20]}-{digits[20:32]}"
