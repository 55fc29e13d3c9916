"""Whether this server can open the stored games and sign their receipts, and whether any follow-up work is failing."""

from collections.abc import Iterator
from typing import Any, Final

from psycopg import Connection

from domain.ruleset import Refusal
from infra.diagnosis import Finding
from infra.postgres import schema
from infra.postgres.signing_keys import KEYS
from infra.postgres.tournaments import UNFINISHED
from services.games.receipts import StoredKey, as_jwk
from turnbook.codec import decode, reload
from turnbook.log.kinds import GAME
from turnbook.registry import Registry

_SHOWN: Final = 5
_RULESETS: Final = "SELECT ruleset, count(*), min(game_id::text) FROM lobby GROUP BY ruleset ORDER BY ruleset"
# Whether a game opens depends on its ruleset, rules version and options, so one game of each kind is tried.
_UNFINISHED: Final = """
SELECT min(game_id::text), count(*) FROM (
    SELECT game_id, ruleset, convert_from(body, 'UTF8')::jsonb -> 'summary' AS summary FROM lobby WHERE ended_at IS NULL
) AS unfinished
GROUP BY ruleset, summary -> 'rules_version', summary -> 'options' ORDER BY count(*) DESC, 1 LIMIT 1000
"""
_TOURNAMENTS: Final = f"""
SELECT ruleset, count(*), min(id::text) FROM tournaments WHERE {UNFINISHED} GROUP BY ruleset ORDER BY ruleset
"""
_FAILING: Final = """
SELECT topic, error, count(*), min(log_id::text), max(attempts) FROM outbox WHERE attempts > 0
GROUP BY topic, error ORDER BY count(*) DESC, topic LIMIT %s
"""


def installed_rulesets(rulesets: Registry) -> Iterator[Finding]:
    for id, error in rulesets.failures().items():
        yield Finding("fail", "rulesets", f"{id} fails to load: {error}", "Repair or uninstall its package.")
    if rulesets:
        yield Finding("ok", "rulesets", f"Installed: {', '.join(rulesets)}.")
    else:
        yield Finding(
            "fail", "rulesets", "None is installed.", "Install Turnbook again with pip, which registers them."
        )


def stored_games(connection: Connection[Any], rulesets: Registry) -> Iterator[Finding]:
    if "lobby" not in schema.tables(connection):
        return
    findings = []
    for ruleset, count, example in connection.execute(_RULESETS).fetchall():
        if ruleset not in rulesets:
            fact = f"{_games(count, example)} cannot be opened: the ruleset {ruleset} is not installed."
            findings.append(
                Finding("fail", "games", fact, "Install it again. Its games are kept as they were.")
            )
    for example, count in connection.execute(_UNFINISHED).fetchall():
        if cause := _why_unreadable(connection, example, rulesets):
            fact = f"{_games(count, example)} cannot be opened: {cause}"
            findings.append(Finding("fail", "games", fact, "Put back what they need, and restart Turnbook."))
    yield from findings[:_SHOWN] or [
        Finding("ok", "games", "Each has its ruleset, and the unfinished ones open.")
    ]


def stored_tournaments(connection: Connection[Any], rulesets: Registry) -> Iterator[Finding]:
    if "tournaments" not in schema.tables(connection):
        return
    unfinished = connection.execute(_TOURNAMENTS).fetchall()
    stuck = [(ruleset, count, example) for ruleset, count, example in unfinished if ruleset not in rulesets]
    for ruleset, count, example in stuck[:_SHOWN]:
        fact = f"{count} of them, such as {example}, cannot go on: the ruleset {ruleset} is not installed."
        yield Finding("fail", "tournaments", fact, "Install it again. They then go on by themselves.")
    if unfinished and not stuck:
        yield Finding(
            "ok", "tournaments", f"Unfinished: {sum(row[1] for row in unfinished)}, each with its ruleset."
        )


def signing_key(connection: Connection[Any]) -> Iterator[Finding]:
    if "signing_keys" not in schema.tables(connection):
        return
    keys = [StoredKey(*row) for row in connection.execute(KEYS)]
    # With none, the first server to start makes one.
    if keys and keys[0].private:
        fact = f"Signed with the key {as_jwk(keys[0]).kid}, made on {keys[0].created_at:%Y-%m-%d}."
        yield Finding("ok", "receipts", fact)
    elif keys:
        yield Finding("fail", "receipts", "There is no key to sign with.", "Run `turnbook keys rotate`.")


def failing_work(connection: Connection[Any]) -> Iterator[Finding]:
    if "outbox" not in schema.tables(connection):
        return
    failing = connection.execute(_FAILING, (_SHOWN,)).fetchall()
    for topic, error, count, example, attempts in failing:
        fact = f"Work on {topic} is failing for {count} of the logs, such as {example}, up to {attempts} times: {error}"
        yield Finding(
            "warn", "outbox", fact, "See work_failed in the server's log. A restart tries it again at once."
        )
    if not failing:
        yield Finding("ok", "outbox", "No work is failing.")


def _why_unreadable(connection: Connection[Any], game: str, rulesets: Registry) -> str | None:
    first = connection.execute(
        "SELECT body FROM entries WHERE game_id = %s AND version = 1", (game,)
    ).fetchone()
    if first is None:
        return "The first entry is missing."
    try:
        raw = decode(first[0])
        # A missing ruleset is reported once, for all its games.
        if ruleset := rulesets.get(GAME.ruleset_named(raw)):
            GAME.fold_first(ruleset, reload(raw, GAME.entry_type, ruleset))
    except Refusal as refusal:
        return refusal.detail
    except Exception as error:
        return f"The first entry cannot be read ({type(error).__name__})."
    return None


def _games(count: int, example: str) -> str:
    return f"Game {example}" if count == 1 else f"{count} games, such as {example},"
