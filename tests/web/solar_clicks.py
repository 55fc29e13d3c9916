"""Plays a Solar 175 command by the clicks that a player would make."""

import json
import re

from playwright.sync_api import expect


def after_the_bots(person, game):
    """The game once it waits for this person and for no bot. Seats assign at once, and the order changes the game."""

    def settled(now):
        bots_due = any(now["seats"][seat]["bot"] for seat in now["waiting_on"])
        return now["status"] != "playing" or (now["you"]["seat"] in now["waiting_on"] and not bots_due)

    return person.await_game(game, settled)


def target(page, key):
    page.locator(f'[data-target="{key}"]').click()


def space(page, at):
    target(page, f"space:{at['job']}:{at.get('ship') or ''}:{at.get('space', 0)}")


def press(box, name, exact=True):
    box.get_by_role("button", name=name, exact=exact).click()


def option(box, name):
    box.locator(".so-option").filter(has=box.page.get_by_text(name, exact=True)).click()


def named(cards, id):
    return next(card["name"] for card in cards if card["id"] == id)


def assign(page, box, command):
    def lift(worker):
        box.locator(f'[data-worker="{worker}"]:not(.so-placed)').first.click()

    for placement in command.get("placements", []):
        lift(placement["worker"])
        space(page, placement)
    if len(command.get("to_leave", [])) == box.locator(".so-hand:not(.so-placed)").count() > 0:
        press(box, "Rest to city leave")
    else:
        for worker in command.get("to_leave", []):
            lift(worker)
            target(page, "leave")
    for at in command.get("recall", []):
        space(page, at)


def outpost(page, box, command, game):
    target(page, f"card:{command['card']}")
    for zone in command.get("zones", []):
        target(page, f"zone:{zone}")
    for move in command.get("moves", []):
        press(box, f"{game['seats'][move['owner']]['name']} in zone {move['from']}")
        target(page, f"zone:{move['to']}")
    if not command.get("build", True):
        box.get_by_role("checkbox").uncheck()


def trade(page, box, command, game, content):
    def same(offer):
        return all(offer.get(field) == command.get(field) for field in ("card", "option", "ship"))

    option(box, next(offer["text"] for offer in game["you"]["offers"] if same(offer)))
    if command.get("location"):
        target(page, f"location:{command['location']}")
    if command.get("slot") is not None:
        press(box, content["printed"]["base_slots"][command["slot"]]["text"])
    if command.get("token"):
        press(box, f"{command['token']} credits")
    if command.get("job"):
        space(page, command)
    if command.get("from"):
        space(page, command["from"])
        space(page, command["to"])
    if command.get("project"):
        option(box, named(content["components"]["projects"], command["project"]))


def hub_move(page, box, command):
    if command.get("swap") and box.get_by_role("button", name="Swap two bonuses").count():
        press(box, "Swap two bonuses")
    for hub in command.get("swap") or (command["from"], command["to"]):
        target(page, f"location:{hub}")
    if command.get("worker"):
        press(box, command["worker"])


def remove_worker(page, box, command, content):
    if command.get("free") and box.get_by_role("button", name="Your power").count():
        press(box, "Your power")
    target(page, f"location:{command['hub']}")
    if command.get("party"):
        option(box, named(content["printed"]["parties"], command["party"]))
    if command.get("spoil"):
        option(box, "Spoil the ballot")


def click_command(page, command, game, content):
    box, parts, printed = page.locator(".decision"), content["components"], content["printed"]
    match command["type"]:
        case "take_job":
            if command.get("waive"):
                box.get_by_role("checkbox").check()
            ship = command.get("ship") or parts["starting_ship"]["id"] if command["job"] == "move" else ""
            return target(page, f"job:{command['job']}:{ship}")
        case "skip":
            return box.locator(".so-decision button").last.click()
        case "use_project":
            return press(box, f"Use {named(parts['projects'], command['project'])}", exact=False)
        case "pick_power":
            option(box, named(printed["powers"], command["power"]))
        case "keep_influence":
            option(box, named(parts["influence_cards"], command["card"]))
        case "ready" if command.get("extra_vote"):
            option(box, named(printed["parties"], command["extra_vote"]))
        case "assign":
            assign(page, box, command)
        case "move":
            if sum(offer["type"] == "move" for offer in game["you"]["offers"]) > 1:
                press(box, named([parts["starting_ship"], *parts["ships"]], command["ship"]))
            target(page, f"location:{command['to']}")
        case "outpost":
            outpost(page, box, command, game)
        case "trade":
            trade(page, box, command, game, content)
        case "remove_worker":
            remove_worker(page, box, command, content)
        case "hub_move":
            hub_move(page, box, command)
        case "assign_outposts":
            for zone in command.get("zones", []):
                target(page, f"zone:{zone}")
        case "place_drawn":
            space(page, command)
    return box.locator(".so-commit .primary").click()


def unordered(command):
    return {
        name: sorted(json.dumps(item, sort_keys=True) for item in each) if isinstance(each, list) else each
        for name, each in command.items()
        if each is not None
    }


def play_by_clicks(player, person, game, command, content):
    """Checks that the clicks sent that very command, and gives the game at this seat's next decision."""
    you = game["you"]
    due = f'.decision[data-prompt="{you["seat"]}:{you["prompt"]}"]:not([aria-busy="true"])'
    player.at_version(person.read(game)["version"])
    expect(player.page.locator(due)).to_be_visible()
    with player.page.expect_response(re.compile("/commands$")) as sent:
        click_command(player.page, command, game, content)
    assert sent.value.ok, sent.value.text()
    assert unordered(sent.value.json()["entry"]["command"]) == unordered(command)
    return after_the_bots(person, game)
