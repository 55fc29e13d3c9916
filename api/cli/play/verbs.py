"""The words that a player can type besides moves, such as `undo`, `save` and `help`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Final

import click

from api.cli._remote import explain
from api.cli._screen import as_text, compact, names_of, say, show_entry
from api.cli.play.session import Session
from api.cli.play.shorthand import Mistyped, read_json, split
from turnbook_client import TurnbookError
from turnbook_client.types import Json, Played, You

Verb = Callable[[Session, str], None]
_VERBS: Final[dict[str, tuple[str, Verb]]] = {}
_QUIT_WORDS: Final = ("quit", "exit", "q")


def read_commands(session: Session) -> None:
    """Reads and carries out lines until the player quits or the input ends."""
    session.catch_up(session.game["version"])
    while True:
        try:
            line = session.next_line()
        except KeyboardInterrupt:
            if session.live:
                say("")
            if session.half_typed:
                continue
            return
        except EOFError:
            if session.live:
                say("")
            return
        word, _, rest = line.partition(" ")
        if word.lower() in _QUIT_WORDS or (session.over and not line):
            return
        try:
            if not line:
                session.show_turn()
            elif (verb := _VERBS.get("help" if word == "?" else word.lower())) and not _is_move(
                session, word
            ):
                verb[1](session, rest.strip())
            else:
                _play(session, line)
        except (Mistyped, TurnbookError, OSError) as error:
            say(explain(error), fg="red")
        except (KeyboardInterrupt, click.Abort):
            say("", "Interrupted. `log` shows what has been played.")


def _is_move(session: Session, word: str) -> bool:
    """Whether the word begins a move on offer, as `remove` begins Solar 175's `remove_worker`."""
    you = session.game["you"]
    return you is not None and any(offer["type"].startswith(word.lower()) for offer in you["offers"])


def _verb(usage: str) -> Callable[[Verb], Verb]:
    def register(verb: Verb) -> Verb:
        _VERBS[usage.split()[0]] = (usage, verb)
        return verb

    return register


def _you(session: Session) -> You:
    if session.over or not (you := session.game["you"]):
        raise Mistyped("The game is over." if session.over else "You hold no seat in this game.")
    return you


def _number(text: str, default: int | None) -> int | None:
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Mistyped(f"`{text}` is not a whole number.")
    return int(text) if text else default


def _wait_until_shown(session: Session, played: Played) -> None:
    session.catch_up(played["game"]["version"])


def _send(session: Session, command: Json, seat: int, prompt: str) -> None:
    _wait_until_shown(session, session.client.send_command(session.game, command, seat=seat, prompt=prompt))


def _play(session: Session, line: str) -> None:
    you = _you(session)
    _send(session, session.shorthand.read(line, you["offers"]), you["seat"], you["prompt"])


@_verb("preview MOVE")
def _preview(session: Session, rest: str) -> None:
    """What a move would cost, without making it"""
    you = _you(session)
    command = session.shorthand.read(rest or "1", you["offers"])
    preview = session.client.preview_command(session.game, command, seat=you["seat"], prompt=you["prompt"])
    say(f"With `{session.shorthand.write(command)}`:", bold=True)
    say(*(f"  {line}" for name, value in preview.items() if (line := compact({name: value}))))


@_verb("more N")
def _more(session: Session, rest: str) -> None:
    """All of an offer, and how to type its variants"""
    offers, number = _you(session)["offers"], _number(rest, 1) or 0
    if not 1 <= number <= len(offers):
        raise Mistyped(f"There is no offer {number}.")
    session.show_offer(number, offers[number - 1], whole=True)
    say(f"     {session.shorthand.usage(offers[number - 1]['type'])}")


@_verb("advice [BOT]")
def _advice(session: Session, rest: str) -> None:
    """What a bot would do, and why"""
    advice = session.client.get_advice(session.game, seat=_you(session)["seat"], bot=rest or None)
    say(f"{advice['reason']}  [{session.shorthand.write(advice['command'])}]", fg="green")


@_verb("auto [BOT]")
def _auto(session: Session, rest: str) -> None:
    """Play that advice"""
    you = _you(session)
    advice = session.client.get_advice(session.game, seat=you["seat"], bot=rest or None)
    say(advice["reason"], fg="green")
    _send(session, advice["command"], you["seat"], you["prompt"])


@_verb("order TYPE KEY=VALUE")
def _order(session: Session, rest: str) -> None:
    """Leave a standing order; `order none` withdraws it"""
    you, (type, *pairs) = _you(session), split(rest) or [""]
    if type == "none":
        session.client.withdraw_standing_order(session.game, seat=you["seat"])
        say("You have no standing order now.")
        return
    if not type or not all("=" in pair for pair in pairs):
        raise Mistyped("Write order TYPE KEY=VALUE, or order none.")
    order = {"type": type, **dict(map(setting, pairs))}
    session.client.give_standing_order(session.game, order, seat=you["seat"], prompt=you["prompt"])
    say(f"Standing order: {compact(order)}.")


@_verb("undo [VERSION]")
def _undo(session: Session, rest: str) -> None:
    """Take back your last move, or go to a version, even one that was undone"""
    played = session.client.undo(session.game, seat=session.seat, to=_number(rest, None), ask=True)
    _wait_until_shown(session, played)


def _answer(session: Session, accept: bool) -> None:
    game, client = session.game, session.client
    request, proposal = game["undo_request"], game.get("proposal")
    if proposal and not session.asked and (session.proposal_waits or not request):
        _wait_until_shown(session, client.answer_proposal(game, proposal["id"], accept=accept))
    elif request:
        _wait_until_shown(session, client.answer_undo(game, request["id"], accept=accept))
    else:
        raise Mistyped("Nobody is asking for an undo, and no proposal is open.")


@_verb("accept")
def _accept(session: Session, _: str) -> None:
    """Agree to another player's undo or proposal"""
    _answer(session, True)


@_verb("decline")
def _decline(session: Session, _: str) -> None:
    """Refuse it, or withdraw your own"""
    _answer(session, False)


@_verb("table")
def _table(session: Session, _: str) -> None:
    """The table and the offers again"""
    session.board.show(session.game)
    session.show_turn()


@_verb("log [N]")
def _log(session: Session, rest: str) -> None:
    """The last N entries"""
    after = max(session.game["version"] - (_number(rest, 20) or 0), 0)
    for entry in session.client.list_entries(session.game, after=after, seat=session.seat):
        show_entry(entry)


@_verb("content [PART]")
def _content(session: Session, rest: str) -> None:
    """Look up the game's map, cards or tables"""
    content = session.client.get_game_content(session.game)
    if rest not in content:
        say(f"The parts are {', '.join(content)}.")
    else:
        say(*map(compact, content[rest] if isinstance(content[rest], list) else [content[rest]]))


@_verb("rules")
def _rules(session: Session, _: str) -> None:
    """The rules"""
    in_campaign = any(tag.startswith("campaign:") for tag in session.game["tags"])
    say(*session.client.get_rules(session.game["ruleset"], spoilers=not in_campaign).splitlines())


@_verb("save [FILE]")
def _save(session: Session, rest: str) -> None:
    """Write the game to a new file, for `turnbook play --load`"""
    record = session.client.get_record(session.game)
    name = rest or f"turnbook-{session.game['id'][:8]}-{record['version']:d}.json"
    try:
        with Path(name).expanduser().open("x") as file:
            json.dump(record, file)
    except FileExistsError:
        raise Mistyped(f"{name} exists already. Choose another name.") from None
    except (ValueError, RuntimeError):
        raise Mistyped(f"{name} cannot be a file's name.") from None
    say(f"Saved version {record['version']} to {name}.")


@_verb("resign")
def _resign(session: Session, _: str) -> None:
    """Give up your seat"""
    seat = _you(session)["seat"]
    if click.confirm(as_text(f"Give up {names_of(session.game, [seat])}'s seat for good?")):
        _wait_until_shown(session, session.client.resign(session.game, seat=seat))


@_verb("abandon")
def _abandon(session: Session, _: str) -> None:
    """End the game with no result, if the other players agree"""
    if not click.confirm("End this game for good, with no result?"):
        return
    game, client = session.game, session.client
    others = any(seat["player"] not in (None, session.player) and not seat["bot"] for seat in game["seats"])
    if game["status"] == "playing" and game["you"] and (others or game["host"] != session.player):
        _wait_until_shown(session, client.propose(game, "abandon"))
    else:
        _wait_until_shown(session, client.abandon_game(game))


@_verb("pause")
def _pause(session: Session, _: str) -> None:
    """Stop the game and its clocks, if the other players agree"""
    _wait_until_shown(session, session.client.propose(session.game, "pause"))


@_verb("resume")
def _resume(session: Session, _: str) -> None:
    """End a pause"""
    _wait_until_shown(session, session.client.resume_game(session.game))


@_verb("replace [SEAT]")
def _replace(session: Session, rest: str) -> None:
    """Propose that a bot play for someone who has long been away"""
    own, game = _you(session)["seats"], session.game
    waited = (seat for seat in game["waiting_on"] if seat not in own and not game["seats"][seat]["bot"])
    if (seat := _number(rest, next(waited, None))) is None:
        raise Mistyped("The game is not waiting for another person.")
    _wait_until_shown(session, session.client.propose(game, "replace", seat=seat))


@_verb("return")
def _return(session: Session, _: str) -> None:
    """Take back a seat that you lost to the clock or by being away"""
    _wait_until_shown(session, session.client.return_to_seat(session.game, seat=session.seat))


@_verb("claim")
def _claim(session: Session, _: str) -> None:
    """Win now, when every other seat has resigned"""
    _wait_until_shown(session, session.client.claim_win(session.game))


@_verb("fill [SEAT] [BOT]")
def _fill(session: Session, rest: str) -> None:
    """As the host, give an open seat to a bot"""
    game, words = session.game, split(rest)
    given = words.pop(0) if words and words[0].isdigit() else ""
    if (seat := _number(given, next((each["seat"] for each in game["seats"] if each["open"]), None))) is None:
        raise Mistyped("No seat is open.")
    bot = words[0] if words else session.client.get_ruleset(game["ruleset"])["stand_in"]
    _wait_until_shown(session, session.client.fill_seat(game, seat, bot))


@_verb("remove SEAT")
def _remove(session: Session, rest: str) -> None:
    """As the host, free a seat before the start"""
    if (seat := _number(rest, None)) is None:
        raise Mistyped("Write remove SEAT. `table` shows the seats' numbers.")
    _wait_until_shown(session, session.client.remove_seat(session.game, seat))


@_verb("keys")
def _keys(session: Session, _: str) -> None:
    """As the host, replace the links for joining and watching"""
    game = session.client.change_keys(session.game)
    address = f"{session.client.url}/v1/games/{game['id']}"
    say("The old links no longer work.")
    say(f"To join: {address}?invite={game['invite']}", f"To watch: {address}?watch={game['watch_key']}")


@_verb("help")
def _help(session: Session, _: str) -> None:
    """This list"""
    you = session.game["you"]
    say("To move, type an offer's number, or a command like the one in its brackets. Names may be cut short.")
    say(
        *(f"  {session.shorthand.usage(type)}" for type in {each["type"]: 0 for each in you["offers"]})
        if you
        else ()
    )
    say("`none` is an empty list, and a line of JSON is sent as it is. Also:")
    say(*(f"  {usage:<22}{verb.__doc__}" for usage, verb in _VERBS.values()))
    say(f"  {'quit':<22}Leave; the game stays on the server")


def setting(pair: str) -> tuple[str, object]:
    """Parses KEY=VALUE. The value is read as JSON if it can be, and as text otherwise."""
    key, _, text = pair.partition("=")
    try:
        return key, read_json(text)
    except Mistyped:
        return key, text
