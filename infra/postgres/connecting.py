"""What every connection to Postgres needs, and a blocking one for migrations and operators' commands."""

import os
import ssl
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final

import certifi
import psycopg
from psycopg.conninfo import conninfo_to_dict

# What we rely on, whatever the server, the database or the role has as its default. A pooler refuses these as
# options of the connection, so they are set once it is open.
SET_SESSION: Final = """
SELECT set_config(name, value, false) FROM (VALUES
    -- psycopg reads times and intervals only in these styles.
    ('DateStyle', 'ISO, YMD'),
    ('IntervalStyle', 'postgres'),
    -- Python subtracts two times of one zone by the wall clock, which is wrong across a change of clocks.
    ('TimeZone', 'UTC'),
    -- After waiting for a lock, a statement must see what its holder committed.
    ('default_transaction_isolation', 'read committed'),
    -- Below 1, ratings would be rounded each time that they are read.
    ('extra_float_digits', '3'),
    ('idle_session_timeout', '0')
) AS wanted (name, value) WHERE current_setting(name, true) IS NOT NULL
"""


def parameters_for(url: str, *, primary_only: bool) -> dict[str, Any]:
    """Connection parameters to add to the URL's."""
    in_url = conninfo_to_dict(url)

    def given(name: str, variable: str) -> str:
        return str(in_url.get(name) or os.environ.get(variable, ""))

    added = {"client_encoding": "UTF8"}
    if primary_only and not given("target_session_attrs", "PGTARGETSESSIONATTRS"):
        added["target_session_attrs"] = "primary"
    mode, roots = given("sslmode", "PGSSLMODE"), given("sslrootcert", "PGSSLROOTCERT")
    has_roots = roots or Path(os.path.expanduser("~/.postgresql/root.crt")).exists()
    if (roots == "system" and mode in ("", "verify-full")) or (mode == "verify-full" and not has_roots):
        # psycopg's binary package has an OpenSSL of its own, which does not know where this system's roots are.
        added |= {
            "sslmode": "verify-full",
            "sslrootcert": ssl.get_default_verify_paths().cafile or certifi.where(),
        }
    return added


def connect(url: str) -> psycopg.Connection[Any]:
    """The connection uses no prepared statements, so it works through any pooler.

    It leads to the primary if the URL has one, and otherwise to a standby, from which a backup can still be taken.
    """
    opening = partial(psycopg.connect, url, connect_timeout=10, prepare_threshold=None)
    connection = opening(**parameters_for(url, primary_only=False))
    if connection.info.parameter_status("in_hot_standby") == "on":
        with suppress(psycopg.OperationalError):
            standby, connection = connection, opening(**parameters_for(url, primary_only=True))
            standby.close()
    # Said with each BEGIN too, since a pooler may run each transaction in another session.
    connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    with connection.transaction():
        connection.execute(SET_SESSION)
    return connection
