import random

import pytest

from api.cli.play.shorthand import Mistyped, Shorthand
from api.http.openapi.schemas import standalone
from tests.support.rulesets import RULESETS


def shorthand(ruleset):
    return Shorthand(standalone("commands", RULESETS[ruleset]))


def auction(plant):
    return {"type": "open_auction", "plant": plant, "min": plant, "example": opening(plant, plant)}


def opening(plant, bid):
    return {"type": "open_auction", "plant": plant, "bid": bid}


OFFERS = [
    auction(3),
    auction(5),
    {"type": "build", "cities": [{"city": "new-york"}], "example": {"type": "build", "cities": ["new-york"]}},
]
FUEL = {"type": "buy_fuel", "fuel": {"coal": 2, "oil": 1}}


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("2", opening(5, 5)),
        ("2 9", opening(5, 9)),
        ("open 5", opening(5, 5)),
        ("O 3 $7", opening(3, 7)),
        ("open-auction bid=8 plant=5", opening(5, 8)),
        ("bid 15", {"type": "bid", "amount": 15}),
        ("buy coal=2 oil=1", FUEL),
        ("buy coal 2 oil 1", FUEL),
        ("buy 2 coal, 1 oil", FUEL),
        ("buy 2 coal 1 oil market=n", FUEL | {"market": "north"}),
        ("build kobe free_jump=kobe", {"type": "build", "cities": ["kobe"], "free_jump": "kobe"}),
        ("buy none", {"type": "buy_fuel", "fuel": {}}),
        ("b 'New York' boston,miami", {"type": "build", "cities": ["new-york", "boston", "miami"]}),
        ("3 none", {"type": "build", "cities": []}),
        ("power 4 13 oil=2", {"type": "power", "plants": [4, 13], "fuel": {"oil": 2}}),
        ('{"type": "pass"}', {"type": "pass"}),
    ],
)
def test_what_a_person_types(line, command):
    assert shorthand("solus-grid").read(line, OFFERS) == command


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("4", "from 1 to 3"),
        ("0", "from 1 to 3"),
        ("dance", "help"),
        ("p", "pass or power"),
        ("bid ten", "whole number"),
        ("bid 1 2", "too many"),
        ("open 99", "`bid` is missing"),
        ("buy wood=2", "coal=N"),
        ("buy coal", "coal=N"),
        ("build 'essen", "quotation"),
        ("{oops", "not JSON"),
    ],
)
def test_a_slip_is_explained(line, advice):
    with pytest.raises(Mistyped, match=advice):
        shorthand("solus-grid").read(line, OFFERS)


def any_value(schema, definitions, chance):
    if "$ref" in schema:
        return any_value(definitions[schema["$ref"].rpartition("/")[2]], definitions, chance)
    if "anyOf" in schema:
        return any_value(schema["anyOf"][0], definitions, chance)
    if "const" in schema or "enum" in schema:
        return schema.get("const") or chance.choice(schema["enum"])
    if "properties" in schema:
        return {
            name: any_value(each, definitions, chance)
            for name, each in schema["properties"].items()
            if name in schema["required"] or chance.random() < 0.5
        }
    if "items" in schema:
        return [any_value(schema["items"], definitions, chance) for _ in range(chance.randrange(3))]
    return chance.choice(
        {"integer": [0, 1, 25], "boolean": [True, False], "string": ["io", "a b"]}[schema["type"]]
    )


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_command_has_a_short_form(ruleset):
    schema, short, chance = standalone("commands", RULESETS[ruleset]), shorthand(ruleset), random.Random(1)
    for member in schema["oneOf"] * 30:
        command = any_value(member, schema["$defs"], chance)
        line = short.write(command)
        assert line.startswith(command["type"])
        assert short.read(line) == command


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_line_is_a_crash(ruleset):
    schema, short, chance = standalone("commands", RULESETS[ruleset]), shorthand(ruleset), random.Random(2)
    words = [
        "1",
        "none",
        "=",
        "coal",
        "a:b:c:d:e:f",
        ",",
        "''",
        "to=",
        "{",
        "²",
        "9" * 5000,
        "from=x:1",
        "-1",
    ]
    for type in list(schema["discriminator"]["mapping"]) * 60:
        try:
            command = short.read(" ".join([type, *chance.choices(words, k=chance.randrange(4))]))
        except Mistyped:
            continue
        assert command["type"] == type
