"""What the reference pages state is checked against the product."""

import hashlib
import hmac
import json
import re
from collections import Counter
from itertools import combinations

import attrs

from domain.chance import Chance
from domain.table.founding import chance_seed_of
from infra.settings import Settings
from services.limits import Limits
from tests.support.offline import Offline
from tests.support.server import ROOT
from turnbook.codec import canonical, dump
from turnbook.log.chain import commitment_of, link

VECTORS = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs/records.md").read_text(), re.DOTALL)[1])


def test_the_chain_meets_its_test_vectors():
    key, previous = bytes.fromhex(VECTORS["key"]), ""
    assert commitment_of(key) == VECTORS["commitment"]
    for entry in VECTORS["entries"]:
        previous = link(key, previous, canonical({name: entry[name] for name in entry if name != "hash"}))
        assert previous == entry["hash"]


def test_chance_meets_its_test_vectors():
    assert chance_seed_of(VECTORS["seed"]) == VECTORS["chance_seed"]
    chance = Chance(bytes.fromhex(VECTORS["chance_seed"]))
    assert [chance.below("die", 20) for _ in range(5)] == VECTORS["five_draws_below_20_from_die"]
    assert chance.shuffled("deck", range(1, 9)) == VECTORS["one_to_eight_shuffled_from_deck"]
    assert Chance(bytes.fromhex(VECTORS["chance_seed"])).below("die", 2**256) == int(
        VECTORS["hmac_of_die:0"], 16
    )


def test_a_verifier_written_from_the_page_deals_what_the_engine_deals():
    seed, counts = hashlib.sha256(b"verified").digest(), Counter()

    def below(stream, bound):
        counts[stream] += 1
        return (
            int(hmac.new(seed, f"{stream}:{counts[stream] - 1}".encode(), "sha256").hexdigest(), 16) % bound
        )

    def shuffle(stream, cards):
        for i in reversed(range(1, len(cards))):
            j = below(stream, i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    game = Offline("solus-grid", 3, seed="verified")
    catalogue = dump(game.ruleset.catalogue())
    germany = next(each for each in catalogue["maps"] if each["id"] == "germany")
    numbers = [plant["number"] for plant in catalogue["decks"][0]["plants"]]
    triples = map(list, combinations(sorted(region["id"] for region in germany["regions"]), 3))
    zones = [zone for zone in triples if zone in germany["zones"]]
    low, others = shuffle("deck", numbers[:13]), shuffle("deck", numbers[13:])
    board, dealt, order = dump(game.entries[0].events[2:5])

    assert board["regions"] == zones[below("zone", len(zones))]
    costs = [(each["cost"] * (500 + below("costs", 1001)) + 500) // 1000 for each in germany["links"]]
    assert [each["cost"] for each in board["links"]] == costs
    assert dealt["market"] == sorted(low[:8])
    assert dealt["deck"] == [low[8], *shuffle("deck", low[9 + 2 :] + others[6:]), "stage3"]
    assert order["order"] == shuffle("order", [0, 1, 2])
    assert game.entries[0].chance == counts


def test_every_setting_is_listed_and_every_limit_with_its_default():
    page = (ROOT / "docs/operating.md").read_text()
    for name in attrs.fields_dict(Settings).keys() - {"limits"}:
        assert f"`TURNBOOK_{name.upper()}`" in page
    for name, default in attrs.asdict(Limits()).items():
        assert f"| `TURNBOOK_{name.upper()}` | {default} |" in page
