"""What a button says is what it sends, however slowly the server answers and however fast the player clicks."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import MANAGER
from tests.support.http import BOT, ME, PASS, arranged, path
from tests.web import grid
from tests.web.solar_clicks import after_the_bots, unordered
from tests.web.visitor import SMALL_PHONE

# Delays each preview and command, and notes what the bottom box said at the press that sent each command.
SLOW_ANSWERS = """(delay) => {
  window.sent = [];
  let pressed;
  addEventListener("click", ({target}) => {
    const button = target.closest(".decision-body button");
    if (button) pressed = {label: button.innerText, box: button.closest(".decision-body").innerText};
  }, true);
  const fetch = window.fetch;
  window.fetch = async (url, options) => {
    const shown = pressed;
    const response = await fetch(url, options);
    if (/(preview|commands)$/.test(url)) await new Promise((done) => setTimeout(done, delay));
    if (url.endsWith("commands") && response.ok) sent.push({...shown, ...(await response.clone().json()).entry});
    return response;
  };
}"""


def event(entry, *kinds):
    return next(each for each in entry["events"] if each["type"] in kinds)


def check_grid(entry):
    """Compares a button's words with its entry's events, and gives the words without their numbers."""
    label, command = entry["label"], entry["command"]
    numbers = [int(each) for each in re.findall(r"\d+", label)]
    shape = re.sub(r"\d+", "N", label).removesuffix("s")
    match shape:
        case "Build N for $N" | "Build nothing":
            built = [each["cost"] for each in entry["events"] if each["type"] == "district_built"]
            assert [len(built), sum(built)] == (numbers or [0, 0]), entry
        case "Buy for $N" if command["type"] == "open_auction":
            assert [event(entry, "plant_sold")["price"]] == numbers, entry
        case "Buy for $N" | "Buy nothing":
            assert [event(entry, "fuel_bought")["cost"]] == (numbers or [0]), entry
        case "Start auction at $N":
            assert [command["bid"]] == numbers, entry
        case "Bid $N" | "Bid $N in secret":
            assert [command["amount"]] == numbers, entry
        case "Scrap plant N":
            assert [command["plant"]] == numbers, entry
        case "Power N district" | "Power N citie" | "Power N city":
            powered = event(entry, "districts_powered")
            assert [powered["powered"]] == numbers, entry
            assert f"Earns ${powered['income']}" in entry["box"], entry
            for kind in ("coal", "oil"):
                said = re.search(rf"burning [^.]*?(\d+) {kind}", entry["box"])
                assert powered["fuel"].get(kind, 0) == (int(said[1]) if said else 0), entry
        case _:
            assert (label, command["type"]) in {("Pass", "pass"), ("Drop out", "pass")}, entry
    return shape


def hurry(player, chance):
    """Changes the form at random, and presses its button at once, whether or not that is ready."""
    page, box = player.page, player.page.locator(".decision-body")
    kind, buttons = grid.sensible(box.inner_text())

    def click(locator):
        if found := locator.count():
            locator.nth(chance.randrange(found)).dispatch_event("click")

    if kind == "build":
        for _ in range(chance.randint(1, 3)):
            click(page.locator(".city.open"))
    elif kind in ("open_auction", "scrap_plant", "power"):
        click(box.locator(".hand button"))
    elif kind == "buy_fuel":
        click(box.get_by_role("button", name="Suggest fuel"))
    for field in box.get_by_role("spinbutton").all():
        if chance.random() < 0.5:
            field.fill(str(chance.choice([int(field.input_value() or 0) + 1, 1, 500])))
    box.get_by_role("button", name=re.compile(buttons[-1])).or_(box.locator("button:not([type])")).last.click(
        force=True
    )


def mend(player):
    """Puts right whatever the form refuses, as its message says, and sends it."""
    box = player.page.locator(".decision-body")
    send = box.locator("button:not([type])")
    while True:
        expect(box).not_to_contain_text("$…")
        if send.is_enabled():
            return send.click()
        if (wrong := box.locator('[aria-invalid="true"]')).count():
            wrong.first.fill(wrong.first.get_attribute("min"))
        elif "Undo last" in box.inner_text():
            player.click("Undo last")
        else:
            box.locator('.hand [aria-pressed="true"]').last.click()


@pytest.mark.long
@pytest.mark.parametrize(
    "settings",
    [{"seed": "slow"}, {"seed": "sealed", "ruleset": "power-grid", "options": {"fast_bid": True}}],
    ids=["solus-grid", "fast-bid"],
)
def test_a_hurried_player_is_charged_what_each_button_said(visit, ana, settings):
    game = ana.create(ME, BOT, BOT, **settings)
    player, chance = visit(grid.route(game), person=ana, size=SMALL_PHONE), random.Random(1)
    player.expect_error("status of 422")  # the preview of cities that cost too much
    prompt, held_back = player.next_prompt(), 0
    player.page.evaluate(SLOW_ANSWERS, 120)
    while prompt:
        hurry(player, chance)
        if player.page.locator(f'.decision[data-prompt="{prompt}"][aria-busy="false"]').count():
            held_back += 1
            mend(player)
        prompt = player.next_prompt(prompt)

    moves = [entry for entry in ana.entries(game) if entry["seat"] == 0 and entry["by"] == "player"]
    player.page.wait_for_function("(count) => sent.length === count", arg=len(moves))
    shapes = set(map(check_grid, player.page.evaluate("sent")))
    assert shapes >= {"Build N for $N", "Buy for $N", "Start auction at $N", "Scrap plant N"}
    assert held_back >= 5


@pytest.mark.long
def test_a_voyage_costs_what_each_button_said(visit, ana):
    chance, checked = random.Random(1), set()
    player = visit(person=ana, stored={"primed.solus-lost": True})
    expect(player.page.locator(".tiles")).to_be_visible()
    player.page.evaluate(SLOW_ANSWERS, 60)
    box = player.page.locator(".decision-body")
    answers = box.locator('.lost-answers .lost-act[aria-disabled="false"]').filter(
        has_not_text="loses the game"
    )
    flee, repair = answers.filter(has_text=re.compile("Flee")), box.locator('[data-command="activate"]')
    game = ana.create(ME, ruleset="solus-lost", seed="web-9")
    player.go(grid.route(game)).at_version(game["version"])
    prompt = player.next_prompt()
    while prompt:
        for less in box.get_by_role("button", name=": less").all():
            if chance.random() < 0.5:
                less.dispatch_event("click")
        if not answers.count():
            break
        (
            repair if repair.count() else flee if flee.count() and chance.random() < 0.08 else answers.first
        ).click()
        prompt = player.next_prompt(prompt)

    for entry in player.page.evaluate("sent"):
        for pattern, kind, field in (
            (r"\+(\d+) years", "pilot_aged", "years"),
            (r"(?:Take off|Repair|Heal the recruit by) (\d+)", "healed", "amount"),
            (r"(\d+) to the ship", "damage_dealt", "ship"),
        ):
            if said := re.search(pattern, entry["label"]):
                assert event(entry, kind).get(field, 0) == int(said[1]), entry
                checked.add(kind)
    assert len(checked) == 3


def test_build_waits_for_its_price(visit, ana):
    game = grid.position(ana, "build")
    player = visit(grid.route(game), person=ana)
    prompt = player.next_prompt()
    first = grid.offer(game, "build")["cities"][0]["city"]
    grid.city(player, first).click()
    expect(player.button("Build 1 for $10")).to_be_enabled()
    held, second = [], min(prices := grid.prices(player), key=prices.get)
    player.page.route("**/preview", lambda route: held.append(route))
    grid.city(player, second).dispatch_event("click")
    player.button("Build 2 for $…").click(force=True)
    assert ana.read(game)["version"] == game["version"]
    player.page.unroute("**/preview")
    player.click(f"Build 2 for ${10 + prices[second]}")
    player.next_prompt(prompt)
    assert grid.last_command(ana, game, game["you"]["seat"])["cities"] == [first, second]


def test_a_bad_bid_is_refused_and_left_as_typed(visit, ana):
    game = grid.position(ana, "bid")
    least = grid.offer(game, "bid")["min"]
    player = visit(grid.route(game), person=ana)
    field = player.page.get_by_role("spinbutton", name="Your bid")
    for typed, why in (
        ("75", "You have only $50."),
        ("1", f"The lowest bid is ${least}."),
        ("9.5", "whole number"),
        ("", "whole number"),
    ):
        field.fill(typed)
        field.press("Enter")
        field.blur()
        expect(player.page.get_by_role("alert")).to_contain_text(why)
        expect(field).to_have_value(typed)
        expect(player.button("Bid")).to_be_disabled()
        expect(player.button("Bid for me")).to_be_disabled()
    assert ana.read(game)["version"] == game["version"]


def test_a_hint_names_its_move_and_the_form_then_sends_exactly_that(visit, ana, finished):
    player = visit(person=ana, size=SMALL_PHONE)
    cases = [
        ("Scrap plant", lambda entry: entry["command"]["type"] == "scrap_plant"),
        ("Build in", lambda entry: len(entry["command"].get("cities", ())) > 1),
        ("Drop out", lambda entry: entry["events"][0]["type"] == "dropped_out"),
    ]
    for words, wanted in cases:
        game = grid.fork_before(ana, finished, wanted, pace_ms=60_000)
        # Steady played the finished game, so its advice is the move that the fork was made for.
        advice = ana.get(path(game, "advice"), bot="steady")
        player.page.route("**/advice*", lambda route, _, advice=advice: route.fulfill(json=advice))
        player.go(grid.route(game)).at_version(game["version"])
        player.click("Hint")
        expect(player.page.locator(".hint b")).to_contain_text(words)
        button = player.page.locator(".decision-body .primary")
        expect(button).to_be_in_viewport(ratio=1)
        with player.page.expect_response("**/commands") as sent:
            button.click()
        assert sent.value.json()["entry"]["command"].items() >= advice["command"].items()


def test_a_fuel_mix_comes_from_the_hint_and_outlasts_switching_a_plant(visit, ana):
    game = ana.create(options={"arranged": arranged(3)})
    for command in ({"type": "open_auction", "plant": 5, "bid": 5}, PASS, PASS):
        ana.command(game, command)
    for kind, command in (("buy_fuel", {"type": "buy_fuel", "fuel": {"coal": 2, "oil": 2}}), ("power", None)):
        game = ana.play_on(game, lambda now, kind=kind: now["you"]["seat"] == 0 and grid.offer(now, kind))
        if command:
            ana.command(game, command)
    player = visit(grid.route(game), person=ana)
    on_oil = {"type": "power", "plants": [5], "fuel": {"oil": 2}}
    advice = ana.get(path(game, "advice")) | {"command": on_oil, "reason": "Oil is cheap."}
    player.page.route("**/advice*", lambda route: route.fulfill(json=advice))
    player.click("Hint")
    expect(player.page.locator(".hint b")).to_have_text("Run plant 5 on 2 oil.")
    player.page.locator(".hand button").click(click_count=2)
    with player.page.expect_response("**/commands") as sent:
        player.click(re.compile("^Power"))
    assert sent.value.json()["entry"]["command"] == on_oil


@pytest.mark.long
def test_solar_175_sends_each_hint_as_filled_in_and_costs_what_it_said(visit, ana):
    options = {"sections": list(range(1, 20)), "first_player": 0}
    game = ana.create(ME, MANAGER, ruleset="solar-175", options=options, seed="offers")
    player = visit(grid.route(game), person=ana, size=SMALL_PHONE, stored={"primed.solar-175": True})
    page, prompt, priced, kinds = player.page, player.next_prompt(), 0, set()
    page.evaluate(SLOW_ANSWERS, 60)
    page.route("**/advice?*", lambda route: route.continue_(url=f"{route.request.url}&bot=manager"))
    for _ in range(50):
        game = after_the_bots(ana, game)
        player.at_version(game["version"])
        before = game["state"]["corporations"][0]
        with page.expect_response("**/advice?*") as advice:
            player.click("Hint")
        command = advice.value.json()["command"]
        expect(page.locator(".hint b")).to_have_text(re.compile(r"^(?!.*(undefined|null|[_{])).+\.$"))
        said = page.locator(".so-effects")
        button = page.locator(".so-commit .primary")
        if command["type"] == "take_job":
            button = page.locator('.so-option[aria-pressed="true"]')
        elif command["type"] in ("use_project", "skip"):
            button = player.button("Do that")
        expect(button).to_be_in_viewport()
        if command["type"] == "trade" and command["option"] in ("buy", "sell", "build", "hire"):
            expect(said).to_contain_text("credit")
        words = " ".join(said.all_inner_texts()).replace("−", "-")
        with page.expect_response("**/commands") as sent:
            button.click()
        answer = sent.value.json()
        assert unordered(answer["entry"]["command"]).items() >= unordered(command).items()
        if change := re.search(r"([+-]\d+) credit", words):
            assert answer["game"]["state"]["corporations"][0]["credits"] - before["credits"] == int(change[1])
            priced += 1
        kinds.add(command["type"])
        prompt = player.next_prompt(prompt)
    assert priced
    assert kinds >= {"assign", "take_job", "remove_worker", "trade"}
