"""The embedded servers as one context manager."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from infra.embedded.binaries import Binaries
from infra.embedded.errors import OWN_SERVERS, EmbeddedError
from infra.embedded.folder import open_data_folder
from infra.embedded.places import resolve
from infra.embedded.postgres import Postgres, data_major
from infra.embedded.supervision import Server, watchdog
from infra.embedded.valkey import Valkey


class EmbeddedServers:
    """Runs Postgres, Valkey or both on a data folder while the `with` block lasts.

    `say` receives progress messages for the operator, and may be called from the watchdog's threads. If the service
    dies, the servers keep running until any child that it forked without exec has ended too.
    """

    def __init__(
        self,
        data_dir: str | os.PathLike[str],
        *,
        postgres: bool = True,
        redis: bool = True,
        restart: bool = True,
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.data_dir = resolve(data_dir)
        self.postgres: Server | None = None
        self.redis: Server | None = None
        self._wants_postgres = postgres
        self._wants_redis = redis
        self._restart = restart
        self._say = say
        self._cleanup = ExitStack()

    @property
    def database_url(self) -> str | None:
        return self.postgres.url if self.postgres else None

    @property
    def redis_url(self) -> str | None:
        return self.redis.url if self.redis else None

    def __enter__(self) -> Self:
        if not (self._wants_postgres or self._wants_redis):
            return self
        with ExitStack() as stack:
            try:
                self._start(stack)
            except OSError as error:
                raise EmbeddedError(
                    f"Cannot run servers in {self.data_dir}: {error}. "
                    f"Choose another --data-dir, or {OWN_SERVERS}."
                ) from error
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _start(self, stack: ExitStack) -> None:
        folder = stack.enter_context(open_data_folder(self.data_dir, self._say))
        binaries = Binaries(folder.account, self._say)
        if self._wants_postgres:
            major = data_major(folder.cluster)
            self.postgres = postgres = Postgres(binaries.postgres(major), folder)
            if major is None:
                self._say(f"Creating a database in {self.data_dir}")
                postgres.create_cluster()
            stack.callback(postgres.stop)
            postgres.start()
            postgres.ensure_database()
        if self._wants_redis:
            self.redis = Valkey(binaries.valkey(), folder)
            stack.callback(self.redis.stop)
            self.redis.start()
        if self._restart:
            stack.enter_context(watchdog([each for each in (self.postgres, self.redis) if each], self._say))
