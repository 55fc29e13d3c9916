import math
import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from turnbook_client.types import Fault


class TurnbookError(Exception):
    """The base class of `ApiError`, `Unreachable` and `LoginFailed`."""


class Unreachable(TurnbookError):
    """No usable answer came in time. A change that was asked for may or may not have been made."""


class LoginFailed(TurnbookError):
    """The player did not let the app in, or the browser came back with something else."""


class ApiError(TurnbookError):
    """The server answered with an error. After a 4xx nothing has changed."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        errors: list[Fault] | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(status, code, detail, errors, retry_after)
        self.status = status
        self.code = code
        """Stable, such as `bid_too_low`. It is `http_error` if the response came from a proxy, not Turnbook."""
        self.detail = detail
        """An explanation that can be shown to the user. Its wording may change."""
        self.errors = errors or []
        """With `invalid_request`: each thing that is wrong."""
        self.retry_after = retry_after
        """The seconds that the server asked us to wait, if it did."""

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})"


def error_of(response: httpx.Response) -> ApiError:
    """The error that a failed response describes, or an `http_error` if its body is not one of Turnbook's."""
    seconds = _seconds_of(response.headers.get("retry-after", ""))
    with suppress(ValueError, LookupError, TypeError):
        problem: Any = response.json()
        if "error_description" in problem:
            return ApiError(
                response.status_code, problem["error"], problem["error_description"], None, seconds
            )
        return ApiError(
            response.status_code, problem["code"], problem["detail"], problem.get("errors"), seconds
        )
    detail = f"{response.url.copy_with(query=None)} answered {response.status_code} {response.reason_phrase}."
    return ApiError(response.status_code, "http_error", detail, None, seconds)


def _seconds_of(retry_after: str) -> int | None:
    """Turnbook sends seconds, and a proxy may send a date."""
    if re.fullmatch("[0-9]{1,9}", retry_after):
        return int(retry_after)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return max(0, math.ceil(mktime_tz(date) - time.time()))
    return None
