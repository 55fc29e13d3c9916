"""What the library raises. Each is a `Refusal`, with a stable `code` and a `detail` for a person."""

from domain.data.faults import Fault, InvalidRequest
from domain.ruleset import Refusal, WrongMoment

__all__ = ["Fault", "InvalidRequest", "Refusal", "TooLarge", "WrongMoment"]


class TooLarge(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)
