import re

import pytest
from playwright.sync_api import expect

from tests.support.http import ME, path, table_of
from tests.web.solar_clicks import after_the_bots, play_by_clicks, unordered
from tests.web.visitor import PHONE, person_at

PRIMED = {"primed.solar-175": True}
MANAGER = {"kind": "bot", "bot": "manager"}
# The next command is carried out, and only the stream tells the page so.
WITHHOLD_AN_ANSWER = """() => {
  const fetch = window.fetch;
  window.fetch = (url, options) => {
    if (!url.endsWith("/commands")) return fetch(url, options);
    window.fetch = fetch;
    return fetch(url, options).then(() => new Promise(() => {}));
  };
}"""


def advice(person, game, **query):
    return person.get(path(game, "advice"), **query)["command"]


@pytest.mark.long
def test_a_game_is_played_to_its_end_by_clicking(visit, axe):
    player = visit("#/new/solar-175?seed=clicks", stored={"opponents.solar-175": ["bot:director"]})
    player.page.get_by_label("Corporation name").fill("<i>Ana</i>")
    player.click("Start game")
    expect(player.page.get_by_role("dialog")).to_contain_text("Feed the HUBs")
    player.click("Got it")
    person = person_at(player)
    game = after_the_bots(person, {"id": player.game_id})
    player.at_version(game["version"])
    content = person.get(path(game, "content"))
    expect(player.page.get_by_text("Stand-in map and cards")).to_be_visible()
    player.check_access()

    hinted = advice(person, game)
    player.click("Hint")
    expect(player.page.locator(".so-placed").first).to_be_visible()
    player.click("Confirm")
    player.next_prompt(f"0:{game['you']['prompt']}")
    played = [entry["command"] for entry in person.entries(game) if entry["seat"] == 0]
    assert list(map(unordered, played)) == [unordered(hinted)]
    game = after_the_bots(person, game)

    while game["status"] == "playing":
        # After a few rounds of real play, workers on city leave hurry the end.
        hurried = game["state"]["round"] > 3
        command = game["you"]["offers"][0]["example"] if hurried else advice(person, game)
        game = play_by_clicks(player, person, game, command, content)

    results = player.page.get_by_role("dialog")
    for placing in game["outcome"]["ranking"]:
        row = results.locator(".standings li").filter(has_text=game["seats"][placing["seat"]]["name"])
        expect(row).to_contain_text(f"{placing['score']} IP")
    expect(results.get_by_role("img", name="Influence points by round")).to_be_visible()
    results.get_by_role("link", name="Watch the replay").click()
    expect(player.page.locator(".scrubber")).to_be_visible()
    expect(player.page.locator(".so-place")).to_have_count(len(content["components"]["locations"]))


KINDS = {
    *("pick_power", "keep_influence", "take_job", "move", "place_drawn", "take_bonus", "skip"),
    *("outpost", "outpost zones", "outpost moves", "assign_outposts zones", "hub_move", "hub_move swap"),
    *("remove_worker", "remove_worker party", "remove_worker spoil"),
    *("trade bank loan", "trade hensler build", "trade neds hire", "trade white_star lease"),
    *("trade wotherbys take", "use_project", "end_turn", "ready extra_vote"),
}


def kind_of(command):
    deal = [command["card"], command["option"]] if command["type"] == "trade" else []
    details = [
        name for name in ("moves", "zones", "swap", "party", "spoil", "extra_vote") if command.get(name)
    ]
    return " ".join([command["type"], *deal, *details])


def variations(offer):
    example, kind = offer["example"], offer["type"]
    if offer.get("spoil"):
        yield example | {"party": None, "spoil": True}
    if offer.get("swap"):
        yield {"type": kind, "swap": offer["hubs"][:2]}
    if offer.get("most_moves"):
        owner, zone = offer["movable"][0]["owner"], offer["movable"][0]["zone"]
        yield example | {"moves": [{"owner": owner, "from": zone, "to": 1 if zone > 1 else 2}]}
    if offer.get("most_zones"):
        yield example | {"zones": offer["zones"][:1]}
    if kind == "pick_power":
        yield example | {"power": "extra_vote"}
    if kind == "ready":
        yield example | {"extra_vote": offer["parties"][0]}
    yield example


def onto_the_outpost_job(offer):
    fitting = {
        at["space"]: {"worker": each["worker"], **at}
        for each in offer["workers"]
        for at in each["spaces"]
        if at["job"] == "outpost" and each["worker"] != "algorithm"
    }
    return {"type": "assign", "placements": list(fitting.values())}


def towards(wanted, person, game):
    """The manager's advice, but with more use of the outpost cards than it would make."""
    offers = game["you"]["offers"]
    if any(kind.startswith(("outpost", "hub_move")) for kind in wanted):
        if offers[0]["type"] == "outpost":
            return offers[2]["example"]
        if offers[0]["type"] == "take_job":
            return offers[0]["example"]
        if offers[0]["type"] == "assign" and game["state"]["round"] > 3 and not offers[0]["recall"]:
            command = onto_the_outpost_job(offers[0])
            if command["placements"]:
                return command
    return advice(person, game, bot="manager")


@pytest.mark.long
def test_each_kind_of_offer_has_working_controls(visit, ana, axe):
    """One game with every section. Each kind of command is clicked when it first comes up."""
    options = {"sections": list(range(1, 20)), "first_player": 0}
    game = after_the_bots(ana, ana.create(ME, MANAGER, ruleset="solar-175", options=options, seed="offers"))
    content = ana.get(path(game, "content"))
    player = visit(f"#/games/{game['id']}", person=ana, stored=PRIMED | {"style": "classic"})
    player.expect_error("409")  # a preview of a decision that the API has made meanwhile
    wanted = set(KINDS)
    while game["status"] == "playing":
        commands = (each for offer in game["you"]["offers"] for each in variations(offer))
        if command := next((each for each in commands if kind_of(each) in wanted), None):
            wanted.remove(kind_of(command))
            game = play_by_clicks(player, ana, game, command, content)
        else:
            game = after_the_bots(ana, ana.command(game, towards(wanted, ana, game))["game"])
    assert wanted == set()
    player.check_access()


def test_a_ned_is_moved_and_stuck_workers_are_recalled(visit, ana, ben):
    parts = ana.get("/v1/rulesets/solar-175/content")["components"]
    parts["counts"]["neds"] = [1, 1, 1, 1]
    game = table_of(ana, ben, ruleset="solar-175", options={"sections": [2, 15], "content": parts})
    content = ana.get(path(game, "content"))
    player = visit("health", person=ana, stored=PRIMED)
    player.expect_error("404")  # /health has no icon

    def assign(**spaces):
        ben.command(game, {"type": "assign"})
        placements = [
            {"worker": f"permanent_{worker}", "job": job, "space": space}
            for worker, (job, space) in spaces.items()
        ]
        return ana.command(game, {"type": "assign", "placements": placements})["game"]

    def at_the_trade_row():
        assign(pilot=("trade", 0), lobbyist=("trade", 1))
        return ana.command(game, {"type": "take_job", "job": "trade"})["game"]

    ned, at = {"type": "trade", "card": "neds"}, {"job": "hire_pilot", "space": 1}
    for deal in (
        {"type": "trade", "card": "bank", "option": "loan", "token": 10},
        ned | {"option": "hire"} | at,
    ):
        ana.command(at_the_trade_row(), deal)
    game = at_the_trade_row()
    player.go(f"#/games/{game['id']}")
    play_by_clicks(
        player,
        ana,
        game,
        ned | {"option": "move", "from": at, "to": {"job": "hire_general", "space": 0}},
        content,
    )

    player.expect_error("409")  # a preview of a decision that the API has made meanwhile
    game = assign(
        general=("outpost", 0), pilot=("trade", 0), engineer=("hire_pilot", 1), lobbyist=("hire_engineer", 2)
    )
    ben.command(game, {"type": "assign"})
    game = play_by_clicks(
        player, ana, game, {"type": "assign", "recall": [{"job": "trade", "space": 0}]}, content
    )
    assert game["state"]["corporations"][0]["track"] == ["permanent_pilot"]


def test_a_shared_screen_hides_influence_cards_and_takes_the_keyboard(visit, ana):
    seats = [ME | {"name": "Ana"}, ME | {"name": "Ben"}]
    game = ana.create(*seats, ruleset="solar-175", options={"sections": [6]}, seed="secrets")
    cards = {
        card["id"]: card["name"] for card in ana.get(path(game, "content"))["components"]["influence_cards"]
    }
    dealt = [ana.read(game, seat=seat)["you"]["offers"][0]["cards"] for seat in (0, 1)]
    player = visit(f"#/games/{game['id']}", person=ana, stored=PRIMED, size=PHONE)
    page = player.page

    for seat, name in enumerate(["Ana", "Ben"]):
        expect(page.locator(".hand-over")).to_contain_text(name)
        for card in dealt[0] + dealt[1]:
            expect(page.locator(".table")).not_to_contain_text(cards[card])
        player.button(f"I am {name}").press("Enter")
        page.locator(".so-option").filter(has_text=cards[dealt[seat][1]]).press("Space")
        player.button("Keep it").press("Enter")

    expect(page.get_by_role("group", name="Your track")).to_be_visible()
    kept = [ana.read(game, seat=seat)["state"]["corporations"][seat]["influence_kept"] for seat in (0, 1)]
    assert kept == [[dealt[0][1]], [dealt[1][1]]]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_form_does_not_allow_a_zone_that_no_ship_can_reach(visit):
    player = visit("#/new/solar-175", stored=PRIMED)
    page = player.page
    page.get_by_text("Sections and megastructure").click()
    page.get_by_role("checkbox", name="3. Zone 4").click()
    player.click("Start game")
    expect(page.get_by_text("No ship could fly to Miranda")).to_have_count(2)
    page.get_by_role("checkbox", name="1. Zone 3").click()
    player.click("Start game")
    expect(page.locator(".so-plaque")).to_have_count(4)


@pytest.mark.long
def test_a_campaign_goes_from_its_creation_to_its_second_game(visit, axe):
    player = visit("#/solar-175/campaigns?seed=saga", stored=PRIMED)
    page = player.page
    page.get_by_role("textbox", name="Campaign name").fill("<b>Long haul</b>")
    page.get_by_label("Your corporation's name").fill("Ana")
    page.get_by_label("Opponent 1", exact=True).select_option(label="A person at this screen")
    player.check_access()
    player.click("Start campaign")
    expect(page.get_by_role("heading", level=1)).to_contain_text("<b>Long haul</b>")
    for locked in ("Zone 3", "NED", "White Star", "Wotherby", "Rebellion", "Dyson"):
        expect(page.locator("main")).not_to_contain_text(locked)

    player.click("Start game 1")
    person = person_at(player)
    game = person.my_turn({"id": player.game_id})
    page.get_by_role("link", name="Game 1").click()
    expect(page.get_by_role("link", name="Resume the game")).to_be_visible()
    while game["status"] == "playing":
        game = person.move(game)
    winner = game["seats"][game["outcome"]["ranking"][0]["seat"]]["name"]

    # The page was left open, so it learns of the result by polling.
    page.get_by_role("textbox", name="City name").fill("<u>New Hope</u>")
    expect(page.locator("main")).to_contain_text("NEDs")
    expect(page.locator("main")).not_to_contain_text("White Star")
    expect(
        page.locator(".so-tracker").filter(has_text="Wins").get_by_label(f"{winner}: 1 of 8")
    ).to_be_visible()
    player.check_access()
    player.click("Found the city")
    page.get_by_text("Options for this game").click()
    page.get_by_role("checkbox", name="Titan").click()
    expect(page.locator(".so-now .notice")).to_contain_text("must stay on the map")
    expect(page.get_by_role("button", name="Start game 2")).to_be_disabled()
    page.get_by_role("checkbox", name="Titan").click()
    player.click("Start game 2")
    expect(page.locator(".so-city")).to_have_text("<u>New Hope</u>")
    expect(page.locator(".so-plaque")).to_have_count(3)
    player.click("Rules")
    expect(page.get_by_role("dialog")).to_contain_text("2. NEDs")
    expect(page.get_by_role("dialog")).not_to_contain_text("lease")
    page.keyboard.press("Escape")
    player.go("#/solar-175/campaigns")
    expect(page.locator(".game-row")).to_contain_text("2 games")

    player.go(f"#/games/{game['id']}").click("Results")
    page.get_by_role("dialog").get_by_role("link", name="Continue the campaign").click()
    expect(page.get_by_role("heading", name="Game 2 is under way")).to_be_visible()


@pytest.mark.long
def test_a_later_interval_has_powers_a_megastructure_a_newcomer_and_debts(visit, ana, ben):
    campaign = ana.post(
        "/v1/campaigns", ruleset="solar-175", seats=[ME, ME], seed="later", visibility="private"
    )
    route = f"/v1/campaigns/{campaign['id']}"
    for number in range(1, 5):
        game = ana.post(f"{route}/games")
        while game["status"] == "playing":
            game = ana.move(game)
        if number < 4:
            ana.post(f"{route}/commands", command={"type": "name_city"})
    player = visit(f"#/solar-175/campaigns/{campaign['id']}", person=ana, stored=PRIMED)
    page = player.page

    player.click("Name none")
    page.get_by_role("button", name="Space Elevator").click()
    player.click("Pick the next megastructure")
    expect(player.button("Pick a power for the campaign")).to_be_visible()
    page.evaluate(WITHHOLD_AN_ANSWER)
    for power in ("Capital", "Prestige"):
        page.get_by_role("button", name=power).click()
        player.click("Pick a power for the campaign")
        expect(page.locator(".so-standing").filter(has_text=power)).to_be_visible()

    page.get_by_text("Players", exact=True).click()
    guest = visit(page.get_by_role("textbox", name="Invite link").input_value(), person=ben, size=PHONE)
    guest.page.get_by_role("textbox", name="Your name").fill("Ben")
    guest.click("Join the campaign")
    expect(guest.page.get_by_role("heading", name="it is your decision")).to_contain_text("Ben")
    page.get_by_role("checkbox", name="Ben").click()
    player.click("Start game 5")
    game = ana.read({"id": player.game_id})
    assert (len(game["seats"]), game["options"]["megastructure"]) == (2, "space_elevator")

    player.at_version(ana.move(ana.move(game))["version"])
    player.click(re.compile("^I am"))
    page.locator('[data-target^="job:"]').first.click()
    expect(page.locator(".so-placed").first).to_be_visible()
    placed = page.locator(".so-placed").all_text_contents()
    page.get_by_text("Borrow against the campaign").click()
    page.get_by_role("button", name="Gain 5 credits").click()
    player.click("Pay 1 campaign point")
    expect(page.locator('[data-corporation="0"]')).to_contain_text("Debts: 1 box ticked")
    expect(page.locator(".so-placed")).to_have_text(placed)

    guest.page.get_by_role("link", name="Watch the game").click()
    expect(guest.page.get_by_text("Watching", exact=True)).to_be_visible()
