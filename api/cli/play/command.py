import getpass
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from itertools import islice
from typing import Any, BinaryIO, Final, Literal

import click

from api.cli import _remote
from api.cli._remote import Link
from api.cli._screen import as_text, label_of, say
from api.cli.play.session import Session
from api.cli.play.verbs import read_commands, setting
from turnbook_client import Client
from turnbook_client.types import Game, LobbyGame, OnTimeout

_USUAL_SEATS: Final = 3


# Several times a server's default limit. It only stops a file that has no end.
_MOST_SAVE_BYTES: Final = 128 * 2**20


@click.command()
@click.argument("game", required=False)
@_remote.url_option
@_remote.token_option
@click.option("--name", help="Yours, for signing up or taking a seat.")
@click.option(
    "--signup-key", envvar="TURNBOOK_SIGNUP_KEY", show_envvar=True, help="If the server asks for one."
)
@click.option("--invite", help="For a game that is not public, unless its link holds it.")
@click.option("--seat", type=click.IntRange(0), help="The seat to take, or the only one of yours to play.")
@click.option("--load", type=click.File("rb"), help="Play on from a saved game.")
@click.option("--ruleset", help="Make a new game of this ruleset.")
@click.option("--bot", "bots", multiple=True, help="A bot to seat in a new game. Give it once for each.")
@click.option("--open", "open_seats", default=0, type=click.IntRange(0, 20), help="Seats for others to join.")
@click.option("--local", default=1, type=click.IntRange(1, 20), help="Seats played at this terminal.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="One of the ruleset's options.")
@click.option("--seed", help="Any text. The same one deals the same game.")
@click.option("--title", help="A new game's name in lists.")
@click.option("--turn-seconds", type=click.IntRange(1), help="The time for each decision in a new game.")
@click.option("--bank-seconds", type=click.IntRange(0), help="Each seat's reserve, for when a turn runs out.")
@click.option("--night", metavar="HH:MM-HH:MM", help="The hours, in UTC, in which no clock runs.")
@click.option("--on-timeout", type=click.Choice(["bot", "plain", "resign"]), help="What a timeout does.")
@click.option("--no-advice", is_flag=True, help="Turn hints off in a new game.")
@click.option("--private", is_flag=True, help="Only a link with its key shows a new or loaded game.")
@click.option("--decline", is_flag=True, help="Turn down the seat that GAME keeps for you.")
def play(
    game: str | None,
    url: str,
    token: str | None,
    name: str | None,
    signup_key: str | None,
    invite: str | None,
    seat: int | None,
    load: BinaryIO | None,
    ruleset: str | None,
    bots: tuple[str, ...],
    open_seats: int,
    local: int,
    options: tuple[str, ...],
    seed: str | None,
    title: str | None,
    turn_seconds: int | None,
    bank_seconds: int | None,
    night: str | None,
    on_timeout: OnTimeout | None,
    no_advice: bool,
    private: bool,
    decline: bool,
) -> None:
    """Play a game in the terminal.

    GAME, an id or any link that holds one, is joined or resumed. Without it you choose among your unfinished
    games and new ones against bots. With no token, this signs you up and remembers the token.
    """
    settings: dict[str, Any] = {
        "seed": seed,
        "title": title,
        "turn_seconds": turn_seconds,
        "bank_seconds": bank_seconds,
        "night": {"from": night.partition("-")[0], "to": night.partition("-")[2]} if night else None,
        "on_timeout": on_timeout,
        "advice": False if no_advice else None,
    }
    visibility: Literal["private"] | None = "private" if private else None
    new = bool(ruleset or bots or open_seats or local > 1 or options or (private and not load))
    new = new or any(value not in (None, "") for value in settings.values())
    if decline and game is None:
        raise click.UsageError("--decline needs the GAME that keeps a seat for you.")
    if sum((game is not None, load is not None, new)) > 1:
        raise click.UsageError("Give a GAME, or --load, or a new game's options, but only one of them.")
    if not all("=" in option for option in options):
        raise click.BadParameter("Write KEY=VALUE.", param_hint="--option")
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    link = _remote.link_to(game, url)
    given = _remote.token_for(link, url, token)
    known = given or _remote.remembered(link.url)
    with _remote.connected(link.url, known, _remote.receipt_folder(link.url)) as client:
        if not given:
            _sign_in(client, name, signup_key)
        if link.game and decline:
            client.decline_seat(link.game, seat=seat)
            say("You have declined the seat.")
            return
        if link.game:
            chosen = _join(client, link, invite, seat, name)
        elif load:
            chosen = client.import_record(_read_save(load), visibility=visibility)
        elif not new and (unfinished := _choose_unfinished(client)):
            chosen = _join(client, Link(link.url, unfinished["id"]), None, seat, name)
        else:
            seats = [{"kind": "me"}] * local + [{"kind": "open"}] * open_seats
            chosen = _create(
                client,
                ruleset,
                seats,
                bots,
                dict(map(setting, options)),
                settings | {"visibility": visibility},
            )
        _run_session(client, chosen, seat)


def _read_save(file: BinaryIO) -> bytes:
    data = file.read(_MOST_SAVE_BYTES + 1)
    if len(data) > _MOST_SAVE_BYTES:
        raise click.BadParameter(
            f"It is over {_MOST_SAVE_BYTES // 2**20} MiB, so it is no saved game.", param_hint="--load"
        )
    return data


def _run_session(client: Client, game: Game, seat: int | None) -> None:
    address = f"{client.url}/v1/games/{game['id']}"
    say(f"Game {address}. `help` lists what you can type.", bold=True)
    if game["status"] == "waiting" and "invite" in game:
        say(f"Others join with: turnbook play '{address}?invite={game['invite']}'")
    with Session(client, game, seat) as session, suppress(KeyboardInterrupt):
        read_commands(session)
    if not session.over and session.game["you"]:
        say(f"The game stays on the server. To play on: turnbook play {address}")


def _sign_in(client: Client, name: str | None, signup_key: str | None) -> None:
    had_token = bool(client.token)
    if _remote.is_known(client):
        return
    if had_token:
        say("This server no longer knows the remembered token, so you will be a new player.")
    if name is None:
        name = "Player"
        with suppress(OSError, KeyError):
            name = getpass.getuser()
        if sys.stdin.isatty():
            name = str(click.prompt("Your name", default=name))
    token = client.sign_up(name, signup_key=signup_key)["token"]
    try:
        say(f"Signed up as {name}. Your token is in {_remote.remember(client.url, token)}.")
    except OSError as error:
        say(f"Signed up as {name}, but the token cannot be stored: {error}", f"Keep it for --token: {token}")


def _join(client: Client, link: Link, invite: str | None, seat: int | None, name: str | None) -> Game:
    assert link.game
    invite = invite or link.invite
    # A private game cannot be read before joining, so with an invite first check whether we have joined already.
    if not invite or any(each["id"] == link.game for each in client.list_games(player="me")):
        game = client.get_game(link.game, watch=link.watch)
        if game["you"] and (seat is None or seat in game["you"]["seats"]):
            return game
        if any(each.get("can_return") and each["player"] == client.get_me()["id"] for each in game["seats"]):
            return game
        if game["status"] != "waiting":
            what = "no seat" if seat is None or not game["you"] else f"no seat {seat}"
            raise click.ClickException(
                f"You hold {what} in this game, and none is open. `turnbook watch` shows it."
            )
    return client.join_game(link.game, invite=invite, seat=seat, name=name)["game"]


def _choose_unfinished(client: Client) -> LobbyGame | None:
    games = [
        *islice(client.list_games(player="me", status="playing"), 9),
        *islice(client.list_games(player="me", status="waiting"), 9),
    ]
    if not games:
        return None
    labels = [
        f"{game.get('title') or game['ruleset']}, {game['status']}, version {game['version']}: "
        + ", ".join(label_of(seat) for seat in game["seats"])
        for game in games
    ]
    return [*games, None][_choose("Which game", [*labels, "A new game"])]


def _create(
    client: Client,
    ruleset: str | None,
    seats: list[dict[str, str]],
    bots: Sequence[str],
    options: dict[str, object],
    settings: dict[str, Any],
) -> Game:
    if ruleset is None:
        known = list(client.list_rulesets())
        ruleset = known[_choose("Which ruleset", [each["name"] for each in known])]["id"]
    rules = client.get_ruleset(ruleset)
    if not bots:
        wanted = (
            rules["min_seats"]
            if seats[1:]
            else max(rules["min_seats"], min(_USUAL_SEATS, rules["max_seats"]))
        )
        bots = [rules["stand_in"]] * (wanted - len(seats))
    seats = [*seats, *({"kind": "bot", "bot": bot} for bot in bots)]
    return client.create_game(ruleset, seats, options=options, **settings)


def _choose(question: str, labels: Sequence[str]) -> int:
    say(*(f"{number:>3}. {label}" for number, label in enumerate(labels, 1)))
    return int(click.prompt(as_text(question), type=click.IntRange(1, len(labels)), default=1)) - 1
