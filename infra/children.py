"""Starting a Python child process that runs the same code as this one, whatever its working directory holds."""

import os
import sys


def python_module(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


def child_environment() -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
