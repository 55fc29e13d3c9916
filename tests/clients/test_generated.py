"""The blocking client is generated from the async one, and both are ordinary classes."""

import inspect

from clients.python.generate_sync import PACKAGE, generate
from turnbook_client import AsyncClient, Client
from turnbook_client.types import Game


def sources(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.py")}


def methods(client):
    return {name: each for name, each in inspect.getmembers(client, inspect.isfunction) if name[0] != "_"}


def test_the_blocking_client_is_up_to_date(tmp_path):
    generate(tmp_path)
    assert sources(PACKAGE / "_sync") == sources(tmp_path), "Run `python clients/python/generate_sync.py`."


def test_both_clients_have_the_same_documented_methods():
    blocking, awaited = methods(Client), methods(AsyncClient)
    awaited["close"] = awaited.pop("aclose")
    assert blocking.keys() == awaited.keys()
    for name, method in blocking.items():
        assert inspect.signature(method).parameters == inspect.signature(awaited[name]).parameters, name
        assert method.__doc__, name


def test_help_shows_what_a_method_really_returns():
    assert inspect.signature(Client.get_game).return_annotation is Game
    assert inspect.signature(AsyncClient.get_game).return_annotation is Game
    assert inspect.iscoroutinefunction(AsyncClient.get_game)
