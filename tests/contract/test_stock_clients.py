"""Whole games by HTTP clients that offer an upgrade to HTTP/2 with each request."""

import json
import subprocess
from pathlib import Path

from tests.scaling.programs import installed
from tests.support.http import ME, path


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_javas_http_client_plays_a_game_to_its_end(server, anyone):
    # Running a source file needs the compiler too.
    installed("javac")
    game = {"id": output_of(installed("java"), Path(__file__).with_name("Play.java"), server.url).strip()}
    assert [anyone.read(game)["status"], anyone.read(game)["seats"][0]["name"]] == ["finished", "Java"]
    assert anyone.get(path(game, "audit"))["valid"]


def test_curl_with_http2_plays_a_game_to_its_end(server):
    options = [installed("curl"), "--http2", "--compressed", "--silent", "--fail-with-body", "--noproxy", "*"]

    def post(where, **body):
        return json.loads(output_of(*options, server.url + where, "--data", json.dumps(body)))

    options += ["--header", f"Authorization: Bearer {post('/v1/players', name='Curl')['token']}"]
    game = post("/v1/games", ruleset="solus-lost", seats=[ME], seed="curl")
    while game["status"] == "playing":
        you = game["you"]
        game = post(path(game, "commands"), prompt=you["prompt"], command=you["offers"][0]["example"])["game"]
    record = json.loads(output_of(*options, server.url + path(game, "record")))
    assert (game["status"], len(record["entries"])) == ("finished", game["version"])
