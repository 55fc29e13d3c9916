import json
import re

import pytest
from playwright.sync_api import expect

from domain.games.lost.commands import COMMANDS
from domain.games.lost.content import stand_ins
from tests.support.http import ME, path
from tests.support.offline import Offline
from tests.web.visitor import PHONE, SMALL_PHONE
from turnbook.codec import dump

# A short win in which `voyage` makes every kind of command.
SEED = "home-152"
PRIMED = {"primed.solus-lost": True}


def voyage(seed):
    """Tries each kind of offer once, and otherwise follows the bot. Gives the table and its commands."""
    game, commands = Offline("solus-lost", 1, seed=seed), []
    while game.table.waiting_on:
        tried = {command["type"] for command in commands}
        new = [offer.example for offer in game.ruleset.offers(game.table.state, 0) if offer.tag not in tried]
        command = new[-1] if new else game.advice(0).command
        game.play(0, command)
        commands.append(dump(command))
    return game, commands


def button_for(command, name):
    """How the label of a command's button starts, where its offer has several."""
    match command:
        case {"type": "flip", "slot": slot}:
            return f"Flip the {('left', 'right')[slot]}"
        case {"type": "pick"}:
            return f"Take {name(command['card']) if command.get('card') else 'nothing'}"
        case {"type": "drones", "target": target}:
            return "Repair nothing" if target == "none" else f"Repair the {target}"
        case {"accept": False}:
            return "Decline"
        case {"accept": True}:
            return f"Swap out {name(command['replace'])}" if command.get("replace") else "Take aboard"
        case {"ability": "drift" | "retrofit" | "done" as ability}:
            return {"drift": "Planar Drift", "retrofit": "Crisis Retrofit", "done": "Move on"}[ability]
        case {"target": target} | {"meter": target}:
            return {"pilot": "Take off", "ship": "Repair", "recruit": "Heal the recruit"}[target]
    return ""


def perform(page, command, state):
    """Sets the controls to a command, and presses its button."""
    if command["type"] == "assign_damage":
        for label in ("Shield", "Recruit"):
            for field in page.locator(f'input[aria-label="{label}"]').all():
                field.fill(str(command.get(label.lower(), 0)))
    if command["type"] == "reorder":
        order = list(state.agenda[0].cards)
        for place, card in enumerate(command["cards"]):
            for at in range(order.index(card, place), place, -1):
                page.get_by_label(re.compile(f"Move card {at + 1}, .*, up")).click()
                order[at - 1], order[at] = order[at], order[at - 1]
    if command["type"] == "pick" and command.get("card") and len(set(state.agenda[0].cards)) > 3:
        cards = list(dict.fromkeys(state.agenda[0].cards))
        page.get_by_label("Card to take").select_option(index=1 + cards.index(command["card"]))
    button = page.locator(f'[data-command="{command["type"]}"]', has_text=button_for(command, state.name))
    if command.get("amount") is not None:
        row = button.locator("..")
        if "pilot" in command.values():
            row.get_by_label(str(command["amount"]), exact=True).check()
        else:
            row.locator("input").fill(str(command["amount"]))
    button.click()
    if command["type"] == "use_tool":
        page.get_by_role("dialog").get_by_role("button", name=f"Search the {command['source']}").click()


@pytest.mark.long
def test_a_voyage_is_won_by_clicking_and_then_replayed(visit, anyone, axe):
    planned, commands = voyage(SEED)
    assert {command["type"] for command in commands} == {kind.tag for kind in COMMANDS}
    player = visit(f"#/new/solus-lost?seed={SEED}")
    page = player.page
    page.get_by_label("Pilot name").fill("Ana")
    player.click("Start game")
    player.click("Got it")

    unchecked = {"resolve", "roll", "assign_damage", "reorder"}
    for before, command in zip(planned.tables, commands, strict=False):
        page.wait_for_selector(f'.table[data-version="{before.version}"] .decision[aria-busy="false"]')
        if command["type"] in unchecked:
            unchecked.remove(command["type"])
            expect(page.get_by_role("meter", name="Age", exact=True)).to_have_attribute(
                "aria-valuenow", str(before.state.age)
            )
            player.check_access()
        perform(page, command, before.state)

    results = page.get_by_role("dialog")
    expect(results).to_contain_text("Home at last · 4 homelinks activated")
    expect(results.locator(".chart")).to_have_count(4)
    expect(page.get_by_role("log")).not_to_contain_text("Ana is to")
    end, played = planned.table.state, anyone.read({"id": player.game_id})["state"]
    assert (played["age"], played["damage"], played["rolls"]) == (end.age, end.damage, end.rolls)

    page.get_by_role("link", name="Watch the replay").click()
    expect(player.button("✓ Audit passed")).to_be_visible()
    first = planned.tables[0].state
    expect(page.locator(".lost-seen")).to_have_text([first.name(slot.card) for slot in first.slots])
    page.keyboard.press("End")
    expect(page.locator(".lost-ending")).to_contain_text("Home at last")
    player.click("Charts")
    expect(page.locator(".chart")).to_have_count(4)


def test_a_phone_shows_a_battle_and_keys_play_it(visit, ana, axe):
    content = dump(stand_ins())
    content["pilot"]["skull"] = content["pilot"]["drift_at"] = 40
    game = ana.create(ME, ruleset="solus-lost", seed=SEED, options={"content": content})
    game = ana.play_on(game, lambda now: now["state"]["battle"])
    stored = PRIMED | {"style": "classic"}
    player = visit(f"#/games/{game['id']}", size=PHONE, person=ana, stored=stored, motion=True)
    page = player.page
    prompt = player.next_prompt()
    chances = page.locator(".lost-faces td:last-child").all_inner_texts()
    assert sum(int(chance.strip("%")) for chance in chances) == 100
    assert page.locator(".panel.centre").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    player.check_access()

    page.keyboard.press("1")
    player.next_prompt(prompt)
    assert ana.read(game)["state"]["battle"]["engaged"]
    player.click("Undo")
    expect(page.locator('.decision[aria-busy="false"]')).to_contain_text("Will you engage")
    player.click("Hint")
    advice = ana.get(path(game, "advice"))
    expect(page.locator(".hint")).to_contain_text(advice["reason"])
    expect(page.locator(".lost-hinted")).to_have_attribute("data-command", advice["command"]["type"])
    page.keyboard.press("1")
    expect(page.locator('.decision[aria-busy="false"]')).to_contain_text("Fight on")
    expect(page.locator('[data-command="flee"]')).to_contain_text("loses the game")
    page.keyboard.press("2")
    player.click("Do it anyway")
    expect(page.get_by_role("dialog")).to_contain_text("The pilot grew too old")


def test_an_owner_plays_with_their_own_cards(visit):
    content = dump(stand_ins())
    content["pilot"]["name"] = "<b>Vega</b>"
    player = visit("#/new/solus-lost", stored=PRIMED)
    player.page.get_by_text("Play with your own cards").click()

    def choose(text):
        file = {"name": "mine.json", "mimeType": "application/json", "buffer": text.encode()}
        player.page.locator("input[type=file]").set_input_files(file)

    choose("name = 'TOML'")
    expect(player.page.locator(".toast")).to_contain_text("mine.json is not the output of")
    choose(json.dumps({"content": content}))
    expect(player.button("Use the usual deck")).to_be_visible()
    player.click("Start game")
    expect(player.page.locator(".lost-who").first).to_contain_text("<b>Vega</b>")


@pytest.mark.long
def test_a_phone_says_what_each_choice_costs_and_what_has_just_happened(visit, ana):
    player = visit(person=ana, size=SMALL_PHONE, stored=PRIMED)
    page, box = player.page, player.page.locator(".decision")

    def arrive(seed, moves):
        game = ana.create(ME | {"name": "Vega"}, ruleset="solus-lost", seed=seed)
        for command in voyage(seed)[1][:moves]:
            game = ana.command(game, command)["game"]
        player.go(f"#/games/{game['id']}").at_version(game["version"])
        return game

    arrive("web-1", 2)
    expect(page.locator(".lost-faces caption")).to_contain_text("power-ups do not count")
    expect(page.locator(".lost-faces")).to_be_in_viewport(ratio=1)
    expect(page.locator(".lost-who").first).to_contain_text("Vega")

    arrive("web-9", 17)
    expect(box.get_by_role("group", name="Destabilizer")).to_contain_text("one or the other")
    expect(page.locator(".lost-recap")).to_be_in_viewport(ratio=1)
    player.click("Hint")
    expect(page.locator(".hint b")).to_have_text(re.compile("^(Take off|Repair|Make the pilot|Use )"))
    expect(page.locator(".lost-hinted")).to_be_in_viewport(ratio=1)

    arrive("web-7", 21)
    expect(page.locator(".lost-recap")).to_contain_text(re.compile("for Worm Hole.*succeeds"))
    expect(box).to_contain_text("Worm Hole lets you take a card from the deck.")

    arrive("web-10", 33)
    expect(box).to_contain_text(
        "Green Homelink lets you take a card from the lost stack. It is resolved at once."
    )
    expect(player.button("Take nothing")).to_be_in_viewport(ratio=1)

    game = arrive("web-0", 86)
    player.click("Spend Distress Beacon…")
    expect(player.button("Search the lost stack: it is empty")).to_be_disabled()
    assert ana.read(game)["version"] == game["version"]
