"""Playing the grid games through the page, and setting up positions through the API."""

import re
from functools import lru_cache

from playwright.sync_api import expect

from tests.support.http import BOT, ME, path


def decide(player):
    """Makes one sensible decision with the table's own controls, and gives its kind."""
    box = player.page.locator(".decision")
    said, cards = box.inner_text(), box.locator(".hand button")

    def press(pattern):
        box.get_by_role("button", name=re.compile(pattern)).click()

    if "Consortium marker" in said:
        player.page.locator(".city.open").first.click()
        press("Place marker")
        return "place_consortium"
    if "plant to scrap" in said:
        cards.first.click()
        press("^Scrap plant")
        return "scrap_plant"
    if "plant to auction" in said:
        figures = re.search(r"can power (\d+), and you own (\d+)", said)
        if figures and int(figures[1]) > int(figures[2]) + 2:
            press("^Pass$")
            return "pass"
        cards.last.click()
        press("Start auction|^Buy for")
        return "open_auction"
    if "Drop out" in said:
        cheap = int(re.search(r"Bid \$(\d+)", said)[1]) <= int(re.search(r"\$(\d+)", said)[1]) + 2
        press(r"^Bid \$" if cheap else "Drop out")
        return "bid" if cheap else "pass"
    if "Buy nothing" in said:
        if "Suggest fuel" in said:
            press("Suggest fuel")
        press("^Buy")
        return "buy_fuel"
    if "Build nothing" in said:
        for count in (1, 2):
            if not (offered := prices(player)):
                break
            city(player, min(offered, key=offered.get)).click()
            expect(box.get_by_role("listitem")).to_have_count(count)
        press("^Build")
        return "build"
    press(r"^Power \d")
    return "power"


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


def fork_before(person, finished, wanted):
    """The finished game, handed to this person just before the first entry that is `wanted`."""
    entry = next(entry for entry in _entries_with_states(person, finished["id"]) if wanted(entry))
    seats = [ME if seat["seat"] == entry["seat"] else BOT for seat in finished["seats"]]
    return person.post(path(finished, "fork"), at=entry["version"] - 1, seats=seats)


def route(game, page=""):
    return f"#/games/{game['id']}{page}"


def last_command(person, game, seat):
    return [entry["command"] for entry in person.entries(game) if entry["seat"] == seat][-1]
