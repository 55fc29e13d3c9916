from datetime import UTC, datetime, timedelta

from services.notices import endings as notices


def test_an_ending_that_an_outage_held_up_is_still_looked_for_and_then_forgotten(monkeypatch):
    start = datetime(2030, 1, 1, tzinfo=UTC)
    monkeypatch.setattr(notices, "now", lambda: start)
    endings = notices.Endings(None)

    def look(seconds):
        for time in (start + timedelta(seconds=second) for second in seconds):
            monkeypatch.setattr(notices, "now", lambda time=time: time)
            endings.advance(time)
        return (endings.since - start).total_seconds()

    assert 0 < look(range(30)) <= 29
    assert look(range(100, 104)) <= 29
    assert look(range(104, 130)) > 100
