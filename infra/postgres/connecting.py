"""A blocking connection outside the service's pool, for migrations and operators' commands."""

from typing import Any

import psycopg


def connect(url: str) -> psycopg.Connection[Any]:
    """The connection uses no prepared statements, so it works through any pooler."""
    connection = psycopg.connect(url, connect_timeout=10, client_encoding="UTF8", prepare_threshold=None)
    # Override the server's default: after waiting for a lock, we must see what its holder committed.
    connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    return connection
