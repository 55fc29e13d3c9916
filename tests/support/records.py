"""Records made and forged with no server, by the letter of docs/records.md and none of the server's code."""

import hashlib
import hmac
import json

import rfc8785

from tests.support.rulesets import RULESETS
from turnbook import codec
from turnbook.records.audit import audit
from turnbook.records.file import read_record


def chained(record, key=None):
    """The record with its versions, hashes and commitment made to fit its entries, as a forger would."""
    key, previous, entries = key or bytes.fromhex(record["key"]), "", []
    for version, entry in enumerate(record["entries"], start=1):
        body = {name: value for name, value in entry.items() if name != "hash"} | {"version": version}
        previous = hmac.new(key, previous.encode() + rfc8785.dumps(body), hashlib.sha256).hexdigest()
        entries.append(body | {"hash": previous})
    head = {
        "key": key.hex(),
        "commitment": hashlib.sha256(key).hexdigest(),
        "version": len(entries),
        "hash": previous,
    }
    return record | head | {"entries": entries}


def record_of(offline):
    entries = json.loads(codec.encode(offline.entries))
    head = {"format": "turnbook-record", "format_version": 1, "game": offline.table.setup.game}
    return chained(head | {"entries": entries}, key=bytes(range(32)))


def read(file):
    return read_record(file if isinstance(file, bytes) else json.dumps(file).encode())


def problems(record, receipts=()):
    return [
        (problem.version, problem.code) for problem in audit(read(record), RULESETS, receipts)[0].problems
    ]
