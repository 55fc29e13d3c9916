"""Stand-ins, and replacing them: the option, the file and `turnbook content`."""

import json

import pytest
from click.testing import CliRunner

from api.cli.content import content as content_command
from domain.games.lost.content import LostContent, LostOptions
from domain.games.lost.tables import LAST_TURN, MOST_ROLLS
from domain.ruleset import Refusal
from infra.content_files import LARGEST_FILE, ContentError, UnreadableContent, read_content
from tests.domain.lost.voyages import (
    FLAIR,
    GRAWSHIRE,
    HOLE,
    HORIZON,
    HUNTER,
    NODE,
    OVERLORDS,
    PINK,
    RULES,
    Voyage,
    careful,
    edited,
    play,
    settled,
)
from turnbook.codec import dump, load


def test_the_shipped_file_is_exactly_the_json_of_the_default_option():
    assert dump(settled()) == {"content": edited()}
    assert settled(edited()) == settled()


def test_settling_twice_changes_nothing_and_views_leave_the_content_out():
    for options in (settled(), settled(edited(ship={"skull": 12}))):
        assert RULES.settle(options, 1, RULES.version) == options
        assert dump(RULES.shown_options(options, True)) == dump(RULES.shown_options(options, False)) == {}


def test_only_content_other_than_the_stand_ins_counts_as_arranged():
    assert [RULES.arranged(o) for o in (LostOptions(), settled(), settled(edited(ship={"skull": 12})))] == [
        False,
        False,
        True,
    ]


def test_the_catalogue_marks_the_stand_ins_and_has_a_text_for_every_card():
    catalogue = RULES.catalogue()
    cards = catalogue.by_id()
    assert (catalogue.stand_in, catalogue.pilot.stand_ins) == (True, ("start", "skull"))
    assert {"health", "large"} & set(cards[HUNTER].stand_ins) == {"health"}
    assert all(catalogue.texts[card] for card in cards)
    assert catalogue.texts[FLAIR] == "On a roll of 7 or more, nothing happens. Otherwise, take 2 damage."
    assert load(dump(catalogue), LostContent) == catalogue


def test_a_game_plays_and_shows_its_own_content():
    content = edited(solar_flair={"lose": [{"type": "age", "years": 30}]}, pilot={"start": 20})
    for table in (content["pilot"], content["ship"], *content["cards"]):
        table.pop("stand_ins", None)
    voyage = Voyage(FLAIR, content=content).meet(1)
    shown = RULES.content(voyage.game)
    assert (voyage.age, shown.stand_in, "age 30 years" in shown.texts[FLAIR]) == (50, False, True)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"ship": {"start": 10}}, "start (10) must be below skull"),
        ({"pilot": {"skull": 95}}, "multiple of 10"),
        ({"pilot": {"stand_ins": ["hat"]}}, "not one of its fields"),
        ({"grunch": {"id": GRAWSHIRE}}, "2 cards have the id"),
        ({"zarogath": {"colour": "blue"}}, "one pink overlord, not 0"),
        ({"pink_homelink": {"copies": 2}}, "one pink homelink, not 2"),
        ({"singularity_node": {"banishes": [PINK]}}, "banishes pink-homelink"),
        ({"hypernova_core": {"after_battle": {"type": "heal", "ship": 1}}}, "only one artifact"),
        ({"void_hunter": {"small": 13}}, "must be below large"),
        ({"void_hunter": {"health": None}}, "either health or wins_needed"),
        ({"void_hunter": {"defeat": [{"type": "lose_tool"}]}}, "defeat needs"),
        ({"astral_predators": {"small": 3}}, "no use for small"),
        ({"solar_flair": {"large": None}}, "need large"),
        ({"solar_flair": {"win": [{"type": "age", "years": 15}]}}, "15 years"),
        ({"solar_flair": {"win": [{"type": "heal"}]}}, "heal needs"),
        ({"grunch": {"repair": None}}, "go together"),
        ({"lt_grawshire": {"bonus": None}}, "bonus_from needs"),
        ({"heavy_shield": {"health": None}}, "a tool needs"),
        ({"void_hunter": {"copies": 10**9}}, "from 1 to 20"),
        ({"void_hunter": {"health": 0}}, "from 1 to 30"),
        ({"void_hunter": {"miss": [{"type": "lose_tool"}] * 5}}, "0 to 4 items"),
        ({"solar_flair": {"win": [{"type": "fetch_lost_card"}]}}, 'not "fetch_lost_card"'),
        ({c["id"]: {"copies": 20} for c in edited()["cards"] if "colour" not in c}, "the most is 200"),
    ],
)
def test_faulty_content_is_refused_with_its_cause(changes, words):
    with pytest.raises(Refusal) as refusal:
        settled(edited(**changes))
    assert words in refusal.value.detail


def test_harmless_enemies_that_cannot_be_fled_or_beaten_still_end_in_bounded_commands():
    endless = {"can_flee": False, "large": 20, "small": None, "health": 30, "low_roll": None}
    content = edited(
        **{overlord: {**endless, "miss": [{"type": "lose_top_card"}] * 4} for overlord in OVERLORDS}
    )
    content["cards"] = [card for card in content["cards"] if "colour" in card]
    content["cards"] += [{**content["cards"][0], "type": "encounter", "id": "wall", "copies": 20}]
    del content["cards"][-1]["colour"], next(c for c in content["cards"] if c["id"] == NODE)["banishes"]
    steps = list(play(0, careful, settled(content)))
    assert (steps[-1][3].ending, steps[-1][3].rolls) == ("adrift", MOST_ROLLS)
    assert sum(len(events) for _, _, events, _ in steps) < 10 * MOST_ROLLS


def test_a_player_who_never_flips_one_slot_meets_the_cap_on_turns():
    content = edited()
    content["cards"] = [
        card for card in content["cards"] if "colour" in card or card["id"] in (HOLE, HORIZON)
    ]
    content["cards"].append({"type": "situation", "id": "calm", "name": "Calm", "copies": 1, "pile": "lost"})
    voyage = Voyage("calm", PINK, content=content, deck=())
    while voyage.ending is None:
        voyage.meet()
    assert (voyage.ending, voyage.turn) == ("adrift", LAST_TURN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_is_read_however_an_editor_saved_it(tmp_path, encoding, newline):
    text = RULES.content_file().replace("Faron", "Färon").replace("\n", newline)
    (path := tmp_path / "mine.toml").write_bytes(
        ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)
    )
    assert read_content(path, RULES) == edited(pilot={"name": "Färon"})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'name = "a"\nname', "line 2|end of document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "It is not text"),
        (b"#" * (LARGEST_FILE + 1), "at most 256 KiB"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"a = " + b"9" * 5000, "not valid TOML"),
    ],
    ids=["syntax", "binary", "large", "deep", "digits"],
)
def test_an_unreadable_file_is_refused_with_its_cause(tmp_path, data, words):
    (path := tmp_path / "mine.toml").write_bytes(data)
    with pytest.raises(UnreadableContent, match=words):
        read_content(path, RULES)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("skull = 2030-01-31", "/pilot/skull: Expected no date"),
        ("skull = nan", "/pilot/skull: Expected an integer"),
        ("skull = 0x" + "f" * 5000, "/pilot/skull: An integer is at most"),
        ('skull = 100\n"\\u001b[2J" = 1', r"/pilot/\\x1b\[2J: Unknown field"),
    ],
    ids=["date", "nan", "huge", "escape"],
)
def test_what_toml_allows_and_the_option_does_not_is_a_fault(tmp_path, line, words):
    (path := tmp_path / "mine.toml").write_text(RULES.content_file().replace("skull = 100", line))
    with pytest.raises(ContentError, match=words):
        read_content(path, RULES)


def run(*arguments):
    return CliRunner().invoke(content_command, [str(argument) for argument in arguments])


def test_what_show_prints_passes_check_and_gives_the_options_to_send(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(run("show", "solus-lost").stdout_bytes)
    assert "is valid" in run("check", "solus-lost", path).stdout
    result = run("check", "solus-lost", path, "--json")
    assert (result.exit_code, load(json.loads(result.stdout), LostOptions)) == (0, settled())


def test_check_names_every_fault_and_exits_1(tmp_path):
    text = RULES.content_file().replace("skull = 100", "skull = 95").replace("small = 9", "small = 19")
    (path := tmp_path / "mine.toml").write_text(text)
    result = run("check", "solus-lost", path, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    places = [line.removeprefix(f"{path}: ").split(":")[0] for line in result.stderr.splitlines()]
    assert places == ["pilot", "card void-hunter", "card interdiction"]


def test_check_exits_2_when_it_cannot_read_the_file_or_the_ruleset_has_no_content(tmp_path):
    for arguments, words in (
        (("check", "solus-lost", tmp_path / "missing.toml"), "cannot be read"),
        (("check", "solus-lost", tmp_path), "cannot be read"),
        (("show", "power-grid"), "no content that can be replaced"),
        (("show", "chess"), "not a ruleset"),
    ):
        result = run(*arguments)
        assert (result.exit_code, words in result.stderr) == (2, True)
