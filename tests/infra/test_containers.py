"""compose.yaml, the image, and what a container's host does to the process."""

import os
import tomllib

import attrs
import pytest
import yaml

from api.cli.serve import serve
from infra.cores import usable_cores
from infra.settings import Settings, read_settings
from services.limits import Limits
from tests.support.operating import run
from tests.support.server import ROOT

# The image fixes these. TURNBOOK_PUBLISH chooses the address outside.
IN_THE_IMAGE = {"TURNBOOK_HOST", "TURNBOOK_PORT", "TURNBOOK_DATA_DIR"}
KUBERNETES = {
    "TURNBOOK_PORT": "tcp://10.96.0.7:80",
    "TURNBOOK_SERVICE_HOST": "10.96.0.7",
    "TURNBOOK_SERVICE_PORT_HTTP": "80",
    "TURNBOOK_PORT_80_TCP_ADDR": "10.96.0.7",
    "TURNBOOK_REDIS_PORT": "tcp://10.96.0.8:6379",
    "TURNBOOK_REDIS_SERVICE_HOST": "10.96.0.8",
}


def test_compose_passes_on_every_setting():
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["turnbook"]
    fields = {*attrs.fields_dict(Settings), *attrs.fields_dict(Limits)} - {"limits"}
    names = {f"TURNBOOK_{name.upper()}" for name in fields} | {each.envvar for each in serve.params}
    passed = {name: value for name, value in service["environment"].items() if name.startswith("TURNBOOK_")}
    for name in names - IN_THE_IMAGE:
        assert passed.get(name, "").startswith(f"${{{name}:"), f"Add `{name}: ${{{name}:-}}` to compose.yaml."
    assert set(passed) <= names
    assert passed["TURNBOOK_CONTENT_DIR"].endswith(":+/content}")
    assert service["volumes"] == ["${TURNBOOK_CONTENT_DIR:-no-content}:/content:ro"]


def test_the_empty_values_that_compose_passes_mean_the_defaults(monkeypatch):
    names = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["turnbook"]["environment"]
    assert read_settings(dict.fromkeys(names, "")) == read_settings({})
    monkeypatch.setenv("TURNBOOK_WORKERS", "")
    assert serve.make_context("serve", []).params["workers"] == 1


def test_the_image_is_given_every_package_of_the_wheel():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    admitted = (ROOT / ".dockerignore").read_text().splitlines()
    assert {f"!{each.partition('/')[0]}" for each in wheel["packages"]} <= set(admitted)


def test_the_variables_of_a_kubernetes_service_are_ignored(monkeypatch, tmp_path):
    assert (
        "Every TURNBOOK_* variable is known and valid"
        in run("doctor", variables=KUBERNETES, data_dir=tmp_path).stdout
    )
    for value, port in ((KUBERNETES["TURNBOOK_PORT"], 8000), ("8123", 8123)):
        monkeypatch.setenv("TURNBOOK_PORT", value)
        assert serve.make_context("serve", []).params["port"] == port


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000000 100000"}, 64),
        ("0::/pod/app", {"pod/cpu.max": "300000 100000", "pod/app/cpu.max": "max 100000"}, 3),
        ("4:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("4:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_quota_counts_for_more_than_the_machines_cores(monkeypatch, tmp_path, groups, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    for name, text in {
        "proc/self/cgroup": groups,
        **{f"sys/fs/cgroup/{k}": v for k, v in files.items()},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert usable_cores(tmp_path) == cores
