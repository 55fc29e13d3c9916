"""What is wrong with data from outside."""

from domain.evolving import frozen
from domain.ruleset import Refusal


@frozen
class Fault:
    pointer: str
    """A JSON pointer into the body; or the name of a query parameter or header, with no slash."""
    detail: str


class InvalidRequest(Refusal):
    def __init__(self, *faults: Fault) -> None:
        first = faults[0]
        super().__init__(
            "invalid_request", f"{first.pointer}: {first.detail}" if first.pointer else first.detail
        )
        self.faults = faults
