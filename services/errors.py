"""Why a use case can fail, other than by the rules. The API gives each kind its status."""

from domain.ruleset import Refusal


class Unauthenticated(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("unauthenticated", detail)


class Forbidden(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("forbidden", detail)


class Banned(Forbidden):
    def __init__(self, detail: str) -> None:
        Refusal.__init__(self, "banned", detail)


class NotFound(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("not_found", detail)


class RateLimited(Refusal):
    def __init__(self, detail: str, retry_after: int) -> None:
        super().__init__("rate_limited", detail)
        self.retry_after = retry_after


class Unavailable(Refusal):
    """The outcome is unknown: retry with the same idempotency key."""

    retry_after = 1

    def __init__(self, detail: str) -> None:
        super().__init__("unavailable", detail)


class Unreadable(Unavailable):
    """This server cannot open one log, as when its ruleset is not installed. Trying again does not help."""

    retry_after = 60


class WrongPassword(Forbidden):
    def __init__(self, detail: str) -> None:
        Refusal.__init__(self, "wrong_password", detail)


class OAuthError(Refusal):
    """Its code is one of OAuth's, and its detail is ASCII."""


class Blocked(Forbidden):
    def __init__(self, detail: str) -> None:
        Refusal.__init__(self, "blocked", detail)
