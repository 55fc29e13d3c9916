"""How much each part does. The toy size only shows that the benchmark works."""

from attrs import frozen

from services.limits import Limits


@frozen
class Size:
    rounds: int = 5
    seconds: float = 3
    """Of one contender's round."""
    games: int = 32
    long_entries: int = 2_500
    samples: int = 300
    """Requests of one kind in a round, where they are sent one at a time."""
    stored_games: int = 100_000
    """Against a tenth as many."""
    cold_games: int = 4
    """Opened in a round, in each way."""
    watchers: int = 10_000
    watched_entries: int = 4
    """In a round."""
    paced_rate: int = 200
    paced_seconds: float = 6
    crowd: int = 2_000
    thinking_tables: int = 20
    fair_rounds: int = 3
    fair_seconds: float = 3
    bot_tables: int = 200
    clocked_tables: int = 1_980
    commands: int = 1_000_000
    streams: int = 10_000
    cache_entries: int = Limits().cache_entries
    database_seconds: int = Limits().database_seconds
    niceness: int = 19
    """Of the load that would really run on other machines. On a busy machine, 19 starves it."""


SIZES = {
    "full": Size(),
    "toy": Size(
        rounds=1,
        seconds=0.3,
        games=4,
        long_entries=120,
        samples=10,
        stored_games=400,
        cold_games=1,
        watchers=50,
        paced_rate=40,
        paced_seconds=0.5,
        crowd=20,
        thinking_tables=1,
        fair_rounds=1,
        fair_seconds=0.3,
        bot_tables=2,
        clocked_tables=5,
        commands=600,
        streams=24,
        cache_entries=200,
        database_seconds=30,
        niceness=0,
    ),
}
