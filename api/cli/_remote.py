"""Reaching a server from the command line: its address, a game's link, and the remembered token."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final
from urllib.parse import quote, unquote, urlsplit

import click
from attrs import frozen
from click.core import ParameterSource

from api.cli._screen import as_text, say
from turnbook_client import ApiError, Client, TurnbookError

url_option = click.option(
    "--url",
    default="http://127.0.0.1:8000",
    envvar="TURNBOOK_URL",
    show_default=True,
    show_envvar=True,
    help="The server, unless a game's link names another.",
)
token_option = click.option(
    "--token",
    envvar="TURNBOOK_TOKEN",
    show_envvar=True,
    help="By default the one that `turnbook play` remembered for this server.",
)
GAME_ID: Final = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


@frozen
class Link:
    url: str
    game: str | None = None
    invite: str | None = None
    watch: str | None = None


def link_to(game: str | None, url: str) -> Link:
    """Parses a game's id, or a URL that contains one and perhaps an invite or a watch key."""
    url = url.rstrip("/")
    if game is None:
        return Link(url)
    found = GAME_ID.search(game)
    if not found:
        raise click.BadParameter(f"{as_text(game)} holds no game's id.", param_hint="GAME")
    keys = {name: unquote(value) for name, value in re.findall(r"[?&#](invite|watch)=([^&#]+)", game)}
    if "://" in game and not game.startswith(f"{url}/"):
        try:
            parts = urlsplit(game)
        except ValueError as error:
            raise click.BadParameter(as_text(f"{game} is no address: {error}"), param_hint="GAME") from None
        prefix = parts.path.partition("/v1/games/")[0] if "/v1/games/" in parts.path else ""
        url = f"{parts.scheme}://{parts.netloc}{prefix}"
    return Link(url, found[0].lower(), keys.get("invite"), keys.get("watch"))


def token_for(link: Link, url: str, token: str | None) -> str | None:
    """The token to send. One from the environment is withheld if the link leads to another server."""
    inherited = click.get_current_context().get_parameter_source("token") is ParameterSource.ENVIRONMENT
    if token and inherited and link.url != url.rstrip("/"):
        say(f"TURNBOOK_TOKEN goes with {url}, so it is not sent to {link.url}. Use --token to send one.")
        return None
    return token


def token_file(url: str) -> Path:
    base = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    return (
        (base if base.is_absolute() else Path.home() / ".config")
        / "turnbook"
        / f"{quote(url, safe='')}.token"
    )


def receipt_folder(url: str) -> Path:
    return token_file(url).with_suffix(".receipts")


def remembered(url: str) -> str | None:
    """The token that `turnbook play` saved for this server, if any."""
    try:
        return token_file(url).read_text(errors="replace").strip() or None
    except (FileNotFoundError, NotADirectoryError):
        return None


def remember(url: str, token: str) -> Path:
    """Saves the token for this server, and returns its file. An earlier one is kept with the suffix `.old`."""
    file = token_file(url)
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    # mkstemp creates the file with mode 0600, so the token is never readable by others.
    handle, name = tempfile.mkstemp(dir=file.parent)
    with open(handle, "w") as new:
        new.write(f"{token}\n")
    if file.exists():
        file.replace(file.with_suffix(".old"))
    return Path(name).replace(file)


def is_known(client: Client) -> bool:
    """Whether the client has a token that the server accepts. A rejected token is removed from the client."""
    try:
        return bool(client.token and client.get_me())
    except ApiError as error:
        if error.status != 401:
            raise
    client.token = None
    return False


def explain(error: Exception) -> str:
    if isinstance(error, ApiError):
        return " ".join(
            [error.detail, *(f"{each['pointer']}: {each['detail']}" for each in error.errors[1:])]
        )
    return str(error)


@contextmanager
def connected(url: str, token: str | None, receipt_dir: Path | None = None) -> Iterator[Client]:
    """A client of a server that passed a health check. Any error from it ends the command with a plain message."""
    try:
        client = Client(url, token, retry_seconds=2, receipt_dir=receipt_dir)
    except ValueError as error:
        raise click.ClickException(as_text(str(error))) from None
    with client:
        try:
            client.get_health()
        except TurnbookError as error:
            advice = "Start a server with `turnbook serve`, or name one with --url."
            raise click.ClickException(as_text(f"{explain(error).rstrip('.')}. {advice}")) from None
        client.retry_seconds = 120
        try:
            yield client
        except TurnbookError as error:
            raise click.ClickException(as_text(explain(error))) from None
