import pytest

from projections.audience import ANYONE, Audience
from projections.entries import entry_view
from projections.masking import Mask
from tests.support.offline import Offline
from turnbook import codec


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("ass", "Ass passes, and ASS's class.", "*** passes, and ***'s class."),
        ("x", "X and Max", "* and Max"),
        ("a.b (c)", "a.b (c) bids; axb (c) too", "*** bids; axb (c) too"),
        ("💩", "Mr💩 bids", "Mr* bids"),
        ("Über Lout", "ÜBER LOUT and Über", "*** and Über"),
    ],
)
def test_a_name_is_masked_as_a_whole_word_in_any_case(name, text, shown):
    assert Mask(["other", name]).text(text) == shown


def test_only_what_players_write_is_masked():
    game = Offline("power-grid", 3, seed="Berlin by night")
    history, mask = game.history(), Mask(["Berlin", "Ana"])
    assert mask.apply(game.content) == game.content
    assert "Berlin" in str(codec.dump(game.content))
    created = codec.dump(mask.apply(entry_view(history, 1, Audience(reveal=True), mask=mask)))["events"][0]
    assert [created["seed"], *(seat["name"] for seat in created["seats"])] == [
        "*** by night",
        "***",
        "Ben",
        "Cho",
    ]


def test_a_sentence_masks_the_players_name_and_keeps_the_games_own_words():
    game = Offline("solus-grid", 3)
    seat = game.table.waiting_on[0]
    game.play(seat, game.table.offers(seat)[0].example)
    plain = entry_view(game.history(), 2, ANYONE).events[0].text
    name, verb = plain.split()[:2]
    assert entry_view(game.history(), 2, ANYONE, mask=Mask([name, verb])).events[0].text == plain.replace(
        name, "***"
    )
