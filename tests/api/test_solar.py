"""What Solar 175 adds to the routes."""

from tests.support.campaigns import at, found, order, rush
from tests.support.http import ME, ok


def test_a_game_with_cards_cut_off_is_created_with_a_warning(ana):
    options = {"sections": [1, 3], "omit_locations": ["mimas", "saturn", "rhea"]}
    response = ana.send("/v1/games", ruleset="solar-175", seats=[ME, ME], options=options)
    assert response.status_code == 201
    (warning,) = response.json()["warnings"]
    assert "9 cards" in warning
    assert "warnings" not in ana.create(ME, ME, ruleset="solar-175")


def test_a_campaigns_game_without_its_megastructures_site_has_a_warning(ana):
    campaign = found(ana, ME, ME, seed="saga")
    rush(ana.post(at(campaign, "games")), ana)
    ok(order(ana, campaign, "name_city"))
    (warning,) = ana.post(at(campaign, "games"), options={"omit_locations": ["titan"]})["warnings"]
    assert "left off the map" in warning


def test_the_rules_may_leave_out_what_a_campaign_unlocks(anyone):
    def rules(ruleset, **query):
        return anyone.http.get(f"/v1/rulesets/{ruleset}/rules", params=query).text

    whole, safe = rules("solar-175"), rules("solar-175", spoilers=False)
    assert whole.startswith(safe)
    assert ("Rebellion" in whole, "Rebellion" in safe, "## The campaign" in safe) == (True, False, True)
    assert rules("solus-grid", spoilers=False) == rules("solus-grid")
