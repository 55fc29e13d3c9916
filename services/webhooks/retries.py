"""What follows from a receiver's answer: when to try again, when to give up, and when to switch a webhook off."""

import random
from datetime import datetime, timedelta
from typing import Final

from domain.evolving import evolve
from services.webhooks.store import Attempt, Message, Response, StoredWebhook

_FIRST_PAUSE_SECONDS: Final = 5
_LONGEST_PAUSE_SECONDS: Final = 24 * 3600
_PATIENCE: Final = timedelta(days=3)
# ntfy's 429 names no wait. It allows one message in this many seconds.
_USUAL_WAIT_SECONDS: Final = 5
# Besides 410, these services say that a webhook is gone with 404, and restrict senders that keep trying.
_GONE_AT_404: Final = ("discord", "slack")


def after_response(webhook: StoredWebhook, message: Message, response: Response, time: datetime) -> Attempt:
    status = response.status
    if 200 <= status < 300:
        return Attempt("delivered", status)
    error = f"The receiver answered {status}." + (
        " Redirects are not followed." if 300 <= status < 400 else ""
    )
    if status == 410 or (status == 404 and webhook.format in _GONE_AT_404):
        return Attempt("failed", status, error, disable=f"The receiver is gone: it answered {status}.")
    attempt = evolve(after_failure(webhook, message, error, time), response_status=status)
    if response.retry_after is None and status != 429:
        return attempt
    seconds = _USUAL_WAIT_SECONDS if response.retry_after is None else response.retry_after
    resume = time + timedelta(seconds=min(seconds, _LONGEST_PAUSE_SECONDS))
    # For three attempts, wait as long as the receiver says. After that, wait at least our own backoff.
    retry_at = attempt.retry_at and (resume if message.attempts <= 3 else max(resume, attempt.retry_at))
    return evolve(attempt, retry_at=retry_at, pause_until=resume)


def after_failure(webhook: StoredWebhook, message: Message, error: str, time: datetime) -> Attempt:
    """`message.attempts` includes this one."""
    exhausted = time - (message.queued_at or time) >= _PATIENCE
    # `failing_since` alone is not enough: two stray failures can be days apart, with nothing sent in between.
    if exhausted and webhook.failing_since and time - webhook.failing_since >= _PATIENCE:
        return Attempt("failed", error=error, disable="Nothing has got through for three days.")
    if message.type == "test" or exhausted:
        return Attempt("failed", error=error)
    seconds = min(_FIRST_PAUSE_SECONDS * 3 ** min(message.attempts - 1, 20), _LONGEST_PAUSE_SECONDS)
    # With jitter, a receiver that comes back is not met by all its deliveries at once.
    return Attempt(
        "pending", error=error, retry_at=time + timedelta(seconds=seconds * random.uniform(0.8, 1))
    )
