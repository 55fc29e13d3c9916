"""Whatever is fed to the record reader, the audit or the command decoder, the only failure is a `Refusal`.

TURNBOOK_TEST_FUZZ=40 runs forty times as many cases, and TURNBOOK_TEST_FUZZ_SEED other ones. `-s` shows how far
they got.
"""

import json
import os
import random
import resource
import signal
import traceback
from collections import Counter
from functools import cache

import pytest

from domain.campaign.events import HostCommand, Joining
from domain.ruleset import SPECTATOR, Refusal, Viewer
from domain.table import log
from domain.table.entry import Action
from services.campaigns import playing as campaigns
from services.games import playing
from services.limits import Limits
from tests.support.caps import capped, memory_of, needs_linux
from tests.support.mutations import Mutator
from tests.support.offline import START, Offline
from tests.support.records import read, record_of
from tests.support.rulesets import RULESETS
from tests.support.server import ROOT
from tests.support.solar_campaign import RULES, SHAPES, Chronicle
from turnbook import codec
from turnbook.codec.json_text import read_json
from turnbook.records.audit import audit

SCALE = int(os.environ.get("TURNBOOK_TEST_FUZZ", "1"))
SEED = os.environ.get("TURNBOOK_TEST_FUZZ_SEED", "")
CASE_SECONDS, SPARE_BYTES = 5, 500_000_000
pytestmark = [needs_linux, pytest.mark.timeout(300 * SCALE)]
every_ruleset = pytest.mark.parametrize("ruleset", RULESETS)


@pytest.fixture
def chance(request):
    return random.Random(SEED + request.node.name)


def fuzz(count, make, attempt):
    """Gives how often each outcome came about. A case that hangs or swells fails like one that crashes."""

    def hung(*_):
        raise TimeoutError(f"one case took {CASE_SECONDS} s of processor time")

    outcomes, crashes, usual = Counter(), {}, signal.signal(signal.SIGVTALRM, hung)
    with capped(0, resource.RLIMIT_DATA, memory_of(os.getpid()) + SPARE_BYTES):
        for number in range(count * SCALE):
            case = make()
            signal.setitimer(signal.ITIMER_VIRTUAL, CASE_SECONDS)
            try:
                outcomes[attempt(*case)] += 1
            except Refusal as refusal:
                # It must be possible to send it.
                codec.encode(refusal.detail)
                outcomes[refusal.code] += 1
            except Exception as error:
                where = str(traceback.extract_tb(error.__traceback__)[-1])
                crashes.setdefault(where, f"case {number}: {case[0]!r:.300}\n{traceback.format_exc(-6)}")
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, usual)
    print(dict(outcomes.most_common()))  # noqa: T201
    assert not crashes, "\n".join(crashes.values())
    return outcomes


@cache
def stored(ruleset):
    """A whole game's record, and its history."""
    record = json.loads((ROOT / f"tests/fixtures/format-1/{ruleset}.json").read_text())
    return record, audit(read(record), RULESETS)[1]


def opening(record, length):
    entries = record["entries"][:length]
    return record | {"entries": entries, "version": len(entries), "hash": entries[-1]["hash"]}


def shown(table):
    """What would next be served of it."""
    for seat in table.waiting_on:
        codec.encode([table.offers(seat), table.ruleset.view(table.state, Viewer(seat))])


def audited(file):
    verdict, history = audit(read(file), RULESETS)
    codec.encode(verdict)
    # Anyone can make a record's chain fit, so whatever the rules pass can be imported.
    if history.version:
        shown(history.table)
    of_rules = (each.code for each in verdict.problems if each.code not in ("hash_mismatch", "head_mismatch"))
    return next(of_rules, "rules_pass")


def spoilt(mutator, value):
    """As bytes, changed in one of the two ways or in neither."""
    roll = mutator.chance.random()
    text = json.dumps(mutator.structure(value) if roll < 0.5 else value).encode()
    return mutator.bytes(text) if roll > 0.85 else text


def decoded(body, kind, ruleset):
    value = read_json(body.decode(errors="replace"), Limits().max_nesting, "The body")
    return codec.load(value, kind, ruleset)


@every_ruleset
def test_a_record_with_changed_bytes(ruleset, chance):
    file, mutator = json.dumps(opening(stored(ruleset)[0], 4), ensure_ascii=False).encode(), Mutator(chance)
    outcomes = fuzz(150, lambda: [mutator.bytes(file)], audited)
    assert {"invalid_request", "malformed_entry"} <= set(outcomes)


@every_ruleset
def test_a_record_with_a_changed_structure(ruleset, chance):
    whole, history = stored(ruleset)
    mutator = Mutator(chance, whole)
    fork = {"type": "game_copied"} | {
        name: whole["entries"][0]["events"][0][name] for name in ("game", "host", "seats", "settings")
    }
    fork["settings"] = fork["settings"] | {"visibility": "unlisted"}

    def make():
        # Mostly short, as the audit decides every entry before the changed one again.
        length = chance.randrange(history.version) + 1 if chance.random() < 0.01 else chance.randrange(1, 16)
        record, roll = opening(whole, length), chance.random()
        entries = record["entries"]
        if roll < 0.1:
            record = mutator.structure(record | {"entries": []} if roll < 0.06 else record)
        elif roll < 0.25:
            origin = {"kind": "fork", "game": whole["game"], "version": length, "hash": record["hash"]}
            copy = {"version": length + 1, "command": {"type": "fork"}, "events": [fork | {"origin": origin}]}
            entries.append({name: entries[0][name] for name in ("time", "seat", "by")} | copy)
            entries[-1] = mutator.structure(entries[-1])
        elif roll < 0.45:
            kind = chance.choice([*log.TABLE_COMMANDS, *history.table.ruleset.shapes.commands])
            entries[-1] = entries[-1] | {"command": mutator.fitting(kind)}
        else:
            entries[-1] = mutator.structure(entries[-1])
        return [json.dumps(record).encode()]

    outcomes = fuzz(120, make, audited)
    assert {"malformed_entry", "illegal_command", "events_differ"} <= set(outcomes)


@every_ruleset
def test_a_game_created_with_changed_options(ruleset, chance):
    """A record's first entry brings its own options and content, as a request to create a game does."""
    whole, history = stored(ruleset)
    rules, mutator = history.table.ruleset, Mutator(chance, whole)
    options = whole["entries"][0]["events"][0]["options"]

    def make():
        made_up = {name: value for name, value in mutator.fitting(rules.shapes.options).items() if value}
        one = dict(chance.sample(sorted(made_up.items()), min(1, len(made_up))))
        given = chance.choice(
            [made_up, options | one, mutator.structure(options), mutator.structure(options)]
        )
        return given, chance.randint(rules.min_seats, rules.max_seats)

    def attempt(given, seats):
        game = Offline(ruleset, seats, given)
        for _ in range(12):
            shown(game.table)
            for seat in game.table.waiting_on[:1]:
                offer = chance.choice(game.table.offers(seat))
                try:
                    game.play(seat, offer.example)
                except Refusal as refusal:
                    raise AssertionError("an offered move is refused") from refusal
        assert audit(read(record_of(game)), RULESETS)[0].problems == ()
        return "played"

    assert {"played", "invalid_request"} <= set(fuzz(25, make, attempt))


@every_ruleset
def test_a_command_at_any_point_of_a_game(ruleset, chance):
    whole, history = stored(ruleset)
    rules, content = history.table.ruleset, history.content(history.table)
    mutator = Mutator(chance, whole, codec.dump(rules.view(history.table.state, SPECTATOR)))

    def make():
        table = history.at(chance.randrange(1, history.version))
        seat = chance.choice([*table.waiting_on * 8, *range(len(table.seats))])
        kinds = [type(offer.example) for offer in table.offers(seat)] or rules.shapes.commands
        examples = [codec.dump(offer.example) for offer in table.offers(seat)]
        others = [mutator.fitting(chance.choice(each)) for each in (kinds, kinds, rules.shapes.commands)]
        played = chance.choice(whole["entries"])["command"]
        command = chance.choice([*others, *chance.choices(examples or others, k=2), played])
        return spoilt(mutator, command), table, seat

    def attempt(body, table, seat):
        command = decoded(body, playing.COMMAND, rules)
        try:
            codec.encode(rules.preview(rules.view(table.state, Viewer(seat)), content, seat, command))
        except Refusal as refusal:
            codec.encode(refusal.detail)
        entry = log.decide(table, Action(START, seat, "bot" if table.seats[seat].bot else "player", command))
        # What is accepted must be readable once stored.
        assert codec.load(codec.decode(codec.canonical(codec.dump(entry))), type(entry), rules) == entry
        shown(log.fold(table, entry))
        return "accepted"

    outcomes = fuzz(600, make, attempt)
    assert ({"accepted", "invalid_request"} <= set(outcomes), len(outcomes) > 5) == (True, True)


def test_a_command_between_the_games_of_a_campaign(chance):
    chronicle, sagas = Chronicle(3), []
    for winner in range(6):
        sagas += [chronicle.saga, chronicle.play(winner=winner % 3).saga, chronicle.settle().saga]
    offers = [codec.dump(RULES.offers(saga, seat)) for saga in sagas for seat in (None, 0, 1, 2)]
    mutator = Mutator(chance, offers, codec.dump(chronicle.view))

    def make():
        saga, seat = chance.choice(sagas), chance.choice([None, 0, 1, 2])
        examples = [codec.dump(offer.example) for offer in RULES.offers(saga, seat)]
        command = chance.choice([*examples, mutator.fitting(chance.choice(SHAPES.own_commands))])
        return spoilt(mutator, command), saga, seat

    def attempt(body, saga, seat):
        command = decoded(body, campaigns.COMMAND, RULESETS["solar-175"])
        if type(command) not in SHAPES.own_commands:
            return "not the ruleset's"
        if isinstance(command, Joining):
            events = RULES.admit(saga, 3, command)
        else:
            seat = None if isinstance(command, HostCommand) else seat or 0
            events = RULES.decide(saga, seat, command, chronicle.chance)
        for event in events:
            saga = RULES.evolve(saga, event)
        codec.encode(RULES.view(saga))
        return "accepted"

    assert {"accepted", "invalid_request"} <= set(fuzz(400, make, attempt))
