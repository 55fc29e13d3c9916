import re

import pytest
from playwright.sync_api import expect

from tests.support.http import BOT, ME, modest, path
from tests.support.server import until
from tests.web import grid
from tests.web.visitor import LAPTOP, PHONE, SMALL_PHONE

OVERLAPS = """() => {
  const shapes = [...document.querySelectorAll(".board :is(.name, .cost circle, .disc)")].map((shape) => {
    const [box, scale] = [shape.getBoundingClientRect(), shape.getScreenCTM().a];
    const [x, y, text] = [box.x + box.width / 2, box.y + box.height / 2, shape.tagName === "text"];
    const name = shape.closest(".city")?.dataset.city ?? (text ? shape : shape.parentNode).textContent;
    if (!text) return {name, x, y, w: 0, h: 0, r: shape.r.baseVal.value * scale};
    // A text's box also holds its line spacing and its halo.
    const [w, h] = [shape.getComputedTextLength() / 2, shape.getAttribute("font-size") * 0.45];
    return {name, x, y, w: w * scale, h: h * scale, r: 0};
  });
  const gap = (from, to, reach) => Math.max(0, Math.abs(from - to) - reach);
  const touch = (a, b) => Math.hypot(gap(a.x, b.x, a.w + b.w), gap(a.y, b.y, a.h + b.h)) <= a.r + b.r;
  const pairs = shapes.flatMap((a, i) => shapes.slice(0, i).map((b) => [a, b]));
  return [shapes.length, pairs.filter(([a, b]) => touch(a, b)).map(([a, b]) => [a.name, b.name])];
}"""


def view_box(player):
    return [float(part) for part in player.page.locator("svg.board").get_attribute("viewBox").split()]


@pytest.mark.long
def test_no_name_cost_or_city_overlaps_another_anywhere_on_any_map(visit, ana):
    watcher = visit()
    for board in ana.get("/v1/rulesets/solus-grid/content")["maps"]:
        unseen = {region["id"] for region in board["regions"]}
        while unseen:
            zone = max(
                (zone for zone in board["zones"] if len(zone) == 5), key=lambda zone: len(unseen & set(zone))
            )
            unseen -= set(zone)
            game = ana.create(*[ME] * 5, options={"map": board["id"], "regions": zone})
            watcher.go(grid.route(game))
            cities = [city["id"] for city in board["cities"] if city["region"] in zone]
            for id in cities[::7]:
                expect(grid.city(watcher, id)).to_be_in_viewport(ratio=1)
            count, overlaps = watcher.page.evaluate(OVERLAPS)
            assert count > 3 * len(cities)
            assert overlaps == []


def test_building_quotes_routes_reprices_and_takes_back(visit, ana):
    game = grid.position(ana, "build")
    player = visit(grid.route(game), person=ana)
    prompt = player.next_prompt()
    assert grid.prices(player) == {each["city"]: each["cost"] for each in grid.offer(game, "build")["cities"]}

    def preview(*cities):
        return ana.post(path(game, "preview"), command={"type": "build", "cities": cities})

    first = grid.offer(game, "build")["cities"][0]["city"]
    grid.city(player, first).click()
    expect(player.button("Build 1 for $10")).to_be_visible()
    following = preview(first)["next_cities"]
    assert grid.prices(player) == {each["city"]: each["cost"] for each in following}

    far = following[-1]["city"]
    quote = preview(first, far)["routes"][-1]
    grid.city(player, far).hover()
    expect(player.page.locator(".tooltip")).to_contain_text(
        f"${quote['cost']} = route ${quote['route_cost']}"
    )
    assert player.page.locator(".route.quoted").get_attribute("d").count("L") == len(quote["route"]) - 1
    grid.city(player, far).click()
    player.click("Undo last")
    near = following[0]["city"]
    grid.city(player, near).press("Enter")
    player.click(f"Build 2 for ${preview(first, near)['cost']}")
    player.next_prompt(prompt)
    assert grid.last_command(ana, game, game["you"]["seat"])["cities"] == [first, near]


def test_the_map_zooms_drags_pinches_and_fits(visit, ana):
    player = visit(grid.route(grid.position(ana, "build")), person=ana, size=PHONE)
    player.next_prompt()
    # The preview's answer may change the box's height, and so the map's.
    expect(player.page.locator(".outlook")).to_contain_text(re.compile(r"power \d"))
    mouse, box = player.page.mouse, player.page.locator("svg.board").bounding_box()
    x, y, fitted = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, view_box(player)

    mouse.move(x, y)
    mouse.wheel(0, -400)
    until(lambda: view_box(player)[2] < fitted[2] * 0.6, what="the wheel's zoom")

    # A drag that starts on a glowing city builds nothing.
    player.click("Fit the map")
    player.page.locator(".city.open").nth(8).hover()
    mouse.down()
    mouse.move(x + 150, y + 150, steps=4)
    mouse.up()
    assert view_box(player)[:2] != fitted[:2]
    expect(player.button("Build nothing")).to_be_visible()

    mouse.dblclick(x, box["y"] + 3)
    assert view_box(player) == fitted

    touch = player.context.new_cdp_session(player.page)
    for kind, spread in (("touchStart", 30), ("touchMove", 50), ("touchMove", 90), ("touchEnd", None)):
        points = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    until(lambda: view_box(player)[2] < fitted[2] * 0.6, what="the pinch's zoom")


def test_fuel_steppers_stop_at_the_offer_and_suggest_its_example(visit, ana):
    game = grid.position(ana, "buy_fuel")
    offer = grid.offer(game, "buy_fuel")
    kind = next(kind for kind, count in offer["example"]["fuel"].items() if count)
    player = visit(grid.route(game), person=ana)
    prompt, field = player.next_prompt(), player.page.get_by_role("spinbutton", name=kind)
    field.fill("99")
    expect(player.page.get_by_role("alert")).to_contain_text(f"You can buy 0 to {offer['room'][kind]} {kind}")
    expect(player.button("Buy")).to_be_disabled()
    player.click(f"{kind.title()}: less")
    expect(field).to_have_value(str(offer["room"][kind]))
    expect(player.button(f"Buy for ${sum(offer['prices'][kind])}")).to_be_visible()
    expect(player.page.locator(".unit.taken")).to_have_count(offer["room"][kind])
    player.click("Suggest fuel for my districts")
    player.click(re.compile("^Buy for"))
    player.next_prompt(prompt)
    assert grid.last_command(ana, game, game["you"]["seat"]) == offer["example"]


def test_a_card_pops_out_and_an_auction_is_opened_by_keyboard_alone(visit, ana):
    game = ana.create(seed="web")
    number = game["state"]["plant_market"]["current"][1]
    plant = next(each for each in ana.get(path(game, "content"))["plants"] if each["number"] == number)
    player = visit(grid.route(game), person=ana)
    prompt, keys = player.next_prompt(), player.page.keyboard

    def tab_to(target):
        for _ in range(40):
            if target.evaluate("target => target === document.activeElement"):
                return
            keys.press("Tab")
        pytest.fail("The keyboard cannot reach it.")

    tab_to(player.page.locator(".for-sale button").nth(1))
    keys.press("Enter")
    expect(player.page.get_by_role("dialog")).to_contain_text(f"{plant['efficiency']}%{plant['story']}")
    keys.press("Enter")
    expect(player.page.get_by_role("spinbutton", name="First bid")).to_be_focused()
    keys.press("Control+A")
    keys.type("21")
    keys.press("Enter")
    player.next_prompt(prompt)
    opened = {"type": "open_auction", "plant": number, "bid": 21}
    assert grid.last_command(ana, game, game["you"]["seat"]) == opened
    expect(player.page.locator(".decision")).to_be_focused()


def test_a_standing_order_bids_until_its_limit(visit, ana):
    game = grid.position(ana, "bid", seats=(ME, ME), ruleset="power-grid")
    seat, least = game["you"]["seat"], grid.offer(game, "bid")["min"]
    player = visit(grid.route(game), person=ana)
    prompt = player.next_prompt()
    player.page.get_by_role("spinbutton", name="Your bid").fill(str(least + 2))
    player.click(f"Bid up to ${least + 2} for me")
    player.click(f"Bid ${least + 1}")
    player.click(f"Bid ${least + 3}")
    ana.await_game(game, lambda now: not now["state"]["auction"])
    player.next_prompt(prompt)
    played = [
        entry["command"].get("amount")
        for entry in ana.entries(game, after=game["version"])
        if entry["seat"] == seat
    ]
    assert played == [least, least + 2, None]


def test_the_consortium_is_placed_and_a_hint_is_followed(visit, ana):
    game = grid.position(ana, "place_consortium", seats=(ME, BOT))
    player = visit(grid.route(game), person=ana)
    prompt = player.next_prompt()
    assert grid.decide(player) == "place_consortium"
    prompt = player.next_prompt(prompt)
    advice = ana.get(path(game, "advice"))
    player.click("Hint")
    expect(player.page.locator(".hint")).to_contain_text(advice["reason"])
    player.click("Do that")
    player.next_prompt(prompt)
    assert grid.last_command(ana, game, 0) == advice["command"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "size"),
    [("retro", SMALL_PHONE), ("classic", LAPTOP)],
    ids=["phone", "laptop"],
)
def test_every_decision_is_accessible_and_fits_the_screen(visit, ana, finished, axe, style, size):
    player = visit(person=ana, size=size, stored={"style": style})
    expect(player.page.locator("html")).to_have_attribute("data-style", style)
    expect(player.page.locator(".tiles")).to_be_visible()
    player.check_access()
    for kind in ("open_auction", "bid", "scrap_plant", "buy_fuel", "build", "power"):
        game = grid.fork_before(
            ana,
            finished,
            lambda entry, kind=kind: entry["command"]["type"] == kind and entry["state"]["round"] > 2,
        )
        player.go(grid.route(game)).at_version(game["version"])
        player.check_access()
        player.check_width()
        expect(player.page.locator(".decision button").last).to_be_in_viewport(ratio=1)


@pytest.mark.long
def test_moves_are_animated_and_leave_nothing_behind(visit, ana):
    game = grid.position(ana, "buy_fuel")
    watcher = visit(grid.route(game), motion=True)
    watcher.at_version(game["version"])
    watcher.page.evaluate("""() => {
      window.flown = [];
      const texts = (change) => [...change.addedNodes].map((node) => node.textContent);
      const note = (changes) => flown.push(...changes.flatMap(texts));
      new MutationObserver(note).observe(document.body, {childList: true});
    }""")
    spent = 0
    while game["state"]["round"] < 2 or not game["state"]["plant_sold"]:
        played = ana.command(game, modest(game))
        game, spent = played["game"], spent or played["entry"]["events"][0]["cost"]
        watcher.at_version(game["version"])
    assert {f"−${spent}", "$10", "Round 2"} <= set(watcher.page.evaluate("flown"))
    expect(watcher.page.locator(".flying")).to_have_count(0)
