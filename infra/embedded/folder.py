"""The data folder: its layout, and the locks that keep a second service out of it."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from attrs import frozen

from infra.embedded.account import Account
from infra.embedded.errors import EmbeddedError
from infra.embedded.locks import locked
from infra.embedded.places import make_folder

# A socket's path is limited to 103 bytes on macOS and 107 on Linux. Postgres treats commas and quotes specially.
SAFE_SOCKET_PATH = re.compile(r"[A-Za-z0-9_./-]{1,85}")
# Postgres cuts a file's whole path off at 1,024 bytes.
LONGEST_PATH = 800
# A service that has just been killed takes a moment to release its lock.
SERVICE_LOCK_SECONDS = 1.0
SERVERS_LOCK_SECONDS = 60.0


@frozen
class DataFolder:
    cluster: Path
    logs: Path
    sockets: Path
    account: Account
    servers_lock: int


@contextmanager
def open_data_folder(path: Path, say: Callable[[str], None]) -> Iterator[DataFolder]:
    """Locks the folder, or raises `EmbeddedError` if a running service has it.

    The service holds service.lock, and its Postgres and Valkey inherit servers.lock. If only the second is held, the
    service has died and its servers are stopping, so we wait for them.
    """
    if len(os.fsencode(path)) > LONGEST_PATH:
        raise EmbeddedError(
            f"The data folder's path is over {LONGEST_PATH} bytes, too long for Postgres. Choose another --data-dir."
        )
    make_folder(path, 0o711 if os.geteuid() == 0 else 0o700)
    cluster = path / "postgres"
    account = Account.for_cluster(cluster)
    with ExitStack() as stack:
        service_lock = stack.enter_context(
            locked(
                path / "service.lock",
                timeout=SERVICE_LOCK_SECONDS,
                refusal=f"Another Turnbook server is already using {path}. "
                "Stop it, or choose another --data-dir.",
            )
        )
        servers_lock = stack.enter_context(
            locked(
                path / "servers.lock",
                timeout=SERVERS_LOCK_SECONDS,
                waiting=lambda: say("Waiting for the previous Postgres and Valkey to stop"),
                refusal=f"The Postgres or Valkey of an earlier run is still using {path}. "
                f"Stop the processes that hold {path / 'servers.lock'} open, then start again.",
            )
        )
        if not account.is_ours and path.stat().st_uid == account.uid:
            # Root is running another user's folder, which that user must be able to run again.
            for lock in (service_lock, servers_lock):
                os.fchown(lock, account.uid, account.gid)
        logs = path / "logs"
        logs.mkdir(0o700, exist_ok=True)
        sockets = stack.enter_context(_socket_folder(path, account))
        yield DataFolder(cluster, logs, sockets, account, servers_lock)


@contextmanager
def _socket_folder(path: Path, account: Account) -> Iterator[Path]:
    """A private folder with a short, simple path. Its permissions are the servers' only access control."""
    inside = path / "sockets"
    if SAFE_SOCKET_PATH.fullmatch(str(inside)) and _claim(inside, account):
        yield inside
        return
    # Use the same name on every start, so that killed services do not leave folders behind.
    folder = Path("/tmp", f"turnbook-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}")
    if not _claim(folder, account):
        folder = Path(tempfile.mkdtemp(prefix="turnbook-", dir="/tmp"))
        account.take(folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _claim(folder: Path, account: Account) -> bool:
    """Creates the folder, or reuses an earlier run's. False if something else has that name."""
    try:
        folder.mkdir(0o700)
    except FileExistsError:
        return not folder.is_symlink() and folder.is_dir() and account.has_private(folder)
    account.take(folder)
    return True
