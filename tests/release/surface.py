"""The public surface, seen from outside so that the server's modules are free to move.

`python -m tests.release.surface NAME`, run on a release, writes NAME.json beside this file.
"""

import inspect
import json
import re
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin, is_typeddict

import click
from prometheus_client.parser import text_string_to_metric_families

import turnbook_client
from api.cli import main as turnbook
from infra.settings import read_settings
from tests.release import openapi
from tests.support.http import Person
from tests.support.server import ROOT, Server
from tests.support.stores import scratch_dir
from turnbook_client import types

FOLDER = Path(__file__).parent
_PROTOCOLS = ("__init__", "__enter__", "__exit__", "__aenter__", "__aexit__")


def surface(server, known_codes=()):
    anyone = Person(server)
    manual = "\n\n".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
    return {
        **http_api(anyone.get("/openapi.json")),
        "command line": command_line(turnbook),
        "settings": settings(manual),
        "error codes": error_codes(manual, known_codes),
        "metrics": metrics(anyone.http.get("/metrics").text),
        "client": {name: python_name(getattr(turnbook_client, name)) for name in turnbook_client.__all__},
        "client types": client_types(),
    }


def http_api(document):
    return {
        "routes": openapi.operations(document),
        "request schemas": openapi.schemas(document, request=True),
        "answer schemas": openapi.schemas(document, request=False),
    }


def command_line(command, name="turnbook", parent=None):
    context = click.Context(command, parent, **command.context_settings)
    parameters = command.get_params(context)
    arguments = [each for each in parameters if isinstance(each, click.Argument)]
    options = [each for each in parameters if isinstance(each, click.Option)]
    found = {
        name: {f"argument {place}": _click_parameter(each) for place, each in enumerate(arguments, 1)}
        | {
            flag: _click_parameter(each)
            for each in options
            for flag in sorted(each.opts + each.secondary_opts)
        }
    }
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= command_line(command.get_command(context, child), f"{name} {child}", context)
    return found


def _click_parameter(parameter):
    variables = parameter.envvar
    facts = {
        "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "required": parameter.required or None,
        "repeats": parameter.multiple or None,
        "variables": [variables] if isinstance(variables, str) else variables and list(variables),
        "enum": list(parameter.type.choices) if isinstance(parameter.type, click.Choice) else None,
        "minimum": getattr(parameter.type, "min", None),
        "maximum": getattr(parameter.type, "max", None),
    }
    return {name: value for name, value in facts.items() if value is not None}


def settings(manual):
    """The variables in the manual. The command line and the built-in servers read those not marked."""
    names = sorted(set(re.findall(r"TURNBOOK_(?!TEST_)[A-Z_]*[A-Z]\b", manual)))
    return {name: {"read_settings": True} if _is_read(name) else {} for name in names}


def _is_read(name):
    special = {
        "LOG_LEVEL": "debug",
        "PUBLIC_URL": "https://games.example",
        "TV_FRAME_ANCESTORS": "*",
        "WEBHOOK_ALLOW": "10.0.0.0/8",
    }
    value = special.get(name.removeprefix("TURNBOOK_"), "77")
    return read_settings({name: value}) != read_settings({})


def error_codes(manual, known=()):
    """The codes that the manual lists and the source holds. A known one may be on any page, in any form."""
    packages = [each.parent for each in ROOT.glob("*/__init__.py") if each.parent.name != "tests"]
    source = "".join(file.read_text() for package in packages for file in package.rglob("*.py"))
    listed = {*known, *re.findall(r'(?:Refusal|WrongMoment)\(\s*"(\w+)"', source)}
    for paragraph in manual.split("\n\n"):
        header, *rows = (line.split("|") for line in paragraph.strip().splitlines() or [""])
        columns = [at for at, title in enumerate(header) if title.strip().lower() in ("code", "codes")]
        text = " ".join(row[at] for row in rows for at in columns) + paragraph.partition(" codes are")[2]
        listed.update(re.findall(r"`([a-z_]+)`", text))
    problem_fields = {"errors", "pointer", "detail"}
    return {
        code: {}
        for code in sorted(listed - problem_fields)
        if f"`{code}`" in manual and f'"{code}"' in source
    }


def metrics(text):
    # A `_created` series appears only after the first sample of its metric.
    return {
        family.name: family.type
        for family in text_string_to_metric_families(text)
        if family.name.startswith("turnbook_") and not family.name.endswith("_created")
    }


def python_name(value):
    if inspect.isfunction(value):
        return {"async": inspect.iscoroutinefunction(value), "parameters": _parameters(value)}
    if not inspect.isclass(value):
        return {}
    bases = [base.__name__ for base in value.__mro__[1:] if base.__name__ in turnbook_client.__all__]
    return {"bases": bases} | {
        f".{name}": python_name(member)
        for name, member in inspect.getmembers(value)
        if (name in _PROTOCOLS or not name.startswith("_")) and not inspect.ismethoddescriptor(member)
    }


def _parameters(function):
    found = {}
    for place, each in enumerate(list(inspect.signature(function).parameters.values())[1:], 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found["*" if each.kind is each.VAR_POSITIONAL else "**"] = {}
            continue
        facts = {} if each.kind is each.KEYWORD_ONLY else {"place": place}
        facts |= {"required": True} if each.default is each.empty else {"default": repr(each.default)}
        found[f"({each.name})" if each.kind is each.POSITIONAL_ONLY else f"{each.name}="] = facts
    return found


def client_types():
    found = {}
    for name, value in vars(types).items():
        if is_typeddict(value):
            found[name] = {"keys": list(value.__annotations__), "always": sorted(value.__required_keys__)}
        elif get_origin(value) is Literal:
            found[name] = {"enum": list(get_args(value))}
        elif get_origin(value):
            found[name] = {}
    return found


def written(tree):
    """JSON with a line for each route, schema, command and so on, so that it can be searched."""

    def lines(items):
        return ",\n".join(
            f'"{name}":{json.dumps(each, separators=(",", ":"))}' for name, each in items.items()
        )

    return "{" + ",\n".join(f'"{part}":{{\n{lines(items)}\n}}' for part, items in tree.items()) + "}\n"


def main(name):
    with scratch_dir() as data, Server(data_dir=data) as server:
        text = written(surface(server))
    with (FOLDER / f"{name}.json").open("x") as file:
        file.write(text)


if __name__ == "__main__":
    main(sys.argv[1])
