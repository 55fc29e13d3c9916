"""Writes the blocking client, turnbook_client/_sync, from the async one. Run it after any change to _async."""

import shutil
import subprocess
import sys
from pathlib import Path

import unasync

PACKAGE = Path(__file__).resolve().parent / "turnbook_client"
RUFF_CONFIG = PACKAGE.parents[2] / "pyproject.toml"
HEADER = "# Generated from _async/{name} by clients/python/generate_sync.py. Do not edit.\n"
# unasync itself drops `async` and `await`, renames the standard protocols, and turns AsyncFoo into SyncFoo.
RENAMES = {
    "_async": "_sync",
    "AsyncClient": "Client",
    "AsyncHTTPTransport": "HTTPTransport",
    "acall_bot": "call_bot",
    "acall_handler": "call_handler",
    "aclose": "close",
    "aclosing": "closing",
    "aiter_bytes": "iter_bytes",
    "anext": "next",
    "aread": "read",
    "asend_within": "send_within",
    "asyncio": "time",  # Only its sleep() is used.
}


def generate(target: Path) -> None:
    """Writes the blocking form of each async module into `target`."""
    source = PACKAGE / "_async"
    rule = unasync.Rule(str(source), str(target), RENAMES)
    unasync.unasync_files([str(path) for path in source.glob("*.py")], [rule])
    for path in target.glob("*.py"):
        path.write_text(HEADER.format(name=path.name) + path.read_text("utf-8"), "utf-8")
    # Sort the renamed imports, use `yield from` (UP028) where async code could not, and rewrap the lines.
    # Ruff finds our own package from the working directory.
    for action in (["check", "--select=I,UP028", "--fix", "--unsafe-fixes"], ["format"]):
        command = [sys.executable, "-m", "ruff", *action, "--quiet", "--no-cache", f"--config={RUFF_CONFIG}"]
        subprocess.run([*command, str(target)], cwd=RUFF_CONFIG.parent, check=True)


if __name__ == "__main__":
    shutil.rmtree(PACKAGE / "_sync", ignore_errors=True)
    generate(PACKAGE / "_sync")
