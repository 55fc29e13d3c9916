"""The README's first screen, run as it is written in a fresh copy of the project."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.support.server import ROOT, environment, until
from tests.support.stores import scratch_dir

README = (ROOT / "README.md").read_text()
SERVE, FIRST_MOVE, TESTS = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)[:3]
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def clone():
    with scratch_dir() as folder:
        left_out = shutil.ignore_patterns(
            ".git", ".venv", ".*_cache", ".hypothesis", "__pycache__", "node_modules"
        )
        yield shutil.copytree(ROOT, folder / "clone", ignore=left_out)


@contextmanager
def serving(line, folder):
    """Gives the port. Only that, the data folder and pip's compiling differ from a newcomer's."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with scratch_dir() as data, (data / "log").open("w") as log:
        variables = environment(port=port, data_dir=data / "data")
        del variables["PYTHONPATH"]
        # Python compiles the modules that it imports. pip would compile thousands more.
        variables["PIP_COMPILE"] = "0"
        shell = subprocess.Popen(
            ["sh", "-c", line], cwd=folder, env=variables, stderr=log, start_new_session=True
        )

        def started():
            assert shell.poll() is None, (data / "log").read_text()
            return "Turnbook is at" in (data / "log").read_text()

        try:
            until(started, 800, "an installed, running server")
            yield port
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGINT)
                shell.wait(60)


def first_move(port):
    lines = FIRST_MOVE.replace("8000", str(port))
    played = json.loads(
        subprocess.run(["sh", "-ec", lines], capture_output=True, check=True, timeout=120).stdout
    )
    assert played["entry"]["events"][0]["text"] == "Ada opens the bidding on plant 4 at $1."
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=70) as http:
        assert http.get(f"/v1/games/{played['game']['id']}?after=2&wait=60").json()["version"] > 2
        rulesets = [f"/v1/rulesets/{each['id']}" for each in http.get("/v1/rulesets").json()["items"]]
        pages = ["/", "/docs", "/docs/files/swagger-ui-bundle.js", "/openapi.json"]
        for page in pages + [f"{each}/{part}" for each in rulesets for part in ("rules", "content")]:
            assert http.get(page).status_code == 200, page


def test_a_newcomer_gets_from_a_clone_to_a_first_move(clone):
    with serving(SERVE, clone) as port:
        first_move(port)


def test_it_serves_just_as_well_installed_from_a_git_url_with_the_source_gone(clone):
    source = shutil.copytree(clone, clone.parent / "source", ignore=shutil.ignore_patterns(".venv"))
    install = f"""
        git init -q && git add -A && git -c user.name=Test -c user.email=test@example.org commit -qm Test
        python3 -m venv {clone}/.venv
        {clone}/.venv/bin/pip uninstall -qy turnbook
        {clone}/.venv/bin/pip install -q git+file://{source}
    """
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["sh", "-ec", install], cwd=source, env=variables, check=True)
    shutil.rmtree(source)
    with serving(f"{clone}/.venv/bin/turnbook serve", "/") as port:
        first_move(port)


def test_ci_runs_the_readmes_test_command_and_the_tests_that_it_leaves_out():
    steps = set((ROOT / ".ci" / "run").read_text().splitlines())
    assert set(TESTS.strip().split(" && ")) <= steps
    assert ".venv/bin/pytest -n auto -m long" in steps


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = sorted((ROOT / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in README] == []
    for page in (ROOT / "README.md", *pages):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
