import os
import resource
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click
import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from api.cli._stores import data_dir_option, explained, own_stores, say
from api.wiring import INSTALLATION, house_content, redis_client, tv_game
from domain.ruleset import printable
from infra.postgres.migrate import migrate
from infra.settings import Settings, read_settings
from turnbook.registry import installed


class _PortOption(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        # For a Service named turnbook, Kubernetes sets TURNBOOK_PORT to the Service's own address.
        value = super().resolve_envvar_value(ctx)
        return None if value and value.startswith("tcp://") else value


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # While any process holds the listener, new connections would queue on it and then be cut off. Refused at
        # once, they go to another server.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


@click.command()
@click.option("--host", default="127.0.0.1", envvar="TURNBOOK_HOST", show_default=True, show_envvar=True)
@click.option(
    "--port",
    cls=_PortOption,
    default=8000,
    type=click.IntRange(0, 65535),
    envvar="TURNBOOK_PORT",
    show_default=True,
    show_envvar=True,
    help="0 takes any free one.",
)
@click.option(
    "--workers",
    default=1,
    type=click.IntRange(1, 64),
    envvar="TURNBOOK_WORKERS",
    show_default=True,
    show_envvar=True,
)
@data_dir_option
def serve(host: str, port: int, workers: int, data_dir: Path | None) -> None:
    """Run the service.

    It uses TURNBOOK_DATABASE_URL and TURNBOOK_REDIS_URL where they are set, and otherwise runs its own
    Postgres and Redis under the data folder.
    """
    # uvicorn raises the signal again once it has stopped. Exiting then lets our own servers stop in order.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    _allow_many_connections()
    with explained():
        _check(read_settings())
    with (
        own_stores(data_dir) as settings,
        _listen(host, port) as listener,
        tempfile.TemporaryDirectory() as shared,
    ):
        os.environ.update(TURNBOOK_DATABASE_URL=settings.database_url, TURNBOOK_REDIS_URL=settings.redis_url)
        if workers > 1:
            os.environ[INSTALLATION] = migrate(settings.database_url)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        config = uvicorn.Config(
            "api.http.app:create_app",
            factory=True,
            workers=workers,
            http="api.http.connection:BoundedConnection",
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            timeout_worker_healthcheck=30,
            ws_max_size=1024,
            ws_per_message_deflate=False,
        )
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"Turnbook is at {url} and its API's manual at {url}/docs. Ctrl-C stops it.")
        if workers > 1:
            supervisor = _Supervisor(config, sockets=[listener])
            supervisor.run()
            sys.exit(any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes))
        else:
            server = uvicorn.Server(config)
            server.run([listener])
            sys.exit(0 if server.started else 1)


def _check(settings: Settings) -> None:
    """Finds bad settings once, here, rather than in every worker that starts."""
    rulesets = installed()
    for id, error in rulesets.failures().items():
        say(printable(f"The ruleset {id} fails to load, so its games are unavailable: {error}"))
    if not rulesets:
        raise click.ClickException(
            "No ruleset is installed. Install Turnbook again with pip, which registers them."
        )
    house_content(settings, rulesets)
    tv_game(settings, rulesets)
    redis_client(settings)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=4096
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_many_connections() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 65536 if hard < 0 else min(hard, 65536)), hard))
