"""Bringing the schema up to date, once however many processes start together."""

from infra.postgres import schema
from infra.postgres.admin.backup import is_distributed
from infra.postgres.admin.citus import distribute_rest
from infra.postgres.connecting import connect


def migrate(url: str) -> str:
    """Gives the installation's id."""
    with connect(url) as connection:
        schema.require_utf8(connection)
        schema.lock(connection)
        before = schema.version(connection)
        schema.upgrade(connection, schema.newest())
        if before < schema.newest() and is_distributed(connection):
            # A migration's new tables must join the others, in the same transaction.
            distribute_rest(connection)
        return str(next(connection.execute("SELECT id FROM installation"))[0])
