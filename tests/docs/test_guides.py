"""Runs the guides' examples as they stand, with only the server's address changed."""

import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.chromium import chromium, missing
from tests.support.server import ROOT, environment

# For each guide and language: what its examples print, in order.
PRINTED = {
    ("docs/clients.md", "python"): [r"Winner: (Thrifty|Steady)"],
    ("docs/clients.md", "sh"): [
        r'\{"cost":\d+,"money_after":\d+\}',
        "opens the bidding",
        r'\{"version":2\}',
        "stale_prompt",
        r'\{"type":"bid_up_to","amount":34\}',
        "unauthenticated",
    ],
    ("docs/clients.md", "js"): ["The game is finished"],
    ("docs/spectating.md", "sh"): [
        "event: entry",
        "event: game",
        "event: end",
        "id: 4",
        r'\{"first":2\}',
        "not_found",
        r'\{"status":"playing","you":null\}',
        r'\{"seat":0\}',
    ],
    ("docs/spectating.md", "python"): ["1 A game of", r"\n2 ", "My turn: True"],
    ("docs/spectating.md", "js"): [r"Shown: (\d+) of \1\n", r"Heard: \1 of \1$"],
    ("docs/leagues.md", "python"): [
        "Rank 1 ",
        r"win_rate +games",
        r"\n\d+ +[01]\.\d+ +\d",
    ],
    ("docs/leagues.md", "sh"): [
        " 2 enters",
        '"status":"finished"',
        "and its 2 games",
        "receipts reach",
        "signed by one",
        "PAR1",
    ],
    ("docs/replay.md", "sh"): [
        r'\{"version":3,"status":"playing"\}',
        r'\{"version":3,"state":true\}',
        "1  A game of",
        r"\b[Vv]alid",
        "version_out_of_order",
        "exit 1",
        r"\n1\n",
    ],
    ("docs/replay.md", "python"): [
        "As before: True",
        r"Undone by: \[None, 3, None\]",
        "Loaded: True",
        "Forked at: 2",
    ],
    ("clients/python/README.md", "python"): ["'place': 1"],
}


def examples(guide):
    found = {}
    for language, code in re.findall(
        r"^```(\w*)\n(.*?)^```$", (ROOT / guide).read_text(), re.DOTALL | re.MULTILINE
    ):
        found[language] = found.get(language, "") + code
    return found


def run(command, folder):
    settings = environment() | {"XDG_CONFIG_HOME": str(folder)}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_python(code, folder):
    return run([sys.executable, "-c", code], folder)


def in_shell(code, folder):
    if not all(map(shutil.which, ("curl", "jq"))):
        missing("No curl or jq: run `apt-get install curl jq`.")
    start = 'set -euo pipefail; turnbook() { "$0" -m api "$@"; }\n'
    return run(["bash", "-c", start + code, sys.executable], folder)


def in_browser(code, folder):
    """As a module in a page of another origin."""
    (folder / "index.html").write_text("<!doctype html><title>Example</title><link rel=icon href=data:,>")
    (folder / "example.js").write_text(code)
    handler, printed = partial(SimpleHTTPRequestHandler, directory=folder), []
    with chromium() as browser, ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            page = browser.new_page()
            page.on("console", lambda message: printed.append(message.text))
            page.goto(f"http://127.0.0.1:{site.server_port}/", timeout=120_000)
            page.evaluate("import('./example.js').then(() => {})")
        finally:
            site.shutdown()
    return "\n".join(printed)


@pytest.mark.parametrize(("guide", "language"), PRINTED)
def test_the_examples_do_what_the_guide_says(server, ana, tmp_path, guide, language):
    if (guide, language) == ("docs/spectating.md", "js"):
        game = ana.create({"kind": "bot", "bot": "careful"}, ruleset="solus-lost")
        ana.await_game(game, lambda now: now["status"] == "finished", 200)
    code = examples(guide)[language].replace("http://127.0.0.1:8000", server.url)
    printed = {"python": in_python, "sh": in_shell, "js": in_browser}[language](code, tmp_path)
    assert re.search(".*".join(PRINTED[guide, language]), printed, re.DOTALL), printed
    if (guide, language) == ("docs/leagues.md", "python"):
        # The deals are secret and a game can be tied, so only the sum and the order are certain.
        rows = re.findall(r"^Rank (\d) .*? (\d+) \[", printed, re.MULTILINE)
        ranks, points = ([int(row[column]) for row in rows] for column in (0, 1))
        assert (len(rows), sum(points)) == (4, 480), printed
        assert (ranks, points) == (sorted(ranks), sorted(points, reverse=True)), printed


def test_no_example_is_left_out():
    guides = {guide for guide, _ in PRINTED}
    found = {(guide, language) for guide in guides for language in examples(guide)}
    assert found - set(PRINTED) == {("clients/python/README.md", "sh")}, "only `pip install` is not run"
