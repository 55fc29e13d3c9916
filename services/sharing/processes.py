"""Running CPU-heavy work in other processes."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from services.sharing.queue import FairQueue

T = TypeVar("T")


class WorkFailed(Exception):
    """The function raised something other than a `Refusal`, ran over its time, or took its process down."""


class Processes(Protocol):
    queue: FairQueue

    async def call(self, function: Callable[..., T], *arguments: object, background: bool = False) -> T:
        """Runs a module-level function in the current owner's turn. Raises its `Refusal`, or `WorkFailed`."""

    def shared(self, value: object) -> object:
        """Marks an argument that many calls pass, so that it is pickled and unpickled once."""
