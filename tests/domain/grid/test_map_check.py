"""`turnbook maps check`, the loader, and the example in docs/maps.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from api.cli import main
from domain.games.grid.atlas import check_map
from domain.games.grid.map_format import read_file

ROOT = Path(__file__).parents[3]
MAPS = Path("domain/games/grid/maps")
GUIDE = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/maps.md").read_text("utf-8"), re.DOTALL))
ISLE = GUIDE["toml"]
FIRST_LINK = '["ayre", "brae", 4]'
PLAY = """
from domain.ruleset import Refusal
from tests.support.offline import Offline

table = Offline("solus-grid", 2, {"map": "isle"}).finish()
events = [event for entry in table.entries for event in entry.events]
print(events[-1].reason, max(event.fuel.oil for event in events if event.tag == "fuel_restocked"))
try:
    Offline("power-grid", 2, {"map": "later", "edition": "original"})
except Refusal as refusal:
    print(refusal.code)
"""


def edited(*changes):
    text = ISLE
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def another_link(row):
    return FIRST_LINK, f"{FIRST_LINK}, {row}"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, name="isle.toml"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = CliRunner().invoke(main, ["maps", "check", name], catch_exceptions=False, color=True)
        return result.exit_code, result.output

    return run


@pytest.fixture
def copy(tmp_path):
    """Runs Python on a copy of the rules, into which a test may install maps."""
    shutil.copytree(ROOT / "domain", tmp_path / "domain")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=60,
        )

    return run


@pytest.mark.parametrize("path", sorted((ROOT / MAPS).rglob("*.toml")), ids=lambda path: path.name)
def test_every_shipped_map_is_sound(check, path):
    assert check(path.read_bytes(), path.name) == (0, f"{path.name}: The map is sound.\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_marks_wide_encodings_and_windows_line_ends_simply_work(check, encoding, line_end):
    assert check(edited(("The Isle", "Île 島")).replace("\n", line_end).encode(encoding))[0] == 0


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("width = 1100", "width = = 1100"), "not valid TOML: Invalid value (at line 4"),
        (("width = 1100", "width =\xa01100"), "The file has no-break spaces."),
        (('"The Isle"', "“The Isle”"), "It has curly quotes."),
        (('name = "The Isle"\n', ""), 'The map, key "name": This field is required.'),
        (("width = 1100", "width = 1100\nheigth = 1"), 'unknown key "heigth". Did you mean "height"?'),
        (("width = 1100", 'width = "1100"'), 'key "width": Expected an integer, not "1100".'),
        (("width = 1100", "width = true"), "not true."),
        (("width = 1100", "width = 0"), 'key "width": Expected a number from 1 to 100000, not 0.'),
        (("width = 1100", "width = 0x" + "f" * 5000), 'key "width": An integer is at most'),
        (('"The Isle"', "0x" + "f" * 5000), 'key "name": Expected text, not so large a number.'),
        (('"The Isle"', "1979-05-27"), 'key "name": Expected text, not a date or time.'),
        (('"The Isle"', '" "'), 'key "name": Expected more than spaces.'),
        (('id = "isle"', 'id = "The Isle"'), 'key "id": Expected an id'),
        (('name = "Brae", ', ""), 'City "brae", key "name": This field is required.'),
        (('name = "Brae"', 'name = "Brae", size = 1'), 'City "brae" has the unknown key "size".'),
        (("x = 280", "x = 280.5"), 'City "brae", key "x": Expected an integer, not 280.5.'),
        (('label = "left"', 'label = "port"'), 'City "ayre", key "label": Expected "below" or'),
        (("cities = [", "cities = [7,"), "City number 1: Expected an object, not 7."),
        (("x = 280", "x = 1101"), 'City "brae" lies outside the drawing: x is 1101, not 0 to 1100.'),
        (("y = 100", "y = -1"), 'City "ayre" lies outside the drawing: y is -1'),
        (("width = 1100", "width = 1100\noutline = [[1, 2], [3]]"), "Outline point 2: Expected 2 to 2 items"),
        (("width = 1100", "width = 1100\noutline = [[1, 801]]"), "Outline point 1 lies outside the drawing"),
        (
            ("cities = [", 'cities = [{ id = "brae", name = "B", region = "north", x = 1, y = 1 },'),
            'City "brae" is a duplicate',
        ),
        (("regions = [", 'regions = [{ id = "north", name = "N" },'), 'Region "north" is a duplicate'),
        (("regions = [", 'regions = [{ id = "sea", name = "Sea" },'), 'Region "sea" has no city.'),
        (another_link('["ayre", "atlantis", 1]'), 'names the unknown city "atlantis".'),
        (another_link('["ayre", "brae", 9]'), 'The link from "ayre" to "brae" is a duplicate'),
        (another_link('["brae", "ayre", 4]'), 'The link from "brae" to "ayre" is a duplicate'),
        (another_link('["ayre", "ayre", 1]'), 'from "ayre" to "ayre" joins a city to itself.'),
        (another_link("[1, 2, 3]"), "Link number 2 must have the form"),
        ((FIRST_LINK, '["ayre", "brae", -4]'), '"ayre" to "brae" costs -4, not 0 to 1000.'),
        ((FIRST_LINK, '["ayre", "brae", "4"]'), '"ayre" to "brae": Expected an integer, not "4".'),
        (
            (FIRST_LINK, '["ayre", "brae"]'),
            'The cost of the link from "ayre" to "brae": This field is required.',
        ),
        (
            (f"{FIRST_LINK},", ""),
            'Region "north" is split: no link inside it joins "ayre" to the rest of it.',
        ),
        (("editions.solus", "editions.deluxe"), 'Edition "deluxe" is unknown.'),
        (("[editions.solus]\ncoal_storage_price = 9", "[editions]"), "names no edition. Add a table such as"),
        (("coal_storage_price", "coal_storage"), 'Did you mean "coal_storage_price"?'),
        (("coal_storage_price", "free_coal"), 'Edition "solus" has the unknown key "free_coal".'),
        (
            ("coal_storage_price = 9", "coal_storage_price = -9"),
            'Edition "solus", key "coal_storage_price": Expected a number from 0 to 1000',
        ),
        (("coal_storage_price = 9", "phase_out_plant = 39"), "is 39, and that plant is not in its deck."),
        (('id = "isle"', 'id = "usa"'), 'Edition "solus" already has a map with the id "usa", in usa.toml.'),
        (
            ("editions.solus", "editions.original"),
            'Too few cities for 2 seats of "original": the zone "downs", "heath" and "lakes" has 18',
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_one_mistake_gets_one_line_that_names_it(check, change, fault):
    code, output = check(edited(change))
    assert (code, len(output.splitlines())) == (1, 1), output
    assert fault in output


def test_a_city_in_an_unknown_region_is_named(check):
    code, output = check(edited(('region = "north"', 'region = "norht"')))
    assert code == 1
    assert 'City "ayre" is in the unknown region "norht". Did you mean "north"?' in output


def test_a_disconnected_map_names_the_part_cut_off_and_the_seat_counts_left_without_a_zone(check):
    code, output = check(re.sub(r'.*\["ayre", "garth".*', "", ISLE))
    assert code == 1
    assert output.splitlines() == [
        'isle.toml: The map is disconnected: no link joins "ayre", "brae", "cairn", "dunn", "eday" and '
        '"firth" to the rest of it.',
        'isle.toml: Too few regions for 5 seats of "solus": they play on 5 connected regions.',
        'isle.toml: Too few regions for 6 seats of "solus": they play on 5 connected regions.',
    ]


def test_each_seat_count_needs_the_cities_that_the_guide_says(check):
    lone = "".join(f'{{ id = "c{n}", name = "C", region = "r{n}", x = 0, y = 0 }},' for n in range(5))
    regions = "".join(f'{{ id = "r{n}", name = "R" }},' for n in range(5))
    links = "".join(f'["c{n}", "c{n + 1}", 1],' for n in range(4))
    head = ISLE[: ISLE.index("regions")]
    _, output = check(f"{head}regions = [{regions}]\ncities = [{lone}]\nlinks = [{links}]\n[editions.solus]")
    assert re.findall(r"needs (\d+)", output) == ["18", "17", "22", "24", "27"]


def test_the_faults_of_form_are_named_together_and_then_those_of_the_network(check):
    network = another_link('["yew", "yew", -1]'), ("x = 280", "x = 2800")
    assert len(check(edited(*network, ("about", "abuot"), ("y = 100", "y = true")))[1].splitlines()) == 3
    assert len(check(edited(*network))[1].splitlines()) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["Île", "Søren\u2019s Ødegård", "Ñ"])
def test_names_are_read_as_they_were_written(encoding, name):
    assert read_file(edited(("The Isle", name)).encode(encoding)).name == name


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (ISLE.encode("utf-16")[:-1], "It is not text."),
        (b"", "The file is empty"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=["cut short", "empty", "nested", "huge"],
)
def test_a_file_that_is_no_map_at_all_gets_a_plain_fault(check, content, fault):
    code, output = check(content)
    assert code == 1
    assert fault in output


@pytest.mark.parametrize("name", ["absent.toml", "."])
def test_a_file_that_cannot_be_read_exits_with_2(tmp_path, name):
    result = CliRunner().invoke(main, ["maps", "check", str(tmp_path / name)])
    assert result.exit_code == 2
    assert "Cannot be read" in result.output


def test_the_files_text_stays_text_in_a_terminal(check):
    nasty = r"\u001b[2J\u009b\n\u202e"
    form = edited(("The Isle", nasty), ("coal_storage_price", f'"{nasty}"'))
    network = edited(another_link(f'["ayre", "{nasty}", 1]'))
    output = "".join(check(text, "\x1b[1misle.toml")[1] for text in (form, network))
    assert output.count(r"\x1b[2J\x9b\n\u202e") == 3
    assert output.replace("\n", "").isprintable()


def test_no_value_in_the_wrong_place_makes_the_check_itself_fail():
    values = [*re.finditer(r'"[^"]*"|\d+', ISLE), *re.finditer(r'\[".*?\]|\{.*?\}', ISLE)]
    wrong, rng = ["[]", "{}", "[[]]", "true", "1.5", '""', "-1", "1979-05-27", "{ id = [] }"], Random(0)
    for found in rng.sample(values, 150):
        assert check_map(
            "isle.toml", f"{ISLE[: found.start()]}{rng.choice(wrong)}{ISLE[found.end() :]}".encode()
        )
    for key in ("regions", "cities", "links"):
        for value in wrong:
            assert check_map(
                "isle.toml", re.sub(rf"(?s){key} = \[.*?\n\]", f"{key} = {value}", ISLE).encode()
            )


def test_the_guides_sample_fault_is_what_the_check_prints(check):
    assert GUIDE["text"] in check(edited((FIRST_LINK, '["ayre", "bray", 4]')))[1]


def test_the_guides_map_and_hook_can_be_installed_and_played_to_the_end(copy, tmp_path):
    for name, context, added in re.findall(r"--- (.*)\n (.*\n)((?:\+.*\n)+)", GUIDE["diff"]):
        source = (tmp_path / name).read_text("utf-8")
        assert source.count(context) == 1
        (tmp_path / name).write_text(
            source.replace(context, context + re.sub(r"(?m)^\+", "", added)), "utf-8"
        )
    (tmp_path / "isle.toml").write_text(f"{ISLE}extra_oil = 5\n", "utf-16", newline="\r\n")
    check_line, install_line = GUIDE["sh"].splitlines()
    assert copy("-m", "api", *check_line.split()[1:]).returncode == 0
    subprocess.run(install_line.split(), cwd=tmp_path, check=True)
    later = (ROOT / MAPS / "usa.toml").read_text("utf-8").replace('id = "usa"', 'id = "later"')
    (tmp_path / MAPS / "later.toml").write_text(later, "utf-8")
    (tmp_path / MAPS / "._isle.toml").write_bytes(b"\0\5\26\7")
    played = copy("-c", PLAY)
    assert played.stderr == ""
    reason, most_oil, refusal = played.stdout.split()
    assert (reason, refusal) == ("target_reached", "invalid_map")
    # Two seats are never restocked with more than 4 oil by the table alone.
    assert int(most_oil) > 4


def test_a_broken_installed_file_stops_every_command_with_the_checks_own_message(check, copy, tmp_path):
    broken = edited(another_link('["ayre", "atlantis", 1]'), ('name = "Brae", ', ""))
    _, message = check(broken)
    installed = tmp_path / MAPS / "isle.toml"
    installed.write_text(broken, "utf-8")
    stopped = copy("-m", "api", "maps", "check", str(installed))
    assert (stopped.returncode, stopped.stderr) == (1, message.replace("isle.toml", str(installed)))


def shipped(name, *changes):
    text = (ROOT / MAPS / "expansions" / f"{name}.toml").read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def with_rule(line):
    return "[rules]\n", f"[rules]\n{line}\n"


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        (
            "japan",
            ('module = "japan"', 'module = "tokyo"'),
            'The table [rules], key "module": Expected "australia"',
        ),
        ("japan", ('module = "japan"', 'modul = "japan"'), 'Did you mean "module"?'),
        ("japan", ('module = "japan"', ""), 'has "start", which needs module = "japan".'),
        ("japan", ("open = [2, 2, 3]", "open = [2, 1, 3]"), '"open" must never fall'),
        ("japan", ("spaces = [10, 15]", "spaces = []"), 'key "spaces": Expected 1 to 3 items'),
        ("japan", ("[editions.original]", "[editions.solus]"), "only for Power Grid"),
        ("japan", with_rule("regions_in_play = [1, 3, 4, 5, 5]"), "Too few cities for 2 seats"),
        ("japan", with_rule("ends_at = [22, 17, 17, 15, 14]"), '"ends_at" must be from 1 to 21'),
        ("japan", with_rule("stage2_at = [7]"), 'key "stage2_at": Expected 5 to 5 items'),
        ("japan", with_rule("coal_storage_price = 8"), "cannot be combined"),
        ("japan", with_rule("prices.oil = [1, 2]"), "opens with 15 oil, and has 2 slots"),
        ("japan", with_rule("prices.uranium = [3, 2, 1]"), "cheapest first"),
        ("japan", with_rule("fuel_total = { coal = 24 }"), '"fuel_total" has 0 oil'),
        ("brazil", with_rule('module = "japan"'), "needs cities with start = true"),
        ("korea", ('module = "korea"', ""), '"north" and module = "korea" need each other'),
        ("india", ("number = 6,", "number = 41,"), "replaces plant 41"),
        ("india", ("room = 2", "room = 1"), '"room" for one to two times'),
        ("india", ('fuel = "biomass"', 'fuel = "fusion"'), '"demand" of 0 exactly if'),
        ("france", ("deck.top = [11]", "deck.top = [13]"), "plant 13 in more than one place"),
        ("france", ("deck.top = [11]", "deck.top = [41]"), '"deck" names plant 41'),
        ("france", ("deck.top = [11]", "deck.topp = [11]"), 'key "deck.topp": Unknown field.'),
        ("france", ("deck.unseen = [8,", "deck.unseen = [80,"), "more plants than there are with 2 seats"),
        ("europe", ("market_size = [9,", "market_size = [0,"), '"market_size" must hold'),
        ("italy", ("barred_zones = [[", 'barred_zones = [["bleu", '), 'unknown region "bleu"'),
        ("italy", ("barred_zones", "# barred_zones"), 'The zone "blue", "green" and "red" is not connected.'),
        ("china", (", split = true", ""), 'Region "pink" is split'),
        ("australia", ("route_cap = 20", ""), "The map is disconnected"),
        ("uk-ireland", ("links = [", 'links = [["cork", "bangor", 9],'), "joins two islands"),
        ("uk-ireland", ('island = "britain"', 'island = "ireland"'), "more than one island"),
        (
            "manhattan",
            ("ends_at = [18, 17, 17, 15, 14]", "ends_at = [18, 17, 17, 15, 15]"),
            "Too few spaces for 6 seats",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_mistake_in_a_special_rule_is_named(check, name, change, fault):
    code, output = check(shipped(name, change))
    assert code == 1
    assert fault in output


CLASH = """
from domain.games.grid.atlas import _expansion, maps_of
from domain.games.grid.options import PowerGridOptions
from domain.ruleset import Refusal
from turnbook.registry import installed

ruleset = installed()["power-grid"]
print(_expansion.cache_info().currsize, len(maps_of("recharged")))
for version in (1, 2):
    options = ruleset.settle(PowerGridOptions("france", edition="recharged"), 3, version)
    print(ruleset.blank(options, 3, version).rules.map.name)
try:
    ruleset.blank(PowerGridOptions("japan"), 3, 1)
except Refusal as refusal:
    print(refusal.code)
"""


def test_an_operators_map_wins_a_clash_of_ids_and_no_expansion_is_read_at_start_up(check, copy, tmp_path):
    own = (ROOT / MAPS / "usa.toml").read_text("utf-8").replace('id = "usa"', 'id = "france"')
    assert check(own, "france.toml")[0] == 0
    (tmp_path / MAPS / "france.toml").write_text(own, "utf-8")
    assert copy("-c", CLASH).stdout.split() == ["0", "24", "USA", "USA", "invalid_map"]
