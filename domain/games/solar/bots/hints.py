"""A bot's choice as a hint: the move first, and then the reason."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from domain.evolving import frozen
from domain.games.solar import commands as c
from domain.games.solar import tables
from domain.games.solar.content import SolarContent
from domain.games.solar.gains import deed
from domain.games.solar.pieces import Worker
from domain.games.solar.state import Solar
from domain.games.solar.view import SolarView, imagine
from domain.games.solar.words import Words, a_piece, count, job_name, listing, party_name, piece_name, pieces
from domain.ruleset import Advice, Command, Situation

SolarSituation = Situation[SolarView, SolarContent]


@frozen
class Idea:
    worth: float
    """In points."""
    command: Command
    reason: str


NOTHING = Idea(0.0, c.Skip(), "Nothing here would improve your position.")


def best(ideas: Iterable[Idea]) -> Idea:
    """The first of the best, or a skip if none is worth anything."""
    return max((NOTHING, *ideas), key=lambda idea: idea.worth)


def advise(choose: Callable[[Solar, SolarSituation], Advice], situation: SolarSituation) -> Advice:
    game = imagine(situation.view, situation.content)
    chosen = choose(game, situation)
    move = move_text(game, chosen.command)
    return Advice(chosen.command, f"{move[0].upper()}{move[1:]}. {chosen.reason}")


def move_text(game: Solar, command: Command) -> str:
    """The command as an instruction to the player, with no capital or full stop."""
    rules, words = game.rules, Words((), game.rules)
    match command:
        case c.PickPower(power):
            return f"pick {tables.POWERS[power].name}"
        case c.KeepInfluence(card):
            return f"keep {rules.influence[card].name}"
        case c.Assign():
            return _assignment(words, command)
        case c.TakeJob(job, ship, waive):
            return f"{'waive' if waive else 'take'} the job {job_name(rules, job, ship)}"
        case c.Move(ship, to):
            return f"move {words.ship(ship)} to {words.place(to)}"
        case c.Outpost(card, zones, moves):
            if moves:
                routes = dict.fromkeys(f"from zone {each.from_} to zone {each.to}" for each in moves)
                return f"use the Move card to move {count(len(moves), 'outpost')} {listing(routes)}"
            return f"use the {card.capitalize()} card" + (f" to {_assigning(zones)}" if zones else "")
        case c.Trade():
            return _transaction(words, command)
        case c.RemoveWorker(hub, party, spoil, free):
            sending = f"send the {piece_name(game.steps[0].worker or 'general')} to {words.place(hub)}"
            if party or spoil:
                return f"{sending}, and " + (f"vote {party_name(party)}" if party else "spoil your ballot")
            return f"{sending}, using your power" if free else sending
        case c.HubMove(str(source), str(to), worker) if worker:
            return f"move {a_piece(worker)} from {words.place(source)} to {words.place(to)}"
        case c.HubMove(swap=swap):
            return f"swap the bonuses of {listing(map(words.place, swap or ()))}"
        case c.AssignOutposts(zones):
            return _assigning(zones)
        case c.PlaceDrawn(job, _, ship):
            return f"put the {piece_name(game.steps[0].worker or 'general')} on {job_name(rules, job, ship)}"
        case c.TakeBonus():
            return deed(game.steps[0])
        case c.Skip():
            return f"do not {deed(game.steps[0])}"
        case c.UseProject(project):
            return f"use {rules.projects[project].name}"
        case c.Borrow(power):
            return f'borrow "{rules.debts[power].name}"'
        case c.Ready(vote):
            return f"add your vote for {party_name(vote)}" if vote else "go on to the count"
    return "end your turn"


def _assigning(zones: Sequence[int]) -> str:
    return "assign " + listing(f"{count(n, 'outpost')} to zone {zone}" for zone, n in Counter(zones).items())


def _assignment(words: Words, command: c.Assign) -> str:
    if command.recall:
        return f"recall {count(len(command.recall), 'worker')}"
    crews: dict[str, list[Worker]] = {}
    for each in command.placements:
        crews.setdefault(job_name(words.rules, each.job, each.ship), []).append(each.worker)
    parts = [f"put {pieces(crew)} on {job}" for job, crew in crews.items()]
    if command.to_leave:
        parts.append(f"send {pieces(command.to_leave)} to city leave")
    return "; ".join(parts) or "leave your workers on the track"


def _transaction(words: Words, command: c.Trade) -> str:
    match command:
        case c.Trade("hensler", "build", str(location), int(slot)):
            return f"build a base on {words.place(location)}, uncovering {tables.BASE_SLOTS[slot].text}"
        case c.Trade("hensler"):
            return "buy a spare base"
        case c.Trade("rio_astro", option):
            return f"{option} 1 ore"
        case c.Trade("bank", "credit"):
            return "collect from the Bank"
        case c.Trade("bank", "draw"):
            return "pay the Bank to draw a worker"
        case c.Trade(token=int(token)):
            return f"take the loan of {count(token, 'credit')}"
        case c.Trade("neds", job=job) if job:
            return f"hire a NED for {tables.JOBS[job].name}"
        case c.Trade("neds", from_=source, to=to) if source and to:
            return f"move a NED from {tables.JOBS[source.job].name} to {tables.JOBS[to.job].name}"
        case c.Trade(ship=str(ship), location=str(location)):
            return f"lease {words.ship(ship)} onto {words.place(location)}"
        case c.Trade(ship=str(ship)):
            return f"sell {words.ship(ship)} back"
    return f"take the project {words.rules.projects[command.project or ''].name}"
