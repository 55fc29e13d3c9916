"""`turnbook play`, `watch` and `demo`, as processes."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from select import select

import pytest

from api.cli._remote import Link, link_to
from api.cli._screen import Board, as_text
from tests.support.http import BOT, ME, OPEN, OPEN_3, PASS, arranged, path
from tests.support.rulesets import RULESETS
from tests.support.server import environment, until
from turnbook_client import Client

NAME = "[red]Zoë 👩\u200d👩\u200d👧 می\u200cخواهم"
ID = "0a1b2c3d-0000-4000-8000-00000000abcd"
ARRANGED = f"arranged={json.dumps(arranged(3))}"


@pytest.fixture
def start(server, tmp_path):
    started = []
    # A run in the background ignores SIGINT, and its children would too. A handler is not inherited.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*arguments, token=None, temporary=None, **streams):
        settings = environment(url=server.url, **({"token": token} if token else {}))
        settings |= {"XDG_CONFIG_HOME": str(tmp_path), "PYTHONUTF8": "1", "TERM": "xterm", "COLUMNS": "200"}
        settings |= {"TMPDIR": temporary} if temporary else {}
        streams = streams or {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        command = [sys.executable, "-m", "api", *arguments]
        started.append(subprocess.Popen(command, env=settings, cwd=tmp_path, encoding="utf-8", **streams))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def run(start):
    def run(*arguments, lines=(), status=0, **settings):
        process = start(*arguments, **settings)
        output = process.communicate("".join(f"{line}\n" for line in lines), 200)[0]
        assert process.returncode == status, output
        assert "Traceback" not in output, output
        return output

    return run


def test_a_newcomer_plays_saves_leaves_and_comes_back(run, tmp_path, anyone):
    lines = [
        "help",
        "more 1",
        "preview 1 7",
        "open 3 999",
        "nonsense",
        "advice",
        "open 3",
        "order bid_up_to amount=2",
    ]
    lines += [
        "rules",
        "content plants",
        "log",
        "table",
        "undo 1",
        "1",
        "save a.json",
        "save a.json",
        "save no/where",
    ]
    output = run(
        "play", "--name", NAME, "--ruleset", "solus-grid", "--local", "3", "--option", ARRANGED, lines=lines
    )
    for expected in [
        f"{NAME}, it is your turn",
        "[open_auction 4 4]",
        "open_auction PLANT BID",
        "cost 7",
        "$999",
        "`nonsense` is not understood",
        f"{NAME} opens the bidding on plant 3",
        "Standing order",
        "to version 1",
        "a.json exists already",
        "No such file",
        "To play on",
    ]:
        assert expected in output
    [token] = (tmp_path / "turnbook").iterdir()
    assert token.stat().st_mode & 0o777 == 0o600
    assert token.read_text().strip() not in output
    id = re.search(r"/v1/games/([-\w]+)", output)[1]
    assert json.loads((tmp_path / "a.json").read_text())["game"] == id

    again = run("play", lines=["1", "abandon", "y"])
    assert id in again
    assert "Signed up" not in again
    assert anyone.read({"id": id})["status"] == "abandoned"
    assert "Auction of plant 3" in run("play", "--load", "a.json", lines=["quit"])


def test_a_game_is_played_to_its_end(run, ana, finished, tmp_path):
    game = ana.post(path(finished, "fork"), seats=[ME, BOT, BOT], at=finished["version"] - 12)
    output = run("play", game["id"], token=ana.token, lines=["auto"] * 200)
    assert re.search(r"The game is over\.\n  1\. .*, won", output)
    (receipt,) = tmp_path.glob("turnbook/*.receipts/*.jws")
    assert receipt.read_text() == ana.get(f"/v1/games/{receipt.name.split('.')[0]}/receipt")["receipt"]


def test_at_a_terminal_the_others_moves_show_while_one_types(start, server, ana, ben):
    game = ana.create(ME, OPEN, ME, options={"arranged": arranged(3)}, visibility="private")
    ours, theirs = pty.openpty()
    link = f"{server.url}/#/games/{game['id']}?invite={game['invite']}"
    process = start("play", link, token=ben.token, stdin=theirs, stdout=theirs, stderr=theirs)
    screen = bytearray()

    def shows(text):
        def read():
            while select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 65536))
            return text.encode() in screen

        until(read, 90, text)
        del screen[: screen.index(text.encode()) + len(text)]

    def leaves_on_ctrl_c():
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(3)
        return process.poll() is not None

    shows("Waiting for Ana.")
    os.write(ours, b"bi")
    shows("bi")
    ana.command(game, OPEN_3)
    shows("Ben, it is your turn")
    os.write(ours, b"d 6\n")
    shows("Ben bids $6.")
    ana.command(game, PASS)
    ana.post(path(game, "undo"), seat=0, ask=True)
    shows("Type `accept` or `decline`")
    os.write(ours, b"accept\n")
    shows("to version 2")
    # The first may only interrupt `accept`. One that follows too soon would cut off the last words.
    until(leaves_on_ctrl_c)
    shows("To play on")
    assert ana.read(game)["state"]["auction"] is None
    os.close(ours)
    os.close(theirs)


def test_what_cannot_be_played_is_explained(run, finished, ana):
    assert "turnbook watch" in run("play", finished["id"], token=ana.token, status=1)
    assert "unknown here" in run("play", token="tb_wrong", status=1)


def test_a_link_does_not_lead_the_environments_token_to_another_server(run, proxy, ana, finished):
    output = run("watch", f"{proxy.url}{path(finished)}", token=ana.token)
    assert set(proxy.header("authorization")) == {None}
    assert "is not sent" in output
    texts = [event["text"] for entry in ana.entries(finished) for event in entry["events"]]
    assert [line[6:] for line in output.splitlines()[1:]][: len(texts)] == texts
    assert "The game is over." in output


def test_a_private_game_is_watched_live_with_its_key(start, server, ana):
    game = ana.create(visibility="private", options={"arranged": arranged(3)})
    process = start("watch", f"{server.url}{path(game)}?watch={game['watch_key']}")
    assert "is set up" in process.stdout.readline()
    ana.command(game, OPEN_3)
    ana.post(path(game, "abandon"))
    assert re.search("opens the bidding.*The game was abandoned", process.stdout.read(), re.DOTALL)
    assert process.wait(60) == 0


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_each_rulesets_table_is_described_and_a_newer_one_still_shows(server, ana, ruleset):
    game = ana.create(*[ME] * ruleset.min_seats, ruleset=ruleset.id)
    with Client(server.url) as client:
        described = Board(client).lines(game)
        plain = Board(client).lines(game | {"state": game["state"] | {"new_thing": 7}})
    assert "new thing 7" in plain
    assert described != plain[:-1]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (ID.upper(), Link("http://here/tb", ID)),
        (f"http://here/tb/#/g/{ID}?invite=a%2Db", Link("http://here/tb", ID, "a-b")),
        (
            f"https://there:81/x/v1/games/{ID}/stream?after=1&watch=k",
            Link("https://there:81/x", ID, None, "k"),
        ),
        (f"https://there/games/{ID}", Link("https://there", ID)),
    ],
)
def test_any_link_names_a_game(text, link):
    assert link_to(text, "http://here/tb/") == link


def test_names_stay_whole_and_cannot_steer_the_terminal():
    assert as_text(f"{NAME}\u3000🫨") == f"{NAME}\u3000🫨"
    assert as_text("\x1b]0;x\x07\x9b\r\u202e") == r"\x1b]0;x\x07\x9b\r\u202e"


@pytest.fixture
def temporary():
    """Short, and open to Postgres's user."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        yield folder


def left_behind(folder):
    listed = subprocess.run(["ps", "-Aww", "-o", "args"], capture_output=True, text=True).stdout
    return [line for line in listed.splitlines() if folder in line] + os.listdir(folder)


def test_the_demo_plays_audits_and_leaves_nothing(run, temporary):
    output = run("demo", "--pace-ms", "0", "--ruleset", "solus-lost", "--seed", "demo", temporary=temporary)
    assert re.search("is set up.*The game is over.*Audit: valid", output, re.DOTALL)
    assert not left_behind(temporary)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_a_demo_that_is_stopped_leaves_nothing(start, temporary, how):
    process = start("demo", temporary=temporary)
    assert any("is set up" in line for line in process.stdout)
    assert left_behind(temporary)
    process.send_signal(how)
    process.wait(90)
    until(lambda: not left_behind(temporary), 90)


def test_a_player_pauses_resumes_and_claims_the_win(run, ana, ben):
    game = ana.create(ME, OPEN, options={"arranged": arranged(2)}, pace_ms=60_000)
    ben.post(path(game, "join"))
    ben.post(path(game, "proposals"), type="pause")
    output = run("play", game["id"], token=ana.token, lines=["accept", "1", "resume", "replace 1", "keys"])
    for expected in (
        "answer the proposal",
        "The game is paused. Type `resume`",
        "Ana resumes",
        "Nobody is waiting for",
        "?invite=",
    ):
        assert expected in output
    ben.post(path(game, "resign"))
    output = run("play", game["id"], token=ana.token, lines=["claim"])
    assert "or `claim` the win" in output
    assert "1. Ana: not scored, won" in output


def test_the_terminal_sets_a_clock_and_declines_a_seat(run, ana, ben):
    clock = [
        "--turn-seconds",
        "600",
        "--bank-seconds",
        "60",
        "--night",
        "22:00-07:00",
        "--on-timeout",
        "plain",
    ]
    run(
        "play",
        "--ruleset",
        "solus-lost",
        "--title",
        "Slow",
        "--private",
        "--no-advice",
        *clock,
        token=ana.token,
    )
    (made,) = ana.get("/v1/games", host="me")["items"]
    names = ("title", "visibility", "advice", "bank_seconds", "on_timeout")
    assert [made[name] for name in names] == ["Slow", "private", False, 60, "plain"]
    assert made["night"] == {"from": "22:00", "to": "07:00"}
    game = ana.create(ME, OPEN | {"player": ben.id})
    assert "declined" in run("play", game["id"], "--decline", token=ben.token)
    assert ana.read(game)["seats"][1]["declined"]
