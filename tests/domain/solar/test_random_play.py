"""Properties of seeded random play, at every seat count, with no section and with all of them."""

import json
import random
from collections import Counter
from functools import cache

import pytest
from attrs import evolve

from domain.chance import Chance
from domain.games.solar import commands as c
from domain.games.solar import tables
from domain.games.solar.pieces import PARTIES, PROFESSIONS, Space, is_permanent, profession_of
from domain.ruleset import SPECTATOR, Event, Refusal, Situation, Viewer
from tests.support.solar import COMMAND, EVERY_SECTION, SOLAR, Scene, legacy
from turnbook.codec import dump, load

NAMES = ["Ana", "Ben", "Cho", "Dev", "Eli"]
POWERS = ["free_funding", "extra_vote", "two_agendas", "cheap_bases", "capital"]
TABLES = [(seats, kind) for seats in (2, 3, 4, 5) for kind in ("plain", "sections", "campaign")]
each_table = pytest.mark.parametrize(("seats", "kind"), TABLES)


def scene_of(seats, kind):
    options = {"campaign": legacy(seats, POWERS)} if kind == "campaign" else {}
    return Scene(
        seats, *EVERY_SECTION * (kind != "plain"), seed=f"{seats}{kind}", first_player=None, **options
    )


@cache
def played(seats, kind):
    """Each decision as (state before, seat, command, events, whether it drew from chance)."""
    scene, dice, steps = scene_of(seats, kind), random.Random(f"{seats}{kind}"), []
    while scene.waiting:
        off_turn = [seat for seat in range(seats) if scene.offers(seat)] if dice.random() < 0.02 else []
        seat, before = dice.choice(off_turn or scene.waiting), scene.game
        situation = evolve(scene.situation(seat), chance=Chance(dice.randbytes(8)))
        if seat in scene.waiting:
            situation = evolve(
                situation, offers=tuple(each for each in situation.offers if each.tag != "borrow")
            )
        # Random assignments seldom fill a job, so the bot makes most of them and chance does the rest.
        planned = before.phase == "assign" and seat in scene.waiting and dice.random() < 0.7
        command = scene.advice(seat, "manager").command if planned else SOLAR.random_move(situation)
        drawn = dict(scene.chance.advanced)
        steps.append(
            (before, seat, command, scene.play(seat, command).events, scene.chance.advanced != drawn)
        )
    return steps, scene


def refusal(game, seat, command):
    try:
        SOLAR.decide(game, seat, command, Chance(b"other"))
    except Refusal as refused:
        return refused.code, refused.detail
    return None


def space(job, number=0, ship=None):
    return Space(job, number, ship or ("xerxes" if job == "move" else None))


def allows(offer, command):
    """What a client would make of an offer, from its documentation alone."""
    if offer.tag != command.tag:
        return False
    match command:
        case c.PickPower():
            return command.power in offer.powers
        case c.KeepInfluence():
            return command.card in offer.cards
        case c.Assign():
            fits = {each.worker: each.spaces for each in offer.workers}
            spaces = [space(each.job, each.space, each.ship) for each in command.placements]
            used = Counter([*command.to_leave, *(each.worker for each in command.placements)])
            return (
                used <= Counter({each.worker: each.count for each in offer.workers})
                and all(at in fits[each.worker] for at, each in zip(spaces, command.placements, strict=True))
                and len(set(spaces)) == len(spaces)
                and Counter(command.recall) <= Counter(offer.recall)
            )
        case c.TakeJob():
            return space(command.job, 0, command.ship) == Space(offer.job, 0, offer.ship)
        case c.Move():
            return command.ship == offer.ship and command.to in [each.location for each in offer.destinations]
        case c.Outpost():
            movable = Counter({(each.owner, each.zone): each.outposts for each in offer.movable})
            return (
                command.card == offer.card
                and (command.build or (offer.card == "build" and not offer.must_build))
                and len(command.zones) <= offer.most_zones
                and (
                    len(command.zones) < 2
                    or (len(set(command.zones)) == 1) == (offer.zone_rule == "same_zone")
                )
                and {*command.zones, *(each.to for each in command.moves)} <= set(offer.zones)
                and Counter((each.owner, each.from_) for each in command.moves) <= movable
                and all(each.from_ != each.to for each in command.moves)
            )
        case c.Trade():
            return (
                (command.card, command.option, command.ship) == (offer.card, offer.option, offer.ship)
                and command.location
                in ([*offer.locations, *(site.location for site in offer.sites)] or [None])
                and command.slot in (offer.slots or [None])
                and command.token in (offer.tokens or [None])
                and command.project in (offer.projects or [None])
                and (command.job, command.space)
                in ([(at.job, at.space) for at in offer.spaces] or [(None, None)])
                and (command.from_, command.to)
                in ([(m.from_, to) for m in offer.moves for to in m.to] or [(None, None)])
            )
        case c.RemoveWorker():
            ballots = [(party, False) for party in offer.parties] + [(None, True)] * offer.spoil
            legal = (command.party, command.spoil) in (ballots or [(None, False)])
            return legal and command.hub in offer.hubs and command.free == offer.free
        case c.HubMove(None, None, None, (one, other)):
            return offer.swap and one != other and {one, other} <= set(offer.hubs)
        case c.HubMove():
            there = command.worker in offer.workers.get(command.from_, ())
            return there and command.swap is None and command.to in set(offer.hubs) - {command.from_}
        case c.AssignOutposts():
            return len(command.zones) <= offer.most and set(command.zones) <= set(offer.zones)
        case c.PlaceDrawn():
            return space(command.job, command.space, command.ship) in offer.spaces
        case c.Ready():
            return command.extra_vote in (None, *offer.parties)
    return command == offer.example


@cache
def commands_seen():
    by_type = {}
    for table in TABLES:
        for _, _, command, _, _ in played(*table)[0]:
            by_type.setdefault(command.tag, {})[command] = None
    return {tag: list(commands) for tag, commands in by_type.items()}


@each_table
def test_a_command_is_accepted_exactly_when_an_offer_allows_it(seats, kind):
    dice, seen, verdicts = random.Random(seats), commands_seen(), Counter()
    for game, seat, command, _, _ in played(seats, kind)[0][::2]:
        for who in {seat, dice.randrange(seats)}:
            offers = SOLAR.offers(game, who)
            assert all(refusal(game, who, offer.example) is None for offer in offers)
            assert any(offer.tag != "borrow" for offer in offers) == (who in SOLAR.waiting_on(game))
            alike, other = dice.choices(seen[command.tag], k=3), dice.choice(seen[dice.choice(list(seen))])
            field = dice.choice([each.name for each in command.__attrs_attrs__] or [None])
            crossed = evolve(command, **{field: getattr(alike[0], field)}) if field else command
            for trial in (command, crossed, other, *alike):
                accepted = refusal(game, who, trial) is None
                assert accepted == any(allows(offer, trial) for offer in offers), trial
                verdicts[accepted] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_the_sample_games_reach_every_command_and_every_event():
    steps = [step for table in TABLES for step in played(*table)[0]]
    events = {type(event) for step in steps for event in step[3]} | {
        type(e) for e in scene_of(2, "plain").events
    }
    assert {type(step[2]) for step in steps} == set(SOLAR.shapes.commands)
    # Buying a spare base is too rare to count on, and has tests of its own.
    assert {kind.tag for kind in events ^ set(SOLAR.shapes.events)} <= {"base_bought"}


@each_table
def test_pieces_are_conserved(seats, kind):
    steps, end = played(seats, kind)
    start = steps[0][0]
    for game in [*(step[0] for step in steps), end.game]:
        every = game.corporations
        hired = [profession_of(w) for own in every for w in own.pool if not is_permanent(w)]
        workers = Counter(hired) + Counter(w for there in game.hubs.values() for w in there)
        assert all(workers[each] + game.employment[each] == start.employment[each] for each in PROFESSIONS)
        assert game.rio_ore + sum(game.mines.values()) + sum(own.ore for own in every) == 30
        assert game.funding_tokens + sum(own.funding for own in every) == 25
        assert game.neds + sum(list(own.board.values()).count("ned") for own in every) == start.neds
        assert sorted([*game.loans, *(token for own in every for token in own.loans)]) == list(start.loans)
        assert sum(map(len, game.hubs.values())) == sum(
            o.military + o.funding + len(o.ballots) for o in every
        )
        assert min(game.rio_ore, game.neds, *game.mines.values(), *game.employment.values()) >= 0
        unique = [item for own in every for item in (*own.bases, *own.projects, *list(own.ships)[1:])]
        assert len(unique) == len(set(unique))
        for own in every:
            assert sum(map(is_permanent, own.pool)) == 4
            assert own.niven + own.reserve + own.x_outposts + len(own.outposts) == 17
            assert len(own.bases) + len(own.slots) + own.spare_bases == 6
            assert min(own.ore, own.niven, own.reserve, own.x_outposts, own.credits, 29 - own.credits) >= 0


@each_table
def test_whatever_draws_deals_or_counts_is_marked_as_revealing_and_nothing_else(seats, kind):
    for _, _, _, events, drew in played(seats, kind)[0]:
        counted = any(event.tag == "votes_counted" for event in events)
        assert any(event.reveals for event in events) == (drew or counted)
    assert scene_of(seats, kind).events[0].reveals


@each_table
def test_simultaneous_decisions_land_in_any_order(seats, kind):
    def after(game, commands, order):
        chance = Chance(b"same")
        for seat in order:
            for event in SOLAR.decide(game, seat, commands[seat], chance):
                game = SOLAR.evolve(game, event)
        return game

    games = [step[0] for step in played(seats, kind)[0] if len(SOLAR.waiting_on(step[0])) > 1]
    assert games
    for game in games[::3]:
        waiting, commands = SOLAR.waiting_on(game), {}
        for seat in waiting:
            offers = SOLAR.offers(game, seat)[:1]
            commands[seat] = SOLAR.random_move(Situation(seat, None, offers, None, Chance(b"%d" % seat)))
        assert after(game, commands, waiting) == after(game, commands, waiting[::-1])


def with_other_secrets(game, viewer):
    cards = list(game.rules.influence)
    for seat, own in enumerate(game.corporations):
        if seat != viewer:
            dealt = tuple(cards[cards.index(card) - 1] for card in own.dealt)
            ballots = tuple(PARTIES[ballot == PARTIES[0]] for ballot in own.ballots)
            game = game.with_corporation(
                seat, dealt=dealt, influence=dealt[: len(own.influence)], ballots=ballots
            )
    return game


@each_table
def test_nothing_that_a_seat_is_shown_depends_on_anothers_secrets_or_on_future_draws(seats, kind):
    steps, end = played(seats, kind)

    def shown(game, seat, command, seed):
        view, offers = SOLAR.view(game, Viewer(seat)), SOLAR.offers(game, seat)
        situation = Situation(seat, view, offers, end.content, Chance(b"the bot's own"))
        advice = [bot.think(situation) for bot in SOLAR.bots.values()]
        events = SOLAR.decide(game, seat, command, Chance(seed))
        known = next((number for number, event in enumerate(events) if event.reveals), len(events))
        wrong = [refusal(game, seat, c.KeepInfluence(card)) for card in list(game.rules.influence)[:2]]
        preview = SOLAR.preview(view, end.content, seat, command)
        return view, offers, advice, events[:known], wrong, preview

    for game, seat, command, _, _ in steps[: seats * 2] + steps[::5]:
        assert shown(game, seat, command, b"one") == shown(
            with_other_secrets(game, seat), seat, command, b"two"
        )
        assert SOLAR.view(game, SPECTATOR) == SOLAR.view(with_other_secrets(game, None), SPECTATOR)


@each_table
def test_a_secret_command_looks_the_same_to_others_whatever_it_was(seats, kind):
    for game, seat, command, events, _ in played(seats, kind)[0]:
        voting = isinstance(command, c.RemoveWorker) and game.steps[0].job == "vote"
        assert SOLAR.is_secret(command, events) == (voting or isinstance(command, c.KeepInfluence))
        if SOLAR.is_secret(command, events) and events[-1].tag != "game_ended":
            choices = [c.RemoveWorker(command.hub, party) for party in PARTIES] if voting else []
            choices = choices or [c.KeepInfluence(card) for card in game.corporations[seat].dealt]
            for viewer, versions in (
                (SPECTATOR, 1),
                (Viewer((seat + 1) % seats), 1),
                (Viewer(seat), len(choices)),
            ):
                runs = (SOLAR.decide(game, seat, choice, Chance(b"same")) for choice in choices)
                assert len({tuple(SOLAR.redact(event, viewer) for event in run) for run in runs}) == versions


def test_dealt_cards_are_shown_to_their_holder_and_kept_ones_to_all_at_the_count():
    scene = Scene(2, 6)
    dealt = [event for event in scene.events if event.tag == "influence_dealt"]
    assert [SOLAR.redact(event, Viewer(1)).cards for event in dealt] == [None, scene[1].dealt]
    kept = scene[0].dealt[0]
    seen = (
        scene.play(0, "keep_influence", card=kept)
        .give(0, ballots=(PARTIES[0],))
        .count()
        .view()
        .corporations[0]
    )
    assert (seen.influence_kept, seen.influence_dealt, seen.ballots) == ((kept,), (), (None,))


@each_table
def test_a_preview_agrees_with_the_rules(seats, kind):
    steps, end = played(seats, kind)
    for game, seat, command, events, _ in steps[::3]:
        preview = SOLAR.preview(SOLAR.view(game, Viewer(seat)), end.content, seat, command)
        after = game
        for event in events:
            after = SOLAR.evolve(after, event)
        was, now = game.corporations[seat], after.corporations[seat]
        assert (preview.credits, preview.ore) == (now.credits - was.credits, now.ore - was.ore)
        assert preview.outposts_built == was.niven - now.niven
        assert preview.triggers_end == (after.ending is not None and game.ending is None)


@each_table
def test_everything_survives_the_wire_and_is_narrated(seats, kind):
    steps, end = played(seats, kind)
    for number, (game, seat, command, events, _) in enumerate(steps):
        assert load(dump(command), COMMAND, SOLAR) == command
        for event in events:
            assert load(dump(event), Event, SOLAR) == event
            assert SOLAR.narrate(SOLAR.redact(event, SPECTATOR), NAMES, end.content).endswith(".")
        if number % 20 == 0:
            view = SOLAR.view(game, Viewer(seat))
            assert load(dump(view), SOLAR.shapes.view) == view
            assert all(load(dump(offer), type(offer)) == offer for offer in SOLAR.offers(game, seat))
            assert any(line.startswith("Ben: ") for line in SOLAR.describe(view, NAMES, end.content))
    assert load(dump(end.content), SOLAR.shapes.content) == end.content


def test_a_first_game_mentions_nothing_that_is_still_locked():
    steps, end = played(3, "plain")
    shown = [end.options, end.content, end.view(0), *(SOLAR.offers(step[0], step[1]) for step in steps)]
    text = json.dumps(dump([*shown, *(step[3] for step in steps)])).lower()
    locked = [
        '"ned',
        "saturn",
        "titan",
        "white",
        "loan",
        "project",
        "rebel",
        "spoil",
        "debt",
        "wotherby",
        "hub_bonus",
    ]
    assert [
        word for word in [*locked, "influence_", '"power', "remote", "drum", "swap"] if word in text
    ] == []


def test_the_stats_follow_the_game():
    steps, end = played(3, "sections")
    views = [SOLAR.view(game, SPECTATOR) for game in (*(step[0] for step in steps[1:]), end.game)]
    stats = SOLAR.stats(list(zip((step[3] for step in steps), views, strict=True)), end.content)
    assert [row.round for row in stats.rounds if row.seat == 0] == list(range(1, end.game.round + 1))
    for score in end.scores:
        assert stats.rounds[score.seat - 3].score == score.total
        assert sum(row.points for row in stats.points if row.seat == score.seat) == score.total
    assert sum(row.taken for row in stats.jobs) == sum(
        step[2].tag == "take_job" and not step[2].waive for step in steps
    )


@each_table
def test_random_play_and_plain_moves_both_end_a_game(seats, kind):
    scene = scene_of(seats, kind)
    assert scene.finish(lambda scene, seat: SOLAR.random_move(scene.situation(seat))) < 1000 * seats
    assert scene.game.round <= tables.LAST_ROUND
    assert (
        scene_of(seats, kind).finish(lambda scene, seat: SOLAR.plain_move(scene.offers(seat))) <= 10 * seats
    )
