"""The user that the servers run as, and how that user gets into their folders."""

import os
import pwd
import stat
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from attrs import frozen

from infra.embedded.errors import OWN_SERVERS, EmbeddedError

NOBODY = 65534


@frozen
class Entrance:
    """The path by which a server reaches a folder, and the file descriptors that it must inherit to use that path."""

    path: str
    fds: tuple[int, ...] = ()


@frozen
class Account:
    uid: int
    gid: int

    @classmethod
    def for_cluster(cls, cluster: Path) -> "Account":
        """The current user. Postgres refuses to run as root, so for root it is the data's owner, or else `nobody`."""
        owner = cluster.stat() if cluster.exists() else None
        if os.geteuid() != 0:
            if owner and owner.st_uid != os.geteuid():
                raise EmbeddedError(
                    f"{cluster} belongs to another user (uid {owner.st_uid}). "
                    "Run as that user, or choose another --data-dir."
                )
            return cls(os.geteuid(), os.getegid())
        if owner and owner.st_uid != 0:
            return cls(owner.st_uid, owner.st_gid or NOBODY)
        try:
            nobody = pwd.getpwnam("nobody")
        except KeyError:
            raise EmbeddedError(
                "Postgres does not run as root, and this system has no user `nobody`. "
                f"Run as an ordinary user, or {OWN_SERVERS}."
            ) from None
        return cls(nobody.pw_uid, nobody.pw_gid)

    @property
    def is_ours(self) -> bool:
        return self.uid == os.geteuid()

    def spawn(
        self,
        command: list[str],
        *,
        stdin: int = subprocess.DEVNULL,
        output: IO[bytes] | int = subprocess.DEVNULL,
        fds: tuple[int, ...] = (),
    ) -> subprocess.Popen[bytes]:
        """Starts a command as this user, in a new session (so Ctrl-C does not reach it) and a clean environment."""
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=output,
            stderr=output,
            pass_fds=fds,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
            umask=0o077,
            start_new_session=True,
            user=None if self.is_ours else self.uid,
            group=None if self.is_ours else self.gid,
            extra_groups=None if self.is_ours else [],
        )

    def can_reach(self, path: Path | str, fds: tuple[int, ...] = ()) -> bool:
        """Whether this user may enter that folder, or run that program."""
        return self.spawn(["/bin/sh", "-c", 'test -x "$0"', str(path)], fds=fds).wait() == 0

    def has_private(self, folder: Path) -> bool:
        found = folder.stat()
        return found.st_uid == self.uid and stat.S_IMODE(found.st_mode) == 0o700

    def take(self, folder: Path) -> None:
        """Makes one of the servers' folders private to this user, creating it if needed."""
        folder.mkdir(0o700, exist_ok=True)
        if self.has_private(folder):
            return
        # Never follow a symlink, which could lead to someone else's folder.
        fd = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            os.fchmod(fd, 0o700)
            if not self.is_ours:
                # The folder itself changes owner last, so an interrupted run is repeated at the next start.
                for _, folders, files, parent in os.fwalk(dir_fd=fd, topdown=False):
                    for name in folders + files:
                        os.chown(name, self.uid, self.gid, dir_fd=parent, follow_symlinks=False)
                os.fchown(fd, self.uid, self.gid)
        finally:
            os.close(fd)

    @contextmanager
    def entrance(self, folder: Path) -> Iterator[Entrance]:
        """A path by which this user can reach its folder, even if a parent such as /root is closed to it.

        Linux resolves /proc/self/fd/N to the open folder without checking its parents. So the server gets that one
        folder, with no extra privilege and no change of permissions.
        """
        if self.is_ours or self.can_reach(folder):
            yield Entrance(str(folder))
            return
        fd = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            entrance = Entrance(f"/proc/self/fd/{fd}", (fd,))
            if not self.can_reach(f"{entrance.path}/.", entrance.fds):
                raise EmbeddedError(
                    f"Postgres does not run as root, and uid {self.uid} cannot reach {folder}. Choose a "
                    "--data-dir whose parents every user may enter, such as /var/lib/turnbook, "
                    "or run as an ordinary user."
                )
            yield entrance
        finally:
            os.close(fd)
