import webbrowser
from typing import Final

import click

from api.cli._remote import connected, is_known, remember, remembered, token_file, url_option
from api.cli._screen import say
from turnbook_client import Client
from turnbook_client.login import log_in
from turnbook_client.types import AppScope

_APP: Final = "turnbook in a terminal"


@click.command()
@url_option
@click.option(
    "--scope",
    type=click.Choice(["read", "move", "play"]),
    default="play",
    show_default=True,
    help="What this terminal may do.",
)
@click.option("--code", help="A device link's code, for a machine with no browser. It gives an owner token.")
@click.option(
    "--link", is_flag=True, help="The other way round: print a link that signs a browser in as this player."
)
def login(url: str, scope: AppScope, code: str | None, link: bool) -> None:
    """Be the same player here as in your browser.

    It opens the server's consent page, and remembers the token for `turnbook play` and `turnbook watch`.
    """
    url = url.rstrip("/")
    with connected(url, remembered(url)) as client:
        earlier = client.get_me() if is_known(client) else None
        if link:
            if earlier is None:
                raise click.ClickException(
                    "No player is remembered for this server. `turnbook play` makes one."
                )
            if client.get_current_token()["scope"] != "owner":
                raise click.ClickException(
                    "This terminal's token came from a browser, and cannot sign others in. Use Add a device there."
                )
            say(f"Open this within ten minutes: {client.create_device_link()['url']}")
            return
        _get_token(client, scope, code)
        me = client.get_me()
        assert client.token is not None
        try:
            if earlier and earlier["id"] != me["id"]:
                # A guest has no other way back in, so their token gets a file that no later login replaces.
                kept = token_file(url).replace(token_file(url).with_suffix(f".{earlier['id']}.token"))
                say(f"You were {earlier['name']} here. That player's token is now in {kept}.")
            say(f"Logged in as {me['name']}. The token is in {remember(url, client.token)}.")
        except OSError as error:
            say(f"The token cannot be stored: {error}", f"Keep it for --token: {client.token}")


def _get_token(client: Client, scope: AppScope, code: str | None) -> None:
    def open_page(page: str) -> None:
        say("Allow it in your browser. If no page opens, go to:", page)
        webbrowser.open(page)

    if code:
        client.sign_in(link_code=code.rpartition("code=")[2], device=_APP)
    else:
        log_in(client, _APP, scope, open_url=open_page)
