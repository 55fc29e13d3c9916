import pytest

from infra.pubsub import connection


@pytest.fixture(autouse=True)
def _patient_with_redis(monkeypatch):
    """Otherwise a second's stall makes the counters in this process give up on Redis, and count by themselves."""
    monkeypatch.setattr(connection, "_ANSWER_SECONDS", 20)
