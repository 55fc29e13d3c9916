"""The machine that the service runs on."""

import resource
import shutil
from pathlib import Path
from typing import Final

from infra.diagnosis import Finding, size
from infra.settings import Settings

_FAIL_BELOW_BYTES: Final = 200e6
# Postgres lets its write-ahead log grow to 1 GB by default.
_WARN_BELOW_BYTES: Final = 2e9
_SPARE_FILES: Final = 200


def disk(folder: Path) -> Finding:
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    fact = f"{size(free)} free for {folder}."
    if free >= _WARN_BELOW_BYTES:
        return Finding("ok", "disk", fact)
    advice = "Free some space, or move the data folder. On a full disk no move is accepted."
    return Finding("fail" if free < _FAIL_BELOW_BYTES else "warn", "disk", fact, advice)


def open_files(settings: Settings) -> Finding:
    # The hard limit, as `turnbook serve` raises the soft one itself.
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    needed = settings.limits.max_streams + settings.pool_size + _SPARE_FILES
    if limit == resource.RLIM_INFINITY or limit >= needed:
        return Finding("ok", "open files", f"A worker may need {needed}, which the limit allows.")
    advice = "Raise the hard limit (ulimit -Hn, or LimitNOFILE= in systemd), or lower TURNBOOK_MAX_STREAMS."
    return Finding("warn", "open files", f"The limit is {limit}, and a worker may need {needed}.", advice)
