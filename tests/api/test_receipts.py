"""Signed receipts, checked with other people's code."""

import json
import shutil
import subprocess
from base64 import urlsafe_b64decode

import pytest

from tests.support.chromium import missing
from tests.support.http import Person, path, refusal, table_of
from tests.support.operating import query, run, succeeded
from tests.support.records import chained
from tests.support.server import until
from tests.support.tournaments import at, create, rush, rush_round
from turnbook_client._receipts import ReceiptKeeper

KEYS = "/.well-known/jwks.json"
# RFC 8410's encoding of an Ed25519 public key, up to the key's own 32 bytes.
DER_PREFIX = bytes.fromhex("302a300506032b6570032100")


def decoded(text):
    return urlsafe_b64decode(text + "==")


def parts(receipt):
    return [json.loads(decoded(each)) for each in receipt.split(".")[:2]]


def openssl_accepts(receipt, key_set, folder):
    if not shutil.which("openssl"):
        missing("No openssl: run `apt-get install openssl`.")
    (key,) = (each for each in key_set["keys"] if each["kid"] == parts(receipt)[0]["kid"])
    signed, _, signature = receipt.rpartition(".")
    for name, data in (
        ("key", DER_PREFIX + decoded(key["x"])),
        ("in", signed.encode()),
        ("sig", decoded(signature)),
    ):
        (folder / name).write_bytes(data)
    command = "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in in -sigfile sig"
    return subprocess.run(command.split(), cwd=folder, capture_output=True).returncode == 0


def audit(record, *options):
    return run("audit", "-", *options, input=json.dumps(record))


@pytest.fixture
def keys_file(anyone, tmp_path):
    (file := tmp_path / "jwks.json").write_bytes(anyone.http.get(KEYS).content)
    return file


def test_openssl_verifies_a_receipt_and_every_process_signs_alike(ana, anyone, twin, tmp_path):
    game = ana.move(ana.create())
    receipt, key_set = ana.get(path(game, "receipt"))["receipt"], anyone.get(KEYS)
    facts = {name: game[name] for name in ("version", "hash", "commitment")}
    assert parts(receipt) == [
        {"alg": "Ed25519", "kid": key_set["keys"][0]["kid"]},
        {"game": game["id"], **facts, "time": game["updated_at"]},
    ]
    assert (anyone.at(twin).get(path(game, "receipt"))["receipt"], "d" in key_set["keys"][0]) == (
        receipt,
        False,
    )
    earlier = ana.get(path(game, "receipt"), at=1)["receipt"]
    spliced = ".".join([*earlier.split(".")[:2], receipt.split(".")[2]])
    assert [openssl_accepts(each, key_set, tmp_path) for each in (receipt, earlier, spliced)] == [
        True,
        True,
        False,
    ]
    assert refusal(ana.http.get(path(game, "receipt"), params={"at": 3})) == (422, "unknown_version")
    assert "receipt" not in game["live"]


def test_the_last_receipt_comes_with_the_ended_game_and_its_notice(ana, ben):
    game = table_of(ana, ben)
    with ben.stream("/v1/players/me/stream") as notices:
        if game["waiting_on"] == [0]:
            ana.move(game)
        next(notices)
        game = rush(game, [ana, ben])
        notice = next(data for event, _, data in notices if event == "finished")
    assert notice["receipt"] == game["live"]["receipt"] == ana.get(path(game, "receipt"))["receipt"]


def test_a_game_that_was_rewritten_and_chained_again_is_caught(ana, ben, keys_file):
    game = rush(table_of(ana, ben), [ana, ben])
    record, receipt = ana.get(path(game, "record")), game["live"]["receipt"]
    honest = succeeded(audit(record, "--receipt", receipt, "--keys", keys_file)).stdout
    assert ("reach the last version, 4" in honest, "signed by one of those keys" in honest) == (True, True)
    assert ana.get(path(game, "audit"), receipt=receipt)["receipts_reach"] == 4

    # The host gives the win to the other seat.
    del record["outcome"]
    for entry in record["entries"][-2:]:
        entry["seat"] = entry["events"][0]["seat"] = 1 - entry["seat"]
    for forged in (chained(record), chained(record, bytes(32))):
        succeeded(audit(forged))
        caught = audit(forged, "--receipt", receipt, "--keys", keys_file)
        assert (caught.exit_code, "receipt_mismatch" in caught.stdout) == (1, True)
    early = succeeded(
        audit(chained(record), "--receipt", ana.get(path(game, "receipt"), at=2)["receipt"])
    ).stdout
    assert ("reach version 2 of 4" in early, "No signature was checked" in early) == (True, True)


def test_a_receipt_that_is_not_the_servers_accuses_nobody(ana, finished, keys_file, tmp_path):
    record = ana.get(path(finished, "record"))
    first, second = (ana.get(path(finished, "receipt"), at=version)["receipt"] for version in (1, 2))
    spliced = ".".join([*first.split(".")[:2], second.split(".")[2]])
    (tmp_path / "none.json").write_text('{"keys": []}')
    (tmp_path / "other.json").write_text("[]")
    (tmp_path / "odd.json").write_text(keys_file.read_text().replace('"crv":"Ed25519"', '"crv":"odd"'))
    for receipt, keys, cause in (
        (spliced, keys_file, "does not hold"),
        (first, tmp_path / "odd.json", "does not hold"),
        # The header is ["alg"].
        (f"WyJhbGciXQ.{first.partition('.')[2]}", keys_file, "does not hold"),
        (first, tmp_path / "none.json", "not among those given"),
        (first, tmp_path / "other.json", "no JSON Web Key Set"),
        (f"e30.e30.{'A' * 86}", keys_file, "either signed"),
    ):
        result = audit(record, "--receipt", receipt, "--keys", keys)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    elsewhere = ana.get(path(ana.create(), "receipt"))["receipt"]
    assert "of which this is not the record" in audit(record, "--receipt", elsewhere).stdout


def test_a_receipt_is_held_against_its_game_in_a_tournaments_record(ana, ben, keys_file):
    cup = create(ana, ana, ben, rounds=1)
    (game,) = rush_round(cup, [ana, ben])
    record, options = ana.get(at(cup, "record")), ("--receipt", game["live"]["receipt"], "--keys", keys_file)
    assert (
        f"In game {game['id']}, your receipts reach version 3." in succeeded(audit(record, *options)).stdout
    )

    record["games"][0]["entries"][1]["time"] = "2030-01-01T00:00:00.000Z"
    record["games"][0] = chained(record["games"][0])
    record["entries"][-3]["events"][0]["hash"] = record["games"][0]["hash"]
    succeeded(audit(chained(record)))
    assert "receipt_mismatch" in audit(chained(record), *options).stdout


def test_the_audit_reads_the_file_or_the_folder_in_which_receipts_are_kept(ana, ben, keys_file, tmp_path):
    cup, folder, file = create(ana, ana, ben, rounds=2), tmp_path / "kept", tmp_path / "receipts.txt"
    games = [*rush_round(cup, [ana, ben]), *rush_round(cup, [ana, ben]), rush(table_of(ana, ben), [ana, ben])]
    keeper, record = ReceiptKeeper(folder), ana.get(at(cup, "record"))
    for game in games:
        keeper.note(game)
    result = succeeded(audit(record, "--receipts", folder, "--keys", keys_file))
    assert (result.stdout.count("your receipts reach"), "no such game: 1." in result.stderr) == (2, True)
    assert "reach the last version" in succeeded(audit(record["games"][0], "--receipts", folder)).stdout

    file.write_text("\r\n".join(keeper.by_game.values()), "utf-16")
    assert "which the tournament does not count" in audit(record, "--receipts", file).stdout
    for kept, cause in ((keys_file, "no receipt."), (tmp_path, "holds no receipt")):
        result = audit(record, "--receipts", kept)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.long
def test_keys_are_rotated_and_survive_a_backup(own_server, stores, tmp_path):
    with own_server() as server:
        ana, url = Person.sign_up(server), server.settings["database_url"]
        game = ana.create()
        old = ana.get(path(game, "receipt"))["receipt"]
        listed = succeeded(run("keys", "rotate", database_url=url)).stdout
        new = until(lambda: (now := ana.get(path(game, "receipt"))["receipt"]) != old and now)
        key_set = ana.get(KEYS)
        assert [line.split()[::4] for line in listed.splitlines()[:2]] == [
            [parts(new)[0]["kid"], "signing"],
            [parts(old)[0]["kid"], "retired"],
        ]
        assert [openssl_accepts(each, key_set, tmp_path) for each in (old, new)] == [True, True]
        assert query(url, "SELECT count(private) FROM signing_keys") == [(1,)]
        succeeded(run("backup", tmp_path / "backup", database_url=url))
        server.stop()
        server.settings["database_url"] = stores.new_database()
        succeeded(run("restore", tmp_path / "backup", database_url=server.settings["database_url"]))
        ana = ana.at(server.start())
        assert (ana.get(KEYS), ana.get(path(game, "receipt"))["receipt"]) == (key_set, new)
