import re

import pytest
from playwright.sync_api import expect

from tests.support.http import path
from tests.web import grid


@pytest.mark.long
def test_the_timeline_scrubs_steps_plays_and_forks(visit, finished, anyone, axe):
    viewer = visit(grid.route(finished, "/replay?at=60"))
    page = viewer.page
    viewer.at_version(60)
    for company in anyone.read(finished, at=60)["state"]["companies"]:
        expect(page.locator(f'[data-seat="{company["seat"]}"] .money')).to_have_text(f"${company['money']}")
    viewer.click("Step forward")
    viewer.at_version(61)
    page.keyboard.press("ArrowLeft")
    viewer.at_version(60)
    viewer.click("Next round")
    expect(page.locator(".round")).to_have_text(f"Round {anyone.read(finished, at=60)['state']['round'] + 1}")

    slider = page.get_by_role("slider", name="Move")
    slider.click()
    clicked = int(slider.input_value())
    slider.press("PageDown")
    assert int(slider.input_value()) > clicked
    slider.press("k")
    viewer.click("Pause")
    slider.fill(str(int(slider.get_attribute("max")) - 3))
    viewer.at_version(finished["version"] - 3)
    page.wait_for_url(re.compile(f"at={finished['version'] - 3}$"))
    page.get_by_label("Replay speed").select_option(label="10×")
    viewer.click("Play")
    viewer.at_version(finished["version"])

    viewer.click("Charts")
    expect(page.locator("figcaption")).to_have_text(["Money", "Districts", "Capacity", "Income"])
    last = anyone.get(path(finished, "stats"))["rounds"][-3:]
    shown = page.locator(".chart").first.locator("tr").last.locator("td")
    expect(shown).to_have_text([str(row["money"]) for row in last])
    viewer.click("✓ Audit passed")
    expect(page.get_by_role("dialog")).to_contain_text(f"{finished['version']}:{finished['hash']}")
    viewer.click("Close")
    viewer.check_access()

    viewer.click("Previous round")
    at = int(page.locator(".table").get_attribute("data-version"))
    viewer.click("Play on from here")
    page.get_by_role("textbox", name="Name for seat 1").fill("Dee")
    viewer.click("Start from here")
    assert viewer.next_prompt()
    origin = anyone.read({"id": viewer.game_id})["origin"]
    assert (origin["game"], origin["version"]) == (finished["id"], at)


def test_every_rulesets_rules_are_drawn_with_no_markdown_left(visit, anyone):
    reader = visit()
    for ruleset in anyone.get("/v1/rulesets")["items"]:
        source = anyone.http.get(f"/v1/rulesets/{ruleset['id']}/rules", params={"spoilers": False}).text
        reader.click(f"Rules of {ruleset['name']}")
        prose = reader.page.locator(".prose")
        shown = prose.inner_text()
        assert not re.search(r"\*\*|^#+ |^\||^- |`", shown, re.MULTILINE)
        assert set(re.findall("[a-z]{4,}", re.sub(r"\]\(\S+\)", "", source))) <= set(
            re.findall("[a-z]{4,}", shown)
        )
        assert prose.locator("table").count() == len(re.findall(r"^\| ?:?-", source, re.MULTILINE))
        reader.click("Close")
