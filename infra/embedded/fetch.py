"""Install one conda package: `python fetch.py CHANNEL SPEC PREFIX DOWNLOADS`.

It runs as a separate process, so that the service need not load py-rattler or change its umask, and can time it out.
"""

import asyncio
import os
import sys
from pathlib import Path


async def fetch(channel: str, spec: str, prefix: Path, downloads: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve(
        [channel],
        [spec],
        gateway=Gateway(cache_dir=downloads / "repodata"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def main(channel: str, spec: str, prefix: str, downloads: str) -> int:
    try:
        asyncio.run(fetch(channel, spec, Path(prefix), Path(downloads)))
    except Exception as error:  # py-rattler's errors share no base class.
        sys.stderr.write(f"{error}\n")
        sys.stderr.flush()
        return 1
    return 0


if __name__ == "__main__":
    # py-rattler's threads may still be running, so skip the interpreter's teardown.
    os._exit(main(*sys.argv[1:]))
