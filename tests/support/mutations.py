"""Seeded changes to JSON, by its structure and by its bytes, and values made up to fit a type."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, get_args, get_origin

import attrs

from domain.data.annotations import fields_of, is_tagged, is_union, unwrap, wire_name
from domain.shapes import OneOf

NUMBERS = [0, 1, 2, 3, 5, 7, -1, 50, 1000, 1_000_000, 2**31 - 1, -(2**31 - 1)]
TEXTS = ["", " ", "0", "é", "😀", "{0}%s", "a" * 61, "2000-01-01T00:00:00Z", "2999-12-31T23:59:59.999Z"]
ODD = [None, True, False, 0.5, 1e308, 2**31, 2**64, 10**400, "\0", "\ud800", "9999-12-31T23:59:59-23:59"]
ODD += [[], {}, [[]], [None], {"type": None}, {"\udfff": 0}, {"😀": 2**70}, "0001-01-01T00:00:00+01:00"]
SNIPPETS = [
    *(bytes([each]) for each in b'"\\[]{},:-0e.\0\xff\xc3\x1a'),
    b"\xef\xbb\xbf",
    b"\\ud83d",
    b"\\u0000",
]
SNIPPETS += [b"1e999", b"NaN", b"null", b"9" * 5000, b"[" * 2000, b'{"a":' * 40, b"\xf0\x9f\x98\x80"]
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "utf-32-le", "cp1252"]


def places(value):
    """Every (container, key) below a JSON value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def copied(value):
    return json.loads(json.dumps(value))


class Mutator:
    """It draws on the values in its samples, so that a change often gets past the decoder to the rules."""

    def __init__(self, chance, *samples):
        self.chance, self.by_name, texts = chance, defaultdict(list), set(TEXTS)
        for holder, key in places(list(samples)):
            if isinstance(key, str):
                self.by_name[key].append(holder[key])
            texts.update(each for each in (key, holder[key]) if isinstance(each, str) and len(each) < 40)
        self.texts = sorted(texts)

    def structure(self, value):
        """A copy with one to three changes."""
        root = [copied(value)]
        for _ in range(self.chance.choice([1, 1, 1, 2, 3])):
            self._change(*self.chance.choice(list(places(root))), root)
        return root[0]

    def _change(self, holder, key, root):
        pick, old, roll = self.chance.choice, holder[key], self.chance.random()
        if roll < 0.1 and holder is not root:
            del holder[key]
        elif roll < 0.2:
            holder[key] = copied(pick(ODD + NUMBERS + TEXTS))
        elif roll < 0.45 and key in self.by_name:
            holder[key] = copied(pick(self.by_name[key]))
        elif isinstance(old, bool):
            holder[key] = not old
        elif isinstance(old, int):
            holder[key] = pick([old + 1, old - 1, old * 2, pick(NUMBERS), pick(NUMBERS)])
        elif isinstance(old, str):
            holder[key] = pick([pick(self.texts), pick(self.texts), old[:-1], old.upper(), old + "\u0301"])
        elif isinstance(old, list) and old:
            holder[key] = copied(pick([[], old[:1], old[1:], old[::-1], old * 2, [*old, pick(old)]]))
        elif isinstance(old, dict):
            name = pick(list(self.by_name))
            old[name] = copied(pick(self.by_name[name]))
        else:
            holder[key] = pick([pick(NUMBERS), pick(self.texts), [pick(NUMBERS)], [pick(self.texts)]])

    def bytes(self, data):
        pick = self.chance.choice
        if self.chance.random() < 0.15:
            data = data.decode().encode(pick(ENCODINGS), "replace")
        for _ in range(pick([1, 1, 2, 4])):
            at, other = (self.chance.randrange(len(data) + 1) for _ in range(2))
            head, tail = data[:at], data[at:]
            data = head + pick(
                [
                    b"",
                    tail[pick([1, 2, 20]) :],
                    self.chance.randbytes(1) + tail[1:],
                    bytes(each ^ 1 for each in tail[:1]) + tail[1:],
                    pick(SNIPPETS) + tail,
                    data[other : other + pick([1, 8, 200])] + tail,
                ]
            )
        return data

    def fitting(self, annotation, name=""):
        """JSON of that type, which reaches the commands and fields that no sample has."""
        (kind, marks), pick, few = (
            unwrap(annotation),
            self.chance.choice,
            range(self.chance.choice([0, 1, 1, 2, 4])),
        )
        inner = get_args(kind)
        if allowed := [value for mark in marks if isinstance(mark, OneOf) for value in mark.values]:
            return pick(allowed)
        if is_union(kind):
            return self.fitting(pick(inner), name)
        if get_origin(kind) is Literal:
            return pick(inner)
        if get_origin(kind) is tuple:
            return [self.fitting(inner[0], name) for _ in few]
        if get_origin(kind) is Mapping:
            return {str(self.fitting(inner[0])): self.fitting(inner[1], name) for _ in few}
        if attrs.has(kind):
            given = (each for each in fields_of(kind) if each.default is attrs.NOTHING or pick([0, 1]))
            fields = {wire_name(each.name): self.fitting(each.type, wire_name(each.name)) for each in given}
            return fields | ({"type": kind.tag} if is_tagged(kind) else {})
        seen = pick(self.by_name.get(name) or [None])
        seen = pick(seen) if isinstance(seen, list) and seen else seen
        if type(seen) is kind and self.chance.random() < 0.7:
            return seen
        return pick({int: NUMBERS, str: self.texts, bool: [True, False]}.get(kind, [None]))
