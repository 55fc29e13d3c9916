"""What a person can type at a game, besides its own commands."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Final

import click

from api.cli._remote import explain
from api.cli._screen import as_text, compact, say, show_entry
from api.cli.play.session import Sitting
from api.cli.play.shorthand import Mistyped, read_json, split
from turnbook_client import TurnbookError
from turnbook_client.types import Json, Played, You

Verb = Callable[[Sitting, str], None]
_VERBS: Final[dict[str, tuple[str, Verb]]] = {}
_LEAVING: Final = ("quit", "exit", "q")


def converse(sitting: Sitting) -> None:
    """Until the person leaves or the input ends."""
    sitting.catch_up(sitting.game["version"])
    while True:
        try:
            line = sitting.next_line()
        except KeyboardInterrupt:
            say(*[""] * sitting.live)
            if sitting.half_typed:
                continue
            return
        except EOFError:
            say(*[""] * sitting.live)
            return
        word, _, rest = line.partition(" ")
        if word.lower() in _LEAVING or (sitting.over and not line):
            return
        try:
            if not line:
                sitting.show_turn()
            elif verb := _VERBS.get("help" if word == "?" else word.lower()):
                verb[1](sitting, rest.strip())
            else:
                _play(sitting, line)
        except (Mistyped, TurnbookError, OSError) as error:
            say(explain(error), fg="red")
        except (KeyboardInterrupt, click.Abort):
            say("", "Interrupted. `log` shows what has been played.")


def _verb(usage: str) -> Callable[[Verb], Verb]:
    def register(verb: Verb) -> Verb:
        _VERBS[usage.split()[0]] = (usage, verb)
        return verb

    return register


def _you(sitting: Sitting) -> You:
    if sitting.over or not (you := sitting.game["you"]):
        raise Mistyped("The game is over." if sitting.over else "You hold no seat in this game.")
    return you


def _number(text: str, default: int | None) -> int | None:
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Mistyped(f"`{text}` is not a whole number.")
    return int(text) if text else default


def _shown(sitting: Sitting, played: Played) -> None:
    sitting.catch_up(played["game"]["version"])


def _send(sitting: Sitting, command: Json, seat: int, prompt: str) -> None:
    _shown(sitting, sitting.client.send_command(sitting.game, command, seat=seat, prompt=prompt))


def _play(sitting: Sitting, line: str) -> None:
    you = _you(sitting)
    _send(sitting, sitting.shorthand.read(line, you["offers"]), you["seat"], you["prompt"])


@_verb("preview MOVE")
def _preview(sitting: Sitting, rest: str) -> None:
    """What a move would cost, without making it"""
    you = _you(sitting)
    command = sitting.shorthand.read(rest or "1", you["offers"])
    preview = sitting.client.preview_command(sitting.game, command, seat=you["seat"], prompt=you["prompt"])
    say(f"With `{sitting.shorthand.write(command)}`:", bold=True)
    say(*(f"  {line}" for name, value in preview.items() if (line := compact({name: value}))))


@_verb("more N")
def _more(sitting: Sitting, rest: str) -> None:
    """All of an offer, and how to type its variants"""
    offers, number = _you(sitting)["offers"], _number(rest, 1) or 0
    if not 1 <= number <= len(offers):
        raise Mistyped(f"There is no offer {number}.")
    sitting.show_offer(number, offers[number - 1], whole=True)
    say(f"     {sitting.shorthand.usage(offers[number - 1]['type'])}")


@_verb("advice [BOT]")
def _advice(sitting: Sitting, rest: str) -> None:
    """What a bot would do, and why"""
    advice = sitting.client.get_advice(sitting.game, seat=_you(sitting)["seat"], bot=rest or None)
    say(f"{advice['reason']}  [{sitting.shorthand.write(advice['command'])}]", fg="green")


@_verb("auto [BOT]")
def _auto(sitting: Sitting, rest: str) -> None:
    """Play that advice"""
    you = _you(sitting)
    advice = sitting.client.get_advice(sitting.game, seat=you["seat"], bot=rest or None)
    say(advice["reason"], fg="green")
    _send(sitting, advice["command"], you["seat"], you["prompt"])


@_verb("order TYPE KEY=VALUE")
def _order(sitting: Sitting, rest: str) -> None:
    """Leave a standing order; `order none` withdraws it"""
    you, (type, *pairs) = _you(sitting), split(rest) or [""]
    if type == "none":
        sitting.client.withdraw_standing_order(sitting.game, seat=you["seat"])
        say("You have no standing order now.")
        return
    if not type or not all("=" in pair for pair in pairs):
        raise Mistyped("Write order TYPE KEY=VALUE, or order none.")
    order = {"type": type, **dict(map(setting, pairs))}
    sitting.client.give_standing_order(sitting.game, order, seat=you["seat"], prompt=you["prompt"])
    say(f"Standing order: {compact(order)}.")


@_verb("undo [VERSION]")
def _undo(sitting: Sitting, rest: str) -> None:
    """Take back your last move, or all since a version"""
    played = sitting.client.undo(sitting.game, seat=sitting.seat, to=_number(rest, None), ask=True)
    _shown(sitting, played)


def _answer(sitting: Sitting, accept: bool) -> None:
    request = sitting.game["undo_request"]
    if not request:
        raise Mistyped("Nobody is asking for an undo.")
    _shown(sitting, sitting.client.answer_undo(sitting.game, request["id"], accept=accept))


@_verb("accept")
def _accept(sitting: Sitting, _: str) -> None:
    """Agree to another player's undo"""
    _answer(sitting, True)


@_verb("decline")
def _decline(sitting: Sitting, _: str) -> None:
    """Refuse it, or withdraw your own request"""
    _answer(sitting, False)


@_verb("table")
def _table(sitting: Sitting, _: str) -> None:
    """The table and the offers again"""
    sitting.board.show(sitting.game)
    sitting.show_turn()


@_verb("log [N]")
def _log(sitting: Sitting, rest: str) -> None:
    """The last N entries"""
    after = max(sitting.game["version"] - (_number(rest, 20) or 0), 0)
    for entry in sitting.client.list_entries(sitting.game, after=after, seat=sitting.seat):
        show_entry(entry)


@_verb("content [PART]")
def _content(sitting: Sitting, rest: str) -> None:
    """Look up the game's map, cards or tables"""
    content = sitting.client.get_game_content(sitting.game)
    if rest not in content:
        say(f"The parts are {', '.join(content)}.")
    else:
        say(*map(compact, content[rest] if isinstance(content[rest], list) else [content[rest]]))


@_verb("rules")
def _rules(sitting: Sitting, _: str) -> None:
    """The rules"""
    say(*sitting.client.get_rules(sitting.game["ruleset"]).splitlines())


@_verb("save [FILE]")
def _save(sitting: Sitting, rest: str) -> None:
    """Write the game to a new file, for `turnbook play --load`"""
    record = sitting.client.get_record(sitting.game)
    name = rest or f"turnbook-{sitting.game['id'][:8]}-{record['version']:d}.json"
    try:
        with Path(name).expanduser().open("x") as file:
            json.dump(record, file)
    except FileExistsError:
        raise Mistyped(f"{name} exists already. Choose another name.") from None
    except (ValueError, RuntimeError):
        raise Mistyped(f"{name} cannot be a file's name.") from None
    say(f"Saved version {record['version']} to {name}.")


@_verb("resign")
def _resign(sitting: Sitting, _: str) -> None:
    """Give up your seat"""
    seat = _you(sitting)["seat"]
    if click.confirm(as_text(f"Give up {sitting.game['seats'][seat]['name']}'s seat for good?")):
        _shown(sitting, sitting.client.resign(sitting.game, seat=seat))


@_verb("abandon")
def _abandon(sitting: Sitting, _: str) -> None:
    """End a game of your own with no result"""
    if click.confirm("End this game for good, with no result?"):
        _shown(sitting, sitting.client.abandon_game(sitting.game))


@_verb("help")
def _help(sitting: Sitting, _: str) -> None:
    """This list"""
    you = sitting.game["you"]
    say("To move, type an offer's number, or a command like the one in its brackets. Names may be cut short.")
    say(
        *(f"  {sitting.shorthand.usage(type)}" for type in {each["type"]: 0 for each in you["offers"]})
        if you
        else ()
    )
    say("`none` is an empty list, and a line of JSON is sent as it is. Also:")
    say(*(f"  {usage:<22}{verb.__doc__}" for usage, verb in _VERBS.values()))
    say(f"  {'quit':<22}Leave; the game stays on the server")


def setting(pair: str) -> tuple[str, object]:
    """From KEY=VALUE, where the value is JSON or else text."""
    key, _, text = pair.partition("=")
    try:
        return key, read_json(text)
    except Mistyped:
        return key, text
