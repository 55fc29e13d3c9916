"""The HUBs: the three jobs that send a worker there, and moves between them."""

from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.solar import sections
from domain.games.solar.commands import HubMove, RemoveWorker
from domain.games.solar.gains import grant
from domain.games.solar.pieces import Ballot, JobId, Profession, less, profession_of
from domain.games.solar.state import Solar, SolarEvent, SolarTurn, require_means
from domain.games.solar.words import Words, a_piece, listing, party_name
from domain.ruleset import Refusal
from domain.shapes import OnlyIfSet


@frozen
class WorkerRemoved(SolarEvent):
    """From the seat's pool to a HUB, for good."""

    tag = "worker_removed"
    seat: int
    job: JobId
    worker: Profession
    hub: str

    def apply(self, game: Solar) -> Solar:
        fewer = game.with_corporation(self.seat, leave=less(game.corporations[self.seat].leave, self.worker))
        hubs = {**game.hubs, self.hub: (*game.hubs[self.hub], self.worker)}
        return evolve(fewer, hubs=hubs).past("remove_worker")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} sends {a_piece(self.worker)} to {words.place(self.hub)}."


@frozen
class MilitaryGained(SolarEvent):
    tag = "military_gained"
    seat: int

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, military=game.corporations[self.seat].military + 1)

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} takes a military token."


@frozen
class FundingGained(SolarEvent):
    tag = "funding_gained"
    seat: int
    ore: int
    """Paid to Rio Astro."""
    free: Annotated[bool, OnlyIfSet()] = False

    def apply(self, game: Solar) -> Solar:
        own = game.corporations[self.seat]
        funded = game.with_corporation(
            self.seat, funding=own.funding + 1, power_used=own.power_used or self.free
        )
        return evolve(funded.paid(self.seat, ore=self.ore), funding_tokens=game.funding_tokens - 1)

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} {'uses a power' if self.free else 'pays 1 ore'} for a funding token."


@frozen
class BallotCast(SolarEvent):
    tag = "ballot_cast"
    seat: int
    ballot: Ballot | None
    """Null for anyone but the voter."""

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, ballots=(*game.corporations[self.seat].ballots, self.ballot))

    def tell(self, words: Words) -> str:
        choice = f": {party_name(self.ballot)}" if self.ballot else ""
        return f"{words[self.seat]} casts a secret ballot{choice}."


@frozen
class HubWorkerMoved(SolarEvent):
    tag = "hub_worker_moved"
    seat: int
    worker: Profession
    from_: str
    to: str

    def apply(self, game: Solar) -> Solar:
        hubs = dict(game.hubs)
        hubs[self.from_], hubs[self.to] = less(hubs[self.from_], self.worker), (*hubs[self.to], self.worker)
        return evolve(game, hubs=hubs).past("hub_move")

    def tell(self, words: Words) -> str:
        route = f"from {words.place(self.from_)} to {words.place(self.to)}"
        return f"{words[self.seat]} moves {a_piece(self.worker)} {route}."


@frozen
class BonusesSwapped(SolarEvent):
    tag = "bonuses_swapped"
    seat: int
    hubs: tuple[str, ...]

    def apply(self, game: Solar) -> Solar:
        one, other = self.hubs
        bonuses = {**game.bonuses, one: game.bonuses[other], other: game.bonuses[one]}
        return evolve(game, bonuses=bonuses).past("hub_move")

    def tell(self, words: Words) -> str:
        return f"{words[self.seat]} swaps the bonuses of {listing(map(words.place, self.hubs))}."


def funds_freely(game: Solar, seat: int) -> bool:
    own = game.corporations[seat]
    return own.power == "free_funding" and not own.power_used


def can_fund(game: Solar, seat: int) -> bool:
    return game.funding_tokens > 0 and (game.corporations[seat].ore > 0 or funds_freely(game, seat))


def can_swap(game: Solar) -> bool:
    return sections.BONUS_SWAP in game.rules.sections and bool(game.bonuses)


def remove_worker(turn: SolarTurn, seat: int, command: RemoveWorker) -> None:
    game = turn.state
    step = game.steps[0]
    assert step.job is not None
    assert step.worker is not None
    _require_hub(game, command.hub)
    if step.job != "vote" and (command.party or command.spoil):
        raise Refusal("wrong_fields", "Only the job Vote casts a ballot.")
    if command.free and not (step.job == "fund" and funds_freely(game, seat)):
        raise Refusal("power_not_available", "You have nothing that makes this job free.")
    reward: SolarEvent = MilitaryGained(seat)
    if step.job == "vote":
        reward = BallotCast(seat, _ballot(game, command))
    elif step.job == "fund":
        ore = 0 if command.free else 1
        require_means(game, seat, "Funding", ore=ore)
        reward = FundingGained(seat, ore, command.free)
    turn.emit(WorkerRemoved(seat, step.job, profession_of(step.worker), command.hub))
    turn.emit(reward)
    if command.hub in game.bonuses:
        bonus = game.rules.bonuses[game.bonuses[command.hub]]
        grant(turn, seat, bonus.effect, bonus.amount, "hub", ask=True)


def _ballot(game: Solar, command: RemoveWorker) -> Ballot:
    if command.spoil and sections.REBELLION not in game.rules.sections:
        raise Refusal("section_not_in_play", "In this game a ballot must name a party.")
    if command.spoil == (command.party is not None):
        raise Refusal("wrong_fields", "A ballot takes exactly one choice. Name a `party`.")
    return command.party or "spoiled"


def hub_move(turn: SolarTurn, seat: int, command: HubMove) -> None:
    game, source, to, worker = turn.state, command.from_, command.to, command.worker
    if command.swap is not None and not (source or to or worker):
        if not can_swap(game):
            raise Refusal("section_not_in_play", "In this game a HUB move must move a worker.")
        _require_two_hubs(game, *command.swap)
        turn.emit(BonusesSwapped(seat, command.swap))
        return
    if command.swap is not None or source is None or to is None or worker is None:
        raise Refusal("wrong_fields", "To move a worker, send `from`, `to` and `worker`, and nothing else.")
    _require_two_hubs(game, source, to)
    if worker not in game.hubs[source]:
        raise Refusal("worker_not_available", f"{game.rules.locations[source].name} holds no {worker}.")
    turn.emit(HubWorkerMoved(seat, worker, source, to))


def _require_hub(game: Solar, hub: str) -> None:
    if hub not in game.hubs:
        raise Refusal("unknown_hub", f'"{hub}" is no HUB. Choose {listing(game.hubs, "or")}.')


def _require_two_hubs(game: Solar, one: str, other: str) -> None:
    _require_hub(game, one)
    _require_hub(game, other)
    if one == other:
        raise Refusal("already_there", "Name two different HUBs.")
