"""The servers' programs: from the shared cache, else from conda-forge, else from the system."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from infra.embedded.account import Account
from infra.embedded.errors import OWN_SERVERS, EmbeddedError
from infra.embedded.locks import locked
from infra.embedded.places import cache_dir, make_folder

POSTGRES_MAJOR = 18
OLDEST_POSTGRES = 15
VALKEY_MAJOR = 9
FETCH_TIMEOUT = 900.0
# Distributions keep Postgres's server programs off PATH.
POSTGRES_HOMES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


@frozen
class Package:
    name: str
    major: int
    program: str

    @property
    def prefix(self) -> Path:
        return cache_dir() / f"{self.name}-{self.major}"

    @property
    def path(self) -> Path:
        return self.prefix / "bin" / self.program

    @property
    def marker(self) -> Path:
        return self.prefix / ".installed"

    def is_installed(self) -> bool:
        # A conda installation cannot be moved, so the marker holds the path at which it was installed.
        try:
            return self.marker.read_bytes() == os.fsencode(self.prefix) and self.path.exists()
        except OSError:
            return False


@frozen
class Binaries:
    account: Account
    say: Callable[[str], None]

    def postgres(self, data_major: int | None) -> Path:
        """The path of `postgres`, with `initdb` beside it. Existing data needs the major version that wrote it."""
        package = Package("postgresql", data_major or POSTGRES_MAJOR, "postgres")
        if data_major and not package.is_installed() and (own := self._system_postgres(data_major)):
            return own
        return self._provide(package, lambda: self._system_postgres(data_major))

    def valkey(self) -> Path:
        return self._provide(Package("valkey-server", VALKEY_MAJOR, "valkey-server"), self._system_valkey)

    def _provide(self, package: Package, from_system: Callable[[], Path | None]) -> Path:
        try:
            if not package.is_installed():
                self._install(package)
            self._require_reach(package.path)
        except (EmbeddedError, OSError) as error:
            problem = f"Could not get {package.name} {package.major}: {error}"
            if program := from_system():
                self.say(f"{problem}\nUsing {program} instead")
                return program
            raise EmbeddedError(
                f"{problem}\nFix that and start again, install it with the system's package manager, "
                f"or {OWN_SERVERS}."
            ) from error
        return package.path

    def _install(self, package: Package) -> None:
        cache = package.prefix.parent
        try:
            make_folder(cache, 0o755)
        except OSError as error:
            raise EmbeddedError(f"{error}. Set TURNBOOK_CACHE_DIR to a folder you may write to.") from error
        self._require_reach(cache)
        with locked(
            cache / "fetch.lock",
            timeout=2 * FETCH_TIMEOUT,
            waiting=lambda: self.say(f"Waiting for another process that is fetching into {cache}"),
            refusal=f"another process is still fetching into {cache}.",
        ) as lock:
            if package.is_installed():
                return
            if package.prefix.exists() and any(package.prefix.iterdir()) and not package.marker.exists():
                raise EmbeddedError(f"{package.prefix} is in the way. Move it, or set TURNBOOK_CACHE_DIR.")
            self.say(f"Fetching {package.name} {package.major} into {cache} (first run only)")
            downloads = cache / "downloads.partial"
            _remove(package.prefix, downloads)
            make_folder(package.prefix, 0o755)
            package.marker.touch()  # An empty marker means that our installation is unfinished.
            package.marker.chmod(0o644)
            try:
                _fetch(package, downloads, lock)
            except EmbeddedError:
                _remove(package.prefix)
                raise
            finally:
                _remove(downloads)
            package.marker.write_bytes(os.fsencode(package.prefix))

    def _require_reach(self, path: Path) -> None:
        if not self.account.can_reach(path):
            raise EmbeddedError(
                f"the servers run as uid {self.account.uid}, which cannot run programs from {path}. Set "
                "TURNBOOK_CACHE_DIR to a folder that every user may enter, such as /var/cache/turnbook."
            )

    def _system_postgres(self, wanted: int | None) -> Path | None:
        folders = [folder for pattern in POSTGRES_HOMES for folder in Path("/").glob(pattern)]
        if initdb := shutil.which("initdb"):
            folders.append(Path(initdb).resolve().parent)
        found = {
            _major(folder / "postgres"): folder / "postgres"
            for folder in folders
            if (folder / "initdb").exists() and self.account.can_reach(folder / "postgres")
        }
        return found.get(wanted or max([OLDEST_POSTGRES, *found]))

    def _system_valkey(self) -> Path | None:
        for name in ("valkey-server", "redis-server"):
            if (program := shutil.which(name)) and self.account.can_reach(program):
                return Path(program)
        return None


def _fetch(package: Package, downloads: Path, lock: int) -> None:
    channel = os.environ.get("TURNBOOK_CONDA_CHANNEL") or "conda-forge"
    script = Path(__file__).with_name("fetch.py")
    spec = f"{package.name}={package.major}"
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, channel, spec, package.prefix, downloads],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=FETCH_TIMEOUT,
            umask=0o022,  # Another user may have to run what is installed.
            pass_fds=(lock,),  # The child keeps the lock if we are killed, so no second install starts.
        )
    except subprocess.TimeoutExpired:
        raise EmbeddedError(f"the download took more than {FETCH_TIMEOUT:.0f} seconds.") from None
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip()[-600:] or f"exit status {done.returncode}"
        raise EmbeddedError(f"the download failed ({cause}).")


def _remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _major(postgres: Path) -> int:
    version = subprocess.run([postgres, "--version"], capture_output=True).stdout
    number = re.search(rb"\d+", version)
    return int(number[0]) if number else 0
