"""A real Chromium, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

# The headless shell comes first: the whole browser takes four times as long to open each window.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def missing(advice):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, PROGRAMS)), playwright.chromium.executable_path)
        if not Path(found).exists():
            missing(
                "No Chromium: run `apt-get install chromium-headless-shell` or `playwright install chromium`."
            )
        with playwright.chromium.launch(executable_path=found, args=QUIET) as browser:
            yield browser
