"""Nothing that a release made public has gone. Its file is never rewritten: fix the code instead."""

import json

import pytest

from tests.release.comparing import losses
from tests.release.surface import FOLDER, surface

RELEASES = {file.stem: json.loads(file.read_text()) for file in sorted(FOLDER.glob("*.json"))}


@pytest.fixture(scope="module")
def now(server):
    return surface(server, {code for release in RELEASES.values() for code in release["error codes"]})


def test_the_first_release_is_pinned_in_every_part(now):
    assert {part for part, items in RELEASES["c803830"].items() if items} == set(now)


@pytest.mark.parametrize("release", RELEASES)
def test_a_release_has_lost_nothing(now, release):
    lost = list(losses(RELEASES[release], now))
    assert not lost, "\n".join(lost)
