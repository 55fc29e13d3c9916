"""The end of a game: its trigger, the last call, the count and the final scores."""

from typing import Annotated

from domain.evolving import evolve, frozen
from domain.games.solar import jobs, scoring, sections, tables
from domain.games.solar.pieces import PARTIES, Party, Profession
from domain.games.solar.state import Election, Ending, Score, Solar, SolarEvent, SolarTurn, ZoneScore
from domain.games.solar.words import Words, count, listing, party_name
from domain.ruleset import Outcome, Placing, Refusal
from domain.shapes import OnlyIfSet


@frozen
class EndTriggered(SolarEvent):
    tag = "end_triggered"
    reason: Ending

    def apply(self, game: Solar) -> Solar:
        return evolve(game, ending=self.reason)

    def tell(self, words: Words) -> str:
        why = {
            "last_outpost": "A corporation has built its last outpost",
            "employment": "Three employment cards are empty",
            "last_round": "The limit on rounds is reached",
        }[self.reason]
        return f"{why}, so this round is the last."


@frozen
class TokenPassed(SolarEvent):
    """After the last Action phase. In earlier rounds `round_began` passes the token."""

    tag = "token_passed"
    first: int

    def apply(self, game: Solar) -> Solar:
        return evolve(game, first=self.first)

    def tell(self, words: Words) -> str:
        return f"The first player token passes to {words[self.first]}."


@frozen
class SeatReady(SolarEvent):
    tag = "seat_ready"
    seat: int
    extra_vote: Annotated[Party | None, OnlyIfSet()] = None

    def apply(self, game: Solar) -> Solar:
        if self.extra_vote:
            game = evolve(game, open_votes=(*game.open_votes, self.extra_vote))
        return game.answered(self.seat)

    def tell(self, words: Words) -> str:
        if self.extra_vote:
            return f"{words[self.seat]} adds a vote for {party_name(self.extra_vote)}."
        return f"{words[self.seat]} is ready for the count."


@frozen
class UnionVoted(SolarEvent):
    tag = "union_voted"
    union: Profession
    party: Party
    votes: int

    def apply(self, game: Solar) -> Solar:
        return evolve(game, open_votes=game.open_votes + (self.party,) * self.votes)

    def tell(self, words: Words) -> str:
        return f"The {self.union}s' union adds {count(self.votes, 'vote')} for {party_name(self.party)}."


@frozen
class VotesCounted(SolarEvent):
    tag = "votes_counted"
    reveals = True
    election: Election

    def apply(self, game: Solar) -> Solar:
        return evolve(game, election=self.election, party=self.election.party)

    def tell(self, words: Words) -> str:
        result = self.election
        ballots = [*PARTIES, "spoiled"] if "spoiled" in result.votes else PARTIES
        names = {party: party_name(party) for party in PARTIES} | {"spoiled": "spoiled"}
        tally = listing(f"{names[each]} {result.votes[each]}" for each in ballots)
        how = "keeps power on a tie" if result.tied else "takes power"
        return f"The count is {tally}: {party_name(result.government)} {how}."


@frozen
class InfluenceRevealed(SolarEvent):
    tag = "influence_revealed"
    reveals = True
    seat: int
    cards: tuple[str, ...]

    def apply(self, game: Solar) -> Solar:
        return game.with_corporation(self.seat, influence=self.cards)

    def tell(self, words: Words) -> str:
        return (
            f"{words[self.seat]} reveals {listing(words.rules.influence[card].name for card in self.cards)}."
        )


@frozen
class GameEnded(SolarEvent):
    tag = "game_ended"
    zones: tuple[ZoneScore, ...]
    scores: tuple[Score, ...]
    ranking: tuple[Placing, ...]
    """By points, then presence in zone 1, then nearness to the first player token."""

    def apply(self, game: Solar) -> Solar:
        return evolve(
            game, phase="over", pending=(), active=None, scores=self.scores, outcome=Outcome(self.ranking)
        )

    def tell(self, words: Words) -> str:
        winner = self.ranking[0]
        return f"{words[winner.seat]} wins with {count(winner.score, 'influence point')}."


def trigger(game: Solar) -> Ending | None:
    if any(own.niven == 0 for own in game.corporations):
        return "last_outpost"
    if sum(left == 0 for left in game.employment.values()) >= tables.EMPTY_CARDS_TO_END:
        return "employment"
    return "last_round" if game.round >= tables.LAST_ROUND else None


def last_callers(game: Solar) -> tuple[int, ...]:
    return tuple(
        seat
        for seat, own in enumerate(game.corporations)
        if own.power == "extra_vote" or jobs.open_debts(game, seat)
    )


def ready(turn: SolarTurn, seat: int, extra_vote: Party | None) -> None:
    if extra_vote and turn.state.corporations[seat].power != "extra_vote":
        raise Refusal("power_not_available", "You have no extra vote.")
    turn.emit(SeatReady(seat, extra_vote))


def strongest_unions(game: Solar) -> list[Profession]:
    if sections.TRADE_UNIONS not in game.rules.sections:
        return []
    fewest = min(game.employment[union] for union in tables.UNIONS)
    return [union for union in tables.UNIONS if game.employment[union] == fewest]


def counted(game: Solar) -> Election:
    box = [*game.open_votes, *(ballot for own in game.corporations for ballot in own.ballots)]
    votes: dict[str, int] = {party: box.count(party) for party in PARTIES}
    most = max(votes.values())
    leaders = [party for party in PARTIES if votes[party] == most]
    if sections.REBELLION in game.rules.sections:
        votes["spoiled"] = box.count("spoiled")
        if votes["spoiled"] > most:
            return Election(votes, game.party, "rebellion", tied=False)
    winner = leaders[0] if len(leaders) == 1 else game.party
    return Election(votes, winner, winner, tied=len(leaders) > 1)


def finish(turn: SolarTurn) -> None:
    for union in strongest_unions(turn.state):
        turn.emit(UnionVoted(union, tables.UNIONS[union], tables.UNION_VOTES))
    result = counted(turn.state)
    turn.emit(VotesCounted(result))
    for seat, own in enumerate(turn.state.corporations):
        if own.influence:
            turn.emit(InfluenceRevealed(seat, own.influence))
    game = turn.state
    zones = scoring.zone_scores(game, result.government)
    sheets = scoring.scores(game, result.government, zones)
    turn.emit(GameEnded(zones, sheets, scoring.ranking(game, sheets).ranking))
