"""The current time."""

from datetime import UTC, datetime


def now() -> datetime:
    """To the millisecond, which is what the log stores."""
    time = datetime.now(UTC)
    return time.replace(microsecond=time.microsecond // 1000 * 1000)
