"""The TypeScript client, as a user gets it: packed, installed, and type-checked against."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from api.http import routes
from tests.clients.proxy import answer
from tests.support.chromium import chromium, missing
from tests.support.http import ME, OPEN, Person, path
from tests.support.server import ROOT, environment

PACKAGE = ROOT / "clients/typescript"
RUN = """
import { checks } from "./checks.js";
const [name, ...given] = process.argv.slice(1);
console.log(JSON.stringify(await checks[name](...given)));
"""
STOCK_PARSER = """
import { createParser } from "eventsource-parser";
const parser = createParser({ onEvent: (frame) => (console.log(frame.id), process.exit(0)) });
const { body } = await fetch(process.argv[1], { signal: AbortSignal.timeout(8000) });
for await (const chunk of body.pipeThrough(new TextDecoderStream())) parser.feed(chunk);
"""


def test_every_route_is_a_method_of_its_kind():
    source = (PACKAGE / "src/routes.ts").read_text()
    for operation in (each for group in routes.ALL for each in group.operations):
        name = operation.handler.__name__
        method = re.sub("_(.)", lambda found: found[1].upper(), name)
        reply = getattr(operation.reply or operation.hints.get("return"), "__annotations__", {})
        kind = "stream" if "text/event-stream" in operation.media else "list" if "items" in reply else "call"
        # The feed has no last page, and `authorize` is a page that the client only builds the address of.
        kind = "call" if name == "read_feed" else kind
        assert name == "authorize" or re.search(
            rf'^  {method}\b[^;]*this\.{kind}\("{name}"', source, re.MULTILINE
        ), f'Add `{method} = this.{kind}("{name}");` to clients/typescript/src/routes.ts.'


def run(folder, *command):
    variables = environment() | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=250)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def node(code, *arguments):
    return ["node", "--input-type=module", "--eval", code, *arguments]


@pytest.fixture(scope="module")
def tools():
    if not (shutil.which("npm") and (PACKAGE / "node_modules").exists()):
        missing("Run `npm install` in clients/typescript.")
    return PACKAGE / "node_modules"


@pytest.fixture(scope="module")
def project(tools, tmp_path_factory):
    """A user's project with the package installed, and its checks and the README's example compiled."""
    folder = tmp_path_factory.mktemp("project")
    source = shutil.copytree(
        PACKAGE,
        folder / "clone/clients/typescript",
        ignore=shutil.ignore_patterns("node_modules", "dist", "generated"),
    )
    (source / "node_modules").symlink_to(tools)
    packed = run(source, "npm", "pack", "--silent").split()[-1]
    (folder / "package.json").write_text('{"type": "module"}')
    run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", source / packed)
    shutil.copy(Path(__file__).with_name("typescript") / "checks.ts", folder)
    (folder / "readme.ts").write_text(
        "".join(re.findall(r"```ts\n(.*?)```", (PACKAGE / "README.md").read_text(), re.DOTALL))
    )
    options = "--strict --noUncheckedIndexedAccess --skipDefaultLibCheck --target es2022 --module nodenext"
    run(folder, tools / ".bin/tsc", *options.split(), "checks.ts", "readme.ts")
    return folder


def check(project, name, *arguments):
    return json.loads(run(project, *node(RUN, name, *arguments)))


def test_a_stock_parser_gets_a_place_to_resume_from_before_any_notice(tools, server, ana):
    address = f"{server.url}/v1/players/me/stream?access_token={ana.with_token('read').token}"
    position = run(PACKAGE, *node(STOCK_PARSER, address)).strip()
    game = ana.create(ME, OPEN)
    ana.post(path(game, "abandon"))
    with ana.stream("/v1/players/me/stream", resume=position) as notices:
        event, _, notice = next(notices)
    assert (event, notice["game"]) == ("finished", game["id"])


@pytest.mark.long
def test_a_game_is_played_and_watched_to_its_end_across_restarts(project, own_server):
    with own_server() as server:
        with subprocess.Popen(
            node(RUN, "wholeGame", server.url), cwd=project, stdout=subprocess.PIPE, text=True
        ) as bot:
            try:
                for how in (signal.SIGTERM, signal.SIGKILL):
                    assert bot.stdout.readline() == "restart\n"
                    server.restart(how)
                result = json.loads(bot.communicate(timeout=200)[0])
            finally:
                bot.kill()
        game, entries = Person(server).read(result), Person(server).entries(result)
    assert (game["status"], result["last"]) == ("finished", "end")
    assert result["money"] == [company["money"] for company in game["state"]["companies"]]
    assert result["hashes"] == [entry["hash"] for entry in entries]
    assert result["moves"] == sum(entry["seat"] == 0 for entry in entries[1:])


@pytest.mark.long
def test_each_kind_of_route_works(project, server):
    assert check(project, "routes", server.url) == {
        "finished": ["finished"] * 3,
        "records": 3,
        "entries": True,
        "copy": "private",
        "csv": True,
        "rules": True,
        "revoked": None,
        "afterTheEnd": [],
        "refused": [409, "game_over", None],
        "refusedStream": [401, "unauthenticated", None],
        "otherRoute": "TypeError",
        "aborted": "TimeoutError",
    }


@pytest.mark.long
def test_an_app_logs_in_and_a_player_talks(project, server):
    assert check(project, "community", server.url) == {
        "scope": "move",
        "same": [True, True],
        "forged": "LoginFailed",
        "again": [400, "invalid_grant", None],
        "said": ["Two"],
        "seats": 2,
    }


@pytest.mark.long
def test_the_bot_answers_undos_and_proposals_and_stops_when_told(project, server):
    assert check(project, "questions", server.url) == [True, False, True, "AbortError"]


@pytest.mark.long
def test_only_what_is_safe_is_repeated_and_with_one_key(project, proxy, ana):
    proxy.faults += [("cut", 0), answer(429, Retry_After=1), (None, None)]
    proxy.faults += [("cut", 0), answer(503, Retry_After=3600), answer(200, "<html>"), ("stall", 400)]
    games, failures = check(project, "retries", proxy.url, ana.token)
    assert failures == ["unreachable", [503, "http_error", 3600], "unreachable"]
    assert sorted(each["id"] for each in ana.get("/v1/games", host="me")["items"]) == sorted(games)
    keys = proxy.header("idempotency-key")
    assert keys[:6] == [keys[0] or "a key"] * 3 + [None] * 3
    assert keys[6:] == [keys[6] or "a key"] * max(2, len(keys) - 6)


@pytest.mark.long
def test_the_readmes_example_runs_in_a_page_of_another_origin(project, server):
    example = (project / "readme.js").read_text().replace("http://127.0.0.1:8000", server.url)
    (project / "example.js").write_text(
        example.replace('"turnbook-client"', '"./node_modules/turnbook-client/dist/index.js"')
    )
    (project / "index.html").write_text("<!doctype html><title>Example</title><link rel=icon href=data:,>")
    handler, printed = partial(SimpleHTTPRequestHandler, directory=project), []
    with chromium() as browser, ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            page = browser.new_page()
            page.on("console", lambda message: printed.append(message.text))
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            page.evaluate("import('./example.js').then(() => {})")
        finally:
            site.shutdown()
    assert printed[0] == "The game is finished."
    assert printed[1].startswith("A game of")


@pytest.mark.long
def test_a_tournament_is_played_and_each_games_last_receipt_is_kept(project, server, anyone):
    found = check(project, "tournament", server.url)
    last = [anyone.get(path({"id": game}, "receipt"))["receipt"] for game in found["games"]]
    assert (found["standings"], found["rows"]) == ([["Ana", 240], ["Ben", 0]], 4)
    assert found["kept"] == found["afterwards"] == last


def test_an_export_may_take_longer_than_the_timeout_while_it_keeps_coming(project, server):
    assert check(project, "slowExport", server.url) == "{}\n" * 6
