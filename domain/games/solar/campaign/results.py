"""After a game: boxes, awards, the city, the megastructure and unlocks, in the rulebook's order."""

from collections.abc import Iterator, Sequence

from domain.evolving import evolve, frozen
from domain.games.solar import scoring, sections
from domain.games.solar.campaign.awards import AWARDS, TRACKS
from domain.games.solar.campaign.state import Finish, Naming, Result, Saga, SagaEvent, SagaTurn
from domain.games.solar.campaign.triggers import TRIGGERS
from domain.games.solar.options import Boxes
from domain.games.solar.sections import Section, section_of
from domain.games.solar.state import Solar
from domain.games.solar.words import count, listing, party_name
from domain.ruleset import Outcome, Placing, rank


@frozen
class GameScored(SagaEvent):
    tag = "game_scored"
    result: Result

    def apply(self, saga: Saga) -> Saga:
        for each in self.result.standings:
            saga = saga.with_tracker(each.seat, games=saga.trackers[each.seat].games + 1)
        return evolve(saga, results=(*saga.results, self.result))

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        result = self.result
        table = listing(f"{names[each.seat]} {each.points}" for each in result.standings)
        return f"Game {result.game} ends {table}, under {party_name(result.election.government)}."


@frozen
class DebtsRecorded(SagaEvent):
    tag = "debts_recorded"
    seat: int
    debts: tuple[str, ...]
    campaign_points: int
    """Lost."""

    def apply(self, saga: Saga) -> Saga:
        owed = {**saga.debt_points, self.seat: saga.debt_points.get(self.seat, 0) + self.campaign_points}
        return evolve(
            saga.with_tracker(self.seat, debts=saga.trackers[self.seat].debts + self.debts), debt_points=owed
        )

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"{names[self.seat]} loses {count(self.campaign_points, 'campaign point')} to debts."


@frozen
class BoxTicked(SagaEvent):
    tag = "box_ticked"
    seat: int
    track: str
    ticked: int
    """With this one."""

    def apply(self, saga: Saga) -> Saga:
        boxes = {each.track: each for each in saga.trackers[self.seat].boxes}
        boxes[self.track] = Boxes(self.track, self.ticked)
        return saga.with_tracker(self.seat, boxes=tuple(boxes.values()))

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        track = TRACKS[self.track]
        if self.ticked > track.boxes:
            return f"{names[self.seat]} adds win number {self.ticked} to the tally."
        return f"{names[self.seat]} ticks box {self.ticked} of {track.boxes} for {track.name}."


@frozen
class AwardWon(SagaEvent):
    tag = "award_won"
    seat: int
    award: str
    campaign_points: int

    def apply(self, saga: Saga) -> Saga:
        return saga.with_tracker(self.seat, awards=(*saga.trackers[self.seat].awards, self.award))

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        worth = count(self.campaign_points, "campaign point")
        return f"{names[self.seat]} wins the award {AWARDS[self.award].name}, worth {worth}."


@frozen
class NamingOpened(SagaEvent):
    tag = "naming_opened"
    seat: int
    locations: tuple[str, ...]

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, naming=Naming(self.seat, self.locations))

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"{names[self.seat]} may name a city."


@frozen
class MegastructureBuilt(SagaEvent):
    tag = "megastructure_built"
    id: str

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, built=(*saga.built, self.id), chosen=None)

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        return f"Completed: {saga.structure(self.id).name}."


@frozen
class SectionUnlocked(SagaEvent):
    """It applies from the next game."""

    tag = "section_unlocked"
    section: Section

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, unlocked={**saga.unlocked, self.section.number: len(saga.results)})

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        section = self.section
        title = "" if section.content == "not_in_rulebook" else f", {section.title},"
        return f"Section {section.number}{title} is unlocked. {section.text}"


@frozen
class CampaignEnded(SagaEvent):
    tag = "campaign_ended"
    ranking: tuple[Placing, ...]
    """By campaign points, then games won."""

    def apply(self, saga: Saga) -> Saga:
        return evolve(saga, outcome=Outcome(self.ranking))

    def tell(self, names: Sequence[str], saga: Saga) -> str:
        winners = listing(names[each.seat] for each in self.ranking if each.won)
        return f"The campaign goes to {winners}, with {count(self.ranking[0].score, 'campaign point')}."


def carry_over(turn: SagaTurn, game: Solar, outcome: Outcome) -> None:
    seat_of, order = turn.state.playing, [placing.seat for placing in outcome.ranking]
    winner = order[0] if outcome.ranking[0].won else None
    assert game.election is not None
    result = Result(
        game=len(turn.state.results) + 1,
        megastructure=game.rules.content.megastructure.id,
        election=game.election,
        standings=tuple(Finish(seat_of[each.seat], each.score, each.resigned) for each in outcome.ranking),
        winner=None if winner is None else seat_of[winner],
        neds_sold_out=sections.NEDS in game.rules.sections and not game.neds,
    )
    turn.emit(GameScored(result))
    for seat in order:
        _record_debts(turn, seat_of[seat], game, seat)
    for track, leaders in _leaders(game, winner):
        for seat in (seat_of[each] for each in order if each in leaders):
            ticked = turn.state.trackers[seat].ticked(track)
            if ticked < TRACKS[track].boxes or track == "wins":
                turn.emit(BoxTicked(seat, track, ticked + 1))
    # In finishing order, which settles a race for the same award.
    for seat in order:
        _hand_out_awards(turn, seat_of[seat])
    if result.winner is not None and (sites := _naming_sites(turn.state)):
        turn.emit(NamingOpened(result.winner, sites))
    turn.emit(MegastructureBuilt(result.megastructure))
    for number, trigger in TRIGGERS.items():
        if number not in turn.state.unlocked and trigger.met(turn.state):
            turn.emit(SectionUnlocked(section_of(number)))
    end_if_complete(turn)


def _record_debts(turn: SagaTurn, seat: int, game: Solar, game_seat: int) -> None:
    before, after = turn.state.trackers[seat].debts, game.corporations[game_seat].debts
    if fresh := after[len(before) :]:
        boxes = (
            game.rules.debts[after[n]].costs[after[:n].count(after[n])]
            for n in range(len(before), len(after))
        )
        turn.emit(DebtsRecorded(seat, fresh, sum(boxes)))


def _leaders(game: Solar, winner: int | None) -> Iterator[tuple[str, list[int]]]:
    def top(figures: Sequence[int], least: int = 1) -> list[int]:
        return [seat for seat, figure in enumerate(figures) if figure == max(figures) >= least]

    for zone in scoring.zone_scores(game, None):
        yield f"zone_{zone.zone}", top(zone.presence)
    yield "funding", top([score.funding for score in game.scores])
    yield "bases", top([score.bases for score in game.scores])
    yield "military", top([score.military for score in game.scores])
    yield "ore", top([own.ore for own in game.corporations])
    yield "credits", top([scoring.credits_left(own) for own in game.corporations], least=2)
    yield "wins", [] if winner is None else [winner]


def _hand_out_awards(turn: SagaTurn, seat: int) -> None:
    for track in TRACKS.values():
        tracker, pair = turn.state.trackers[seat], (track.gold, track.silver)
        if tracker.ticked(track.id) >= track.boxes and all(award.id not in tracker.awards for award in pair):
            for award in [each for each in pair if each.id not in turn.state.awards][:1]:
                turn.emit(AwardWon(seat, award.id, award.campaign_points))


def _naming_sites(saga: Saga) -> tuple[str, ...]:
    named = [city.location for city in saga.cities]
    return tuple(each.id for each in saga.locations if each.base and named.count(each.id) < each.base.cities)


def end_if_complete(turn: SagaTurn) -> None:
    saga = turn.state
    if saga.complete and saga.naming is None:
        scores = {
            seat: (saga.campaign_points(seat), saga.trackers[seat].ticked("wins"))
            for seat in sorted(saga.trackers)
        }
        turn.emit(CampaignEnded(rank(scores).ranking))
