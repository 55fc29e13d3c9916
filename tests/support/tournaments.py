"""Tournaments with no server, and helpers for those over HTTP."""

from attrs import evolve

from domain.ruleset import rank
from domain.table import results, seating
from domain.table.entry import Action
from domain.table.founding import chance_seed_of
from domain.table.table import TABLE_VERSION, Settings
from domain.tournament import events, log
from domain.tournament.founding import tables_for
from domain.tournament.rounds import game_at
from domain.tournament.scoring import standings_of
from tests.support.http import STAND_INS_WAIT, path
from tests.support.offline import START, player_id
from tests.support.records import chained
from tests.support.rulesets import RULESETS
from turnbook.codec import dump, load
from turnbook.log.position import Position

ID = player_id(9999)


class OfflineTournament:
    def __init__(
        self, entrants, format="swiss", seats=2, ruleset="solus-grid", options=None, seed="seed", **changes
    ):
        ruleset = RULESETS[ruleset]
        created = events.TournamentCreated(
            tournament=ID,
            name="Cup",
            host=player_id(9998),
            ruleset=ruleset.id,
            rules_version=ruleset.version,
            table_version=TABLE_VERSION,
            tournament_version=events.TOURNAMENT_VERSION,
            format=format,
            deals="fresh",
            tables=tuple(tables_for(ruleset, load(options or {}, ruleset.shapes.options), seats)),
            house_content=True,
            settings=Settings("public", "off", False, 60, (f"tournament:{ID}",)),
            pace_ms=0,
            rounds=None,
            max_absences=None,
            seeded=False,
            chance_seed=chance_seed_of(seed),
        )
        self.entries, self.games = [log.create(ruleset, evolve(created, **changes), START)], []
        self.state = log.fold_first(ruleset, self.entries[0])
        for number in range(entrants):
            self.enter(number)

    def add(self, entry):
        self.entries.append(entry)
        self.state = log.fold(self.state, entry)
        return self

    def send(self, command):
        return self.add(log.decide(self.state, command, START))

    def enter(self, number):
        return self.send(events.EnterTournament(f"Entrant {number}", player_id(number)))

    def start(self):
        return self.send(events.StartTournament()).advance()

    def advance(self):
        """Takes the server's steps until a game is waited for, or the end."""
        while not (
            self.state.over or (self.round and self.round.stage == "started" and self.round.uncounted)
        ):
            self.send(events.AdvanceTournament())
        return self

    @property
    def round(self):
        return self.state.running

    def score(self, scores=lambda entrant: -entrant, absent=()):
        """Ends the round with made-up results, which is far quicker than games. None abandons a game."""
        for table in self.round.uncounted:
            given = {seat: (scores(each),) for seat, each in enumerate(table.entrants)}
            outcome = None if (None,) in given.values() else rank(given)
            missing = tuple(each for each in table.entrants if each in absent)
            forfeited = tuple(each for each in table.entrants if self.state.left.get(each) == "forfeited")
            ended = events.TournamentGameEnded(table.game, 1, "0" * 64, outcome, missing, forfeited)
            self.add(
                events.TournamentEntry(self.state.version + 1, START, events.CountGame(table.game), (ended,))
            )
        return self.advance()

    def play(self, change=lambda created: created):
        """Ends the round with real games, in which the seats resign from the last to the second."""
        for table in self.round.uncounted:
            game = Position.create(self.state.ruleset, change(game_at(self.state, self.round, table)))
            for seat in range(len(table.entrants) - 1, 0, -1):
                game = game.after(Action(START, seat, "player", seating.Resign()))
            self.count(game.after(Action(START, 0, "player", results.Claim())))
        return self.advance()

    def count(self, game):
        self.games.append(game)
        return self.add(log.count_game(self.state, START, game.table, game.step().hash))

    def standings(self):
        return {each.entrant: each for each in standings_of(self.state)}

    def record(self):
        head = {"format": "turnbook-tournament-record", "format_version": 1, "tournament": ID}
        rest = {"standings": standings_of(self.state), "games": [game.record() for game in self.games]}
        return chained(head | dump({"entries": self.entries, **rest}), key=bytes(range(32)))


def at(tournament, *rest):
    return "/".join(["/v1/tournaments", tournament["id"], *rest])


def create(host, *entrants, start=True, **settings):
    """A tournament as its host sees it. An entrant is a `Person` or a bot's id."""
    usual = {"name": "Cup", "ruleset": "solus-grid", "format": "swiss", "table_seats": 2, "turn_seconds": 600}
    if not any(isinstance(entrant, str) for entrant in entrants):
        usual |= STAND_INS_WAIT
    tournament = host.post("/v1/tournaments", **usual | settings)
    for entrant in entrants:
        if isinstance(entrant, str):
            host.post(at(tournament, "entrants"), bot=entrant)
        else:
            entrant.post(at(tournament, "join"), invite=tournament["invite"])
    return host.post(at(tournament, "start"))["tournament"] if start else host.get(at(tournament))


def own_game(person, tournament):
    """The person's game in the running round, or None."""
    id = person.get(at(tournament))["you"]["game"]
    return id and person.read({"id": id})


def seated(game, people):
    """Those of the people who are at that table, in the order of its seats."""
    return [person for seat in game["seats"] for person in people if person.id == seat["player"]]


def rush(game, people):
    """Ends a game at once. Its seats are placed in the order of `people`."""
    winner, *losers = (person for person in people if person in seated(game, people))
    for person in reversed(losers):
        game = person.post(path(game, "resign"))["game"]
    return game if game["rated"] else winner.post(path(game, "claim"))["game"]


def rush_round(tournament, people):
    games = {game["id"]: game for person in people if (game := own_game(person, tournament))}
    return [rush(game, people) for game in games.values()]
