import re
import resource
import shutil
import socket
import time
from types import SimpleNamespace
from urllib.parse import quote

import psycopg
import pytest
import redis

from infra.diagnosis import postgres
from infra.embedded import EmbeddedServers
from infra.redaction import without_password
from tests.scaling.valkey import cluster
from tests.support.operating import everything_in, query, run
from tests.support.server import ROOT, Server, until
from tests.support.stores import scratch_dir


def doctor(*arguments, **settings):
    """Gives (level, subject, the fact and the advice) for each finding."""
    result = run("doctor", *arguments, **settings)
    findings = re.findall(r"^(ok|warn|fail) +(.+?)  +(.+(?:\n  .+)?)", result.stdout, re.MULTILINE)
    assert result.exit_code == any(level == "fail" for level, *_ in findings), result.output
    assert all("\n" in text for level, _, text in findings if level != "ok"), "each says what to do"
    return findings


def level_of(findings, words):
    (level,) = (level for level, _, text in findings if words in text)
    return level


@pytest.fixture
def healthy(filled, stores):
    return {"database_url": filled, "redis_url": stores.redis_url, "max_streams": 100}


@pytest.fixture
def closed_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield unheard.getsockname()[1]


def test_a_sound_deployment_passes_every_check_and_is_not_changed(healthy, blank):
    before, findings = everything_in(healthy["database_url"]), doctor(**healthy)
    subjects = "turnbook,settings,rulesets,open files,postgres,schema,"
    subjects += "durability,connections,clock,games,outbox,disk,redis"
    assert [finding[:2] for finding in findings] == [("ok", each) for each in subjects.split(",")]
    assert everything_in(healthy["database_url"]) == before
    empty = blank()
    assert level_of(doctor(**healthy | {"database_url": empty}), "None yet") == "ok"
    assert everything_in(empty) == {}


def test_every_bad_or_unknown_variable_is_named_and_no_value_of_an_unknown_one(tmp_path):
    bad = {"rate_limit": "many", "pool_size": 0, "log_level": "loud", "port": "x", "content_dir": "/no/such"}
    doubtful = {"trusted_proxies": "nginx, 10.0.0.1/8, 10.0.0.0/8", "cors_origins": "https://a.example/"}
    variables = dict.fromkeys(
        ["TURNBOOK_SIGNUPKEY", "turnbook_host", "TURNBOK_WORKERS", "REDIS_URL"], "sesame"
    )
    findings = doctor(data_dir=tmp_path / "new", variables=variables, **bad, **doubtful)
    assert [level_of(findings, f"TURNBOOK_{name.upper()}") for name in bad] == ["fail"] * len(bad)
    hints = "mean TURNBOOK_SIGNUP_KEY", "mean TURNBOOK_HOST", "mean TURNBOOK_WORKERS", "it TURNBOOK_REDIS_URL"
    for words in (*hints, "'nginx'", "'10.0.0.1/8'", "'https://a.example/'"):
        assert level_of(findings, words) == "warn"
    assert not re.search("sesame|'10.0.0.0/8'", str(findings))
    assert list(tmp_path.iterdir()) == []


def test_every_variable_in_the_manual_is_known(tmp_path):
    pages = [ROOT / "README.md", ROOT / "compose.yaml", *(ROOT / "docs").glob("*.md")]
    names = {name for page in pages for name in re.findall(r"TURNBOOK_[A-Z_]*[A-Z]\b", page.read_text())}
    findings = doctor("--data-dir", tmp_path, variables=dict.fromkeys(names, ""))
    assert [text for *_, text in findings if "not a setting" in text] == []


@pytest.mark.parametrize(
    ("change", "words", "level"),
    [
        ("INSERT INTO migrations VALUES (9999, now())", "schema version 9999", "fail"),
        ("DELETE FROM migrations WHERE number > 1", "turnbook backup", "warn"),
        ("DROP TABLE ratings", "missing: ratings", "fail"),
        ("ALTER TABLE entries DISABLE TRIGGER entries_are_append_only", "ENABLE TRIGGER", "fail"),
        ("ALTER DATABASE {} SET synchronous_commit = off", "DATABASE ... RESET synchronous_commit", "fail"),
        ("ALTER DATABASE {} SET default_transaction_read_only = on", "read-only", "fail"),
        ("UPDATE installation SET beat = now() + interval '1 hour'", "ahead of this one", "warn"),
    ],
)
def test_a_fault_of_the_database_is_found(healthy, change, words, level):
    url = healthy["database_url"]
    query(url, change.format(query(url, "SELECT current_database()")[0][0]))
    assert level_of(doctor(**healthy), words) == level


def test_a_machine_that_falls_short_is_found(healthy, monkeypatch, tmp_path):
    monkeypatch.setattr(postgres, "time", SimpleNamespace(time=lambda: time.time() + 30))
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, 256))
    findings = doctor("--workers", 64, **healthy, pool_size=1000)
    for words in ("s ahead of Postgres", "The limit is 256", "64 × 1000"):
        assert level_of(findings, words) == "warn"
    for free, level in ((1e8, "fail"), (1e9, "warn"), (1e10, "ok")):
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        assert level_of(doctor(data_dir=tmp_path), "free for") == level


def test_the_built_in_servers_are_checked_while_they_run_and_never_started():
    with scratch_dir() as folder:
        with Server(data_dir=folder):
            findings = doctor(data_dir=folder, max_streams=100)
            assert [level_of(findings, words) for words in ("These are on", "carries messages")] == ["ok"] * 2
        assert level_of(doctor(data_dir=folder), "is not running") == "warn"
        assert not (folder / "postgres" / "postmaster.pid").exists()


def test_servers_that_are_set_up_badly_are_found():
    with scratch_dir() as folder, EmbeddedServers(folder) as own:
        urls = {"database_url": own.database_url, "redis_url": own.redis_url}
        with psycopg.connect(own.database_url, autocommit=True) as admin:
            admin.execute("ALTER SYSTEM SET full_page_writes = off")
            admin.execute("SELECT pg_reload_conf()")
            admin.execute("CREATE ROLE guest LOGIN CONNECTION LIMIT 5")
        until(lambda: query(own.database_url, "SHOW full_page_writes") == [("off",)])
        with redis.Redis.from_url(own.redis_url) as admin:
            admin.execute_command("ACL", "SETUSER", "default", "-publish", "-spublish")
            findings = doctor(**urls)
            assert level_of(findings, "ALTER SYSTEM SET full_page_writes = on") == "fail"
            assert level_of(findings, "does not come back") == "fail"
            admin.execute_command("ACL", "SETUSER", "default", "-@scripting")
            findings = doctor(**urls | {"database_url": own.database_url.replace("//turnbook@", "//guest@")})
            assert [level_of(findings, words) for words in ("refuses the scripts", "cannot create")] == [
                "fail"
            ] * 2
            assert level_of(findings, "can have 5") == "warn"
            assert admin.dbsize() == 0


def test_a_valkey_cluster_passes_through_any_node_until_one_is_lost(tmp_path):
    def levels(node):
        return [
            level for level, subject, _ in doctor(data_dir=tmp_path, redis_url=node.url) if subject == "redis"
        ]

    with cluster() as nodes:
        assert [levels(node) for node in nodes] == [["ok"]] * 3
        nodes[2].kill()
        assert levels(nodes[0]) == ["fail"]


def test_no_command_prints_a_password_however_its_url_is_broken(closed_port, tmp_path):
    at, sockets = f"127.0.0.1:{closed_port}", quote(str(tmp_path), safe="")
    for database_url, redis_url in [
        (f"postgresql://ana:sesame@{at}/x", f"redis://:sesame@{at}"),
        (f"postgresql://ana:sesame%zz@{at}/x", f"redis://[:sesame@{at}"),
        (f"postgres:/ana:sesame@{at}/x", f"redis:/:sesame@{at}"),
        (f"postgresql://ana:open@{sockets}sesame@{at}/x", f"redis://127.0.0.1:sesame/x@{at}"),
        (f"host={tmp_path} password=open sesame", f"unix://{tmp_path}/none?password=sesame"),
    ]:
        findings = doctor(database_url=database_url, redis_url=redis_url)
        assert [subject for level, subject, _ in findings if level == "fail"] == ["postgres", "redis"]
        assert "sesame" not in str(findings) + run("backup", "-", database_url=database_url).output


def test_only_the_password_is_taken_out_of_a_message():
    said = without_password("user ana at db.example: a@b or a%40b?", "postgresql://ana:a%40b@db.example/x")
    assert said == "user ana at db.example: *** or ***?"
