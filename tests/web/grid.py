"""Playing the grid games through the page, and setting up positions through the API."""

import re
from functools import lru_cache

from tests.support.http import BOT, ME, path

A_CITY = "a glowing city"


def sensible(said):
    """From the bottom box's words: a sensible decision's kind, and patterns for the buttons that make it."""
    if "Consortium marker" in said:
        return "place_consortium", [A_CITY, "Place marker"]
    if "plant to scrap" in said:
        oldest = re.search(r"Plant (\d+):", said)[1]
        return "scrap_plant", [f"^Plant {oldest}:", "^Scrap plant"]
    if "plant to auction" in said:
        figures = re.search(r"can power (\d+), and you own (\d+)", said)
        if figures and int(figures[1]) > int(figures[2]) + 2:
            return "pass", ["^Pass$"]
        dearest = re.findall(r"Plant (\d+):", said)[-1]
        return "open_auction", [f"^Plant {dearest}:", "^Start auction at|^Buy for"]
    if "in secret" in said:
        return "sealed_bid", [r"^Bid \$"]
    if "Drop out" in said:
        cheap = int(re.search(r"Bid \$(\d+)", said)[1]) <= int(re.search(r"\$(\d+)", said)[1]) + 2
        return ("bid", [r"^Bid \$"]) if cheap else ("pass", ["Drop out"])
    if "Buy nothing" in said:
        return "buy_fuel", ["Suggest fuel", "^Buy"] if "Suggest fuel" in said else ["^Buy"]
    if "Build nothing" in said:
        return "build", [A_CITY, r"^Build 1 for \$\d"] if "glowing city" in said else ["^Build nothing"]
    return "power", [r"^Power \d"]


def decide(player):
    """Makes one sensible decision with the table's own controls, and gives its kind."""
    box = player.page.locator(".decision-body")
    kind, buttons = sensible(box.inner_text())
    for pattern in buttons:
        if pattern == A_CITY:
            offered = prices(player)
            city(player, min(offered, key=offered.get)).click()
        else:
            box.get_by_role("button", name=re.compile(pattern)).click()
    return kind


def city(player, id):
    return player.page.locator(f'[data-city="{id}"]')


def prices(player):
    """What each glowing city says that it costs."""
    read = "cities => cities.map(city => [city.dataset.city, Number(city.textContent.slice(1))])"
    return dict(player.page.locator(".city.open").evaluate_all(read))


def offer(game, kind):
    return next((each for each in game["you"]["offers"] if each["type"] == kind), None)


def position(person, kind, seats=(ME, ME, ME), **settings):
    """A game that waits for this person with that kind of offer."""
    game = person.create(*seats, **{"seed": "web"} | settings)
    return person.play_on(game, lambda now: offer(now, kind))


@lru_cache(maxsize=1)
def _entries_with_states(person, finished_id):
    return person.entries({"id": finished_id}, states=True)


def fork_before(person, finished, wanted, **settings):
    """The finished game, handed to this person just before the first entry that is `wanted`."""
    entry = next(entry for entry in _entries_with_states(person, finished["id"]) if wanted(entry))
    seats = [ME if seat["seat"] == entry["seat"] else BOT for seat in finished["seats"]]
    return person.post(path(finished, "fork"), at=entry["version"] - 1, seats=seats, **settings)


def route(game, page=""):
    return f"#/games/{game['id']}{page}"


def last_command(person, game, seat):
    return [entry["command"] for entry in person.entries(game) if entry["seat"] == seat][-1]
