"""What backup and restore keep, and what they refuse."""

import gzip
import hashlib
import io
import random
import resource
import subprocess
import sys
from contextlib import suppress

import psycopg
import pytest

from infra.postgres import schema
from infra.postgres.admin import backup_file
from infra.postgres.admin.backup_file import BackupReader, BadBackup
from infra.postgres.migrate import migrate
from tests.support.operating import everything_in, query, refused, run, succeeded
from tests.support.server import environment

pytestmark = pytest.mark.usefixtures("no_listening")
OWN_TO_EACH = ["installation", "migrations"]


class Pipe(io.BytesIO):
    """It cannot be checked beforehand, so only the transaction protects the database."""

    def seekable(self):
        return False


def edited(file, old, new, *, checksum=True):
    text = gzip.decompress(file)
    assert old in text
    body, _, digest = text.replace(old, new, 1).rpartition(b"sha256 ")
    return body + b"sha256 " + (hashlib.sha256(body).hexdigest().encode() + b"\n" if checksum else digest)


def flipped(file, at):
    return file[:at] + bytes([file[at] ^ 16]) + file[at + 1 :]


def test_the_backup_knows_every_table_that_the_migrations_make(blank):
    migrate(url := blank())
    assert set(everything_in(url)) == schema.made("TABLE", schema.newest()) | {"migrations"}


def test_odd_values_come_back_exactly_whatever_the_two_servers_are_set_to(filled, blank):
    odd = "\\.\n\\N\t\r\\\\ '\"李👩‍👩‍👧\n\\.\n"
    query(filled, "UPDATE players SET name = %s, salt = %s", odd, bytes(range(256)) * 3000)
    query(filled, "UPDATE ratings SET mu = 0.1::float8 + 0.2::float8, sigma = 5e-324")
    target, expected = blank(), everything_in(filled, but=OWN_TO_EACH)
    odd_ways = (
        "-c DateStyle=SQL,{} -c TimeZone=Asia/Kolkata -c extra_float_digits=-3 -c client_encoding=LATIN1"
    )
    file = succeeded(run("backup", "-", database_url=filled, variables={"PGOPTIONS": odd_ways.format("DMY")}))
    variables = {"PGOPTIONS": odd_ways.format("MDY")}
    succeeded(run("restore", "-", input=file.stdout_bytes, database_url=target, variables=variables))
    assert everything_in(target, but=OWN_TO_EACH) == expected
    (old, new) = (query(url, "SELECT id, beat FROM installation")[0] for url in (filled, target))
    assert (new[0] != old[0], new[1]) == (True, old[1])
    with pytest.raises(psycopg.Error, match="append-only"):
        query(target, "DELETE FROM entries")


LATER = """
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE zebras (id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text, mood mood DEFAULT 'calm',
    length integer GENERATED ALWAYS AS (length(name)) STORED);
CREATE TABLE aardvarks (friend integer REFERENCES zebras);
INSERT INTO zebras (name) SELECT name FROM players;
CREATE FUNCTION befriend() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN INSERT INTO aardvarks VALUES (NEW.id); RETURN NULL; END $$;
CREATE TRIGGER befriended AFTER INSERT ON zebras FOR EACH ROW EXECUTE FUNCTION befriend();
ALTER TABLE players ADD COLUMN motto text NOT NULL DEFAULT 'none';
"""


def test_a_later_release_migrates_an_old_backup_and_backs_up_its_new_tables(filled, blank, monkeypatch):
    old = succeeded(run("backup", "-", database_url=filled)).stdout_bytes
    with monkeypatch.context() as release:
        scripts = schema.scripts() | {schema.newest() + 1: LATER}
        release.setattr(schema, "scripts", lambda: scripts)
        unmigrated = everything_in(filled)
        succeeded(run("backup", "-", database_url=filled))
        assert everything_in(filled) == unmigrated

        succeeded(run("restore", "-", "--replace", input=old, database_url=filled))
        assert query(filled, "SELECT count(*) FROM zebras") == [(2,)]
        query(filled, "INSERT INTO aardvarks VALUES (2); UPDATE players SET motto = 'go'")
        expected = everything_in(filled, but=OWN_TO_EACH)
        new = succeeded(run("backup", "-", database_url=filled)).stdout_bytes
        succeeded(run("restore", "-", "--replace", input=new, database_url=filled))
        assert everything_in(filled, but=OWN_TO_EACH) == expected
        assert query(filled, "INSERT INTO zebras DEFAULT VALUES RETURNING id") == [(3,)]
        assert query(filled, "SELECT friend FROM aardvarks ORDER BY 1") == [(2,), (3,)]

    expected = everything_in(filled)
    assert "newer release" in refused(run("restore", "-", input=new, database_url=blank()))
    for command in (["backup", "-"], ["restore", "-", "--replace"]):
        assert "Upgrade Turnbook" in refused(run(*command, input=old, database_url=filled))
    assert everything_in(filled) == expected


BAD_FILES = [
    ("is empty", lambda file: b""),
    ("cut off", lambda file: file[:1]),
    ("cut off", lambda file: file[: len(file) // 2]),
    ("cut off", lambda file: file[:-1]),
    ("cut off", lambda file: gzip.compress(gzip.decompress(file)[:-72], 1)),
    ("damaged", lambda file: flipped(file, len(file) - 6)),
    ("checksum", lambda file: edited(file, b"Ben", b"Bob", checksum=False)),
    ("checksum", lambda file: edited(file, b"\tBen\t", b"\t", checksum=False)),
    ("after its end", lambda file: file + file),
    ("CRLF", lambda file: gzip.decompress(file).replace(b"\n", b"\r\n")),
    ("compressed twice", gzip.compress),
    ("saved it as text", lambda file: file.decode("latin-1").encode("utf-16")),
    ("pg_dump", lambda file: gzip.compress(b"--\n-- PostgreSQL database dump\n--\n")),
    ("game's record", lambda file: b'{"format": "turnbook-record"}'),
    ("not a Turnbook backup", lambda file: bytes(10_000)),
    ("newer format version 2", lambda file: edited(file, b"turnbook-backup 1", b"turnbook-backup 2")),
    ("schema version 9999", lambda file: edited(file, b'"schema":2', b'"schema":9999')),
    ("not those of schema", lambda file: edited(file, b'"name":"players"', b'"name":"x\\"; DROP TABLE t"')),
    ("do not fit the table players", lambda file: edited(file, b"\tBen\t", b"\t")),
]


def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(filled, stored_backup):
    query(filled, "UPDATE players SET name = 'Kept'")
    before = everything_in(filled)
    for cause, spoil in BAD_FILES:
        file = Pipe(spoil(stored_backup.read_bytes()))
        message = refused(run("restore", "-", "--replace", input=file, database_url=filled))
        assert (cause in message, "Nothing was changed" in message) == (True, True), message
    assert everything_in(filled) == before


def test_no_cut_or_changed_byte_passes_and_chunks_may_end_anywhere(stored_backup, monkeypatch):
    def read(file):
        reader = BackupReader(io.BytesIO(file))
        tables = [b"".join(reader.table()) for _ in reader.header.tables]
        reader.finish()
        return reader.header, tables

    header = BackupReader(io.BytesIO(stored_backup.read_bytes())).header
    writer = backup_file.BackupWriter(written := io.BytesIO(), header)
    # The second row's last piece looks like the end of a table.
    rows = [b"a\tb\n", b"x" * 2047 + b"\\\\.\n"]
    for table in header.tables:
        writer.add(table, rows)
    writer.finish()
    monkeypatch.setattr(backup_file, "_CHUNK", 2048)
    chance, whole = random.Random(11), (header, [b"".join(rows)] * len(header.tables))
    for file in (written.getvalue(), gzip.decompress(written.getvalue())):
        assert read(file) == whole
        for at in {
            *range(1, 600),
            *chance.sample(range(1, len(file)), 400),
            *range(len(file) - 80, len(file)),
        }:
            if at < len(file):
                with pytest.raises(BadBackup, match="cut off"):
                    read(file[:at])
                # gzip's own header has bytes that mean nothing.
                with suppress(BadBackup):
                    assert read(flipped(file, at)) == whole


def test_check_needs_no_database(stored_backup):
    nowhere = {"database_url": "nonsense"}
    assert (
        "whole: 2 players, 8 games" in succeeded(run("restore", "--check", stored_backup, **nowhere)).stdout
    )
    assert "cut off" in refused(
        run("restore", "--check", "-", input=stored_backup.read_bytes()[:-1], **nowhere)
    )
    assert "Cannot read" in refused(run("restore", "no such file", **nowhere))


def test_data_is_replaced_only_when_asked_and_others_tables_are_left_alone(filled, blank, stored_backup):
    expected = everything_in(filled, but=OWN_TO_EACH) | {"notes": [('{"note": "mine"}',)]}
    query(filled, "CREATE TABLE notes AS SELECT 'mine' AS note; UPDATE players SET name = 'Later'")
    before = everything_in(filled)
    assert "--replace" in refused(run("restore", stored_backup, database_url=filled))
    assert "the tables notes" in succeeded(run("backup", "-", database_url=filled)).stderr
    query(filled, "CREATE VIEW report AS SELECT name FROM players")
    assert "view report" in refused(run("restore", stored_backup, "--replace", database_url=filled))
    assert everything_in(filled) == before
    query(filled, "DROP VIEW report")
    succeeded(run("restore", stored_backup, "--replace", database_url=filled))
    assert everything_in(filled, but=OWN_TO_EACH) == expected

    migrate(unused := blank())
    succeeded(run("restore", stored_backup, database_url=unused))


def test_another_programs_database_is_neither_backed_up_nor_replaced(blank, stored_backup):
    query(url := blank(), "CREATE TABLE players AS SELECT 1 AS theirs")
    assert "nothing to back up" in refused(run("backup", "-", database_url=url))
    assert "did not make" in refused(run("restore", stored_backup, "--replace", database_url=url))
    assert everything_in(url) == {"players": [('{"theirs": 1}',)]}
    query(url, "CREATE TABLE migrations AS SELECT 'theirs' AS name")
    assert "another program" in refused(run("restore", stored_backup, "--replace", database_url=url))


def test_a_file_is_overwritten_only_when_asked_and_only_by_a_whole_backup(filled, tmp_path):
    file = tmp_path / "backup"
    file.write_text("earlier")
    assert "--overwrite" in refused(run("backup", file, database_url=filled))
    assert "Cannot write" in refused(run("backup", tmp_path / "no" / "folder", database_url=filled))
    full = subprocess.run(
        [sys.executable, "-m", "api", "backup", "--overwrite", file],
        env=environment(database_url=filled) | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, full.stderr) == (1, f"Error: Cannot write {file}: File too large.\n")
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "earlier")
    succeeded(run("backup", "--overwrite", file, database_url=filled))
    succeeded(run("restore", "--check", file))
    assert (list(tmp_path.iterdir()), file.stat().st_mode & 0o777) == ([file], 0o600)
