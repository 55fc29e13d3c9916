"""Bringing the schema up to date. If several processes start together, only one of them migrates."""

from infra.postgres import schema
from infra.postgres.admin.backup import is_distributed
from infra.postgres.admin.citus import distribute_rest
from infra.postgres.connecting import connect


def migrate(url: str) -> str:
    """Runs any missing migrations, and returns the installation's id."""
    with connect(url) as connection:
        schema.require_utf8(connection)
        # A default meant for queries must not end a long migration, or the wait for another process's.
        connection.execute("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0")
        schema.lock(connection)
        before = schema.version(connection)
        schema.upgrade(connection, schema.newest())
        if before < schema.newest() and is_distributed(connection):
            # Distribute any tables that the migrations added, in the same transaction.
            distribute_rest(connection)
        return str(next(connection.execute("SELECT id FROM installation"))[0])
