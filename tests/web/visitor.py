"""Someone with a browser."""

import json
import re

from playwright.sync_api import expect

from tests.support.http import Person
from tests.support.server import ROOT

AXE = ROOT / "clients/web/node_modules/axe-core/axe.min.js"
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
LAPTOP, SMALL_PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 664}
PATIENCE_MS = 60_000


class Visitor:
    """`person` signs the browser in as that player. `stored` sets what the client remembers."""

    def __init__(self, browser, server, size, person=None, stored=None, motion=False):
        self.server = server
        kept = {"pace": 0, "primed.solus-grid": True, "primed.power-grid": True} | (stored or {})
        if person:
            kept["player"] = {"id": person.id, "name": "", "token": person.token}
        items = [{"name": f"turnbook.{name}", "value": json.dumps(value)} for name, value in kept.items()]
        self.context = browser.new_context(
            viewport=size,
            has_touch=size in (PHONE, SMALL_PHONE),
            reduced_motion="no-preference" if motion else "reduce",
            storage_state={"cookies": [], "origins": [{"origin": server.url, "localStorage": items}]},
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.errors, self._expected = [], []
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("request", self._check_host)

    def _check_host(self, request):
        if not request.url.startswith((f"{self.server.url}/", "data:", "blob:")):
            self.errors.append(f"A request left for {request.url}")

    def expect_error(self, pattern):
        """Chromium logs every refusal and lost connection as an error."""
        self._expected.append(pattern)

    def unexpected_errors(self):
        return [error for error in self.errors if not any(re.search(each, error) for each in self._expected)]

    def go(self, route):
        self.page.goto(route if route.startswith("http") else f"{self.server.url}/{route}")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def click(self, name):
        self.button(name).click()

    def menu(self, name):
        self.click("Menu")
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    @property
    def game_id(self):
        self.page.wait_for_url(re.compile("#/games/"))
        return re.search("#/games/([0-9a-f-]+)", self.page.url)[1]

    def next_prompt(self, after=None):
        """Waits for a decision other than `after` and gives its prompt, or None once the game is over."""
        due = f'.decision[data-prompt]:not([data-prompt="{after}"]):not([aria-busy="true"])'
        found = self.page.locator(f'{due}, .table[data-status="finished"] .decision')
        return found.get_attribute("data-prompt")

    def at_version(self, version):
        expect(self.page.locator(".table")).to_have_attribute("data-version", str(version))

    def check_width(self):
        """Fails if the page, its bottom box or a dialog is wider than its place."""
        too_wide = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.className)"
        boxes = self.page.locator("html, .bar, .decision, .decision-body, .sheet-body")
        assert boxes.evaluate_all(too_wide) == [], self.page.url

    def check_access(self):
        """Fails on any serious or critical finding of axe. The test must ask for the `axe` fixture."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text() + "; null")
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [
            (each["id"], node["target"], node["failureSummary"])
            for each in found
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
        assert not serious, "\n".join(map(str, serious))


def person_at(visitor):
    """The player that this browser has saved."""
    kept = visitor.page.evaluate("JSON.parse(localStorage['turnbook.player'])")
    return Person(visitor.server, kept["token"], kept["id"])
