import pytest

from tests.support.solar import EVERY_SECTION, SOLAR, Scene


def warnings(*sections, **options):
    return SOLAR.warnings(Scene(2, *sections, **options).game)


def test_a_map_that_holds_together_has_none():
    assert warnings() == warnings(*EVERY_SECTION) == warnings(1, 3, omit_locations=["mimas", "saturn"]) == ()


def test_cards_that_are_cut_off_are_counted_and_named():
    (warning,) = warnings(1, 3, omit_locations=["mimas", "saturn", "rhea"])
    assert warning.startswith("No ship can fly from Earth to 9 cards of the map: Enceladus, Titan, ")


def test_a_zone_beyond_a_closed_one_is_cut_off():
    assert "6 cards" in warnings(3)[0]


@pytest.mark.parametrize(
    ("sections", "omitted", "words"),
    [
        ([1], ["titan"], "left off the map"),
        ([1], ["mimas", "saturn", "rhea"], "cut off"),
        ([], [], "not in play"),
    ],
)
def test_the_megastructures_site_is_missed(sections, omitted, words):
    assert words in warnings(*sections, megastructure="sky_hooks_3", omit_locations=omitted)[-1]
